#include "analysis/timeline/timeline.h"

#include "analysis/timeline/interval_track.h"
#include "analysis/timeline/sample_times.h"
#include "base/document.h"
#include "base/sort.h"

typedef enum { EVENTS, RUNNING, STATES, SYSCALLS, LOST, SPANS, KIND_COUNT } track_kind;

enum { MAX_SPAN_TRACKS = 64, FIRST_THREAD_GROUP = 1 << 24 };

typedef struct timeline_track {
    track_kind kind;
    int32_t cpu;
    const pd_thread_id *thread;
    const pd_name *name;          /* For spans that have a track of their own; otherwise NULL. */
    struct timeline_track *below; /* For the spans that overlap this one's. */
    pd_sample_times times;
    pd_interval_track intervals;
} timeline_track;

/* The tracks of one CPU or one thread, each made when it is first needed. */
typedef struct {
    timeline_track *tracks[KIND_COUNT];
} track_group;

typedef PD_ARRAY(track_group) track_groups;

struct pd_timeline {
    pd_sink sink;
    pd_analysis *analysis;
    pd_arena arena;
    PD_ARRAY(timeline_track *) tracks;
    track_groups cpus; /* The first is the whole recording's. */
    track_groups threads;
    track_groups named;
    PD_ARRAY(pd_interval) spans; /* They are placed after the pass, in order of their starts. */
    pd_names labels;
    pd_map label_of; /* By the address of a name that outlives the pass. */
    uint64_t first;
    uint64_t last;
};

static timeline_track *add_track(pd_timeline *timeline, track_kind kind, int32_t cpu,
                                 const pd_thread_id *thread, const pd_name *name) {
    timeline_track *track = pd_arena_new(&timeline->arena, timeline_track, 1);
    if (!track || !pd_array_push(&timeline->tracks, track)) return NULL;
    *track = (timeline_track){.kind = kind, .cpu = cpu, .thread = thread, .name = name};
    return track;
}

/* The named one or the thread's if there is one, else the CPU's, else the whole recording's. */
PD_HOT_INLINE timeline_track *track_of(pd_timeline *timeline, track_kind kind, int32_t cpu,
                                       const pd_thread_id *thread, const pd_name *name) {
    track_groups *groups = name ? &timeline->named : thread ? &timeline->threads : &timeline->cpus;
    size_t index = name ? name->index : thread ? thread->index : (size_t)cpu + 1;
    if (!pd_array_cover(groups, index)) return NULL;
    timeline_track **track = &groups->items[index].tracks[kind];
    if (PD_UNLIKELY(!*track)) *track = add_track(timeline, kind, cpu, thread, name);
    return *track;
}

PD_HOT_INLINE bool add_time(pd_timeline *timeline, int32_t cpu, const pd_thread_id *thread,
                            uint64_t time) {
    timeline_track *track = track_of(timeline, EVENTS, cpu, thread, NULL);
    return track && pd_sample_times_add(&track->times, time);
}

static void cover(pd_timeline *timeline, uint64_t start, uint64_t end) {
    timeline->first = PD_MIN(timeline->first, start);
    timeline->last = PD_MAX(timeline->last, end);
}

static pd_step write_samples(pd_sink *sink, pd_job *job, pd_event_run *events) {
    pd_timeline *timeline = (pd_timeline *)sink;
    for (; events->next < events->end; events->next++) {
        const pd_event *event = events->next;
        if (!pd_event_has_true_time(event)) continue;
        int32_t cpu = pd_event_cpu(event);
        const pd_thread_id *thread = pd_analysis_thread_of(timeline->analysis, event);
        cover(timeline, event->time, event->time);
        bool added = add_time(timeline, PD_NO_CPU, NULL, event->time) &&
                     (cpu == PD_NO_CPU || add_time(timeline, cpu, NULL, event->time)) &&
                     (!thread || add_time(timeline, PD_NO_CPU, thread, event->time));
        if (!added) return pd_task_out_of_memory(&job->task);
    }
    return PD_STEP_CONTINUE;
}

static bool add_labelled(pd_timeline *timeline, timeline_track *track, const pd_interval *interval,
                         pd_bytes text) {
    uint32_t label = pd_map_get(&timeline->label_of, (uintptr_t)text.data);
    if (!label) {
        const pd_name *name = pd_names_intern(&timeline->labels, text);
        if (!name || name->index >> 24) return false;
        label = name->index + 1;
        if (!pd_map_set(&timeline->label_of, (uintptr_t)text.data, label)) return false;
    }
    return track && pd_interval_track_add(&track->intervals, interval, label - 1);
}

static bool add_to(pd_timeline *timeline, track_kind kind, int32_t cpu, const pd_thread_id *thread,
                   const pd_interval *interval) {
    pd_bytes label = pd_interval_name(interval);
    if (kind == RUNNING && interval->thread->comm) label = interval->thread->comm->text;
    return add_labelled(timeline, track_of(timeline, kind, cpu, thread, NULL), interval, label);
}

