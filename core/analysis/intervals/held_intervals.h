/* The latest intervals, held back before they are counted. A full buffer on one CPU hides events
 * while the other CPUs go on, and the kernel reports that loss only once there is room again. By
 * then, intervals that the hidden events would have cut short have already ended. */
#ifndef PD_ANALYSIS_INTERVALS_HELD_INTERVALS_H
#define PD_ANALYSIS_INTERVALS_HELD_INTERVALS_H

#include "analysis/intervals/interval.h"

enum { PD_MAX_HELD_INTERVALS = 1 << 16 };

/* All zeros is empty. */
typedef struct {
    PD_ARRAY(pd_interval) ring;
    uint64_t total;   /* How many it has ever taken. */
    uint64_t gap_end; /* When the last loss on any CPU ended. */
} pd_held_intervals;

static inline void pd_held_free(pd_held_intervals *held) {
    pd_array_free(&held->ring);
}

/* Position 0 is the oldest. One that was taken back has no kind. */
static inline pd_interval *pd_held_at(const pd_held_intervals *held, size_t position) {
    return &held->ring.items[(held->total - held->ring.count + position) % PD_MAX_HELD_INTERVALS];
}

/* Returns the place for a new interval, or NULL when out of memory. The place holds zeros, or once
 * the ring is full, the oldest interval, which the caller must count before overwriting it. */
static inline pd_interval *pd_held_next_place(pd_held_intervals *held) {
    bool is_full = held->ring.count == PD_MAX_HELD_INTERVALS;
    if (!is_full && !pd_array_push(&held->ring, (pd_interval){0})) return NULL;
    return &held->ring.items[held->total++ % PD_MAX_HELD_INTERVALS];
}

/* Takes back the interval that brought `total` to `number`. False if it is no longer held. */
static inline bool pd_held_take_back(pd_held_intervals *held, uint64_t number) {
    if (held->total - number >= PD_MAX_HELD_INTERVALS) return false;
    held->ring.items[(number - 1) % PD_MAX_HELD_INTERVALS].kind = PD_NO_STATE;
    return true;
}

/* Takes a stretch of time in which one CPU lost events, and marks the intervals that it may have
 * spoiled as doubtful. */
void pd_held_note_gap(pd_held_intervals *held, const pd_interval *gap);

#endif
