/* Fills a timeline's tracks during the pass. */
#include "analysis/timeline/tracks.h"
#include "base/sort.h"

static pd_track *add_track(pd_timeline *timeline, pd_track_kind kind, int32_t cpu,
                           const pd_thread_id *thread, const pd_name *name) {
    pd_track *track = pd_arena_new(&timeline->arena, pd_track, 1);
    if (!track || !pd_array_push(&timeline->tracks, track)) return NULL;
    *track = (pd_track){.kind = kind, .cpu = cpu, .thread = thread, .name = name};
    track->intervals.holds_states = kind == PD_TRACK_STATES;
    return track;
}

/* The named one or the thread's if there is one, else the CPU's, else the whole recording's. */
PD_HOT_INLINE pd_track_group *group_of(pd_timeline *timeline, int32_t cpu,
                                       const pd_thread_id *thread, const pd_name *name) {
    pd_track_groups *groups = name     ? &timeline->named
                              : thread ? &timeline->threads
                                       : &timeline->cpus;
    size_t index = name ? name->index : thread ? thread->index : (size_t)cpu + 1;
    return pd_array_cover(groups, index) ? &groups->items[index] : NULL;
}

PD_HOT_INLINE pd_track *track_of(pd_timeline *timeline, pd_track_kind kind, int32_t cpu,
                                 const pd_thread_id *thread) {
    pd_track_group *group = group_of(timeline, cpu, thread, NULL);
    if (!group) return NULL;
    pd_track **track = &group->tracks[kind];
    if (PD_UNLIKELY(!*track)) *track = add_track(timeline, kind, cpu, thread, NULL);
    return *track;
}

PD_HOT_INLINE bool add_time(pd_timeline *timeline, int32_t cpu, const pd_thread_id *thread,
                            uint64_t time) {
    pd_track *track = track_of(timeline, PD_TRACK_EVENTS, cpu, thread);
    return track && pd_sample_times_add(&track->times, time);
}

static void cover(pd_timeline *timeline, uint64_t start, uint64_t end) {
    timeline->first = PD_MIN(timeline->first, start);
    timeline->last = PD_MAX(timeline->last, end);
}

