// Compares the enumerator with that of LinuxTracepoints-Net, on that project's test events.
//   node tests/corpus/eventheader-items.js EVENTS.dat EXPECTED.json.gz
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { createEventHeaderDecoder } from '../../dist/index.js';
import { parseOrdered } from '../support/ordered-json.js';

/** Each is a 32-bit size that counts itself, a tracepoint's name, a NUL and the event. */
function* eventsIn(file) {
  for (let at = 0; at < file.length; at += file.readUInt32LE(at)) {
    const nul = file.indexOf(0, at + 4);
    yield [file.toString('utf8', at + 4, nul), file.subarray(nul + 1, at + file.readUInt32LE(at))];
  }
}

const label = ({ name, tag }) => (tag ? `${name};tag=0x${tag.toString(16).toUpperCase()}` : name);

function metadataOf(definitions) {
  return definitions.flatMap((field) => {
    const members = [
      ['Encoding', field.encoding],
      field.encoding === 'Struct' && ['FieldCount', field.memberCount],
      field.format !== 'Default' && ['Format', field.format],
      field.isArray && ['ElementCount', field.fixedCount ?? 0],
    ];
    return [[label(field), { members: members.filter(Boolean) }], ...metadataOf(field.members)];
  });
}

/**
 * .NET shows a control character as a space, null as nothing, and an array of fixed-size values as
 * one text, in which it mistakes 8-bit booleans for hex.
 */
function textsOf(items) {
  const members = [];
  for (const item of items) {
    if (item.type.endsWith('End')) break;
    let text = item.text?.replace(/\p{Cc}/gu, (control) => (control < ' ' ? ' ' : control));
    if (item.value === null) text = '';
    if (item.type === 'structBegin') text = { members: textsOf(items) };
    if (item.type === 'arrayBegin' && item.encoding.startsWith('Value')) {
      text = text.slice(1, -1);
      if (item.encoding === 'Value8' && item.format === 'Boolean')
        text = text.replace('true', '0x1');
      items.skip();
    } else if (item.type === 'arrayBegin') text = textsOf(items).map(([, element]) => element);
    members.push([label(item), text]);
  }
  return members;
}

/** .NET prints floats with 9 or 17 digits, so they are compared as numbers. */
function isSame(got, want) {
  if (got?.members) return isSame(got.members, want?.members);
  if (Array.isArray(got)) {
    return (
      Array.isArray(want) && got.length === want.length && got.every((x, i) => isSame(x, want[i]))
    );
  }
  const isFloat = /^-?\d*\.\d|^-?\d+e/.test(want) && !/^\d+\.\d+\./.test(want);
  return got === want || (isFloat && (+got === +want || Math.fround(got) === Math.fround(want)));
}

function withoutSuffixes(value) {
  if (Array.isArray(value)) return value.map(withoutSuffixes);
  if (!value?.members) return value;
  return {
    members: value.members.map(([key, item]) => [key.replace(/#\d+$/, ''), withoutSuffixes(item)]),
  };
}

function viewsOf(event) {
  const parsed = (format) => withoutSuffixes(parseOrdered(event.json(format)));
  const fields = parsed({ meta: 'None' });
  const untagged = parsed({ meta: 'None', json: 'Default,-FieldTag' });
  const bare = parsed({ meta: 'Default,-N,-Level', json: 'None' });
  return {
    MoveNextMetadata: { members: metadataOf(event.items().definitions) },
    AppendJsonItemN: parsed({ meta: 'All,-Raw' }),
    // Asked for no options, .NET's enumerator still uses the default ones outside arrays.
    AppendJsonItem1: {
      members: bare.members.map((member, i) =>
        i < fields.members.length && !Array.isArray(member[1]) ? untagged.members[i] : member,
      ),
    },
    MoveNext: fields,
    MoveNextSibling: fields,
    ToString: withoutSuffixes({ members: textsOf(event.items()) }),
  };
}

const [eventsPath, expectedPath] = process.argv.slice(2);
const expected = parseOrdered(gunzipSync(readFileSync(expectedPath)).toString());
const events = [...eventsIn(readFileSync(eventsPath))];
assert.equal(events.length, expected.length);

const decoder = await createEventHeaderDecoder();
const matching = events.filter(([name, bytes], i) => {
  const event = decoder.decode(name, bytes);
  const views = viewsOf(event);
  const wrong = expected[i].members.filter(([view, want]) => {
    // That test writes `"": null` for an event with no fields.
    want.members = want.members.filter(([key, value]) => key !== '' || value !== null);
    if (isSame(views[view], want)) return false;
    const show = (value) => JSON.stringify(value, (_, x) => (typeof x === 'bigint' ? `${x}` : x));
    console.log(`${i} ${event.name} ${view}\n  want ${show(want)}\n  got  ${show(views[view])}`);
    return true;
  });
  return wrong.length === 0;
});
console.log(`${matching.length} of ${events.length} events have the expected items`);
process.exitCode = matching.length === events.length ? 0 : 1;
