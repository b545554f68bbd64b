#include "analysis/groups/groups.h"

#include "analysis/groups/counting.h"
#include "analysis/groups/rows.h"
#include "analysis/groups/sharing.h"

enum { SHORT_CUT_BITS = 11 };

/* What an event's group depends on, where the keys are only its name, place and time step. What no
 * key reads is 0. */
typedef struct {
    uintptr_t shape;
    uintptr_t comm;
    uint64_t tid;
    uint64_t cpu_and_pid;
    uint32_t flags;
} event_identity;

typedef struct {
    event_identity identity;
    pd_group *group;
    uint64_t step_start;
} short_cut;

typedef struct {
    pd_sink sink;
    pd_group_counting counting;
    pd_group_rows rows;
    bool has_ended;
    uint64_t run_count;
    /* The commonest questions read no field, and add at most the period. For them, a cache leads
     * from an event straight to its group. */
    bool has_short_cuts;
    event_identity mask;
    short_cut short_cuts[1 << SHORT_CUT_BITS];
} grouping;

/* A step's bounds are kept only for a time that is in no doubt. */
PD_COLD bool count_and_remember(grouping *self, pd_job *job, const pd_event *event,
                                const event_identity *identity, short_cut *slot) {
    uint64_t every = self->counting.table.question.options.every;
    uint64_t start = job->trace->span.start;
    pd_group *group = pd_group_count(&self->counting, job, event);
    if (!every || (pd_event_has_true_time(event) && event->time >= start))
        *slot =
            (short_cut){*identity, group, every ? event->time - (event->time - start) % every : 0};
    return group;
}

/* These two return the event at which memory ran out, or `end`. */
PD_COLD const pd_event *count_by_short_cuts(grouping *self, pd_job *job, const pd_event *event,
                                            const pd_event *end) {
    const pd_group_table *table = &self->counting.table;
    const event_identity mask = self->mask;
    uint64_t last_of_step = table->question.options.every - 1;
    uint32_t period_flag = table->question.counts[PD_GROUP_SUM] ? PD_HAS_PERIOD : 0;
    for (; event < end; event++) {
        event_identity is = {
            (uintptr_t)event->shape,
            (uintptr_t)event->comm & mask.comm,
            (uint64_t)event->tid & mask.tid,
            ((uint64_t)event->cpu << 32 | (uint32_t)event->pid) & mask.cpu_and_pid,
            event->flags,
        };
        uint64_t hash = (is.shape + 61 * (uint64_t)is.comm + (is.tid << 20)) ^ is.cpu_and_pid;
        short_cut *slot = &self->short_cuts[hash * PD_HASH_MULTIPLIER >> (64 - SHORT_CUT_BITS)];
        const event_identity *was = &slot->identity;
        if (PD_UNLIKELY((is.shape ^ was->shape) | (is.comm ^ was->comm) | (is.tid ^ was->tid) |
                        (is.cpu_and_pid ^ was->cpu_and_pid) | (is.flags ^ was->flags) |
                        (event->time - slot->step_start > last_of_step))) {
            event_identity copy = is;
            if (!count_and_remember(self, job, event, &copy, slot)) break;
            continue;
        }
        slot->group->count++;
        if (is.flags & period_flag)
            pd_sum_add(pd_group_sums(table, slot->group), pd_natural(event->period));
    }
    return event;
}

static const pd_event *count_each(grouping *self, pd_job *job, const pd_event *event,
                                  const pd_event *end) {
    while (event < end && pd_group_count(&self->counting, job, event)) event++;
    return event;
}

static pd_step add_events(pd_sink *sink, pd_job *job, pd_event_run *events) {
    grouping *self = (grouping *)sink;
    const pd_group_table *table = &self->counting.table;
    self->run_count++;
    const pd_event *reached = (self->has_short_cuts ? count_by_short_cuts : count_each)(
        self, job, events->next, events->end);
    if (reached < events->end || pd_group_counting_failed(&self->counting))
        return pd_task_out_of_memory(&job->task);
    uint64_t limit = table->question.options.memory_limit;
    if (table->size + table->keys.size <= limit) return PD_STEP_CONTINUE;
    pd_fail(&job->task.error, "limit", PD_NO_OFFSET,
            "The first %zu groups take more than %u MB. Group by fewer fields or by a longer time "
            "step, or choose fewer events.",
            table->groups.count, (unsigned)(limit >> 20));
    return PD_STEP_FAILED;
}

static pd_step give_rows(pd_sink *sink, pd_job *job, bool at_end) {
    grouping *self = (grouping *)sink;
    if (!at_end) return PD_STEP_CONTINUE;
    if (self->has_ended)
        return pd_group_rows_next(&self->rows, &job->out) ? PD_STEP_OUTPUT : PD_STEP_CONTINUE;
    self->has_ended = true;
    if (!pd_group_question_check(&self->counting.table.question, job->trace, &job->task.error))
        return PD_STEP_FAILED;
    pd_group_question_warn(&self->counting.table.question, &job->warnings);
    pd_group_rows_begin(&self->rows, &self->counting.table, job->trace->span.start, &job->out);
    return PD_STEP_OUTPUT;
}

