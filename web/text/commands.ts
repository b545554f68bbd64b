/** The commands that record what each view needs. */
export const COMMANDS = {
  profile: 'perf record -g -- ./program',
  scheduler: 'perf record -a -e sched:sched_switch,sched:sched_waking -- sleep 5',
  syscalls: "perf record -e 'raw_syscalls:*' -- ./program",
  eventheader: "perf record -a -k monotonic -e 'user_events:*' -- sleep 5",
} as const;
