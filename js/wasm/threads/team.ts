// Worker threads, with the memory that they share. Node frees an ended worker only once its event
// loop turns, so passes that follow each other without a turn use the same team.

import source from 'generated:worker';
import type { Worker } from 'node:worker_threads';
import { builtin } from '../../sources/node.js';
import type { Shift, WorkerData } from './bindings.js';
import { Board, copyInto } from './board.js';

/** The teams that no pass has. They are dismissed at the next turn of the event loop. */
const idleTeams = new Set<Team>();

function dismissIdleTeams(): void {
  for (const team of idleTeams) team.dismiss();
  idleTeams.clear();
}

export class Team {
  readonly board: Board;
  readonly #module: WebAssembly.Module;
  readonly #mostThreads: number;
  readonly #workers: Worker[] = [];
  #memory: Uint8Array = new Uint8Array();
  #shiftCount = 0;

  /** Gives a team with room for `mostThreads`, which the caller has until it calls `release`. */
  static take(module: WebAssembly.Module, mostThreads: number): Team {
    for (const team of idleTeams) {
      if (team.#module !== module || team.#mostThreads < mostThreads || team.board.failure)
        continue;
      idleTeams.delete(team);
      return team;
    }
    return new Team(module, mostThreads);
  }

  private constructor(module: WebAssembly.Module, mostThreads: number) {
    this.board = Board.forThreads(mostThreads);
    this.#module = module;
    this.#mostThreads = mostThreads;
  }

  /** `threadCount` includes the first thread. */
  growTo(threadCount: number): void {
    while (this.#workers.length + 1 < threadCount) this.#workers.push(this.#startWorker());
  }

  /** Sets workers going from a copy of `shift.memory`. The board must be quiet. */
  beginShift(shift: Omit<Shift, 'number'>, threadCount: number): void {
    const { length } = shift.memory;
    if (this.#memory.length < length)
      this.#memory = new Uint8Array(new SharedArrayBuffer(2 * length));
    copyInto(this.#memory, shift.memory);
    const number = ++this.#shiftCount;
    const message: Shift = { ...shift, number, memory: this.#memory.subarray(0, length) };
    this.board.beginShift(number, shift.stripe, threadCount);
    for (const worker of this.#workers.slice(0, threadCount - 1)) worker.postMessage(message);
  }

  release(): void {
    if (idleTeams.size === 0) setImmediate(dismissIdleTeams);
    idleTeams.add(this);
  }

  dismiss(): void {
    for (const worker of this.#workers.splice(0)) worker.terminate();
  }

  #startWorker(): Worker {
    const { board } = this;
    const workerData: WorkerData = { module: this.#module, board: board.buffer };
    const worker = new (builtin('worker_threads').Worker)(source, {
      eval: true,
      workerData,
      // The flags and preloaded modules of the caller's program are not for a worker.
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: '' },
      // Otherwise Node opens `process.stdout`, which makes a pipe non-blocking and writing to it slow.
      stdout: true,
      stderr: true,
    });
    // A worker reports its other failures itself, and one that cannot start has taken no work.
    worker.on('error', (error: Error): void => {
      if (Reflect.get(error, 'code') === 'ERR_WORKER_OUT_OF_MEMORY') board.fail(error.message);
    });
    // A loop that is abandoned must not keep the process alive.
    worker.unref();
    return worker;
  }
}