static bool take_interval(pd_sink *sink, pd_job *job, const pd_interval *interval) {
    (void)job;
    pd_timeline *timeline = (pd_timeline *)sink;
    cover(timeline, interval->start, interval->end);
    switch (interval->kind) {
    case PD_SPAN:
        return pd_array_push(&timeline->spans, *interval);
    case PD_LOST:
        return add_to(timeline, LOST, interval->cpu, NULL, interval);
    case PD_SYSCALL:
        return add_to(timeline, SYSCALLS, PD_NO_CPU, interval->thread, interval);
    default:
        return add_to(timeline, STATES, PD_NO_CPU, interval->thread, interval) &&
               (interval->kind != PD_RUNNING || interval->cpu == PD_NO_CPU ||
                add_to(timeline, RUNNING, interval->cpu, NULL, interval));
    }
}

/* On the highest track with room, so that one lies below the span that encloses it. */
static bool place_span(pd_timeline *timeline, const pd_interval *span) {
    const pd_name *name = span->activity->track;
    int32_t cpu = span->is_of_cpu ? span->cpu : PD_NO_CPU;
    const pd_thread_id *thread = name || span->is_of_cpu ? NULL : span->thread;
    timeline_track *track = track_of(timeline, SPANS, cpu, thread, name);
    for (size_t depth = 1; track && track->intervals.end > span->start; depth++) {
        if (depth == MAX_SPAN_TRACKS) return true;
        if (!track->below) track->below = add_track(timeline, SPANS, cpu, thread, name);
        track = track->below;
    }
    return add_labelled(timeline, track, span, span->activity->name);
}

static bool begins_before(const void *first, const void *second) {
    const pd_interval *a = first;
    const pd_interval *b = second;
    return a->start != b->start ? a->start < b->start : a->value < b->value;
}

static pd_step finish(pd_sink *sink, pd_job *job, bool at_end) {
    pd_timeline *timeline = (pd_timeline *)sink;
    if (!at_end) return PD_STEP_CONTINUE;
    pd_interval *spans = timeline->spans.items;
    bool has_room = pd_sort(spans, timeline->spans.count, sizeof *spans, begins_before);
    for (size_t i = 0; i < timeline->spans.count && has_room; i++) {
        has_room = place_span(timeline, &spans[i]);
    }
    if (!has_room) return pd_task_out_of_memory(&job->task);
    pd_array_free(&timeline->spans);
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        if (!pd_sample_times_seal(&timeline->tracks.items[i]->times)) {
            return pd_task_out_of_memory(&job->task);
        }
    }
    return PD_STEP_CONTINUE;
}

static void outlive_job(pd_sink *sink) {
    (void)sink;
}

pd_timeline *pd_timeline_new(pd_analysis *analysis) {
    pd_timeline *timeline = calloc(1, sizeof *timeline);
    if (!timeline) return NULL;
    timeline->sink = (pd_sink){.write = write_samples, .flush = finish, .free = outlive_job};
    timeline->analysis = analysis;
    timeline->first = UINT64_MAX;
    return timeline;
}

void pd_timeline_free(pd_timeline *timeline) {
    if (!timeline) return;
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        pd_sample_times_free(&timeline->tracks.items[i]->times);
        pd_pages_free(&timeline->tracks.items[i]->intervals.items);
    }
    pd_array_free(&timeline->tracks);
    pd_array_free(&timeline->cpus);
    pd_array_free(&timeline->threads);
    pd_array_free(&timeline->named);
    pd_array_free(&timeline->spans);
    pd_names_free(&timeline->labels);
    pd_map_free(&timeline->label_of);
    pd_arena_free(&timeline->arena);
    free(timeline);
}

pd_task *pd_timeline_job(pd_timeline *timeline, const pd_query *query) {
    return pd_analysis_job(timeline->analysis, query, &timeline->sink, take_interval);
}

static void describe_track(const timeline_track *track, pd_buffer *doc) {
    static const char *const kinds[] = {"events", "running", "states", "syscalls", "lost", "spans"};
    pd_doc_begin_object(doc, NULL);
    pd_doc_string(doc, "kind", kinds[track->kind]);
    if (track->cpu != PD_NO_CPU) pd_doc_number(doc, "cpu", track->cpu);
    pd_doc_thread(doc, "thread", track->thread);
    if (track->name) pd_doc_text(doc, "name", track->name->text);
    int64_t group = track->cpu;
    if (track->name) group = PD_MAX_CPUS + (int64_t)track->name->index;
    if (track->thread) group = FIRST_THREAD_GROUP + (int64_t)track->thread->index;
    pd_doc_number(doc, "group", group + 1);
    size_t count = pd_sample_times_count(&track->times) + track->intervals.items.count;
    pd_doc_number(doc, "count", (int64_t)count);
    pd_doc_end_object(doc);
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
        describe_track(timeline->tracks.items[i], doc);
    pd_doc_end_array(doc);
    pd_doc_end_object(doc);
}

void pd_timeline_draw(const pd_timeline *timeline, uint32_t track, pd_viewport view,
                      pd_buffer *out) {
    const timeline_track *drawn = timeline->tracks.items[track];
    void *room = pd_buffer_reserve(out, view.width * sizeof(pd_slice));
    if (!room) return;
    if (drawn->kind == EVENTS) {
        pd_sample_times_draw(&drawn->times, &view, room);
        out->size = view.width * sizeof(uint32_t);
    } else {
        out->size = pd_interval_track_draw(&drawn->intervals, &view, room) * sizeof(pd_slice);
    }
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