static bool add_labelled(pd_timeline *timeline, pd_track *track, const pd_interval *interval,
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

/* What ran on a CPU is labelled by its thread's name. */
static bool add_to(pd_timeline *timeline, pd_track_kind kind, int32_t cpu,
                   const pd_thread_id *thread, const pd_interval *interval) {
    pd_bytes label = pd_interval_name(interval);
    if (!thread && interval->thread && interval->thread->comm) label = interval->thread->comm->text;
    return add_labelled(timeline, track_of(timeline, kind, cpu, thread), interval, label);
}

/* Whether a timer made the sample, so that its period is time for which its thread ran. A period
 * that comes from a group's counters may include other threads' time. */
PD_HOT_INLINE bool is_clock_tick(const pd_event *event) {
    const pd_event_type *type = event->shape->type;
    return type && type->is_profile && type->period_unit && !type->duration_of &&
           !type->read_counters && event->flags & PD_HAS_PERIOD &&
           strcmp(type->period_unit, "nanoseconds") == 0;
}

static bool add_tick(pd_timeline *timeline, const pd_event *event, const pd_thread_id *thread) {
    pd_interval tick = {.start = event->time - PD_MIN(event->period, event->time - timeline->first),
                        .end = event->time,
                        .value = 1,
                        .thread = thread,
                        .cpu = pd_event_cpu(event),
                        .kind = PD_SAMPLED};
    return add_to(timeline, PD_TRACK_SAMPLED, PD_NO_CPU, thread, &tick) &&
           (tick.cpu == PD_NO_CPU || add_to(timeline, PD_TRACK_SAMPLED, tick.cpu, NULL, &tick));
}

static pd_step write_samples(pd_sink *sink, pd_job *job, pd_event_run *events) {
    pd_timeline *timeline = (pd_timeline *)sink;
    for (; events->next < events->end; events->next++) {
        const pd_event *event = events->next;
        if (!pd_event_has_true_time(event)) continue;
        int32_t cpu = pd_event_cpu(event);
        const pd_thread_id *thread = pd_analysis_thread_of(timeline->analysis, event);
        cover(timeline, event->time, event->time);
        bool added = track_of(timeline, PD_TRACK_EVENTS, PD_NO_CPU, NULL) &&
                     add_time(timeline, cpu, NULL, event->time) &&
                     (!thread || add_time(timeline, PD_NO_CPU, thread, event->time));
        if (added && is_clock_tick(event) && thread && thread->tid != 0 && !timeline->has_states) {
            added = add_tick(timeline, event, thread);
        }
        if (!added) return pd_task_out_of_memory(&job->task);
    }
    return PD_STEP_CONTINUE;
}

static bool take_interval(pd_sink *sink, pd_job *job, const pd_interval *interval) {
    (void)job;
    pd_timeline *timeline = (pd_timeline *)sink;
    cover(timeline, interval->start, interval->end);
    switch (interval->kind) {
    case PD_SPAN:
        return pd_array_push(&timeline->spans, *interval);
    case PD_LOST:
        return add_to(timeline, PD_TRACK_LOST, interval->cpu, NULL, interval);
    case PD_SYSCALL:
        return add_to(timeline, PD_TRACK_SYSCALLS, PD_NO_CPU, interval->thread, interval);
    default:
        timeline->has_states = true;
        return add_to(timeline, PD_TRACK_STATES, PD_NO_CPU, interval->thread, interval) &&
               (interval->kind != PD_RUNNING || interval->cpu == PD_NO_CPU ||
                add_to(timeline, PD_TRACK_RUNNING, interval->cpu, NULL, interval));
    }
}

static bool place_span(pd_timeline *timeline, const pd_interval *span) {
    const pd_name *name = span->activity->track;
    int32_t cpu = span->is_of_cpu ? span->cpu : PD_NO_CPU;
    const pd_thread_id *thread = name || span->is_of_cpu ? NULL : span->thread;
    pd_track_group *group = group_of(timeline, cpu, thread, name);
    size_t row = 0;
    if (!group || !pd_span_rows_take(&group->span_rows, span->start, span->end, &row)) return false;
    pd_span_rows *rows = &group->span_rows;
    if (row == rows->tracks.count &&
        (!pd_array_push(&rows->tracks, (uint32_t)timeline->tracks.count) ||
         !add_track(timeline, PD_TRACK_SPANS, cpu, thread, name))) {
        return false;
    }
    pd_track *track = timeline->tracks.items[rows->tracks.items[row]];
    return add_labelled(timeline, track, span, span->activity->name);
}

static bool begins_before(const void *first, const void *second) {
    const pd_interval *a = first;
    const pd_interval *b = second;
    return a->start != b->start ? a->start < b->start : a->value < b->value;
}

/* Switches say exactly what samples only estimate. */
static void drop_sampled_tracks(pd_timeline *timeline) {
    size_t kept = 0;
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        pd_track *track = timeline->tracks.items[i];
        if (track->kind == PD_TRACK_SAMPLED) {
            pd_pages_free(&track->intervals.items);
        } else {
            timeline->tracks.items[kept++] = track;
        }
    }
    timeline->tracks.count = kept;
}

static pd_step finish(pd_sink *sink, pd_job *job, bool at_end) {
    pd_timeline *timeline = (pd_timeline *)sink;
    if (!at_end) return PD_STEP_CONTINUE;
    if (timeline->has_states) drop_sampled_tracks(timeline);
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

static void free_groups(pd_track_groups *groups) {
    for (size_t i = 0; i < groups->count; i++) pd_span_rows_free(&groups->items[i].span_rows);
    pd_array_free(groups);
}

void pd_timeline_free(pd_timeline *timeline) {
    if (!timeline) return;
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        pd_sample_times_free(&timeline->tracks.items[i]->times);
        pd_pages_free(&timeline->tracks.items[i]->intervals.items);
    }
    pd_array_free(&timeline->tracks);
    free_groups(&timeline->cpus);
    free_groups(&timeline->threads);
    free_groups(&timeline->named);
    pd_array_free(&timeline->spans);
    pd_names_free(&timeline->labels);
    pd_map_free(&timeline->label_of);
    pd_arena_free(&timeline->arena);
    free(timeline);
}

pd_task *pd_timeline_job(pd_timeline *timeline, const pd_query *query) {
    return pd_analysis_job(timeline->analysis, query, &timeline->sink, take_interval);
}
