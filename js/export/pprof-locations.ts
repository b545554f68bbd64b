// The locations, functions and mappings of a pprof profile. An id is a position plus one.
import type {
  FunctionInput,
  LocationInput,
  MappingInput,
  ProfileInput,
  StringTable,
} from 'pprof-format';
import type { Frame, FrameTable, FunctionDocument } from '../symbols/frames.js';

const PAGE_MASK = 0xfffn;

/** As much of one mapping of a binary as the frames show. */
interface Span {
  readonly id: number;
  readonly frame: Frame;
  /** Address less offset. */
  readonly bias: bigint;
  lowest: bigint;
  highest: bigint;
  hasSymbols: boolean;
}

function spanOf(frame: Frame, spans: Map<string, Span>): Span | undefined {
  const { address, offset, binary, buildId } = frame;
  if (address === undefined || offset === undefined) return undefined;
  const bias = address - offset;
  const key = `${bias} ${buildId} ${binary}`;
  const id = spans.size + 1;
  const span = spans.get(key) ?? {
    id,
    frame,
    bias,
    lowest: address,
    highest: address,
    hasSymbols: false,
  };
  spans.set(key, span);
  if (address < span.lowest) span.lowest = address;
  if (address > span.highest) span.highest = address;
  span.hasSymbols ||= frame.symbol !== undefined;
  return span;
}

/** pprof takes the first mapping for the program's. */
function rank({ frame }: Span): number {
  return frame.isKernel || /^\[|\.so(\.|$)|\.map$/.test(frame.binary ?? '') ? 1 : 0;
}

/** pprof itself looks for the symbols of a mapping that has no functions. */
function mappingOf(span: Span, strings: StringTable): MappingInput {
  const start = span.lowest & ~PAGE_MASK;
  return {
    id: span.id,
    memoryStart: start,
    memoryLimit: (span.highest | PAGE_MASK) + 1n,
    fileOffset: BigInt.asUintN(64, start - span.bias),
    filename: strings.dedup(span.frame.binary ?? ''),
    buildId: strings.dedup(span.frame.buildId ?? ''),
    hasFunctions: span.hasSymbols,
  };
}

export function locationsOf(table: FrameTable, strings: StringTable): ProfileInput {
  const spans = new Map<string, Span>();
  const location = table.frames.map(
    (frame: Frame, index: number): LocationInput => ({
      id: index + 1,
      mappingId: spanOf(frame, spans)?.id,
      address: frame.address,
      line: [{ functionId: table.functionOf[index] + 1 }],
    }),
  );
  return {
    location,
    mapping: [...spans.values()]
      .sort((a: Span, b: Span): number => rank(a) - rank(b))
      .map((span: Span): MappingInput => mappingOf(span, strings)),
    function: table.functions.map(
      ({ name }: FunctionDocument, index: number): FunctionInput => ({
        id: index + 1,
        name: strings.dedup(name),
      }),
    ),
  };
}
