/* A tracker is one analysis. It owns its state, subscribes to the events that it reads, and writes
 * one member of the result. Trackers know nothing of each other: they share only the pass.
 *
 * To add one, define a pd_tracker_type in a file of trackers/, and name it in analysis.c. */
#ifndef PD_ANALYSIS_PASS_TRACKER_H
#define PD_ANALYSIS_PASS_TRACKER_H

#include "analysis/intervals/held_intervals.h"
#include "analysis/intervals/interval_filter.h"
#include "analysis/intervals/ranking.h"
#include "analysis/pass/seen_cpus.h"
#include "analysis/pass/seen_threads.h"

typedef struct pd_tracker pd_tracker;

typedef struct {
    const pd_shape *shape; /* NULL until its first event. */
    uint64_t count;        /* The number of its samples that the query accepts. */
    /* The rest says which trackers take its events, and belongs to subscriptions.c. */
    struct pd_subscription *subscriptions;
    uint32_t sample_takers; /* A bit for each tracker. */
    int flags_position;     /* Where common_flags is, if a role wants it; otherwise -1. */
    bool needs_fields;
} pd_seen_shape;

/* Each function may be NULL. */
typedef struct {
    size_t size;        /* The size of its state, which begins with a pd_tracker. May be 0. */
    size_t thread_size; /* The size of its state for each thread. */
    size_t cpu_size;    /* The size of its state for each CPU. All three states start as zeros. */
    /* Is called before the first event of each shape, and may use subscriptions.h. */
    void (*subscribe)(pd_tracker *tracker, pd_seen_shape *shape);
    /* Takes a sample that the query accepts, of a shape given to pd_subscribe_to_samples(). */
    void (*take_sample)(pd_tracker *tracker, const pd_event *event, pd_seen_thread *thread);
    /* Takes back an interval that it ended, when it is known whether events were lost during it. It
     * may change the interval. Returns whether the timeline and the exports are to show it. */
    bool (*count_interval)(pd_tracker *tracker, pd_interval *interval);
    /* Is called after the last event, to end what is still open. */
    void (*finish)(pd_tracker *tracker);
    /* Adds its member to the result, which is an open object. */
    void (*describe)(pd_tracker *tracker, pd_buffer *doc);
    /* Frees what its states point to. */
    void (*free)(pd_tracker *tracker);
} pd_tracker_type;

enum { PD_MAX_TRACKERS = 32 };

/* What all trackers share during one pass over a recording. */
typedef struct {
    pd_trace *trace;
    pd_job *job;
    pd_ranking_rule slowest; /* For each list of the longest intervals. */
    bool skips_results; /* Only the listener takes the intervals, so they need not be counted. */
    bool out_of_memory; /* It stays set. */
    pd_arena arena;
    pd_interval_filter filter;
    PD_ARRAY(pd_seen_shape) shapes; /* By index. */
    pd_seen_threads threads;
    pd_seen_cpus cpus;
    /* The first and last accepted samples. While there is none, the first is the greater. */
    uint64_t first_time;
    uint64_t last_time;
    /* Lost events are counted twice: by the kernel as it goes, and by perf at the end. */
    uint64_t lost_in_buffers;
    uint64_t lost_in_all;
    pd_held_intervals held;
    pd_sink *companion;
    pd_interval_listener *listener;
    pd_tracker *trackers[PD_MAX_TRACKERS];
} pd_pass;

struct pd_tracker {
    const pd_tracker_type *type;
    pd_pass *pass;
    uint8_t number; /* Its position in the pass's `trackers`. */
    size_t thread_offset;
    size_t cpu_offset;
};

/* Makes the state of a tracker, before any thread or CPU is seen. False when out of memory. */
bool pd_add_tracker(pd_pass *pass, uint8_t number, const pd_tracker_type *type);

static inline void *pd_thread_state(const pd_tracker *tracker, pd_seen_thread *thread) {
    return (uint8_t *)thread + tracker->thread_offset;
}

static inline void *pd_cpu_state(const pd_tracker *tracker, int32_t cpu) {
    return (uint8_t *)pd_see_cpu(&tracker->pass->cpus, cpu) + tracker->cpu_offset;
}

/* Notes a failure to allocate, which fails the job. Returns `succeeded`. */
static inline bool pd_allocated(const pd_tracker *tracker, bool succeeded) {
    if (PD_UNLIKELY(!succeeded)) tracker->pass->out_of_memory = true;
    return succeeded;
}

/* Takes an interval that has just ended, and passes it to the tracker's `count_interval` once a
 * loss of events during it would have been reported. */
void pd_hold_interval(pd_tracker *tracker, const pd_interval *interval);
/* The same without the wait, for an interval that no loss can put in doubt. */
void pd_release_interval(pd_tracker *tracker, pd_interval *interval);
/* Ends the wait of every interval, after the last event. */
void pd_release_held_intervals(pd_pass *pass);

#endif
