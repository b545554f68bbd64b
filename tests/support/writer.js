// Writes perf.data for cases that no recording has. Layouts follow the kernel's perf_event.h and
// perf's perf.data-file-format.txt.
import { pack, padded, u16, u32, u64, zeros } from './pack.js';

const numbered = (first, names) =>
  Object.fromEntries(names.split(/\s+/).map((name, i) => [name, first + i]));

export const RECORD = {
  ...numbered(1, 'mmap lost comm exit throttle unthrottle fork read sample mmap2'),
  ...{ attr: 64, tracingData: 66, round: 68, auxtrace: 71, feature: 80 },
  ...{ compressed: 81, finishedInit: 82, compressed2: 83 },
};

export const FEATURE = { tracingData: 1, buildId: 2, hostname: 3, directory: 24, compressed: 27 };

/** The bit of each sample field in `sample_type`. */
export const SAMPLE_BIT = numbered(
  0,
  `ip tid time addr read callchain id cpu period streamId raw branchStack regsUser stackUser weight
   dataSrc identifier transaction regsIntr physAddr aux cgroup dataPageSize codePageSize
   weightStruct`,
);
export const SAMPLE_ORDER = `identifier ip tid time addr id streamId cpu period read callchain raw
  branchStack regsUser stackUser weight weightStruct dataSrc transaction regsIntr physAddr cgroup
  dataPageSize codePageSize aux`.split(/\s+/);
export const TRAILER_ORDER = ['tid', 'time', 'id', 'streamId', 'cpu', 'identifier'];

const MAGIC = u64(0x32454c4946524550n);
const FILE_HEADER_SIZE = 104;
const SAMPLE_ID_ALL = 18;
const MISC_USER = 2;

const DEFAULT_ATTR = {
  ...{ type: 1, config: 0, size: 128, period: 1, ids: [] },
  sample: ['ip', 'tid', 'time', 'cpu'],
  /** Numbers of the set bits among `disabled`, `inherit` and the rest. */
  flags: [SAMPLE_ID_ALL],
  ...{ readFormat: 0, branchSampleType: 0, regsUser: 0, stackUser: 0, regsIntr: 0 },
};

const mask = (bits) => bits.reduce((sum, bit) => sum | (1n << BigInt(bit)), 0n);

/** Gives the offset and size of one section after another, from `start` on. */
function placer(start) {
  let offset = start;
  return (size) => {
    offset += size;
    return [u64(offset - size), u64(size)];
  };
}

export class Writer {
  /** Each of `attrs` overrides members of DEFAULT_ATTR, which is `cpu-clock`. */
  constructor({ attrs = [{}], bigEndian = false } = {}) {
    this.attrs = attrs.map((attr) => ({ ...DEFAULT_ATTR, ...attr }));
    this.bigEndian = bigEndian;
  }

  pack(layout) {
    return pack(layout, this.bigEndian);
  }

  /** Any record. Nothing is added to `body`. */
  record(type, body = [], misc = 0) {
    const bytes = this.pack(body);
    return this.pack([u32(type), u16(misc), u16(8 + bytes.length), bytes]);
  }

