/* Adds up what some of a timeline's tracks hold in a range of time. */
#include "analysis/timeline/tracks.h"
#include "base/document.h"

typedef struct {
    const pd_thread_id *thread;
    uint64_t time_in[PD_STATE_COUNT];
    uint64_t sampled;
    uint64_t events;
} thread_total;

typedef struct {
    const pd_activity *activity;
    uint64_t count;
    uint64_t duration;
} activity_total;

typedef struct {
    uint64_t from;
    uint64_t to;
    PD_ARRAY(thread_total) threads;
    PD_ARRAY(activity_total) activities;
    pd_map place_of; /* By the address of a thread or an activity. */
    uint64_t events;
    uint64_t lost;
} range_totals;

/* NULL when out of memory. */
static thread_total *total_of_thread(range_totals *totals, const pd_thread_id *thread) {
    uint32_t place = pd_map_get(&totals->place_of, (uintptr_t)thread);
    if (place) return &totals->threads.items[place - 1];
    bool is_added =
        pd_array_push(&totals->threads, (thread_total){.thread = thread}) &&
        pd_map_set(&totals->place_of, (uintptr_t)thread, (uint32_t)totals->threads.count);
    return is_added ? &totals->threads.items[totals->threads.count - 1] : NULL;
}

static bool add_activity(range_totals *totals, const pd_activity *activity, uint64_t duration) {
    uint32_t place = pd_map_get(&totals->place_of, (uintptr_t)activity);
    if (!place) {
        if (!pd_array_push(&totals->activities, (activity_total){.activity = activity}))
            return false;
        place = (uint32_t)totals->activities.count;
        if (!pd_map_set(&totals->place_of, (uintptr_t)activity, place)) return false;
    }
    activity_total *total = &totals->activities.items[place - 1];
    total->count++;
    total->duration = pd_add_capped(total->duration, duration);
    return true;
}

static bool add_interval(range_totals *totals, const pd_interval *interval) {
    uint64_t duration = PD_MIN(interval->end, totals->to) - PD_MAX(interval->start, totals->from);
    if (interval->kind == PD_LOST) {
        totals->lost = pd_add_capped(totals->lost, (uint64_t)interval->value);
        return true;
    }
    if (interval->kind == PD_SYSCALL || interval->kind == PD_SPAN) {
        return add_activity(totals, interval->activity, duration);
    }
    thread_total *total = total_of_thread(totals, interval->thread);
    if (!total) return false;
    uint64_t *time =
        interval->kind == PD_SAMPLED ? &total->sampled : &total->time_in[interval->kind];
    *time = pd_add_capped(*time, duration);
    return true;
}

static bool add_track(range_totals *totals, const pd_timeline *timeline, const pd_track *track) {
    const pd_interval_track *intervals = &track->intervals;
    size_t first = pd_interval_track_find(intervals, totals->from);
    for (size_t i = first; i < intervals->items.count; i++) {
        pd_interval interval = pd_interval_track_at(intervals, i);
        if (interval.start >= totals->to) break;
        if (!add_interval(totals, &interval)) return false;
    }
    size_t events = pd_events_between(timeline, track, totals->from, totals->to);
    totals->events += events;
    if (!events || !track->thread) return true;
    thread_total *total = total_of_thread(totals, track->thread);
    if (total) total->events += events;
    return total;
}

static void describe_thread(const thread_total *total, pd_buffer *doc) {
    pd_doc_begin_object(doc, NULL);
    pd_thread_id_describe(total->thread, doc);
    for (pd_interval_kind state = PD_RUNNING; state <= PD_UNKNOWN; state++) {
        pd_doc_number(doc, pd_interval_kind_name(state), (int64_t)total->time_in[state]);
    }
    pd_doc_number(doc, "sampled", (int64_t)total->sampled);
    pd_doc_number(doc, "events", (int64_t)total->events);
    pd_doc_end_object(doc);
}

static void describe_activities(const range_totals *totals, bool are_spans, pd_buffer *doc) {
    pd_doc_begin_array(doc, are_spans ? "spans" : "syscalls");
    for (size_t i = 0; i < totals->activities.count; i++) {
        const activity_total *total = &totals->activities.items[i];
        if (are_spans != (total->activity->category != NULL)) continue;
        pd_doc_begin_object(doc, NULL);
        pd_doc_text(doc, "name", total->activity->name);
        if (are_spans) pd_doc_string(doc, "category", total->activity->category);
        pd_doc_number(doc, "count", (int64_t)total->count);
        pd_doc_number(doc, "duration", (int64_t)total->duration);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
}

void pd_timeline_describe_totals(const pd_timeline *timeline, pd_bytes tracks, uint64_t from,
                                 uint64_t to, pd_buffer *doc) {
    range_totals totals = {.from = from, .to = to};
    for (size_t i = 0; from < to && i < pd_track_list_length(tracks) && !doc->failed; i++) {
        doc->failed = !add_track(&totals, timeline, pd_listed_track(timeline, tracks, i));
    }
    pd_doc_begin_object(doc, NULL);
    pd_doc_number(doc, "events", (int64_t)totals.events);
    pd_doc_number(doc, "lost", (int64_t)totals.lost);
    pd_doc_begin_array(doc, "threads");
    for (size_t i = 0; i < totals.threads.count; i++)
        describe_thread(&totals.threads.items[i], doc);
    pd_doc_end_array(doc);
    describe_activities(&totals, false, doc);
    describe_activities(&totals, true, doc);
    pd_doc_end_object(doc);
    pd_array_free(&totals.threads);
    pd_array_free(&totals.activities);
    pd_map_free(&totals.place_of);
}
