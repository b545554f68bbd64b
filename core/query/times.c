#include "query/times.h"

#include "model/clock.h"

#define SECONDS_ARGS(time)                                                                         \
    (unsigned long long)((time) / PD_NANOSECONDS_PER_SECOND),                                      \
        (unsigned)((time) % PD_NANOSECONDS_PER_SECOND)

PD_HOT_INLINE void widen(pd_time_span *span, uint64_t start, uint64_t end) {
    span->start = span->has_start ? PD_MIN(span->start, start) : start;
    span->end = PD_MAX(span->end, end);
    span->has_start = true;
}

void pd_meet_times(pd_times_met *met, const pd_event *events, size_t count) {
    for (const pd_event *event = events; event < events + count; event++) {
        bool is_sample = event->flags & PD_IS_SAMPLE;
        if (!pd_event_has_true_time(event) || !(is_sample || event->time)) continue;
        widen(is_sample ? &met->samples : &met->records, event->time, event->time);
    }
}

void pd_times_join(pd_times_met *met, const pd_times_met *more) {
    if (more->samples.has_start) widen(&met->samples, more->samples.start, more->samples.end);
    if (more->records.has_start) widen(&met->records, more->records.start, more->records.end);
}

void pd_check_range(const pd_trace *trace, uint64_t from, uint64_t to, pd_warnings *warnings) {
    const pd_time_span *span = &trace->span;
    /* A pass counts once, however many of its times miss. */
    pd_warnings missed = {0};
    if (!span->has_start) {
        pd_warn(&missed, "range-misses", 1, PD_NO_OFFSET,
                "The query asks for a time, but no sample of this recording has one.");
    } else if (to < span->start || from > span->end || (from > 0 && from < span->start / 2)) {
        pd_warn(&missed, "range-misses", 1, PD_NO_OFFSET,
                "A time in the query is outside the recording, whose samples run from %llu.%09u to "
                "%llu.%09u s, which is +0 to +%llu.%09u. For a time from the first sample, write a "
                "plus sign, as in +0.5.",
                SECONDS_ARGS(span->start), SECONDS_ARGS(span->end),
                SECONDS_ARGS(span->end - span->start));
    }
    pd_warnings_merge(warnings, &missed);
}
