// Made-up profiles, and perf's own view of real ones.
import { open } from 'perf-data';
import { counted, padded, u8, u16, u32, u64, zeros } from './pack.js';
import { fixtureText } from './paths.js';
import { RECORD, Writer } from './writer.js';

export const KERNEL = -128;
export const USER = -512;
export const MISC = { kernel: 1, user: 2, exec: 1 << 13, buildId: 1 << 14, idSize: 1 << 15 };

export class ProfileWriter extends Writer {
  constructor(attrs = [{}]) {
    const sample = ['identifier', 'ip', 'tid', 'time', 'period', 'callchain'];
    super({ attrs: attrs.map((attr, i) => ({ sample, ids: [i + 1], ...attr })) });
  }

  /** A sample of user addresses, innermost first. */
  stack(addresses, values) {
    const callchain = [USER, ...addresses];
    return this.sample({ ip: addresses[0], time: 1000, period: 1, callchain, ...values });
  }

  kernelStack(addresses, values) {
    return this.stack(addresses, {
      callchain: [KERNEL, ...addresses],
      misc: MISC.kernel,
      ...values,
    });
  }

  /** A sample whose addresses each follow a marker, so that none is taken for a caller's. */
  places(addresses, values, marker = USER) {
    const callchain = addresses.flatMap((address) => [marker, address]);
    return this.stack(addresses, { callchain, ...values });
  }

  kernelPlaces(addresses, values) {
    return this.places(addresses, { misc: MISC.kernel, ...values }, KERNEL);
  }

  /** An executable mapping, with an `inode` or a `buildId` in hex. */
  map(path, start, length, { offset = 0, pid = 1, time = 0, inode = 0, buildId, ...access } = {}) {
    const { protection = 5, flags = 2 } = access;
    const id = Buffer.from(buildId ?? '', 'hex');
    const identity = buildId
      ? [u8(id.length), zeros(3), Buffer.concat([id], 20)]
      : [zeros(8), u64(inode), zeros(8)];
    const body = [u32(pid), u32(pid), [start, length, offset].map(u64), identity];
    body.push(u32(protection), u32(flags));
    const misc = MISC.user | (buildId ? MISC.buildId : 0);
    return this.kernelRecord(RECORD.mmap2, [body, padded(path)], { pid, time, misc });
  }

  kernelMap(path, start, length, offset = 0) {
    const body = [u32(-1), u32(0), [start, length, offset].map(u64), padded(path)];
    return this.kernelRecord(RECORD.mmap, body, { pid: -1, misc: MISC.kernel });
  }

  /** An entry of the header's table of build ids. */
  buildId(path, hex, misc = MISC.user | MISC.idSize) {
    const id = Buffer.from(hex, 'hex');
    const size = misc & MISC.idSize ? id.length : 0;
    const body = this.pack([
      u32(-1),
      Buffer.concat([id], 20),
      u8(size),
      zeros(3),
      padded(path, 64),
    ]);
    return [u32(0), u16(misc), u16(8 + body.length), body];
  }
}

export const machineFeatures = (hostname, release) => ({
  3: counted(hostname),
  4: counted(release),
});

export const openAlone = (source, symbols, options) =>
  open(source, { symbols, findSymbols: false, ...options });

export const namedText = (name, text) => ({ name, bytes: Buffer.from(text) });

/** Each sample's symbols, innermost first. */
export const symbolsOf = (trace) =>
  [...trace].map(({ stack }) => stack.map(({ symbol }) => symbol));

/** A JIT's profile of `stacks`, each `[names, values]` with the outermost name first. */
export function jitProfile(stacks, { attrs, records = () => [] } = {}) {
  const writer = new ProfileWriter(attrs);
  const places = new Map();
  const addressOf = (name) =>
    places.set(name, places.get(name) ?? 16 * (places.size + 1)).get(name);
  const samples = stacks.map(([names, values]) =>
    writer.stack(names.map((name) => addressOf(name) + 4).reverse(), values),
  );
  const map = [...places].map(([name, address]) => `${address.toString(16)} 10 ${name}\n`).join('');
  const file = writer.file([writer.map('//anon', 0, 2 ** 30), records(writer), samples]);
  return openAlone(file, namedText('perf-1.map', map));
}

/** The samples in what `perf script` printed for a recording with stacks. */
export function perfSamples(name) {
  const blocks = fixtureText(`stacks/${name}.stacks.txt.gz`).trim().split('\n\n');
  return blocks.map((block) => {
    const [head, ...lines] = block.split('\n');
    const [, comm, tid, period, event] = /^ *(.*?) +\d+\/(\d+) .*: +(\d+) +(\S+): *$/.exec(head);
    const frames = lines.map((line) => {
      const [, address, symbol, offset, binary] =
        /^\s*(\w+) (?:\[unknown\]|(.*)\+(0x\w+)) \((.*)\)$/.exec(line);
      return { address: BigInt(`0x${address}`), symbol, offset: offset && Number(offset), binary };
    });
    return { comm, tid: Number(tid), period: Number(period), event, frames };
  });
}
