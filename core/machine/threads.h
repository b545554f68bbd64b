/* The names of threads over time. All zeros is empty. */
#ifndef PD_MACHINE_THREADS_H
#define PD_MACHINE_THREADS_H

#include "base/names.h"

typedef struct {
    uint64_t since;
    const pd_name *name;
} pd_thread_era;

typedef PD_ARRAY(pd_thread_era) pd_thread;

/* A cached name, which holds for `span` nanoseconds from `since`. */
typedef struct {
    uint64_t since;
    uint64_t span;
    const pd_name *name;
    int32_t tid;
} pd_recent_thread;

enum { PD_RECENT_THREAD_COUNT = 1024 };

typedef struct {
    uint64_t time;
    uint64_t arrival;
    const pd_name *name; /* NULL for a fork. */
    int32_t tid;
    int32_t parent_tid;
} pd_thread_change;

typedef struct {
    pd_map by_tid;
    PD_ARRAY(pd_thread) all;
    PD_ARRAY(pd_thread_change) pending; /* A heap, by time and arrival. */
    uint64_t arrivals;
    pd_recent_thread recent[PD_RECENT_THREAD_COUNT]; /* By the tid's low bits. */
} pd_threads;

void pd_threads_free(pd_threads *threads);

/* Changes come in file order, but a fork copies the parent's name of that moment, so they wait for
 * pd_threads_settle(). All three give false when out of memory. */
bool pd_threads_rename(pd_threads *threads, int32_t tid, uint64_t time, const pd_name *name);
bool pd_threads_fork(pd_threads *threads, int32_t tid, uint64_t time, int32_t parent_tid);
/* Applies the changes up to `time`. */
bool pd_threads_settle(pd_threads *threads, uint64_t time);

const pd_name *pd_threads_look_up(pd_threads *threads, int32_t tid, uint64_t time);

/* NULL if the name must be looked up. */
PD_HOT_INLINE const pd_recent_thread *pd_threads_recent(const pd_threads *threads, int32_t tid,
                                                        uint64_t time) {
    const pd_recent_thread *recent = &threads->recent[(uint32_t)tid % PD_RECENT_THREAD_COUNT];
    return PD_LIKELY(recent->tid == tid && time - recent->since < recent->span) ? recent : NULL;
}

/* NULL when unknown. A name outlasts its thread, until the tid is used again. */
static inline const pd_name *pd_threads_name(pd_threads *threads, int32_t tid, uint64_t time) {
    const pd_recent_thread *recent = pd_threads_recent(threads, tid, time);
    return recent ? recent->name : pd_threads_look_up(threads, tid, time);
}

#endif
