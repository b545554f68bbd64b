export { formatAmount, formatGrowth } from '../base/amounts.js';
export { type AnalyzeOptions, analyze, type IntervalChoice } from './analyze.js';
export {
  type CallTreeOptions,
  callTrees,
  type Profile,
  type ProfileOptions,
  profile,
} from './call-tree.js';
export type * from './call-tree-types.js';
export { compare } from './compare/compare.js';
export type * from './compare/types.js';
export { type Amount, type Counter, countersOf, formatCounter, hasCounters } from './counters.js';
export { group } from './group.js';
export type * from './group-types.js';
export { type IndexedTimeline, indexedTimeline } from './indexed-timeline.js';
export type { Pair } from './pairs.js';
export type * from './results.js';
export { timeline } from './timeline.js';
export type * from './tracks.js';
