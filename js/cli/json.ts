import { refuse } from '../base/error.js';
import { jsonBits } from '../events/json-options.js';
import type { JsonOptions } from '../trace/json.js';
import type { Call, Command, Flag } from './command.js';

const flags: readonly Flag[] = [
  ['--array', 'write one JSON array, not a line for each event'],
  ['--labels', 'write a field that has a label as that text, such as TCP_LISTEN for 10'],
  ['-n, --nonsample', 'also write the records that are not samples'],
  ['-s, --sort <ORDER>', 'time or file; the same as --order'],
  [
    '-m, --meta <LIST>',
    'what "meta" holds. By default N, Time, Cpu, Pid, Tid, Comm, Ip, Period, Callchain, and ' +
      "EventHeader's Id, Version, Level, Keyword, Opcode, Tag, Activity and RelatedActivity. " +
      'There are also Provider, Event, Options, Flags, Common, Details and Raw',
    'repeats',
  ],
  [
    '-j, --json <LIST>',
    'how values are shown. By default FieldTag, FloatNonFiniteAsString, IntHexAsString, ' +
      'BoolOutOfRangeAsString, UnixTimeWithinRangeAsString, UnixTimeOutOfRangeAsString, ' +
      'ErrnoKnownAsString and ErrnoUnknownAsString. There are also Space, Int64AsString and ' +
      'UnsafeIntAsString',
    'repeats',
  ],
  ['-v, --validate', 'changes nothing, as the output is always valid'],
  ['-V, --novalidate', 'changes nothing'],
];

function optionsFrom({ values, query }: Call): JsonOptions {
  const sort = values.sort === undefined ? undefined : String(values.sort).toLowerCase();
  if (sort !== undefined && sort !== 'time' && sort !== 'file') {
    refuse('--sort', 'time or file', values.sort);
  }
  const format = { meta: values.meta?.toString(), json: values.json?.toString() };
  jsonBits(format); // Refuses a wrong name before any file is opened.
  const { nonsample, array, labels } = values;
  return { ...query, ...format, sort, nonsample: !!nonsample, array: !!array, labels: !!labels };
}

/** The arrays of several recordings are the members of one object, as in perf-decode's output. */
async function* chunksOf(call: Call, options: JsonOptions): AsyncGenerator<Uint8Array | string> {
  for (const [i, input] of call.inputs.entries()) {
    const trace = await call.open(input);
    if (options.array) yield `${i === 0 ? '{' : ','}${JSON.stringify(input)}:`;
    yield* trace.json(options);
    trace.close();
  }
  if (options.array) yield '}\n';
}

export const command: Command = {
  flags,
  notes:
    'A LIST replaces the default. It may hold Default, All, None and -Name:\nDefault,Flags,-Comm\n',
  takesQuery: true,
  takesSymbols: true,
  takesManyInputs: true,
  async run(call: Call): Promise<void> {
    const options = optionsFrom(call);
    const isAlone = call.inputs.length === 1;
    await call.write(isAlone ? (await call.open()).json(options) : chunksOf(call, options));
  },
};
