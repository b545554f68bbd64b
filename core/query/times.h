/* The times in a query, which may count from the recording's first sample. */
#ifndef PD_QUERY_TIMES_H
#define PD_QUERY_TIMES_H

#include "model/trace.h"

typedef struct {
    uint64_t nanoseconds;
    bool is_relative;
} pd_query_time;

/* Returns the time on the recording's clock. Until the first sample has been read, a relative time
 * is later than any other. */
static inline uint64_t pd_resolve_time(pd_query_time time, const pd_trace *trace) {
    if (!time.is_relative) return time.nanoseconds;
    uint64_t sum = trace->span.start + time.nanoseconds;
    return trace->span.has_start && sum >= time.nanoseconds ? sum : UINT64_MAX;
}

/* The times that a pass has met. */
typedef struct {
    pd_time_span samples;
    pd_time_span records; /* The other records, except those that perf makes up with a time of 0. */
} pd_times_met;

void pd_meet_times(pd_times_met *met, const pd_event *events, size_t count);
void pd_times_join(pd_times_met *met, const pd_times_met *more);

/* Warns if the range, with both ends included, lies outside the recording. It also warns if `from`
 * is so long before the first sample that it was probably meant to count from there. Call it after
 * a whole pass. */
void pd_check_range(const pd_trace *trace, uint64_t from, uint64_t to, pd_warnings *warnings);

#endif
