// What a command does before a signal ends it.

const SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** How long a recorder may take to write out its buffers. */
const GRACE_MILLISECONDS = 3000;

const temporaries = new Set<string>();
let awaitsRecorder = false;

function remove(temporary: string): void {
  process.getBuiltinModule('node:fs').rmSync(temporary, { recursive: true, force: true });
  temporaries.delete(temporary);
}

function stop(signal: NodeJS.Signals): void {
  for (const temporary of temporaries) remove(temporary);
  process.off(signal, onSignal).kill(process.pid, signal);
}

function onSignal(signal: NodeJS.Signals): void {
  if (signal === 'SIGINT' && awaitsRecorder && process.stdin.readable) {
    const timer = setTimeout(stop, GRACE_MILLISECONDS, signal).unref();
    process.stdin.once('end', (): void => clearTimeout(timer));
    awaitsRecorder = false;
  } else {
    stop(signal);
  }
}

/** With no listener, a signal ends even a command that is busy or blocked. */
function listenIfNeeded(): void {
  for (const signal of SIGNALS) {
    const isNeeded = temporaries.size > 0 || (signal === 'SIGINT' && awaitsRecorder);
    const isListening = process.listeners(signal).includes(onSignal);
    if (isNeeded !== isListening) process[isNeeded ? 'on' : 'off'](signal, onSignal);
  }
}

/**
 * Ctrl-C is how `perf record -o - | perf-data report -` is ended, and it reaches both. So the first
 * one waits for the end of standard input.
 */
export function outliveRecorder(): void {
  awaitsRecorder = true;
  listenIfNeeded();
}

/** Runs `work`, and then removes `temporary`, even when the user interrupts. */
export async function withTemporary(temporary: string, work: () => Promise<void>): Promise<void> {
  temporaries.add(temporary);
  listenIfNeeded();
  await work().finally((): void => {
    remove(temporary);
    listenIfNeeded();
  });
}
