/* Adds each sample's stack to the tree of each event that the sample measures. */
#include "analysis/calls/call_trees_sink.h"

#include "analysis/calls/waits.h"
#include "model/readings.h"

enum { MOST_COUNTERS = 512 };

typedef struct {
    pd_sink sink;
    pd_call_trees *trees;
    pd_call_sources sources;
    pd_call_paths paths;
    pd_waits waits;
    bool has_range;
    pd_time_range range;
    pd_map leaves; /* By the top node and the event's stack_key. */
    pd_readings readings;
    pd_counter counters[MOST_COUNTERS];
} collector;

static pd_step find_keyed_leaf(collector *self, pd_call_source *from, const pd_event *event,
                               uint32_t top, uint32_t *leaf) {
    uint64_t key = (uint64_t)top << 32 | event->stack_key;
    *leaf = pd_map_get(&self->leaves, key) - 1;
    if (*leaf == PD_NO_NUMBER) {
        pd_step step = pd_call_paths_leaf(&self->paths, event, top, leaf);
        if (step != PD_STEP_CONTINUE) return step;
        if (!pd_map_set(&self->leaves, key, *leaf + 1)) return PD_STEP_FAILED;
    }
    if (!pd_array_cover(&from->last_leaves, event->stack_key)) return PD_STEP_FAILED;
    from->last_leaves.items[event->stack_key] = (pd_keyed_leaf){top + 1, *leaf};
    return PD_STEP_CONTINUE;
}

static bool log_sample(collector *self, pd_call_tree *tree, const pd_event *event, uint32_t leaf,
                       uint64_t period) {
    bool has_stretch =
        self->trees->options & PD_TREES_WITH_SEQUENCE && pd_event_has_true_time(event);
    pd_stretch stretch = {event->time, event->time, .leaf = leaf};
    const pd_event_type *type = tree->type;
    uint64_t duration = 0;
    if (type->duration_of && type->duration_of(event, &duration)) {
        stretch.start -= PD_MIN(duration, event->time);
        if (self->has_range) {
            stretch.start = PD_MAX(stretch.start, self->range.from);
            stretch.end = PD_MIN(stretch.end, self->range.to);
        }
    } else {
        tree->log.has_moments = true;
        bool is_time = type->period_unit && strcmp(type->period_unit, "nanoseconds") == 0;
        if (is_time) stretch.end += PD_MIN(period, UINT64_MAX - event->time);
    }
    return pd_sample_log_add(&tree->log, event, period, has_stretch ? &stretch : NULL);
}

PD_HOT_INLINE pd_step add_weight(collector *self, const pd_event *event, pd_call_source *from,
                                 uint64_t period) {
    if (!from) return PD_STEP_FAILED;
    pd_call_tree *tree = &self->trees->trees.items[from->tree];
    if (!tree->is_wanted) return PD_STEP_CONTINUE;
    uint32_t top = pd_call_paths_top(&self->paths, tree, event);
    if (top == PD_NO_NUMBER) return PD_STEP_FAILED;
    uint32_t key = event->stack_key;
    uint32_t leaf = 0;
    if (key < from->last_leaves.count && from->last_leaves.items[key].top == top + 1) {
        leaf = from->last_leaves.items[key].leaf;
    } else {
        pd_step step = key ? find_keyed_leaf(self, from, event, top, &leaf)
                           : pd_call_paths_leaf(&self->paths, event, top, &leaf);
        if (step != PD_STEP_CONTINUE) return step;
        tree->has_stacks |= key || event->flags & PD_HAS_CALLCHAIN;
    }
    if (leaf == top) return PD_STEP_CONTINUE;
    if (!from->has_samples && !pd_call_source_begin(from, tree, event)) return PD_STEP_FAILED;
    if (PD_UNLIKELY(self->trees->options & PD_TREES_WITH_THREADS) &&
        !log_sample(self, tree, event, leaf, period)) {
        return PD_STEP_FAILED;
    }
    bool is_added = pd_call_tree_add(self->trees, tree, leaf, pd_event_count(event), period);
    return is_added ? PD_STEP_CONTINUE : PD_STEP_FAILED;
}

/* As in perf, a sample counts for each counter of its group, with that counter's increase since the
 * previous sample. */
static pd_step add_counters(collector *self, const pd_event *event, size_t count, bool is_chosen) {
    /* The stack is resolved first, because a step that asks for symbols is run again. */
    pd_step step = is_chosen ? pd_call_paths_resolve(&self->paths, event) : PD_STEP_CONTINUE;
    for (size_t i = 0; i < count && step == PD_STEP_CONTINUE; i++) {
        const pd_counter *counter = &self->counters[i];
        uint64_t gain = counter->value;
        if (!pd_readings_to_gain(&self->readings, counter->key, &gain)) return PD_STEP_FAILED;
        const pd_event_type *type = counter->type;
        if (!is_chosen || !gain || !type) continue;
        pd_call_source *from = type->shape ? pd_call_source_of(&self->sources, type->shape)
                                           : pd_call_source_named(&self->sources, type, type->name);
        step = add_weight(self, event, from, gain);
    }
    return step;
}

