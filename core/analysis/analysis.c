#include "analysis/analysis.h"

#include "analysis/pass/subscriptions.h"
#include "analysis/trackers/spans/sources.h"
#include "base/document.h"

extern const pd_tracker_type pd_thread_lives_tracker, pd_losses_tracker, pd_overview_tracker,
    pd_syscalls_tracker, pd_scheduling_tracker, pd_spans_tracker, pd_totals_tracker;

/* Trackers get each event, and add their members to the result, in this order. */
static const pd_tracker_type *const tracker_types[] = {
    &pd_thread_lives_tracker, &pd_losses_tracker, &pd_overview_tracker, &pd_syscalls_tracker,
    &pd_scheduling_tracker,   &pd_spans_tracker,  &pd_totals_tracker,
};

enum { TRACKER_COUNT = PD_COUNT(tracker_types) };
_Static_assert(PD_COUNT(tracker_types) <= PD_MAX_TRACKERS, "A shape has one bit for each tracker.");

struct pd_analysis {
    pd_pass pass;
    bool has_chosen_pairs; /* Any event may then begin or end a span. */
};

typedef struct {
    pd_sink sink;
    pd_pass *pass;
    pd_sink *companion;
    pd_event_run shared;    /* Accepted samples that the companion has yet to take. */
    const pd_event *resume; /* The first event after them that is not analysed; or NULL. */
    bool has_ended;
} analysis_sink;

pd_analysis *pd_analysis_new(pd_trace *trace, uint32_t slowest) {
    pd_analysis *analysis = calloc(1, sizeof *analysis);
    if (!analysis) return NULL;
    pd_pass *pass = &analysis->pass;
    pass->trace = trace;
    pass->slowest = (pd_ranking_rule){.limit = slowest, .to = UINT64_MAX};
    pass->first_time = UINT64_MAX;
    pass->threads.names = &trace->names;
    pass->threads.size = sizeof(pd_seen_thread);
    pass->cpus.size = sizeof(pd_seen_cpu);
    bool has_room = true;
    for (size_t i = 0; i < TRACKER_COUNT && has_room; i++) {
        has_room = pd_add_tracker(pass, (uint8_t)i, tracker_types[i]);
    }
    if (has_room && pd_seen_cpus_add(&pass->cpus, PD_NO_CPU)) return analysis;
    pd_analysis_free(analysis);
    return NULL;
}

void pd_analysis_free(pd_analysis *analysis) {
    if (!analysis) return;
    pd_pass *pass = &analysis->pass;
    for (size_t i = 0; i < TRACKER_COUNT && pass->trackers[i]; i++) {
        if (tracker_types[i]->free) tracker_types[i]->free(pass->trackers[i]);
    }
    pd_interval_filter_free(&pass->filter);
    pd_array_free(&pass->shapes);
    pd_seen_threads_free(&pass->threads);
    pd_seen_cpus_free(&pass->cpus);
    pd_held_free(&pass->held);
    pd_arena_free(&pass->arena);
    free(analysis);
}

void pd_analysis_choose_pairs(pd_analysis *analysis, pd_bytes pairs) {
    size_t number = 0;
    while (tracker_types[number] != &pd_spans_tracker) number++;
    pd_choose_pairs(analysis->pass.trackers[number], pairs);
    analysis->has_chosen_pairs |= pairs.size > 0;
}

bool pd_analysis_choose_slowest(pd_analysis *analysis, pd_bytes name, uint64_t from, uint64_t to) {
    pd_ranking_rule *rule = &analysis->pass.slowest;
    rule->from = from;
    rule->to = to;
    rule->name = name.size ? pd_names_intern(&analysis->pass.trace->names, name) : NULL;
    return rule->name || !name.size;
}

void pd_analysis_skip_results(pd_analysis *analysis) {
    analysis->pass.skips_results = true;
}

const pd_thread_id *pd_analysis_thread_of(pd_analysis *analysis, const pd_event *event) {
    return (const pd_thread_id *)pd_see_thread_of(&analysis->pass.threads, event);
}

bool pd_analysis_decodes(const pd_analysis *analysis, const pd_shape *shape) {
    return analysis->pass.shapes.items[shape->index].needs_fields;
}

PD_HOT_INLINE pd_seen_shape *see_shape(pd_pass *pass, const pd_shape *shape) {
    if (PD_LIKELY(shape->index < pass->shapes.count && pass->shapes.items[shape->index].shape)) {
        return &pass->shapes.items[shape->index];
    }
    return pd_add_seen_shape(pass, shape);
}

/* Counts an event and gives it to the trackers. Returns whether it is a sample that the query
 * accepts. */
