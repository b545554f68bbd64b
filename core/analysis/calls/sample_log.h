/* The threads that a tree's samples are of, and when each thread was in which stack. */
#ifndef PD_ANALYSIS_CALLS_SAMPLE_LOG_H
#define PD_ANALYSIS_CALLS_SAMPLE_LOG_H

#include "base/map.h"
#include "model/event.h"

typedef struct {
    uint64_t samples;
    uint64_t period;
    int64_t tid;
    int32_t pid;
    uint32_t flags;      /* PD_HAS_PID and PD_HAS_TID. */
    const pd_name *comm; /* The last that it had, or NULL. */
    uint32_t number;     /* In the order in which the threads were met. */
} pd_thread_weight;

/* A time that one thread spent in the stack that ends at `leaf`. */
typedef struct {
    uint64_t start;
    uint64_t end;
    uint32_t thread; /* A position in `threads`. */
    uint32_t leaf;
} pd_stretch;

typedef PD_ARRAY(pd_stretch) pd_stretches;

/* All zeros is an empty log. */
typedef struct {
    pd_map by_tid; /* To a position in `threads`, plus one. */
    PD_ARRAY(pd_thread_weight) threads;
    pd_stretches stretches;
    /* The samples are moments. A stretch's length is then only what its period suggests, or 0 if
     * the period is not a time. Otherwise they are intervals, which may nest. */
    bool has_moments;
    bool is_finished;
} pd_sample_log;

void pd_sample_log_free(pd_sample_log *log);

/* Counts a sample for the event's thread. `stretch` may be NULL, and needs no `thread`. Returns
 * false when out of memory. */
bool pd_sample_log_add(pd_sample_log *log, const pd_event *event, uint64_t period,
                       const pd_stretch *stretch);

/* Puts the heaviest threads first, and the stretches in order of thread and time. No two stretches
 * of a thread overlap after that. Returns false when out of memory. */
bool pd_sample_log_finish(pd_sample_log *log);

#endif
