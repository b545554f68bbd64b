import { open } from 'perf-data';
import { eventBytes } from './eventheader.js';
import { Writer } from './writer.js';

/** A recording of EventHeader events. */
export function openEvents(...events) {
  const members = [
    'u8 eventheader_flags',
    'u8 version',
    'u16 id',
    'u16 tag',
    'u8 opcode',
    'u8 level',
  ];
  let offset = 8;
  const lines = members.map((member) => {
    const size = member.startsWith('u8') ? 1 : 2;
    offset += size;
    return `\tfield:${member};\toffset:${offset - size};\tsize:${size};\tsigned:0;\n`;
  });
  const text = `name: Shop_L4K1\nID: 1\nformat:\n\n${lines.join('')}\nprint fmt: ""\n`;
  const writer = new Writer({ attrs: [{ type: 2, config: 1, sample: ['time', 'raw'] }] });
  const samples = events.map((event, i) =>
    writer.sample({ time: 5 + i, raw: Buffer.concat([Buffer.alloc(8), eventBytes(event)]) }),
  );
  const formats = [{ name: 'events/user_events/Shop_L4K1/format', bytes: Buffer.from(text) }];
  return open(writer.file(samples), { formats });
}
