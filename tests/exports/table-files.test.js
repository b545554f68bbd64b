import assert from 'node:assert/strict';
import { RecordBatchFileReader } from 'apache-arrow';
import fc from 'fast-check';
import { exportFile } from 'perf-data/export';
import { openEvents } from '../support/eventheader-recording.js';
import { u8, u16 } from '../support/pack.js';
import { collect } from '../support/reading.js';
import { leave, openStory, rename } from '../support/story.js';

const bytesOf = async (trace, format) => Buffer.concat(await collect(exportFile(trace, format)));

describe('a text cell of CSV', () => {
  /** The rules of docs/reference/exports.md. */
  function cellOf(text) {
    const isRun = /^(?:['\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) && !/^-\d+(\.\d+)?$/.test(text);
    const guarded = isRun ? `'${text}` : text;
    return /^\s|\s$|[",;\p{Cc}]/u.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
  }

  it('is guarded and quoted by the rules, whatever its bytes', async () => {
    const pieces = [...'=+-@＝＋－＠\'",;.10a \t\r\n\x1b\x7f\x85\xa0\u2003\u3000\ufeffé😀'];
    const names = fc.sample(
      fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 3 }),
      { seed: 1, numRuns: 3000 },
    );
    names.push('-12.5', '-1.', '-.5', '-1.2.3');
    const records = names.flatMap((name, i) => [
      rename(1, i + 1, name),
      leave({ time: i + 2, tid: i + 1, cpu: 0 }, 0),
    ]);
    const trace = await openStory(records);
    const lines = Array.from(trace, ({ time, pid, tid, comm, period }, i) => {
      assert.equal(comm, names[i]);
      return `${time},0,${pid},${tid},${cellOf(comm)},${period === undefined ? '' : `${period},`}0,0\n`;
    });
    const csv = String(await bytesOf(trace, 'csv'));
    assert.equal(csv.slice(csv.indexOf('\n') + 1), lines.join(''));
  });
});

describe("a table's columns", () => {
  it('have the same names and order in CSV as in Arrow', async () => {
    const bytes = (...names) => names.map((name) => ({ name, encoding: 'Value8' }));
    const list = { name: 'list', encoding: 'Struct', array: true, members: bytes('a', 'A', '0') };
    const trace = await openEvents({
      fields: [...bytes('PID', 'É', 'é', '', '10', '2', '02'), list],
      payload: [[1, 2, 3, 4, 5, 6, 7].map(u8), u16(2), [1, 2, 3, 4, 5, 6].map(u8)],
    });
    const names = ['2', '10', 'PID#2', 'É', 'é#2', '_', '02', 'list'];
    const json = '[{"0":3,"a":1,"A#2":2},{"0":6,"a":4,"A#2":5}]';
    const [header, row] = String(await bytesOf(trace, 'csv')).split('\n');
    assert.deepEqual(header.split(',').slice(-names.length), names);
    assert.ok(row.endsWith(`,6,5,1,2,3,4,7,"${json.replaceAll('"', '""')}"`), row);
    const { schema } = RecordBatchFileReader.from(await bytesOf(trace, 'arrow')).open();
    assert.deepEqual(schema.names, header.split(','));
  });
});

describe('an Arrow file of many record batches', () => {
  it('has a footer that finds each of them', async () => {
    const times = Array.from({ length: 20_000 }, (_, i) => BigInt(i + 1));
    const trace = await openStory(times.map((time) => leave({ time, tid: 7, cpu: 0 }, 0)));
    const reader = RecordBatchFileReader.from(await bytesOf(trace, 'arrow')).open();
    assert.ok(reader.numRecordBatches > 3);
    const found = [];
    for (let i = reader.numRecordBatches - 1; i >= 0; i--) {
      found.unshift(...reader.readRecordBatch(i).getChild('time'));
    }
    assert.deepEqual(found, times);
  });
});
