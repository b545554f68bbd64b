/* A timeline's tracks and intervals, as documents. */
#include "analysis/timeline/tracks.h"
#include "base/document.h"

enum { FIRST_THREAD_GROUP = 1 << 24 };

/* The thread that stands for a track's process. One whose process is unknown stands for itself. */
static const pd_thread_id *leader_of(const pd_track *track) {
    return track->thread->leader ? track->thread->leader : track->thread;
}

static void describe_track(const pd_timeline *timeline, const pd_track *track, pd_buffer *doc) {
    static const char *const kinds[PD_TRACK_KIND_COUNT] = {
        "events", "running", "states", "syscalls", "lost", "spans", "sampled"};
    pd_doc_begin_object(doc, NULL);
    pd_doc_string(doc, "kind", kinds[track->kind]);
    if (track->cpu != PD_NO_CPU) pd_doc_number(doc, "cpu", track->cpu);
    pd_doc_thread(doc, "thread", track->thread);
    if (track->thread) pd_doc_number(doc, "process", leader_of(track)->index);
    if (track->name) pd_doc_text(doc, "name", track->name->text);
    int64_t group = track->cpu;
    if (track->name) group = PD_MAX_CPUS + (int64_t)track->name->index;
    if (track->thread) group = FIRST_THREAD_GROUP + (int64_t)track->thread->index;
    pd_doc_number(doc, "group", group + 1);
    size_t count = track->intervals.items.count;
    const pd_sample_times *times;
    for (size_t next = 0; (times = pd_next_times(timeline, track, &next));) {
        count += pd_sample_times_count(times);
    }
    pd_doc_number(doc, "count", (int64_t)count);
    pd_doc_number(doc, "busy", (int64_t)PD_MIN(track->intervals.work, INT64_MAX));
    pd_doc_end_object(doc);
}

static void describe_leaders(const pd_timeline *timeline, pd_buffer *doc) {
    pd_map seen = {0};
    pd_doc_begin_array(doc, "leaders");
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        const pd_track *track = timeline->tracks.items[i];
        if (!track->thread || pd_map_get(&seen, leader_of(track)->index)) continue;
        doc->failed |= !pd_map_set(&seen, leader_of(track)->index, 1);
        pd_doc_begin_object(doc, NULL);
        pd_doc_number(doc, "process", leader_of(track)->index);
        pd_thread_id_describe(leader_of(track), doc);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
    pd_map_free(&seen);
}

void pd_timeline_describe(const pd_timeline *timeline, pd_buffer *doc) {
    bool has_times = timeline->first <= timeline->last;
    pd_doc_begin_object(doc, NULL);
    pd_doc_bigint(doc, "from", has_times ? timeline->first : 0);
    pd_doc_bigint(doc, "to", timeline->last + (has_times && timeline->last < UINT64_MAX));
    pd_doc_begin_array(doc, "labels");
    for (size_t i = 0; i < timeline->labels.all.count; i++) {
        pd_doc_text(doc, NULL, timeline->labels.all.items[i]->text);
    }
    pd_doc_end_array(doc);
    pd_doc_begin_array(doc, "tracks");
    for (size_t i = 0; i < timeline->tracks.count; i++)
        describe_track(timeline, timeline->tracks.items[i], doc);
    pd_doc_end_array(doc);
    describe_leaders(timeline, doc);
    pd_doc_end_object(doc);
}

static void describe_interval(const pd_interval *interval, pd_buffer *doc) {
    pd_doc_begin_object(doc, NULL);
    pd_interval_describe(interval, doc);
    pd_doc_end_object(doc);
}

void pd_timeline_describe_at(const pd_timeline *timeline, uint32_t track, uint64_t time,
                             uint64_t tolerance, pd_buffer *doc) {
    const pd_interval_track *intervals = &timeline->tracks.items[track]->intervals;
    size_t after = pd_interval_track_find(intervals, time);
    pd_interval nearest = {0};
    for (size_t i = after - (after > 0); i <= after && i < intervals->items.count; i++) {
        pd_interval interval = pd_interval_track_at(intervals, i);
        uint64_t distance = i < after ? time - interval.end : PD_MAX(interval.start, time) - time;
        if (distance > tolerance) continue;
        nearest = interval;
        tolerance = distance;
    }
    if (nearest.kind) {
        describe_interval(&nearest, doc);
    } else {
        pd_doc_null(doc, NULL);
    }
}

void pd_timeline_describe_range(const pd_timeline *timeline, uint32_t track, uint64_t from,
                                uint64_t to, uint32_t skip, uint32_t limit, pd_buffer *doc) {
    const pd_interval_track *intervals = &timeline->tracks.items[track]->intervals;
    size_t first = pd_interval_track_find(intervals, from) + skip;
    pd_doc_begin_array(doc, NULL);
    for (size_t i = first; i < intervals->items.count && i - first < limit; i++) {
        pd_interval interval = pd_interval_track_at(intervals, i);
        if (interval.start >= to) break;
        describe_interval(&interval, doc);
    }
    pd_doc_end_array(doc);
}

/* A wake-up delay follows the sleep that it ends, and the run that ends it follows the delay. */
static bool find_wake_up(const pd_timeline *timeline, const pd_track *track, uint64_t time,
                         pd_interval *wake_up) {
    size_t index = pd_interval_track_find(&track->intervals, time);
    if (index == track->intervals.items.count) return false;
    pd_interval own = pd_interval_track_at(&track->intervals, index);
    if (own.start > time || own.kind >= PD_UNKNOWN) return false;
    const pd_interval_track *states =
        &timeline->threads.items[own.thread->index].tracks[PD_TRACK_STATES]->intervals;
    if (own.kind == PD_RUNNING && own.start == 0) return false;
    uint64_t inside = own.kind == PD_RUNNING    ? own.start - 1
                      : own.kind == PD_RUNNABLE ? time
                                                : own.end;
    index = pd_interval_track_find(states, inside);
    if (index == states->items.count) return false;
    *wake_up = pd_interval_track_at(states, index);
    return wake_up->is_wake_up && wake_up->start <= inside;
}

void pd_timeline_describe_wake_up(const pd_timeline *timeline, uint32_t track, uint64_t time,
                                  pd_buffer *doc) {
    pd_interval wake_up;
    if (find_wake_up(timeline, timeline->tracks.items[track], time, &wake_up)) {
        describe_interval(&wake_up, doc);
    } else {
        pd_doc_null(doc, NULL);
    }
}
