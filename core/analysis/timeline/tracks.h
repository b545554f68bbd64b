/* What a timeline holds. timeline.c fills it, and the other files answer questions from it. */
#ifndef PD_ANALYSIS_TIMELINE_TRACKS_H
#define PD_ANALYSIS_TIMELINE_TRACKS_H

#include "analysis/timeline/interval_track.h"
#include "analysis/timeline/sample_times.h"
#include "analysis/timeline/span_rows.h"
#include "analysis/timeline/timeline.h"

typedef enum {
    PD_TRACK_EVENTS,
    PD_TRACK_RUNNING,
    PD_TRACK_STATES,
    PD_TRACK_SYSCALLS,
    PD_TRACK_LOST,
    PD_TRACK_SPANS,
    PD_TRACK_SAMPLED,
    PD_TRACK_KIND_COUNT,
} pd_track_kind;

typedef struct {
    pd_track_kind kind;
    int32_t cpu;
    const pd_thread_id *thread;
    const pd_name *name; /* For spans that have a track of their own; otherwise NULL. */
    pd_sample_times times;
    pd_interval_track intervals;
} pd_track;

/* The tracks of one CPU, thread or name, each made when it is first needed. */
typedef struct {
    pd_track *tracks[PD_TRACK_KIND_COUNT]; /* The tracks of spans are in `span_rows` instead. */
    pd_span_rows span_rows;
} pd_track_group;

typedef PD_ARRAY(pd_track_group) pd_track_groups;

struct pd_timeline {
    pd_sink sink;
    pd_analysis *analysis;
    pd_arena arena;
    PD_ARRAY(pd_track *) tracks;
    pd_track_groups cpus; /* The first is the whole recording's. */
    pd_track_groups threads;
    pd_track_groups named;
    PD_ARRAY(pd_interval) spans; /* They are placed after the pass, in order of their starts. */
    pd_names labels;
    pd_map label_of; /* By the address of a name that outlives the pass. */
    uint64_t first;
    uint64_t last;
    bool has_states;
};

/* Gives each list of a track's times in turn, and then NULL. `next` starts at 0. The whole
 * recording's track holds only the events that have no CPU, and shares the lists of the CPUs. */
static inline const pd_sample_times *pd_next_times(const pd_timeline *timeline,
                                                   const pd_track *track, size_t *next) {
    if (track->kind != PD_TRACK_EVENTS || track->thread || track->cpu != PD_NO_CPU) {
        return (*next)++ ? NULL : &track->times;
    }
    while (*next < timeline->cpus.count) {
        const pd_track *part = timeline->cpus.items[(*next)++].tracks[PD_TRACK_EVENTS];
        if (part) return &part->times;
    }
    return NULL;
}

/* How many of a track's events are at or after `from`, and before `to`. */
static inline size_t pd_events_between(const pd_timeline *timeline, const pd_track *track,
                                       uint64_t from, uint64_t to) {
    size_t count = 0;
    const pd_sample_times *times;
    for (size_t next = 0; (times = pd_next_times(timeline, track, &next));) {
        count += pd_sample_times_between(times, from, to);
    }
    return count;
}

static inline size_t pd_track_list_length(pd_bytes list) {
    return list.size / sizeof(uint32_t);
}

static inline const pd_track *pd_listed_track(const pd_timeline *timeline, pd_bytes list,
                                              size_t index) {
    uint32_t number = 0;
    memcpy(&number, list.data + index * sizeof number, sizeof number);
    return timeline->tracks.items[number];
}

#endif
