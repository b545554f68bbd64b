import { parseDocument } from '../wasm/document.js';
import {
  type Answer,
  type Core,
  type Pointer,
  setInput,
  type TraceHandle,
} from '../wasm/module.js';

/** The text that stands for a field's value, such as `TCP_ESTABLISHED`, for each field that has one. */
export type Labels = Readonly<Partial<Record<string, string>>>;

interface LabelBindings extends Core {
  /** Reads the record from the input buffer. */
  eventLabels(trace: Pointer, time: bigint): Answer;
}

/** @internal */
export function labelsOf(trace: TraceHandle, record: Uint8Array, time: bigint): Labels {
  const core = trace.core as LabelBindings;
  setInput(core, record);
  return Object.fromEntries(
    parseDocument<[string, string][]>(core.eventLabels(trace.pointer, time)),
  );
}
