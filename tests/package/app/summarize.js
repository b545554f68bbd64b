// What a user's code does with the package, in whichever host runs it.
import { open } from 'perf-data';

export async function summarize(source) {
  const trace = await open(source);
  const summary = { samples: 0, switches: 0 };
  for await (const event of trace) {
    summary.samples++;
    if (typeof event.fields.next_comm === 'string') summary.switches++;
  }
  trace.close();
  return summary;
}
