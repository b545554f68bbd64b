import { refuse, TraceError } from '../base/error.js';
import { fieldsReader } from '../events/field-readers.js';
import { checkedBytes } from '../sources/source.js';
import { decodeText, parseDocument } from '../wasm/document.js';
import {
  type Answer,
  allocated,
  answered,
  type Core,
  newCore,
  type Pointer,
  setInput,
} from '../wasm/module.js';
import { type FieldLayout, type Fields, type ValueReader, ValueTape } from '../wasm/values.js';

/** One `field:` line of a format. */
export interface FormatField {
  readonly name: string;
  /** As declared, with any bounds: `'pid_t'`, `'char[16]'`, `'__data_loc char[]'`. */
  readonly type: string;
  /** In bytes, from the start of the payload. */
  readonly offset: number;
  readonly size: number;
  readonly signed: boolean;
}

/** What a tracefs `format` file says. */
export interface FormatDescription {
  /** Such as `'sched'`. It is known only for a format that comes from a recording. */
  readonly system?: string;
  /** Absent for a body such as header_page, as is `id`. */
  readonly name?: string;
  readonly id?: number;
  readonly commonFields: readonly FormatField[];
  readonly fields: readonly FormatField[];
  /** All that follows `print fmt:`. */
  readonly printFormat?: string;
  /** The whole file, with LF line ends. */
  readonly text: string;
}

/** A tracepoint's bytes from `common_type` on, as in `event.raw`. */
export type Payload = ArrayBuffer | ArrayBufferView;

/** A format that can read payloads. It needs no closing. */
export interface Format extends FormatDescription {
  /** The event's own fields. A payload that does not fit the format throws `bad-payload`. */
  decode<Stated = Fields>(payload: Payload): Stated;
  /** The same for the `common_` fields. */
  decodeCommon(payload: Payload): Fields;
  /** The event's text, as `event.text` gives it. */
  render(payload: Payload): string;
}

/** What a format does not say of the machine that it came from. */
export interface FormatOptions {
  /** The size of a `long`, for a format with no field that shows it. 8 by default. */
  readonly longSize?: 4 | 8 | undefined;
  /** The byte order of the payloads. `'little'` by default. */
  readonly byteOrder?: 'little' | 'big' | undefined;
  /** The text of tracefs's `printk_formats`, which holds the strings that pointers refer to. */
  readonly printkFormats?: string | Payload | undefined;
}

/**
 * `formatNew`, `formatDecode` and `formatRender` read the core's input buffer. `formatDecode`
 * returns a fault as a string.
 */
interface FormatBindings extends Core {
  formatNew(strings: Uint8Array, longSize: number, isBigEndian: boolean): Pointer;
  formatFree(format: Pointer): void;
  formatDescribe(format: Pointer): Answer;
  formatDecode(format: Pointer, common: boolean): Answer | string;
  formatRender(format: Pointer): Answer;
}

interface Described {
  readonly format: FormatDescription;
  readonly common: FieldLayout[];
  readonly own: FieldLayout[];
}

let sharedCore: FormatBindings | undefined;

const forgotten = /* @__PURE__ */ new FinalizationRegistry<Pointer>((pointer: Pointer): void =>
  sharedCore?.formatFree(pointer),
);

function textBytes(what: string, text: string | Payload): Uint8Array {
  if (typeof text === 'string') return new TextEncoder().encode(text);
  return new Uint8Array(checkedBytes(what, text, 'a string or its bytes'));
}

function describe(core: FormatBindings, pointer: Pointer): Described {
  try {
    const described = parseDocument<Described | TraceError>(core.formatDescribe(pointer));
    if ('code' in described) throw new TraceError(described.code, described.message);
    return described;
  } finally {
    core.formatFree(pointer);
  }
}

/**
 * The core keeps a format only once it is given a payload, since most formats are only ever
 * described.
 */
function withReaders(core: FormatBindings, create: () => Pointer, described: Described): Format {
  const kept = { pointer: 0 };
  const prepare = (payload: Payload): Pointer => {
    if (!kept.pointer) {
      kept.pointer = create();
      forgotten.register(kept, kept.pointer);
    }
    setInput(core, checkedBytes('A payload', payload));
    return kept.pointer;
  };
  const decoder = (layout: FieldLayout[]): Format['decodeCommon'] => {
    let read: ValueReader<Fields> | undefined;
    return (payload: Payload): Fields => {
      const output = core.formatDecode(prepare(payload), layout === described.common);
      if (typeof output === 'string') {
        throw new TraceError('bad-payload', `Cannot decode the event: ${output}.`);
      }
      read ??= fieldsReader(layout);
      return read(new ValueTape(answered(output)));
    };
  };
  const render = (payload: Payload): string =>
    decodeText(answered(core.formatRender(prepare(payload))));
  return Object.defineProperties(described.format, {
    decode: { value: decoder(described.own) },
    decodeCommon: { value: decoder(described.common) },
    render: { value: render },
  }) as Format;
}

/**
 * Parses the text of a tracefs `format` file, or of a body with no name, such as header_page.
 * Anything else is rejected with the code `bad-format`.
 */
export async function parseFormat(
  text: string | Payload,
  options: FormatOptions = {},
): Promise<Format> {
  const { longSize = 8, byteOrder = 'little', printkFormats = '' } = options ?? {};
  if (longSize !== 4 && longSize !== 8) refuse('longSize', '4 or 8', longSize);
  if (byteOrder !== 'little' && byteOrder !== 'big')
    refuse('byteOrder', '"little" or "big"', byteOrder);
  const bytes = textBytes('A format', text);
  const strings = textBytes('printkFormats', printkFormats);
  const made = sharedCore ?? (await newCore<FormatBindings>());
  sharedCore ??= made;
  const core = sharedCore;
  const create = (table: Uint8Array = strings): Pointer => {
    setInput(core, bytes);
    return allocated(core.formatNew(table, longSize, byteOrder === 'big'));
  };
  return withReaders(core, create, describe(core, create(new Uint8Array())));
}
