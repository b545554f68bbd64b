import type { NamedValue } from 'perf-data';
import type { Overview } from 'perf-data/analysis';
import type { JSX } from 'preact';
import type { Recording } from '../../state/recording.js';
import { counted, formatDuration, formatSize } from '../../text/numbers.js';
import { formatTime } from '../../text/time.js';
import { type Fact, Facts } from '../../widgets/facts.js';

function joined(...parts: (string | number | false | undefined)[]): string {
  return parts.filter(Boolean).join(', ');
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function RecordingCard({
  recording,
  whole,
}: {
  recording: Recording;
  whole?: Overview;
}): JSX.Element {
  const { info, size, origin, wallOffset, clockName } = recording;
  const isDated = origin !== undefined && wallOffset !== undefined;
  const facts: Fact[] = [
    [
      'File',
      joined(
        formatSize(size),
        info.format,
        info.layout !== 'file' && info.layout,
        info.compression?.type && 'compressed',
      ),
    ],
    ['Command', info.commandLine?.map(quoted).join(' ')],
    ['Started', isDated && `${formatTime(origin, recording, 'wall', 3)} UTC`],
    ['Duration', whole?.start !== undefined && formatDuration(whole.duration)],
    [
      'Events',
      whole &&
        !recording.hasCounters &&
        joined(
          counted(whole.count, 'event'),
          whole.lost > 0 && `${counted(whole.lost, 'more', 'more')} lost`,
        ),
    ],
    ['Clock', clockName],
    ['perf', info.perfVersion],
    ['Profiler flags', info.profilerFlags?.join(', ')],
  ];
  return (
    <section class="card">
      <h2>Recording</h2>
      <Facts facts={facts} />
    </section>
  );
}

export function MachineCard({ recording: { info } }: { recording: Recording }): JSX.Element {
  const { hostname, osRelease, arch, cpuDescription, cpusOnline, totalMemoryKiB } = info;
  const noted = (key: string): string | undefined =>
    info.metaInfo?.find(({ name }: NamedValue): boolean => name === key)?.value;
  const facts: Fact[] = [
    ['Host', hostname],
    ['Device', noted('product_props')],
    ['Android', noted('android_version')],
    ['App', noted('app_package_name')],
    ['Kernel', osRelease],
    ['Architecture', joined(arch, info.byteOrder === 'big' && 'big-endian')],
    ['Processor', cpuDescription],
    ['CPUs', cpusOnline],
    ['Memory', totalMemoryKiB !== undefined && formatSize(1024 * Number(totalMemoryKiB))],
  ];
  return (
    <section class="card">
      <h2>Machine</h2>
      <Facts facts={facts} />
      {!facts.some(([, value]: Fact): boolean => Boolean(value)) && (
        <p class="muted">The recording does not describe its machine.</p>
      )}
    </section>
  );
}
