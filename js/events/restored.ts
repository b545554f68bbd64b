// Asks the core about one event, which the core rebuilds from the event's record.

import { decodeText } from '../wasm/document.js';
import {
  type Answer,
  answered,
  type Core,
  type Pointer,
  setInput,
  type TraceHandle,
} from '../wasm/module.js';
import { type FieldLayout, type Fields, ValueTape } from '../wasm/values.js';
import { fieldsReader } from './field-readers.js';
import { type JsonFormat, jsonBits } from './json-options.js';
import { catalogOf, type Shape } from './shapes.js';

/**
 * Each reads the record from the input buffer, and returns `null` if that is not an event of the
 * trace.
 */
interface RestoringBindings extends Core {
  eventText(trace: Pointer, time: bigint): Answer;
  eventCommonFields(trace: Pointer, time: bigint): Answer;
  eventValues(trace: Pointer, time: bigint, withItems: boolean): Answer;
  eventJson(trace: Pointer, time: bigint, meta: number, json: number): Answer;
}

/** @internal The tape of core/output/host/items.h, read as far as its items. */
export interface RestoredValues {
  readonly shape: Shape;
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
  const output = core.eventValues(trace.pointer, time, withItems);
  if (!output) return undefined;
  const tape = new ValueTape(output);
  const shape = catalogOf(trace).shape(tape.i32[0]);
  const fieldCount = tape.i32[1];
  const error = tape.u64[1] ? tape.text(1) : undefined;
  tape.at = 2;
  const read = error
    ? fieldsReader(shape.definitions.layouts.slice(0, fieldCount))
    : shape.readers().fields;
  return { shape, fields: read(tape), fieldCount, error, tape };
}

/** @internal */
export function jsonOf(
  trace: TraceHandle,
  record: Uint8Array,
  time: bigint,
  format?: JsonFormat,
): string {
  const core = trace.core as RestoringBindings;
  const bits = jsonBits(format);
  setInput(core, record);
  return decodeText(answered(core.eventJson(trace.pointer, time, ...bits)));
}

/** @internal */
export function textOf(trace: TraceHandle, record: Uint8Array, time: bigint): string {
  const core = trace.core as RestoringBindings;
  setInput(core, record);
  return decodeText(answered(core.eventText(trace.pointer, time)));
}

/** @internal `undefined` for an event that has none. */
export function commonFieldsOf(
  trace: TraceHandle,
  record: Uint8Array,
  time: bigint,
  layout: readonly FieldLayout[],
): Fields | undefined {
  const core = trace.core as RestoringBindings;
  setInput(core, record);
  const output = answered(core.eventCommonFields(trace.pointer, time));
  return output.length ? fieldsReader(layout)(new ValueTape(output)) : undefined;
}
