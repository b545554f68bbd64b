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

/* The rest are for after the pass. `track` is a position in the document's `tracks`. */

/* { from, to, labels, tracks: [{ kind, cpu, thread, name, group, count }] }, with tracks in no
 * order. */
void pd_timeline_describe(const pd_timeline *timeline, pd_buffer *doc);
/* Fills the empty `out` with a uint32_t for each pixel of an events track, or else pd_slice items.
 */
void pd_timeline_draw(const pd_timeline *timeline, uint32_t track, pd_viewport view,
                      pd_buffer *out);
/* The interval at `time`, or the nearest within `tolerance`, or null. */
void pd_timeline_describe_at(const pd_timeline *timeline, uint32_t track, uint64_t time,
                             uint64_t tolerance, pd_buffer *doc);
/* An array of the intervals that overlap the range, skipping the first `skip`, and at most
 * `limit`. */
void pd_timeline_describe_range(const pd_timeline *timeline, uint32_t track, uint64_t from,
                                uint64_t to, uint32_t skip, uint32_t limit, pd_buffer *doc);

#endif
