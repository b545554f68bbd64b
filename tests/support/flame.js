// The recording in fixtures/stacks/waiter as perf script shows it, and ways to read the flame view.
import { fixture, fixtureText } from './paths.js';
import { factsOf, rowsOf } from './viewer.js';

export const waiterFile = (name) => fixture(`stacks/waiter/${name}`);
export const WAITER = ['waiter.data', 'waiter'].map(waiterFile);

/** The `cpu-clock` samples in time order, with their user functions from the outermost in. */
export const waiterSamples = [
  ...fixtureText('stacks/waiter/script.txt.gz').matchAll(
    /(\d+\.\d+): +cpu-clock.*\n((?:\t.*\n)+)/g,
  ),
].map(([, time, frames]) => ({
  time: BigInt(time.replace('.', '')),
  path: `;${frames.match(/\S+$/gm).reverse().join(';')};`,
}));

/** How many of them have these functions in a row. */
export function samplesWith(...names) {
  return waiterSamples.filter(({ path }) => path.includes(`;${names.join(';')};`)).length;
}

export const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

/** The selected box's name and its number of samples. */
export async function selectedBox(page) {
  const { Total } = await factsOf(page, '.selection-bar');
  return [await page.locator('.selection-bar strong').textContent(), Number.parseInt(Total, 10)];
}

/** Some columns of the rows that a table has in view. */
export async function cellsOf(page, table, ...columns) {
  return (await rowsOf(page, table)).map((row) => columns.map((column) => row[column]));
}

export function cell(page, table, name) {
  return page.getByRole('grid', { name: table }).getByRole('gridcell', { name, exact: true });
}
