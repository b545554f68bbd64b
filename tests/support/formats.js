import { parseFormat } from '../../dist/index.js';

/** A format's text. `fields` maps declarations to sizes; a negative size means signed. */
export function formatText(fields, printFormat) {
  let offset = 0;
  const lines = Object.entries(fields).map(([declaration, size]) => {
    const place = `offset:${offset};\tsize:${Math.abs(size)};\tsigned:${Number(size < 0)};`;
    offset += Math.abs(size);
    return `\tfield:${declaration};\t${place}\n`;
  });
  return `name: made_up\nID: 7\nformat:\n${lines.join('')}\nprint fmt: ${printFormat}\n`;
}

export const madeUpFormat = (fields, printFormat, options) =>
  parseFormat(formatText(fields, printFormat), options);
