/* The trees of elapsed time, whose weights are known only after their stacks.
 *
 * The off-CPU tree weighs the stack at each switch by the time until the thread ran again. The
 * scheduling tracker measures that time, so these trees count just what its totals do.
 *
 * The wall-time tree weighs each sample by the time until its thread's next one. It is how
 * simpleperf means `--trace-offcpu` to be read, and its older versions record nothing else that
 * ends a wait. */
#ifndef PD_ANALYSIS_CALLS_WAITS_H
#define PD_ANALYSIS_CALLS_WAITS_H

#include "analysis/calls/call_paths.h"
#include "analysis/calls/call_sources.h"
#include "analysis/intervals/interval.h"

typedef struct pd_waiting_thread pd_waiting_thread;

/* The owner sets the first two members, and the rest start as zeros. */
typedef struct {
    pd_call_sources *sources;
    pd_call_paths *paths;
    bool is_active;          /* It wants each event. */
    PD_ARRAY(uint8_t) roles; /* Of each type of event. */
    /* The numbers of the two trees plus one, or 0 for one that is not being made. */
    uint32_t off_cpu;
    uint32_t wall_time;
    uint64_t last_loss; /* The time of the last record of lost events. */
    pd_map by_tid;      /* To a position in `threads`, plus one. */
    PD_ARRAY(pd_waiting_thread) threads;
} pd_waits;

void pd_waits_free(pd_waits *waits);

/* Tells whether `trees` would have a tree of elapsed time, and so need an analysis's pass. */
bool pd_waits_are_wanted(const pd_call_trees *trees, const pd_trace *trace);

/* Takes in the event types that the trace has gained. False when out of memory. */
bool pd_waits_update(pd_waits *waits, const pd_trace *trace);
/* Takes each event, whether or not the query accepts it. Steps as `resolve_stack` does. */
pd_step pd_waits_take(pd_waits *waits, pd_job *job, const pd_event *event);
/* Takes an interval, after the events up to its end. False when out of memory. */
bool pd_waits_add(pd_waits *waits, const pd_interval *interval);

#endif
