// The first thread's side of a shared pass. It goes through every stripe in order, and does those
// that no worker has claimed. core/job/stripes.h says why the results are those of one thread.

import { refuse, TraceError } from '../../base/error.js';
import { builtin } from '../../sources/node.js';
import type { ByteSource, SyncSource } from '../../sources/source.js';
import { answered, setInput } from '../module.js';
import type { PassState, Sharer } from '../run.js';
import type { Session } from '../session.js';
import type { StripeBindings } from './bindings.js';
import { State } from './board.js';
import { type Mark, nextMarkTime, threadsFor } from './pace.js';
import { Team } from './team.js';

/** With this option of `open`, tests have small stripes, and know that workers do them. */
const TRIAL = Symbol.for('perf-data.trial-of-threads');

interface Trial {
  readonly stripeSize: number;
  /** Counts the stripes that workers did. */
  sharedCount: number;
}

export interface Threads {
  readonly jobs?: number | undefined;
  readonly trial?: Trial | undefined;
}

const MOST_JOBS = 64;
const MOST_JOBS_UNASKED = 8;
/** Unasked, the workers' copies of the core take no more than this together. */
const MOST_COPIED = 1 << 30;

/** After so many milliseconds, the first thread does a worker's stripe itself. */
const LONGEST_WAIT = 10_000;
/** It waits this long at a time, between which it heeds signals. */
const GLANCE = 10;
/** A pass spends no more than a fifth of its time on copies, and ever less while they are in vain. */
const REST_FOR_A_COPY = 4;

export function checkJobs(what: string, jobs: unknown): number | undefined {
  if (jobs === undefined) return jobs;
  if (typeof jobs === 'number' && Number.isInteger(jobs) && jobs >= 1 && jobs <= MOST_JOBS)
    return jobs;
  return refuse(what, `a whole number from 1 to ${MOST_JOBS}`, jobs);
}

export function useThreads(session: Session, options: Pick<Threads, 'jobs'>): void {
  const trial: Trial | undefined = Reflect.get(options, TRIAL);
  session.threads = { jobs: options.jobs, trial };
  if (trial) (session.core as StripeBindings).setStripeSize(session.pointer, trial.stripeSize);
}

const descriptorOf = (part: ByteSource): number | undefined => (part as SyncSource).descriptor;

/** Only files can be shared, and so only in Node. */
export function sharerOf(session: Session): (() => Sharer) | undefined {
  if (session.threads.jobs === 1 || session.parts.map(descriptorOf).includes(undefined))
    return undefined;
  if (process.permission?.has('worker') === false) return undefined;
  return (): Sharer => new Crew(session);
}

/** Under `ulimit -v`, a worker that finds no room for its code ends the whole process. */
function hasLimitedAddressSpace(): boolean {
  const [fs, path] = [builtin('fs'), '/proc/self/limits'];
  return fs.existsSync(path) && /^Max address space +\d/m.test(fs.readFileSync(path, 'utf8'));
}

class Crew implements Sharer {
  readonly #session: Session;
  #team: Team | undefined;
  /** The stripe that comes next, counted from the first stop. */
  #stripe = 0;
  /** The outputs of the stripe before it, if a worker did that, and as far as they are not given. */
  #outputs: Uint8Array[] = [];
  #holdsSlot = false;
  #version: bigint | undefined;
  #isInShift = false;
  #rest = REST_FOR_A_COPY;
  #restsUntil = 0;
  #waitsSince: number | undefined;
  /** It counts workers that could not be started too, so that they are not tried again. */
  #threadCount = 1;
  #mark: Mark = { time: Date.now(), ownTime: 0, progress: Number.NaN };
  #ownTime = 0;
  #lastBusyTime = 0;
  #isPassingOver = false;
  #hasSharedSinceMark = false;

  constructor(session: Session) {
    this.#session = session;
  }

