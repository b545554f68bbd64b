/* The kernel's pairs of tracepoints that need no more than a row. */
#include "analysis/trackers/spans/pairs.h"

/* Reads the kernel's LCB_F_ bits. A mutex says again that it is contended whenever it changes
 * between spinning and sleeping. */
static const char *lock_name(uint64_t flags, bool *continues) {
    enum { SPIN = 1, READ = 2, WRITE = 4, RT = 8, PER_CPU = 16, MUTEX = 32 };
    *continues = flags & MUTEX;
    if (flags & MUTEX) return "mutex";
    if (flags & PER_CPU) return flags & WRITE ? "percpu-rwsem write" : "percpu-rwsem read";
    if (flags & (READ | WRITE)) {
        if (flags & RT) return flags & WRITE ? "rt-rwlock write" : "rt-rwlock read";
        if (flags & SPIN) return flags & WRITE ? "rwlock write" : "rwlock read";
        return flags & WRITE ? "rwsem write" : "rwsem read";
    }
    if (flags & RT) return "rt-mutex";
    return flags & SPIN ? "spinlock" : "semaphore";
}

/* What runs in an interrupt cannot leave its CPU. The rest may sleep, and end on another. */
static const pd_pair known_pairs[] = {
    {"irq", "irq:irq_handler_entry", "irq:irq_handler_exit", "$cpu,irq", "name"},
    {"irq", "irq_vectors:*_entry", "irq_vectors:*_exit", "$cpu", ""},
    {"ipi", "ipi:ipi_entry", "ipi:ipi_exit", "$cpu", "reason"},
    {"ipi", "csd:csd_function_entry", "csd:csd_function_exit", "$cpu,func", "func"},
    {"softirq", "irq:softirq_entry", "irq:softirq_exit", "$cpu,vec", "vec"},
    {"tasklet", "irq:tasklet_entry", "irq:tasklet_exit", "$cpu,func", "func"},
    {"timer", "timer:timer_expire_entry", "timer:timer_expire_exit", "$cpu,timer", "function"},
    {"timer", "timer:hrtimer_expire_entry", "timer:hrtimer_expire_exit", "$cpu,hrtimer",
     "function"},
    {"work", "workqueue:workqueue_execute_start", "workqueue:workqueue_execute_end", "$tid,work",
     "function"},
    {"lock", "lock:contention_begin", "lock:contention_end", "$tid,lock_addr", "flags", lock_name},
    {"reclaim", "vmscan:mm_vmscan_*_begin", "vmscan:mm_vmscan_*_end", "$tid", ""},
    {"shrinker", "vmscan:mm_shrink_slab_start", "vmscan:mm_shrink_slab_end", "$tid,shr", "shrink"},
    {"compaction", "compaction:mm_compaction_begin", "compaction:mm_compaction_end", "$tid", ""},
};

void pd_subscribe_to_known_pairs(pd_spans *spans, pd_seen_shape *shape) {
    const pd_trace *trace = spans->tracker.pass->trace;
    pd_bytes name = shape->shape->name;
    for (const pd_pair *pair = known_pairs; pair < known_pairs + PD_COUNT(known_pairs); pair++) {
        /* An event that was recorded without its other end is just an event. */
        pd_bytes stem;
        if ((pd_is_named(name, pair->start, &stem) && pd_has_event_type(trace, pair->end, &stem)) ||
            (pd_is_named(name, pair->end, &stem) && pd_has_event_type(trace, pair->start, &stem))) {
            pd_subscribe_to_pair(spans, shape, pair);
        }
    }
}
