import assert from 'node:assert/strict';

/** Reports only the first difference: a diff of two long lists takes minutes. */
export function assertSameList(actual, expected, what = '') {
  for (let i = 0; i < Math.max(actual.length, expected.length); i++) {
    if (actual[i] === expected[i]) continue;
    assert.deepEqual(
      actual[i],
      expected[i],
      `${what}, item ${i}: ${actual[i]} is not ${expected[i]}`,
    );
  }
}