  between(pass: PassState): Uint8Array | 'wait' | 'go' {
    const output = this.#outputs.shift();
    if (output) return output;
    const core = pass.core as StripeBindings;
    if (this.#holdsSlot) this.#team?.board.leave(this.#stripe - 1);
    if (!this.#isPassingOver) this.#ownTime += pass.busyTime - this.#lastBusyTime;
    this.#lastBusyTime = pass.busyTime;
    this.#holdsSlot = this.#isPassingOver = false;
    const version = core.jobVersion(pass.job);
    const isSteady = version === this.#version;
    this.#version = version;
    if (!isSteady) this.#endShift();
    this.#hire(this.#threadsWanted(core, pass, isSteady), core);
    if (this.#team && this.#waitsIn(this.#team, core, pass, isSteady)) {
      this.#waitsSince ??= pass.busyTime;
      if (pass.busyTime - this.#waitsSince > LONGEST_WAIT) this.#endShift();
      return 'wait';
    }
    this.#waitsSince = undefined;
    this.#stripe++;
    return 'go';
  }

  close(): void {
    this.#endShift();
    this.#team?.release();
    this.#team = undefined;
    this.#session.release(this);
  }

  #threadsWanted(core: StripeBindings, { job, bytesRead }: PassState, isSteady: boolean): number {
    const { threads, parts } = this.#session;
    if (threads.jobs) return threads.jobs;
    const count = this.#threadCount;
    const time = Date.now();
    const last = this.#mark;
    if (!isSteady || time < nextMarkTime(last)) return count;
    const size = parts.reduce((sum: number, part: ByteSource): number => sum + (part.size ?? 0), 0);
    // Compressed stripes are larger than their bytes, and some files are read before any stripe.
    const progress = Math.min(bytesRead, this.#stripe * core.stripeSize(job)) / size;
    this.#mark = { time, ownTime: this.#ownTime, progress };
    const helps = count === 1 || this.#hasSharedSinceMark;
    this.#hasSharedSinceMark = false;
    const wanted = helps ? threadsFor(count, last, this.#mark) : count;
    if (wanted === count || hasLimitedAddressSpace()) return count;
    const copies = Math.floor(MOST_COPIED / answered(core.memoryView(0)).length);
    return Math.min(wanted, builtin('os').availableParallelism(), MOST_JOBS_UNASKED, copies);
  }

  #hire(threadCount: number, { module }: StripeBindings): void {
    if (threadCount <= this.#threadCount) return;
    this.#threadCount = threadCount;
    // A worker can join only at the start of a shift.
    this.#endShift();
    this.#session.own(this);
    try {
      this.#team ??= Team.take(module, this.#session.threads.jobs ?? MOST_JOBS_UNASKED);
      this.#team.growTo(threadCount);
    } catch {
      // The system has no more threads or memory to give, and the pass can do without them.
    }
  }

  /** Settles who does the next stripe, unless a worker is still at it. */
  #waitsIn(team: Team, core: StripeBindings, pass: PassState, isSteady: boolean): boolean {
    const { board } = team;
    const { failure } = board;
    if (failure) throw new TraceError('internal', `A worker thread failed: ${failure}`);
    const { trial } = this.#session.threads;
    if (!this.#isInShift) {
      const isDue = trial ? true : isSteady && pass.busyTime >= this.#restsUntil;
      if (!isDue || !board.isQuiet) return !!trial;
      this.#beginShift(team, core, pass);
    }
    const stripe = this.#stripe;
    const state = !trial && board.claim(stripe) ? undefined : board.stateOf(stripe);
    if (state === State.free || state === State.claimed) {
      board.awaitChange(stripe, state, GLANCE);
      return true;
    }
    this.#holdsSlot = true;
    if (state === State.givenBack) this.#endShift();
    if (state !== State.done) return false;
    this.#outputs = board.piecesOf(stripe);
    setInput(core, this.#outputs.pop() as Uint8Array);
    core.passOver(pass.job);
    this.#rest = REST_FOR_A_COPY;
    this.#isPassingOver = this.#hasSharedSinceMark = true;
    if (trial) trial.sharedCount++;
    return false;
  }

  #beginShift(team: Team, core: StripeBindings, { job, spill, busyTime }: PassState): void {
    const start = Date.now();
    const { parts, threads } = this.#session;
    const shift = {
      memory: answered(core.memoryView(0)),
      job,
      stripe: this.#stripe,
      descriptors: parts.map(descriptorOf) as number[],
      spill: spill && { descriptor: descriptorOf(spill) as number, size: spill.size as number },
      takesAll: !!threads.trial,
    };
    team.beginShift(shift, this.#threadCount);
    this.#isInShift = true;
    this.#restsUntil = busyTime + (1 + this.#rest) * (1 + Date.now() - start);
    this.#rest *= 2;
  }

  #endShift(): void {
    this.#team?.board.endShift();
    this.#isInShift = false;
  }
}
