import assert from 'node:assert/strict';
import path from 'node:path';
import { open } from '../../dist/index.js';
import { cliOutput } from '../support/cli.js';
import { sql } from '../support/duckdb.js';
import { example, fixture, fixtureText, scratchDir } from '../support/paths.js';

const PROFILE = example('profile.data');
const FLAGS = ['--symfs', example('symbols'), '--no-find-symbols', '--no-inline'];

/** Each stack that perf prints, innermost first. */
const stacks = fixtureText('recordings/profile-fp.stacks.txt.gz')
  .trimEnd()
  .split('\n\n')
  .map((sample) =>
    [...sample.matchAll(/^\t *\w+ (.*?)(?:\+0x\w+)? \((.*)\)$/gm)].map(([, name, binary]) => ({
      name,
      binary,
    })),
  );
const has = (stack, name) => stack.some((frame) => frame.name === name);

const CASES = {
  '$stack == "parse_term"': (stack) => has(stack, 'parse_term'),
  '$stack != "parse_term"': (stack) => !has(stack, 'parse_term'),
  '$stack ~ "*_sort" && $function != "merge_sort"': (stack) =>
    stack.some(({ name }) => name.endsWith('_sort')) && stack[0].name !== 'merge_sort',
  '$function == "distance_row" || $stack[1] == "place_queen"': (stack) =>
    stack[0].name === 'distance_row' || stack[1]?.name === 'place_queen',
  '$binary == "/opt/demo/bin/calc"': ([{ binary }]) => binary === '/opt/demo/bin/calc',
  '$binary ~ "queens*"': ([{ binary }]) => binary.includes('/queens'),
  '$stack.length > 12': (stack) => stack.length > 12,
};

/** A new trace has looked for no binary yet, so its filter has to wait for them. */
const openProfile = () =>
  open(PROFILE, { symbols: example('symbols'), findSymbols: false, inline: false });

describe('a filter on stacks', () => {
  for (const [where, accepts] of Object.entries(CASES)) {
    it(`keeps the samples that perf shows with ${where}`, async () => {
      const wanted = stacks.filter(accepts).length;
      assert.ok(wanted > 0 && wanted < stacks.length);
      assert.equal([...(await openProfile()).events({ where })].length, wanted);
      const index = await (await openProfile()).index();
      assert.equal((await index.narrow({ where })).length, wanted);
    });
  }

  it('holds for every command', () => {
    const where = '$stack == "parse_term"';
    const wanted = stacks.filter(CASES[where]).length;
    const output = (...args) => cliOutput([...args, PROFILE, '--where', where, ...FLAGS]);
    const lines = (...args) =>
      output(...args)
        .trimEnd()
        .split('\n');
    assert.equal(lines('json').length, wanted);
    assert.equal(lines('script', '-F', 'time').length, wanted);
    assert.equal(lines('export', '-f', 'csv').length, wanted + 1);
    assert.match(output('report'), new RegExp(`^Overview: ${wanted} samples`));
    const weights = lines('export', '-f', 'folded', '--weight', 'samples').map((line) =>
      Number(line.split(' ').at(-1)),
    );
    assert.equal(
      weights.reduce((sum, weight) => sum + weight),
      wanted,
    );
  });

  it('warns of a function that no stack has', async () => {
    const trace = await openProfile();
    assert.deepEqual([...trace.events({ where: '$stack == "parse_trem"' })], []);
    const { message } = trace.warnings.find(({ code }) => code === 'unknown-name');
    assert.match(message, /called parse_trem\. Did you mean parse_term\?$/);
  });

  it('warns of a binary that no stack has', async () => {
    const trace = await openProfile();
    assert.deepEqual([...trace.events({ where: '$binary == "difstat"' })], []);
    const { message } = trace.warnings.find(({ code }) => code === 'unknown-name');
    assert.match(message, /binary called difstat\. Did you mean diffstat\?$/);
  });

  it('needs its $, since fields have those names too', async () => {
    const trace = await openProfile();
    Array.from(trace.tables({ labels: true }));
    assert.throws(
      () => [...trace.events({ where: 'function == "main"' })],
      /Did you mean \$function/,
    );
  });
});

describe('a filter on $text', () => {
  it("keeps the lines of perf's text that match", async () => {
    const trace = await open(fixture('recordings/s390x-tracepoints-pipe.data'));
    const lines = fixtureText('recordings/s390x-tracepoints-pipe.script.txt.gz').split('\n');
    const wanted = lines.filter((line) => / ==> next_comm=wget /.test(line)).length;
    assert.notEqual(wanted, 0);
    assert.equal([...trace.events({ where: '$text ~ "* ==> next_comm=wget *"' })].length, wanted);
  });
});

describe("a profile's table with labels", () => {
  it('lets DuckDB group a fleet by function', async () => {
    const fleet = path.join(scratchDir(), 'fleet');
    for (const host of ['a', 'b']) {
      cliOutput([
        'export',
        PROFILE,
        '--labels',
        '--host',
        host,
        '-o',
        `${fleet}/${host}`,
        ...FLAGS,
      ]);
    }
    const rows = await sql(`
      SELECT "function", "binary", count(*)::INT AS samples,
             (count(*) FILTER (list_contains(stack, 'parse_term')))::INT AS parsing
      FROM read_parquet('${fleet}/*/*/*/*.parquet', hive_partitioning = true)
      WHERE "binary" LIKE '/opt/%' AND "function" NOT LIKE '[%' GROUP BY ALL`);
    assert.ok(rows.length > 5);
    for (const { function: name, binary, samples, parsing } of rows) {
      const own = stacks.filter(([leaf]) => leaf.name === name && leaf.binary === binary);
      const inside = own.filter((stack) => has(stack, 'parse_term'));
      assert.deepEqual([samples, parsing], [2 * own.length, 2 * inside.length], name);
    }
  });
});