/* An interval that overlaps the time range counts only with its part inside the range. */
static pd_step add_clipped(collector *self, pd_job *job, const pd_event *event, uint64_t duration) {
    if (!pd_event_has_true_time(event) || event->time < self->range.from) return PD_STEP_CONTINUE;
    pd_call_source *from = pd_call_source_of(&self->sources, event->shape);
    if (!from) return PD_STEP_FAILED;
    bool is_chosen = self->trees->trees.items[from->tree].is_wanted &&
                     pd_interval_meets(self->range, event->time, duration);
    if (is_chosen) {
        pd_event inside = *event;
        inside.time = PD_MIN(event->time, self->range.to);
        is_chosen = pd_filter_accepts(job->filter, &inside, &job->task.error);
    }
    /* The stack is resolved before the event is counted, because a step that asks for symbols is
     * run again. */
    pd_step step = is_chosen && !event->stack_key ? pd_call_paths_resolve(&self->paths, event)
                                                  : PD_STEP_CONTINUE;
    if (step != PD_STEP_CONTINUE) return step;
    uint64_t period = 0;
    if (!pd_range_clip_period(&from->clip, self->range, event, duration, &period)) {
        return PD_STEP_FAILED;
    }
    return is_chosen ? add_weight(self, event, from, period) : PD_STEP_CONTINUE;
}

PD_HOT_INLINE pd_step add_event(collector *self, pd_job *job, const pd_event *event) {
    self->paths.is_resolved = false;
    if (PD_UNLIKELY(self->waits.is_active)) {
        pd_step step = pd_waits_take(&self->waits, job, event);
        if (step != PD_STEP_CONTINUE) return step;
    }
    const pd_event_type *type = event->shape->type;
    if (!(event->flags & PD_IS_SAMPLE) || !type) return PD_STEP_CONTINUE;
    bool is_profile = type->is_profile || type->is_worth_a_tree || event->flags & PD_HAS_CALLCHAIN;
    if (!is_profile && self->trees->options & PD_TREES_PROFILES_ONLY) return PD_STEP_CONTINUE;
    /* A sample with a period is known to end an interval, so its length is needed only for a time
     * range. */
    if (type->duration_of && (self->has_range || !event->period)) {
        uint64_t duration = 0;
        if (!type->duration_of(event, &duration)) return PD_STEP_CONTINUE;
        if (self->has_range) return add_clipped(self, job, event, duration);
    }
    bool is_chosen = !job->filter || pd_filter_accepts(job->filter, event, &job->task.error);
    size_t count =
        type->read_counters ? type->read_counters(event, self->counters, MOST_COUNTERS) : 0;
    if (count) return add_counters(self, event, PD_MIN(count, MOST_COUNTERS), is_chosen);
    if (!is_chosen) return PD_STEP_CONTINUE;
    uint64_t period = event->flags & PD_HAS_PERIOD ? event->period : 1;
    return add_weight(self, event, pd_call_source_of(&self->sources, event->shape), period);
}

static pd_step write_events(pd_sink *sink, pd_job *job, pd_event_run *events) {
    collector *self = (collector *)sink;
    self->sources.trace = self->paths.trace = job->trace;
    if (!pd_waits_update(&self->waits, job->trace)) return pd_task_out_of_memory(&job->task);
    self->has_range = pd_filter_range(job->filter, &self->range.from, &self->range.to);
    for (; events->next < events->end; events->next++) {
        pd_step step = add_event(self, job, events->next);
        if (step == PD_STEP_FAILED) return pd_task_out_of_memory(&job->task);
        if (step != PD_STEP_CONTINUE) return step;
    }
    return PD_STEP_CONTINUE;
}

static void free_collector(pd_sink *sink) {
    collector *self = (collector *)sink;
    pd_call_paths_free(&self->paths);
    pd_waits_free(&self->waits);
    pd_map_free(&self->leaves);
    pd_readings_free(&self->readings);
    pd_call_sources_free(&self->sources);
    free(self);
}

pd_sink *pd_call_trees_sink(pd_call_trees *trees) {
    collector *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    /* A counter's increase is measured from its last reading, even one that the query rejects. */
    self->sink = (pd_sink){.write = write_events,
                           .free = free_collector,
                           .wants_unfiltered = true,
                           .sharing = &pd_relaying,
                           .takes_folded = !(trees->options & PD_TREES_WITH_THREADS)};
    self->sources.trees = self->trees = trees;
    self->paths = pd_call_paths_of(trees);
    self->waits = (pd_waits){.sources = &self->sources, .paths = &self->paths};
    return &self->sink;
}

bool pd_call_trees_take_interval(pd_sink *sink, pd_job *job, const pd_interval *interval) {
    (void)job;
    return pd_waits_add(&((collector *)sink)->waits, interval);
}
