/* A recording's intervals and sample times, kept as tracks to be drawn at any scale. */
#ifndef PD_ANALYSIS_TIMELINE_TIMELINE_H
#define PD_ANALYSIS_TIMELINE_TIMELINE_H

#include "analysis/analysis.h"
#include "analysis/timeline/viewport.h"

typedef struct pd_timeline pd_timeline;

/* Free it after its job and before the analysis. NULL when out of memory. */
pd_timeline *pd_timeline_new(pd_analysis *analysis);
void pd_timeline_free(pd_timeline *timeline); /* Accepts NULL. */
/* The analysis's pass, which also fills the timeline. NULL when out of memory. */
pd_task *pd_timeline_job(pd_timeline *timeline, const pd_query *query);

/* The rest are for after the pass. `track` is a position in the document's `tracks`, and `tracks`
 * holds such positions as uint32_t. A range leaves out `to`. Each fills an empty buffer. */

/* { from, to, labels, tracks, leaders }, with tracks in no order. A thread's track has the number
 * of its `process`, and `leaders` has the first thread of each process, with that number. */
void pd_timeline_describe(const pd_timeline *timeline, pd_buffer *doc);
/* pd_slice items. */
void pd_timeline_draw_slices(const pd_timeline *timeline, uint32_t track, pd_viewport view,
                             pd_buffer *out);
/* A uint32_t for each pixel: the samples of all these tracks. */
void pd_timeline_draw_density(const pd_timeline *timeline, pd_bytes tracks, pd_viewport view,
                              pd_buffer *out);
/* A float for each pixel: how many of these tracks are at work, on average. */
void pd_timeline_draw_load(const pd_timeline *timeline, pd_bytes tracks, pd_viewport view,
                           pd_buffer *out);
/* A byte for each track: whether anything happens on it in the range. */
void pd_timeline_mark_active(const pd_timeline *timeline, uint64_t from, uint64_t to,
                             pd_buffer *out);
/* The RangeTotals of js/analysis/tracks.ts, with its lists in no order. */
void pd_timeline_describe_totals(const pd_timeline *timeline, pd_bytes tracks, uint64_t from,
                                 uint64_t to, pd_buffer *doc);
/* The wake-up delay that the interval at `time` is, ends in or follows; or null. */
void pd_timeline_describe_wake_up(const pd_timeline *timeline, uint32_t track, uint64_t time,
                                  pd_buffer *doc);
/* The interval at `time`, or the nearest within `tolerance`, or null. */
void pd_timeline_describe_at(const pd_timeline *timeline, uint32_t track, uint64_t time,
                             uint64_t tolerance, pd_buffer *doc);
/* An array of the intervals that overlap the range, skipping the first `skip`, and at most
 * `limit`. */
void pd_timeline_describe_range(const pd_timeline *timeline, uint32_t track, uint64_t from,
                                uint64_t to, uint32_t skip, uint32_t limit, pd_buffer *doc);

#endif
