import type { Trace } from '../../trace.js';
import type { Call, Command } from '../command.js';
import { type Census, type Count, takeCensus } from './census.js';
import { infoText } from './text.js';

const help = `  -v, --verbose      list every event with its attr, and every header feature in full
  --json             write it all as one JSON object, with 64-bit integers as strings
`;

function plain(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  return value instanceof Uint8Array ? Buffer.from(value).toString('hex') : value;
}

function infoJson(trace: Trace, { start, end, events, records }: Census): string {
  const { info, clock, eventTypes, warnings } = trace;
  const counts = events.map(({ name, count, type }: Count): object => ({
    name,
    count,
    type: type?.index,
  }));
  const all = { info, clock, start, end, events: counts, records, eventTypes, warnings };
  // JSON.stringify() leaves the second range of control characters as it is.
  return `${JSON.stringify(all, plain, 2)}\n`.replace(
    /[\x7f-\x9f]/g,
    (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}

export const command: Command = {
  help,
  options: { verbose: { type: 'boolean', short: 'v' }, json: { type: 'boolean' } },
  takesQuery: true,
  printsWarnings: true,
  async run(call: Call): Promise<void> {
    const trace = await call.open();
    const census = await takeCensus(trace, call.query);
    const { json, verbose } = call.values;
    await call.write([
      json ? infoJson(trace, census) : infoText(call.inputs[0], trace, census, !!verbose),
    ]);
  },
};
