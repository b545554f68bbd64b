import type { Trace } from '../../trace/trace.js';
import type { Call, Command, Flag } from '../command.js';
import { inertJson } from '../text.js';
import { type Census, type Count, type SampleShape, takeCensus } from './census.js';
import { infoText } from './text.js';
import { declarations } from './types.js';

const flags: readonly Flag[] = [
  ['-v, --verbose', 'list every event with its attr, and every header feature in full'],
  ['--json', 'write it all as one JSON object, with 64-bit integers as strings'],
  ['--types', "write TypeScript declarations of the events' fields, for events<T>()"],
];

function infoJson(trace: Trace, { start, end, events, records, counters }: Census): string {
  const { info, clock, eventTypes, warnings } = trace;
  const counts = events.map(({ name, count, type }: Count): object => ({
    name,
    count,
    type: type?.index,
  }));
  return inertJson({
    info,
    clock,
    start,
    end,
    events: counts,
    records,
    counters,
    eventTypes,
    warnings,
  });
}

export const command: Command = {
  flags,
  takesQuery: true,
  printsWarnings: true,
  async run(call: Call): Promise<void> {
    const trace = await call.open();
    const census = await takeCensus(trace, call.query);
    const { json, verbose, types } = call.values;
    if (types) {
      const isChosen = Object.values(call.query).some(
        (member: unknown): boolean => member !== undefined,
      );
      const samples = census.samples.filter(
        ({ count }: SampleShape): boolean => count > 0 || !isChosen,
      );
      return call.write([declarations(trace, samples)]);
    }
    await call.write([
      json ? infoJson(trace, census) : infoText(call.inputs[0], trace, census, !!verbose),
    ]);
  },
};
