// Recordings of made-up tracepoint events, with the formats of real recordings from one boot.
import { open } from 'perf-data';
import { counted, u32, u64 } from './pack.js';
import { recordingPath } from './reading.js';
import { FEATURE, RECORD, Writer } from './writer.js';

const DONORS = ['zstd-tracepoints', 'perf61-sched', 'pipe-tracepoints', 'syscalls-named'].map(
  recordingPath,
);
const ARCH_FEATURE = 6;
const TRACEPOINT = 2;

function payloadOf(format, values) {
  const fields = [...format.commonFields, ...format.fields];
  const end = Math.max(...fields.map(({ offset, size }) => offset + size));
  const dynamic = format.text.match(/(?<=__data_loc .* )\w+(?=;)/g) ?? [];
  // A dynamic field is the empty text after the fixed ones.
  const payload = Buffer.alloc(end + Number(dynamic.length > 0));
  for (const { name, offset, size } of fields) {
    const value = values[name] ?? (dynamic.includes(name) ? 0x10000 + end : 0);
    if (typeof value === 'string') payload.write(value, offset, size - 1);
    else if (size === 8) payload.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)), offset);
    else if (size === 4) payload.writeInt32LE(value, offset);
    else if (size === 1) payload.writeUInt8(value, offset);
  }
  return payload;
}

/** Tells stories with the events of these recordings. */
export async function storyTeller(donors) {
  const types = new Map();
  for (const donor of donors) {
    const trace = await open(donor);
    for (const type of trace.eventTypes) if (type.format) types.set(type.name, type);
    trace.close();
  }

  const formats = Array.from(types, ([name, { format }]) => ({
    name: `events/${name.replace(':', '/')}/format`,
    bytes: Buffer.from(format.text),
  }));

  const writer = new Writer({
    attrs: [...types.values()].map(({ attr }, index) => ({
      type: TRACEPOINT,
      config: attr.config,
      ids: [index + 1],
      sample: ['identifier', 'tid', 'time', 'cpu', 'raw'],
    })),
  });

  /** `at` is `{ time, tid, cpu }`, and may have a `pid`, and for a wake-up its common `flags`. */
  function tracepoint(name, at, fields) {
    const attr = [...types.keys()].indexOf(name);
    const raw = payloadOf(types.get(name).format, fields);
    return writer.sample({ attr, pid: at.tid, ...at, raw });
  }

  function openStory(records, { arch = 'x86_64', host = 'story', ...options } = {}) {
    const features = { [FEATURE.hostname]: counted(host), [ARCH_FEATURE]: counted(arch) };
    return open(writer.file(records, features), { formats, ...options });
  }

  return { writer, tracepoint, openStory };
}

const { writer, tracepoint, openStory } = await storyTeller(DONORS);

export { openStory, tracepoint };

export const enter = (at, id) => tracepoint('raw_syscalls:sys_enter', at, { id });
export const leave = (at, id, ret = 0) => tracepoint('raw_syscalls:sys_exit', at, { id, ret });
export const wake = (at, pid, name = 'waking', cpu = at.cpu) =>
  tracepoint(`sched:sched_${name}`, at, {
    pid,
    comm: `t${pid}`,
    target_cpu: cpu,
    common_flags: at.flags,
  });

/** The thread of `at` leaves its CPU to `next`, in the kernel's task `state`. */
export const swap = (at, state, next, previous = at.tid) =>
  tracepoint('sched:sched_switch', at, {
    ...{ prev_pid: previous, prev_comm: `t${previous}`, prev_state: state },
    ...{ next_pid: next, next_comm: `t${next}` },
  });

export const lost = (at, count) => writer.kernelRecord(RECORD.lost, [u64(1), u64(count)], at);
export const fork = (time, pid) => writer.fork({ parent: 1, pid, time });
export const rename = (time, pid, name) => writer.comm({ time, pid, name });
export const exit = (at) =>
  writer.kernelRecord(RECORD.exit, [[at.tid, 1, at.tid, 1].map(u32), u64(at.time)], at);
