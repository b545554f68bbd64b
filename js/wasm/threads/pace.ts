// Judges from the pace of a pass how many threads would help it. Times are in milliseconds.

/** The start of a pass loads files and runs unoptimized code, so its pace is not judged. */
const WARM_UP = 30;
/** It is long, so that neither the compiler's last work nor a worker's start decides it. */
const STRETCH = 120;
/** More threads are wanted only while the first has this much left that they could take over. */
const WORTH_SHARING = 450;
/** And only if that is this share of its time. The rest is its scan, and the caller's own work. */
const LEAST_SHARE = 1 / 8;

/** How far a pass has come. */
export interface Mark {
  readonly time: number;
  /** The part of `time` in which the first thread did stripes itself, or waited for a worker. */
  readonly ownTime: number;
  /** From 0 to 1, or NaN at the start. */
  readonly progress: number;
}

/** The earliest time for the mark after this one. */
export const nextMarkTime = ({ time, progress }: Mark): number =>
  time + (Number.isNaN(progress) ? WARM_UP : STRETCH);

/**
 * Every thread scans the whole recording, so one that is not needed only takes memory bandwidth from
 * the others. One worker comes first, and shows how much cannot be shared. Then come enough to make
 * the first thread's own stripes half of that.
 */
export function threadsFor(threadCount: number, from: Mark, to: Mark): number {
  const time = to.time - from.time;
  const ownTime = to.ownTime - from.ownTime;
  const left = (ownTime * (1 - to.progress)) / (to.progress - from.progress);
  if (!(left > WORTH_SHARING && left < Infinity) || ownTime < LEAST_SHARE * time)
    return threadCount;
  if (threadCount === 1) return 2;
  return Math.max(
    threadCount,
    Math.ceil((2 * threadCount * ownTime) / Math.max(time - ownTime, 1)),
  );
}