PD_HOT_INLINE bool analyse(pd_pass *pass, pd_filter *filter, const pd_event *event) {
    pd_seen_shape *shape = see_shape(pass, event->shape);
    if (PD_UNLIKELY(!shape)) return false;
    if (PD_UNLIKELY(!(event->flags & PD_IS_SAMPLE))) {
        if (shape->subscriptions) pd_deliver_marks(pass, shape, event, NULL);
        return false;
    }
    pd_seen_thread *thread = pd_see_thread_of(&pass->threads, event);
    if (thread && event->comm) thread->id.comm = event->comm;
    bool is_accepted = !filter || pd_filter_accepts(filter, event, &pass->job->task.error);
    pd_seen_cpu *cpu = pd_see_cpu(&pass->cpus, pd_event_cpu(event));
    if (PD_LIKELY(pd_event_has_true_time(event))) {
        cpu->previous_time = cpu->last_time;
        cpu->last_time = event->time;
        cpu->last_position = event->position;
        if (is_accepted && event->time < pass->first_time) pass->first_time = event->time;
        if (is_accepted && event->time > pass->last_time) pass->last_time = event->time;
    }
    if (is_accepted) {
        uint64_t count = pd_event_count(event);
        shape->count += count;
        cpu->count += count;
        if (thread) thread->count += count;
        pd_deliver_sample(pass, shape, event, thread);
    }
    if (shape->subscriptions) pd_deliver_marks(pass, shape, event, thread);
    return is_accepted;
}

/* Stops after the first event that is not an accepted sample, and returns that one, or `end`. */
static const pd_event *analyse_run(pd_pass *pass, const pd_event *event, const pd_event *end) {
    pd_filter *filter = pass->job->filter;
    while (event < end && analyse(pass, filter, event)) event++;
    return event;
}

static bool is_out_of_memory(const pd_pass *pass) {
    return pass->out_of_memory || pass->arena.failed || pass->threads.out_of_memory ||
           pass->cpus.out_of_memory;
}

static pd_step checked(pd_pass *pass) {
    return is_out_of_memory(pass) ? pd_task_out_of_memory(&pass->job->task) : PD_STEP_CONTINUE;
}

static pd_step write_events(pd_sink *sink, pd_job *job, pd_event_run *events) {
    analysis_sink *self = (analysis_sink *)sink;
    const pd_event *next = self->resume ? self->resume : events->next;
    for (;;) {
        if (self->companion && self->shared.next != self->shared.end) {
            pd_step step = self->companion->write(self->companion, job, &self->shared);
            self->resume = next;
            if (step != PD_STEP_CONTINUE) return step;
            self->shared.next = self->shared.end;
        }
        if (next == events->end) break;
        self->shared = (pd_event_run){next, analyse_run(self->pass, next, events->end)};
        next = self->shared.end + (self->shared.end < events->end);
        if (self->companion && self->companion->wants_unfiltered) self->shared.end = next;
    }
    self->resume = NULL;
    return checked(self->pass);
}

static void finish(pd_pass *pass) {
    for (size_t i = 0; i < TRACKER_COUNT; i++) {
        if (tracker_types[i]->finish) tracker_types[i]->finish(pass->trackers[i]);
    }
    pd_release_held_intervals(pass);
}

static pd_step flush(pd_sink *sink, pd_job *job, bool at_end) {
    analysis_sink *self = (analysis_sink *)sink;
    if (at_end && !self->has_ended) finish(self->pass);
    self->has_ended |= at_end;
    pd_step step = checked(self->pass);
    if (step != PD_STEP_CONTINUE || !self->companion || !self->companion->flush) return step;
    return self->companion->flush(self->companion, job, at_end);
}

static void free_sink(pd_sink *sink) {
    pd_sink *companion = ((analysis_sink *)sink)->companion;
    if (companion) companion->free(companion);
    free(sink);
}

pd_task *pd_analysis_job(pd_analysis *analysis, const pd_query *query, pd_sink *companion,
                         pd_interval_listener *listener) {
    analysis_sink *self = calloc(1, sizeof *self);
    if (!self) {
        if (companion) companion->free(companion);
        return NULL;
    }
    self->sink = (pd_sink){.write = write_events,
                           .flush = flush,
                           .free = free_sink,
                           .wants_records = true,
                           .wants_unfiltered = true};
    /* The trackers read no stacks, so only a companion can have unwinding to share. */
    if (companion && companion->sharing == &pd_relaying) self->sink.sharing = &pd_relaying;
    self->sink.takes_folded =
        !analysis->has_chosen_pairs && (!companion || companion->takes_folded);
    pd_pass *pass = self->pass = &analysis->pass;
    self->companion = pass->companion = companion;
    pass->listener = listener;
    pd_query in_time_order = *query;
    in_time_order.file_order = false;
    pass->job = (pd_job *)pd_job_new(pass->trace, &in_time_order, &self->sink);
    if (!pass->job) return NULL;
    pass->filter = pd_interval_filter_of(pass->job, query);
    return &pass->job->task;
}

void pd_analysis_describe(pd_analysis *analysis, pd_buffer *doc) {
    pd_doc_begin_object(doc, NULL);
    for (size_t i = 0; i < TRACKER_COUNT; i++) {
        if (tracker_types[i]->describe) tracker_types[i]->describe(analysis->pass.trackers[i], doc);
    }
    pd_doc_end_object(doc);
    doc->failed |= is_out_of_memory(&analysis->pass);
}
