/* The times of a track's samples, at four bytes each. All zeros is empty. */
#ifndef PD_ANALYSIS_TIMELINE_SAMPLE_TIMES_H
#define PD_ANALYSIS_TIMELINE_SAMPLE_TIMES_H

#include "analysis/timeline/viewport.h"
#include "base/pages.h"

/* A run of times that have the same upper 32 bits. */
typedef struct {
    uint32_t high;
    uint32_t first; /* The position of its first time in `lows`. */
} pd_epoch;

typedef struct {
    uint64_t last;
    /* The room that is left in the last page of `lows`. */
    uint32_t *next;
    uint32_t *end;
    pd_pages lows; /* The lower 32 bits of each time that came in order. */
    PD_ARRAY(pd_epoch) epochs;
    PD_ARRAY(uint64_t) late; /* The times that came out of order. */
} pd_sample_times;

void pd_sample_times_free(pd_sample_times *times);
/* Takes a time that is late, or that begins a page or an epoch. */
bool pd_sample_times_add_rare(pd_sample_times *times, uint64_t time);

/* False when out of memory. */
PD_HOT_INLINE bool pd_sample_times_add(pd_sample_times *times, uint64_t time) {
    if (PD_UNLIKELY(times->next == times->end || time < times->last || (time ^ times->last) >> 32))
        return pd_sample_times_add_rare(times, time);
    times->last = time;
    times->lows.count++;
    *times->next++ = (uint32_t)time;
    return true;
}

/* Call this after the last addition and before the first drawing. False when out of memory. */
bool pd_sample_times_seal(pd_sample_times *times);

static inline size_t pd_sample_times_count(const pd_sample_times *times) {
    return times->lows.count + times->late.count;
}

/* How many are at or after `from`, and before `to`. */
size_t pd_sample_times_between(const pd_sample_times *times, uint64_t from, uint64_t to);
/* Adds to the count of each pixel. */
void pd_sample_times_draw(const pd_sample_times *times, const pd_viewport *view, uint32_t *counts);

#endif