/* A plan notes the types of its shape's columns. A sum of floats depends on the order of its terms,
 * and the limit on memory must be met at the same event, so those keep the pass on one thread. */
static uint64_t version_of(const pd_sink *sink) {
    const grouping *self = (const grouping *)sink;
    const pd_group_table *table = &self->counting.table;
    bool needs_order = table->size + table->keys.size > table->question.options.memory_limit / 4;
    for (size_t i = 0; i < table->question.counts[PD_GROUP_SUM]; i++)
        needs_order |= table->question.columns[PD_GROUP_SUM][i].has_floats;
    uint64_t version = needs_order ? self->run_count : 0;
    for (size_t i = 0; i < self->counting.plans.count; i++)
        version += self->counting.plans.items[i] != NULL;
    return version;
}

static void give_groups(pd_sink *sink, pd_buffer *notes) {
    grouping *self = (grouping *)sink;
    pd_group_table_give(&self->counting.table, notes);
    /* A short cut leads only to a group that has events. */
    memset(self->short_cuts, 0, sizeof self->short_cuts);
}

static bool take_groups(pd_sink *sink, pd_cursor *notes) {
    return pd_group_table_take(&((grouping *)sink)->counting.table, notes);
}

static const pd_sharing sharing = {PD_LARGE_STRIPE, version_of, give_groups, take_groups};

static void free_grouping(pd_sink *sink) {
    grouping *self = (grouping *)sink;
    pd_group_counting_free(&self->counting);
    free(self->rows.ranked.items);
    free(self);
}

/* Events that describe themselves show their fields only as they are read. */
static bool knows_every_shape(const pd_trace *trace) {
    for (size_t i = 0; i < trace->types.count; i++) {
        if (!trace->types.items[i]->shape) return false;
    }
    return true;
}

/* Without a `$`, a name may be that of a field. */
static pd_attribute attribute_of(const pd_path *path) {
    int found = path->is_attribute ? pd_schema_find(&pd_attributes, path->steps->name) : -1;
    return found < 0 ? PD_ATTRIBUTE_COUNT : (pd_attribute)found;
}

/* Works out how little of each event the question needs. */
static void plan_pass(grouping *self) {
    const pd_group_question *question = &self->counting.table.question;
    self->sink.ignores_payload = true;
    self->has_short_cuts =
        question->counts[PD_GROUP_SUM] <= 1 && question->counts[PD_GROUP_STATS] == 0;
    for (pd_group_role role = 0; role < PD_GROUP_ROLE_COUNT; role++) {
        for (size_t i = 0; i < question->counts[role]; i++) {
            const pd_path *path = &question->columns[role][i].path;
            pd_attribute attribute = attribute_of(path);
            self->sink.wants_named_stacks |= pd_path_needs_stack(path);
            self->sink.ignores_payload &= attribute <= PD_ATTRIBUTE_PERIOD;
            self->has_short_cuts &= role == PD_GROUP_BY ? pd_attribute_is_of_place(attribute) ||
                                                              pd_attribute_is_of_shape(attribute)
                                                        : attribute == PD_ATTRIBUTE_PERIOD;
            if (attribute == PD_ATTRIBUTE_COMM) self->mask.comm = UINTPTR_MAX;
            if (attribute == PD_ATTRIBUTE_TID) self->mask.tid = UINT64_MAX;
            if (attribute == PD_ATTRIBUTE_CPU) self->mask.cpu_and_pid |= UINT64_MAX << 32;
            if (attribute == PD_ATTRIBUTE_PID) self->mask.cpu_and_pid |= UINT32_MAX;
        }
    }
}

pd_task *pd_group_job(pd_trace *trace, const pd_query *query, const pd_group_options *options) {
    grouping *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->sink = (pd_sink){add_events,
                           give_rows,
                           free_grouping,
                           .wants_start = options->every != 0,
                           .takes_counters = true,
                           .sharing = &sharing};
    self->counting.inspection.trace = trace;
    pd_group_question *question = &self->counting.table.question;
    pd_problem error = {0};
    pd_group_question_parse(question, options, &error);
    pd_group_table_lay_out(&self->counting.table);
    if (!error.code) plan_pass(self);
    /* The order makes no difference to a group, and each key brings its own label. */
    pd_query chosen = *query;
    chosen.file_order = true;
    chosen.wants_labels = false;
    pd_task *task = pd_job_new(trace, &chosen, &self->sink);
    if (!task) return NULL;
    if (error.code) task->error = error;
    /* A mistake is best found before the pass, which would use up a stream. */
    if (!task->error.code && knows_every_shape(trace))
        pd_group_question_check(question, trace, &task->error);
    return task;
}
