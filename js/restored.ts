// What the core says of one event, which it makes again from the event's record.
import { decodeText } from './core/document.js';
import { type Answer, answered, type Core, type Pointer, setInput } from './core/module.js';
import { type Fields, fieldsReader, ValueTape } from './core/values.js';
import { type DefinedShape, definedShape, type TraceHandle } from './definitions.js';
import { type JsonFormat, jsonBits } from './json-options.js';

/** Both read the input, and give no bytes when it is not an event of the trace. */
interface RestoringBindings extends Core {
  eventValues(trace: Pointer, time: bigint, withItems: boolean): Answer;
  eventJson(trace: Pointer, time: bigint, meta: number, json: number): Answer;
}

/** @internal The tape of core/output/items.h, read as far as its items. */
export interface RestoredValues {
  readonly shape: DefinedShape;
  readonly fields: Fields;
  readonly fieldCount: number;
  readonly error: string | undefined;
  readonly tape: ValueTape;
}

/** @internal `undefined` when the record is not an event of the trace. */
export function restoredValues(
  trace: TraceHandle,
  record: Uint8Array,
  time: bigint,
  withItems: boolean,
): RestoredValues | undefined {
  const core = trace.core as RestoringBindings;
  setInput(core, record);
  const output = answered(core.eventValues(trace.pointer, time, withItems));
  if (output.length === 0) return undefined;
  const tape = new ValueTape(output);
  const shape = definedShape(trace, tape.i32[0]);
  const fieldCount = tape.i32[1];
  const error = tape.u64[1] ? tape.text(1) : undefined;
  tape.at = 2;
  const read = error ? fieldsReader(shape.members.slice(0, fieldCount)) : shape.readFields;
  return { shape, fields: read(tape), fieldCount, error, tape };
}

/** @internal */
export function jsonOf(
  trace: TraceHandle,
  record: Uint8Array,
  time: bigint | undefined,
  format?: JsonFormat,
): string {
  const core = trace.core as RestoringBindings;
  const bits = jsonBits(format);
  setInput(core, record);
  return decodeText(answered(core.eventJson(trace.pointer, time ?? 0n, ...bits)));
}
