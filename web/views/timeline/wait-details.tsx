// Who woke a thread, and what ran while it waited for a CPU.
import type { Interval, NameTotal, ThreadTotal } from 'perf-data/analysis';
import type { ComponentChild, JSX } from 'preact';
import { INTERRUPTS, threadName, visible } from '../../text/names.js';
import { counted, formatDuration, formatShare } from '../../text/numbers.js';
import { type Fact, Facts } from '../../widgets/facts.js';
import type { Meanwhile, Placed, Selection, Waker } from '../../worker/timeline/selection.js';
import type { Navigator } from './navigator.js';

const MOST_THREADS = 8;

interface Props {
  navigator: Navigator;
  selection: Selection;
  wait: Interval;
  /** Whether every thread of the machine was recorded. */
  isSystemWide: boolean;
  /** Whether sched_waking was recorded. The other wake-up event may come from the CPU that is woken. */
  hasWaking: boolean;
}

function wakerText({ waker, interrupt }: Interval, { cpu, name }: Waker): string {
  const where = cpu === undefined ? '' : ` on CPU ${cpu}`;
  if (interrupt) return `${INTERRUPTS[interrupt]}${name ? ` (${visible(name)})` : ''}${where}`;
  if (!waker) return 'not recorded';
  return waker.tid === 0 ? `the idle task${where}` : threadName(waker);
}

function share(name: string, time: number, whole: number, isMuted: boolean = false): JSX.Element {
  return (
    <li
      key={name}
      class={isMuted ? 'muted' : undefined}
      style={{ '--share': formatShare(time, whole) }}
    >
      <span class="grow one-line">{name}</span>
      <span>{formatDuration(time)}</span>
    </li>
  );
}

export function WaitDetails({
  navigator,
  selection,
  wait,
  isSystemWide,
  hasWaking,
}: Props): JSX.Element {
  const { interval, waker, waitPlace, meanwhile } = selection;
  function link(text: string, place: Placed | undefined): ComponentChild {
    if (!place) return text;
    return (
      <button type="button" class="link" onClick={(): void => navigator.follow(place)}>
        {text}
      </button>
    );
  }

  function ranInstead({ cpu, threads, spans, rest }: Meanwhile): JSX.Element {
    const others = threads.slice(MOST_THREADS);
    const othersTime = others.reduce(
      (sum: number, { running }: ThreadTotal): number => sum + running,
      0,
    );
    const title = `Meanwhile on CPU ${cpu}`;
    return (
      <div key={cpu}>
        <h2>{title}</h2>
        <ul class="shares" aria-label={title}>
          {threads
            .slice(0, MOST_THREADS)
            .map(
              (thread: ThreadTotal): JSX.Element =>
                share(threadName(thread), thread.running, wait.duration),
            )}
          {others.length > 0 &&
            share(counted(others.length, 'other thread'), othersTime, wait.duration)}
          {rest > 0 &&
            share(
              isSystemWide ? 'idle, or unknown' : 'idle, or not recorded',
              rest,
              wait.duration,
              true,
            )}
          {spans.map(
            ({ name, category, duration }: NameTotal): JSX.Element =>
              share(`of which ${category} ${visible(name)}`, duration, wait.duration, true),
          )}
        </ul>
      </div>
    );
  }

  const mayBeRelayed = !hasWaking && (wait.interrupt === 'hardirq' || wait.waker?.tid === 0);
  const isWait = interval?.kind === 'runnable';
  const facts: Fact[] = [
    ['Woken by', waker && link(wakerText(wait, waker), waker.place)],
    [
      interval?.kind === 'running' ? 'Had waited' : 'Then waited',
      !isWait && link(`${formatDuration(wait.duration)} for a CPU`, waitPlace),
    ],
  ];
  return (
    <section class="wait" aria-label="The wait for a CPU" tabIndex={0}>
      {waker && <Facts facts={facts} />}
      {mayBeRelayed && (
        <p class="muted">
          It may only have passed on a wake-up from another CPU. Record sched:sched_waking to know.
        </p>
      )}
      {meanwhile.map(ranInstead)}
    </section>
  );
}
