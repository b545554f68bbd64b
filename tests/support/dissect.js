// Takes a whole, finished, file-mode recording apart, so that it can be stored in another way.
import { u32, u64 } from './pack.js';
import { FEATURE, RECORD, SAMPLE_BIT, SAMPLE_ORDER, TRAILER_ORDER, Writer } from './writer.js';

export class Dissection {
  #attrsById = new Map();

  constructor(bytes) {
    this.bytes = bytes;
    this.bigEndian = bytes.toString('latin1', 0, 8) === '2ELIFREP';
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    if (this.#number(8) !== 104) throw new Error('This is no file-mode recording');
    [this.dataStart, this.dataEnd] = this.#range(40);

    /** Each one's bytes, those of its ids, and the fields of its records. */
    this.attrs = [];
    const [step, [first, end]] = [this.#number(16), this.#range(24)];
    for (let at = first; at < end; at += step) {
      const sampleType = this.#number(at + 24);
      const has = (field) => Boolean(sampleType & (1 << SAMPLE_BIT[field]));
      const [firstId, idsEnd] = this.#range(at + step - 16);
      const attr = {
        bytes: bytes.subarray(at, at + step - 16),
        ids: bytes.subarray(firstId, idsEnd),
        inSample: SAMPLE_ORDER.filter(has),
        inTrailer: TRAILER_ORDER.filter(has),
      };
      for (let id = firstId; id < idsEnd; id += 8) this.#attrsById.set(this.word(id), attr);
      this.attrs.push(attr);
    }

    /** The bytes of each feature, by its bit. */
    this.features = {};
    for (let bit = 0, at = this.dataEnd; bit < 64; bit++) {
      if (!((this.word(72) >> BigInt(bit)) & 1n)) continue;
      this.features[bit] = bytes.subarray(...this.#range(at));
      at += 16;
    }
  }

  word(at) {
    return this.view.getBigUint64(at, !this.bigEndian);
  }

  /** Each `{ type, start, end }`. */
  *records() {
    for (let start = this.dataStart; start < this.dataEnd; ) {
      const end = start + this.view.getUint16(start + 6, !this.bigEndian);
      yield { type: this.view.getUint32(start, !this.bigEndian), start, end };
      start = end;
    }
  }

  /** The offset of a record's `time` or `cpu`, if it has one. */
  offsetOf(field, { type, start, end }) {
    if (type >= RECORD.attr) return undefined;
    const isSample = type === RECORD.sample;
    // perf adds IDENTIFIER whenever the attrs' layouts differ.
    const id =
      this.attrs[0].inSample[0] === 'identifier' && this.word(isSample ? start + 8 : end - 8);
    const { inSample, inTrailer } = this.#attrsById.get(id) ?? this.attrs[0];
    if (!inSample.includes(field)) return undefined;
    if (isSample) return start + 8 + 8 * inSample.indexOf(field);
    return end - 8 * (inTrailer.length - inTrailer.indexOf(field));
  }

  /** What goes before and after `dataSize` bytes of other records, with `added` features. */
  fileAround(dataSize, added = {}) {
    const writer = new Writer({ bigEndian: this.bigEndian });
    const features = { ...this.features, ...added };
    const head = Buffer.from(this.bytes.subarray(0, this.dataStart));
    head.set(writer.pack(u64(dataSize)), 48);
    head.set(writer.featureBitmap(features), 72);
    return [head, writer.featureSections(features, this.dataStart + dataSize)];
  }

  /** What goes before the records in pipe mode. */
  pipeHead() {
    const writer = new Writer({ attrs: [], bigEndian: this.bigEndian });
    const { [FEATURE.tracingData]: formats, [FEATURE.buildId]: _, ...features } = this.features;
    const size = formats && formats.length + (-formats.length & 7);
    return writer.pipe([
      this.attrs.map(({ bytes, ids }) => writer.record(RECORD.attr, [bytes, ids])),
      Object.entries(features).map(([bit, body]) => writer.feature(bit, body)),
      formats && writer.record(RECORD.tracingData, [u32(size), u32(0)]),
      formats && Buffer.concat([formats], size),
    ]);
  }

  #number(at) {
    return Number(this.word(at));
  }

  #range(at) {
    return [this.#number(at), this.#number(at) + this.#number(at + 8)];
  }
}
