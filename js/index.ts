export { TraceError, type TraceWarning } from './base/error.js';
export {
  createEventHeaderDecoder,
  type EventHeaderDecoder,
  type EventHeaderEvent,
} from './decoders/eventheader-payloads.js';
export {
  type Format,
  type FormatDescription,
  type FormatField,
  type FormatOptions,
  type Payload,
  parseFormat,
} from './decoders/tracefs-format.js';
export type { Clock, Timespec } from './events/clock.js';
export type { FieldDefinition, FieldEncoding, FieldFormat } from './events/definitions.js';
export type { TraceEvent } from './events/event.js';
export type { Item, ItemEnumerator, ItemType } from './events/items.js';
export type { JsonFormat, JsonMeta, JsonStyle } from './events/json-options.js';
export type { Labels } from './events/labels.js';
export type { EventHeader } from './events/provider-header.js';
export type * from './events/sample-details.js';
export type { SelectingQuery } from './events/selection.js';
export type { Frame } from './events/stack.js';
export { type FilterValue, fieldPath, filterLiteral } from './query/filter-text.js';
export type { OneOrMore, Query, QueryTime } from './query/query.js';
export type { EventIndex, HistogramOptions, SortOptions } from './random-access/event-index.js';
export type { EventSummary, FieldSummary } from './random-access/field-summaries.js';
export type { Histogram, HistogramBin, LabelCount } from './random-access/histogram.js';
export type { ScriptOptions } from './script/index.js';
export type { Source } from './sources/resolve.js';
export { extractSymbols } from './symbols/extract.js';
export type { AddedSymbols, SymbolFile, SymbolFiles } from './symbols/index.js';
export type * from './tables/columns.js';
export type { Table } from './tables/tables.js';
export type { ClockOption } from './trace/clock-option.js';
export type { FormatSource, Formats, TracefsFile } from './trace/format-donors.js';
export type * from './trace/info.js';
export type { JsonOptions } from './trace/json.js';
export { type OpenOptions, open } from './trace/open.js';
export { recognize } from './trace/recognize.js';
export type * from './trace/stated-types.js';
export type { Trace } from './trace/trace.js';
export type { TracingData } from './trace/tracing-data.js';
export { useWasm } from './wasm/load.js';
export type { Chunks, Sequence } from './wasm/outputs.js';
export type { Progress, RunOptions } from './wasm/run.js';
export type { Fields, FieldValue } from './wasm/values.js';
