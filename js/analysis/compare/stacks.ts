// The stacks of both recordings in one list, in terms of the functions that were matched.
import type { CallStacks } from '../call-tree-reader.js';
import type { Placement } from './matching.js';
import type { Both } from './sides.js';

/** An inlined call that counts for its caller, since the other build cannot show any. */
export const HIDDEN = 0xffffffff;

/** A frame is `HIDDEN`, or as in `CallStacks`, with its function's position among the matched. */
export interface JoinedStacks extends CallStacks {
  /** The stacks before this one are the old recording's. */
  readonly firstNew: number;
}

/**
 * No stack of the result starts or ends with a hidden frame. With `isFlat`, each is cut to its
 * innermost function. The old periods are multiplied by `scale`.
 */
export function joinStacks(
  sides: Both<CallStacks>,
  placements: Both<Placement>,
  scale: number,
  isFlat: boolean,
): JoinedStacks {
  const [old, latest] = sides;
  const length = old.length + latest.length;
  const joined: JoinedStacks = {
    length,
    firstNew: old.length,
    frames: new Uint32Array(old.frames.length + latest.frames.length),
    start: new Uint32Array(length),
    end: new Uint32Array(length),
    samples: new Float64Array(length),
    period: new Float64Array(length),
  };
  for (const [side, { frames, start, end, samples, period }] of sides.entries()) {
    const { positions, hidesInlined } = placements[side];
    const placed = (frame: number): number => 2 * positions[frame >>> 1] + (frame & 1);
    const offset = side && old.frames.length;
    for (let at = 0; at < frames.length; at++) {
      const frame = frames[at];
      joined.frames[offset + at] = frame & hidesInlined[frame >>> 1] ? HIDDEN : placed(frame);
    }
    for (let from = 0, to = side && old.length; from < start.length; from++, to++) {
      joined.frames[offset + start[from]] = placed(frames[start[from]]);
      let last = offset + end[from] - 1;
      while (joined.frames[last] === HIDDEN) last--;
      joined.start[to] = isFlat ? last : offset + start[from];
      joined.end[to] = last + 1;
      joined.samples[to] = samples[from];
      joined.period[to] = period[from] * (side ? 1 : scale);
    }
  }
  return joined;
}
