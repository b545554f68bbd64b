/* The spans that have begun and not ended. They are found by key, and those that nest are also in a
 * list for their thread or CPU. */
#include "analysis/trackers/spans/spans.h"

static pd_open_span *span_at(const pd_spans *spans, uint32_t link) {
    return &spans->open.items[link - 1];
}

static uint32_t link_to(const pd_spans *spans, const pd_open_span *span) {
    return (uint32_t)(span - spans->open.items) + 1;
}

static void free_entry(pd_spans *spans, pd_open_span *span) {
    if (span->outer) span_at(spans, span->outer)->inner = span->inner;
    if (span->inner) {
        span_at(spans, span->inner)->outer = span->outer;
    } else if (span->innermost) {
        *span->innermost = span->outer;
    }
    span->name = NULL;
    span->earlier = spans->first_free;
    spans->first_free = link_to(spans, span);
}

/* Makes room when ends do not come, by abandoning at least the older half of the spans. */
PD_COLD void abandon_oldest(pd_spans *spans) {
    uint64_t first_kept = spans->begun - PD_MAX_OPEN_SPANS / 2;
    uint64_t count = 0;
    for (size_t i = 0; i < spans->open.count; i++) {
        pd_open_span *span = &spans->open.items[i];
        if (span->ordinal >= first_kept) {
            if (span->earlier && span_at(spans, span->earlier)->ordinal < first_kept) {
                span->earlier = 0;
            }
            continue;
        }
        if (pd_find_span(spans, span->key) == span) pd_map_remove(&spans->open_by_key, span->key);
        free_entry(spans, span);
        count++;
    }
    pd_warn(&spans->tracker.pass->job->warnings, "too-many-open-spans", count, PD_NO_OFFSET,
            "More than %d spans were open at once. The oldest count as unfinished, even if they "
            "ended later.",
            PD_MAX_OPEN_SPANS);
}

static void nest(pd_spans *spans, pd_open_span *span, const pd_mark *mark) {
    span->innermost = span->is_of_cpu || !mark->thread
                          ? pd_cpu_state(&spans->tracker, pd_event_cpu(mark->event))
                          : pd_thread_state(&spans->tracker, mark->thread);
    span->outer = *span->innermost;
    *span->innermost = link_to(spans, span);
    if (span->outer) span_at(spans, span->outer)->inner = *span->innermost;
}

pd_open_span *pd_begin_span(pd_spans *spans, const pd_mark *mark, pd_span_name *name, uint64_t key,
                            bool is_of_cpu) {
    if (!name) return NULL;
    if (!spans->first_free && spans->open.count == PD_MAX_OPEN_SPANS) abandon_oldest(spans);
    uint32_t at = spans->first_free ? spans->first_free : (uint32_t)spans->open.count + 1;
    uint32_t earlier = pd_map_get(&spans->open_by_key, key);
    bool has_room =
        pd_array_cover(&spans->open, at - 1) && pd_map_set(&spans->open_by_key, key, at);
    if (!pd_allocated(&spans->tracker, has_room)) return NULL;
    pd_open_span *span = span_at(spans, at);
    spans->first_free = span->earlier;
    *span = (pd_open_span){.key = key,
                           .start = mark->event->time,
                           .ordinal = spans->begun++,
                           .name = name,
                           .thread = mark->thread,
                           .earlier = earlier,
                           .match = mark->match,
                           .is_counted = pd_chooses_mark(&spans->tracker, mark),
                           .is_of_cpu = is_of_cpu && pd_event_cpu(mark->event) != PD_NO_CPU};
    name->activity.unfinished += span->is_counted;
    if (name->activity.nests) nest(spans, span, mark);
    return span;
}

void pd_abandon_span(pd_spans *spans, pd_open_span *span) {
    if (span->earlier) {
        pd_map_probe(&spans->open_by_key, span->key)->value = span->earlier;
    } else {
        pd_map_remove(&spans->open_by_key, span->key);
    }
    free_entry(spans, span);
}

void pd_cancel_span(pd_spans *spans, pd_open_span *span) {
    span->name->activity.unfinished -= span->is_counted;
    pd_abandon_span(spans, span);
}

void pd_end_span(pd_spans *spans, const pd_mark *mark, pd_open_span *span) {
    pd_tracker *tracker = &spans->tracker;
    if (!span) {
        spans->unmatched += pd_chooses_mark(tracker, mark);
        return;
    }
    /* What began inside it can no longer end, as after a longjmp. */
    while (span->inner) pd_abandon_span(spans, span_at(spans, *span->innermost));
    pd_interval interval = {.start = span->start,
                            .end = PD_MAX(mark->event->time, span->start),
                            .value = (int64_t)span->ordinal,
                            .thread = (const pd_thread_id *)span->thread,
                            .activity = &span->name->activity,
                            .cpu = pd_event_cpu(mark->event),
                            .kind = PD_SPAN,
                            .is_of_cpu = span->is_of_cpu};
    const pd_interval_filter *filter = &tracker->pass->filter;
    bool matches =
        pd_matches(filter, &interval, span->match) || pd_matches(filter, &interval, mark->match);
    pd_cancel_span(spans, span);
    if (!pd_chooses(filter, &interval, matches)) return;
    /* A format's own key is never used again, so it ties the ends together whatever was lost. */
    if (mark->event->shape->span_edge && !spans->chosen) {
        pd_release_interval(tracker, &interval);
    } else {
        pd_hold_interval(tracker, &interval);
    }
}
