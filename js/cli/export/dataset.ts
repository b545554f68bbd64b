import type { FilePiece } from '../../export/formats.js';
import { exportDataset, type Recording } from '../../export/tables/dataset.js';
import { fingerprintOf } from '../../export/tables/fingerprint.js';
import type { Call, Superseded } from '../command.js';
import { DatasetFolder } from './dataset-folder.js';
import { note } from './note.js';

const path = process.getBuiltinModule('node:path');

/** Each recording is closed once it is exported, so that memory does not grow with their number. */
async function* recordingsOf(call: Call, folder: DatasetFolder): AsyncGenerator<Recording, void> {
  const inputByFingerprint = new Map<string, string>();
  for (const input of call.inputs) {
    const trace = await call.open(input);
    const name = input === '-' ? undefined : path.parse(input).name;
    const shown = input === '-' ? 'Standard input' : input;
    yield { trace, name, host: call.values.host as string | undefined };
    const fingerprint = await fingerprintOf(trace);
    const original = inputByFingerprint.get(fingerprint);
    if (original !== undefined) {
      note(`${shown} is the same recording as ${original}, so it is not added again.`);
    } else {
      inputByFingerprint.set(fingerprint, input);
      for (const file of await folder.add(trace, fingerprint)) {
        note(
          `${shown} may now be in the dataset twice. If ${file} came from it, delete that file.`,
        );
      }
      if (trace.clock.offset === undefined) {
        note(
          `${shown} has no wall clock, so its wall_time is null. Record with -k CLOCK_MONOTONIC.`,
        );
      }
    }
    trace.close();
  }
}

/** The files that the call adds to the dataset at `output`, and the older ones that they replace. */
export function datasetUpdate(
  call: Call,
  output: string,
): { pieces: AsyncIterable<FilePiece>; superseded: Superseded } {
  const folder = new DatasetFolder(output);
  const { order: _, ...filter } = call.query;
  const isWhole = Object.values(filter).every((member: unknown): boolean => member === undefined);
  return {
    pieces: exportDataset(recordingsOf(call, folder), {
      ...call.query,
      labels: !!call.values.labels,
    }),
    superseded: (written: readonly string[]): string[] => folder.superseded(written, isWhole),
  };
}
