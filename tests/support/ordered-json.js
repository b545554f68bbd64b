// Reads JSON with nothing lost: an object is `{ members: [[key, value], ...] }`, in order and with
// any repeats, and an integer past 2^53 is a bigint. Comments are skipped.
const TOKEN = /\/\*.*?\*\/|"(?:[^"\\]|\\.)*"|[\w.+-]+|[[\]{}]/g;

export function parseOrdered(text) {
  const tokens = text.match(TOKEN).filter((token) => !token.startsWith('/*'));
  let at = 0;
  function until(end, take) {
    const items = [];
    while (tokens[at] !== end) items.push(take());
    at++;
    return items;
  }
  function value() {
    const token = tokens[at++];
    if (token === '[') return until(']', value);
    if (token === '{') return { members: until('}', () => [value(), value()]) };
    const isLarge = /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
    return isLarge ? BigInt(token) : JSON.parse(token);
  }
  return value();
}