  /**
   * `values` has the fields by their names in SAMPLE_BIT, and `pid`; `attr` is an index. A number is
   * one word, and any other value is the field's whole layout. What is left out is zero.
   */
  sample({ misc = MISC_USER, ...values } = {}) {
    return this.record(RECORD.sample, this.#fields(SAMPLE_ORDER, values), misc);
  }

  /** A record of the kernel's, with the `sample_id` trailer made from `values`. */
  kernelRecord(type, body, { misc = 0, ...values } = {}) {
    return this.record(type, [body, this.#fields(TRAILER_ORDER, values)], misc);
  }

  comm({ name, pid, tid = pid, ...rest }) {
    return this.kernelRecord(RECORD.comm, [u32(pid), u32(tid), padded(name)], {
      pid,
      tid,
      ...rest,
    });
  }

  fork({ parent, pid, tid = pid, time }) {
    const body = [u32(pid), u32(parent), u32(tid), u32(parent), u64(time)];
    return this.kernelRecord(RECORD.fork, body, { pid, tid, time });
  }

  mmap2({ path, start, length, offset = 0, pid, time }) {
    const [inode, readAndExecute, isPrivate] = [zeros(24), u32(5), u32(2)];
    const body = [u32(pid), u32(pid), [start, length, offset].map(u64), inode];
    body.push(readAndExecute, isPrivate, padded(path));
    return this.kernelRecord(RECORD.mmap2, body, { pid, time, misc: MISC_USER });
  }

  round() {
    return this.record(RECORD.round);
  }

  /** A piece of a zstd stream, as a COMPRESSED or COMPRESSED2 record. */
  compressed(piece, type = RECORD.compressed) {
    if (type === RECORD.compressed) return this.record(type, piece);
    return this.record(type, [u64(piece.length), piece, zeros(-piece.length & 7)]);
  }

  /** A file-mode recording. `features` maps a feature's bit to its layout. */
  file(records, features = {}) {
    const entrySize = this.attrs[0].size + 16;
    const place = placer(FILE_HEADER_SIZE);
    const entries = this.attrs.map((attr) => [this.attr(attr), place(8 * attr.ids.length)]);
    const data = this.pack(records);
    const sections = [place(entrySize * entries.length), place(data.length), zeros(16)];
    const front = this.pack([
      [MAGIC, u64(FILE_HEADER_SIZE), u64(entrySize), sections, this.featureBitmap(features)],
      [this.attrs.map((attr) => attr.ids.map(u64)), entries, data],
    ]);
    return this.pack([front, this.featureSections(features, front.length)]);
  }

  featureBitmap(features) {
    const bits = mask(Object.keys(features));
    return this.pack([0n, 64n, 128n, 192n].map((shift) => u64(bits >> shift)));
  }

  /** The table of features and their bodies, to be stored at `offset`. */
  featureSections(features, offset) {
    const bodies = Object.values(features).map((layout) => this.pack(layout));
    const place = placer(offset + 16 * bodies.length);
    return this.pack([bodies.map((body) => place(body.length)), bodies]);
  }

  /** A feature as pipe mode stores it. */
  feature(bit, body) {
    return this.record(RECORD.feature, [u64(bit), body]);
  }

  /** A pipe-mode recording. */
  pipe(records, features = {}) {
    return this.pack([
      [MAGIC, u64(16)],
      this.attrs.map((attr) => this.record(RECORD.attr, [this.attr(attr), attr.ids.map(u64)])),
      Object.entries(features).map(([bit, body]) => this.feature(bit, body)),
      records,
    ]);
  }

  /** The `perf_event_attr` of one of `this.attrs`. */
  attr(attr) {
    // A big-endian compiler fills each byte of a bit-field from its highest bit.
    const flags = pack(u64(mask(attr.flags.map((bit) => (this.bigEndian ? bit ^ 7 : bit)))));
    const sampleType = mask(attr.sample.map((name) => SAMPLE_BIT[name] ?? name));
    const known = this.pack([
      [u32(attr.type), u32(attr.size), u64(attr.config), u64(attr.period), u64(sampleType)],
      [u64(attr.readFormat), flags, zeros(24), u64(attr.branchSampleType), u64(attr.regsUser)],
      [u32(attr.stackUser), zeros(4), u64(attr.regsIntr)],
    ]);
    return Buffer.concat([known], attr.size);
  }

  #fields(order, { attr = 0, pid = 1, tid = pid, cpu = 0, raw = [], ...values }) {
    const { sample, ids } = this.attrs[attr];
    const id = values.id ?? ids[0];
    const payload = this.pack(raw);
    const padding = zeros((4 - payload.length) & 7);
    const all = {
      ...{ ...values, id, identifier: id },
      tid: [u32(pid), u32(tid)],
      cpu: [u32(cpu), u32(0)],
      callchain: [values.callchain?.length ?? 0, ...(values.callchain ?? [])].map(u64),
      raw: [u32(payload.length + padding.length), payload, padding],
    };
    return order
      .filter((name) => sample.includes(name))
      .map((name) => (typeof all[name] === 'object' ? all[name] : u64(all[name] ?? 0)));
  }
}
