/* One pass over a recording that feeds every tracker: counts, system calls, scheduling, spans and
 * totals. pass/tracker.h says what a tracker is. */
#ifndef PD_ANALYSIS_ANALYSIS_H
#define PD_ANALYSIS_ANALYSIS_H

#include "analysis/intervals/interval_filter.h"

typedef struct pd_analysis pd_analysis;

/* `slowest` bounds each list of the longest intervals. NULL when out of memory. */
pd_analysis *pd_analysis_new(pd_trace *trace, uint32_t slowest);
/* Call this after its job is freed. Accepts NULL. */
void pd_analysis_free(pd_analysis *analysis);

/* Before the job, makes the spans those of these pairs of events, if there are any. Each is four
 * texts that end in NULs: the `start`, `end`, `on` and `by` of trackers/spans/pairs.h. A faulty
 * pair fails the job. */
void pd_analysis_choose_pairs(pd_analysis *analysis, pd_bytes pairs);

/* Before the job, keeps in the lists of the longest only the intervals that last at least `from`
 * and under `to`, and have this name unless it is empty. False when out of memory. */
bool pd_analysis_choose_slowest(pd_analysis *analysis, pd_bytes name, uint64_t from, uint64_t to);

/* Before the job, spares it the work that only pd_analysis_describe() needs. */
void pd_analysis_skip_results(pd_analysis *analysis);

/* Makes the job of the pass, which always goes in time order. `companion` is a second sink that
 * gets the samples that the query accepts, and is freed with the job. It and `listener` may be
 * NULL. Returns NULL when out of memory. */
pd_task *pd_analysis_job(pd_analysis *analysis, const pd_query *query, pd_sink *companion,
                         pd_interval_listener *listener);

/* For a companion. NULL when the event has no thread, or when out of memory. */
const pd_thread_id *pd_analysis_thread_of(pd_analysis *analysis, const pd_event *event);

/* For a companion: whether the analysis decodes such samples, and so counts the malformed ones. */
bool pd_analysis_decodes(const pd_analysis *analysis, const pd_shape *shape);

/* After the pass: the Analysis of js/analysis/results.ts, with its lists in no order. */
void pd_analysis_describe(pd_analysis *analysis, pd_buffer *doc);

#endif
