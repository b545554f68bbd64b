import assert from 'node:assert/strict';

/** What `weigh` gives for each node at which stacks end, by the path to it from its root. */
export function weightsByPath({ nodes, functions }, weigh = (node) => nodes.selfPeriod[node]) {
  const paths = [];
  const found = {};
  for (let i = 0; i < nodes.length; i++) {
    paths[i] = [...(paths[nodes.parent[i]] ?? []), functions[nodes.function[i]].name];
    assert.equal(nodes.depth[i], paths[i].length - 1);
    if (nodes.selfSamples[i]) found[paths[i].join(';')] = weigh(i);
  }
  return found;
}

/** A tree's sequence as `{ tid, path, start, end }`. The path is absent where no node is. */
export function stretchesOf({ nodes, functions, threads, sequence }) {
  const pathTo = (node) =>
    node < 0 ? [] : [...pathTo(nodes.parent[node]), functions[nodes.function[node]].name];
  return Array.from(sequence?.node ?? [], (node, i) => ({
    tid: threads[sequence.thread[i]].tid,
    path: pathTo(node).join(';') || undefined,
    start: sequence.origin + BigInt(sequence.start[i]),
    end: sequence.origin + BigInt(sequence.end[i]),
  }));
}
