/* The intervals of one track of the timeline, in order and never overlapping. All zeros is empty.
 */
#ifndef PD_ANALYSIS_TIMELINE_INTERVAL_TRACK_H
#define PD_ANALYSIS_TIMELINE_INTERVAL_TRACK_H

#include "analysis/intervals/interval.h"
#include "analysis/timeline/viewport.h"
#include "base/pages.h"

typedef struct {
    pd_pages items;
    uint64_t end;  /* When the last one ends. */
    uint64_t busy; /* The sum of all durations. */
    uint64_t work; /* The same, but of a thread's states only running counts. */
    bool holds_states;
} pd_interval_track;

/* A rectangle to draw. js/analysis/timeline.ts reads these as five words each. */
typedef struct {
    uint32_t left;
    uint32_t right;
    uint32_t label;
    uint32_t count;
    float fill;
} pd_slice;

/* The work of some tracks in one pixel. */
typedef struct {
    double time;    /* That of the intervals which begin or end in it. */
    int32_t change; /* How many more cover all of it than cover all of the pixel before. */
} pd_pixel_load;

/* Cuts off what overlaps the last interval. A sampled one joins the last if it continues that.
 * `label` is below 2^24. False when out of memory. */
bool pd_interval_track_add(pd_interval_track *track, const pd_interval *interval, uint32_t label);
pd_interval pd_interval_track_at(const pd_interval_track *track, size_t index);
/* The first interval that ends after `time`, or that is a moment at it; else the count. */
size_t pd_interval_track_find(const pd_interval_track *track, uint64_t time);

/* Writes at most one slice for each pixel, and returns their count. */
size_t pd_interval_track_draw(const pd_interval_track *track, const pd_viewport *view,
                              pd_slice *slices);
/* Adds to `pixels`, which has one more item than the view has pixels. */
void pd_interval_track_add_load(const pd_interval_track *track, const pd_viewport *view,
                                pd_pixel_load *pixels);
/* Whether the range overlaps an interval other than sleep or an unknown state. */
bool pd_interval_track_is_active(const pd_interval_track *track, uint64_t from, uint64_t to);

#endif
