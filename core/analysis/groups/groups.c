#include "analysis/groups/groups.h"

#include "analysis/groups/rows.h"

/* How a value is read. All but the last are short cuts past pd_bound_path_read(). */
typedef enum {
    READ_COMM,
    READ_CPU,
    READ_PID,
    READ_TID,
    READ_PERIOD,
    READ_INTEGER,
    READ_LABEL,
    READ_ANY
} way;

enum { MOST_KNOWN_LABELS = 1 << 14 };

typedef struct {
    pd_bound_column column;
    way way;
    uint8_t position; /* Among the columns of its role. */
    pd_group_role role;
    pd_key last;   /* For a key, its value in the shape's previous event. */
    pd_map labels; /* For READ_LABEL: from recent values to the words of their keys, plus one. */
} column_reader;

/* The events of a shape come in runs of one group, so the last group is tried first. */
typedef struct {
    pd_group *group;
    /* The readers of the keys that vary within the shape, and then those of its measures. */
    const column_reader *keys_end;
    const column_reader *end;
    pd_group_key key;
    column_reader readers[];
} group_plan;

typedef struct {
    pd_sink sink;
    pd_group_table table;
    pd_inspection inspection;
    PD_ARRAY(group_plan *) plans; /* By shape. */
    PD_ARRAY(pd_key) comms;       /* By the index of a thread's name; zeros until it is met. */
    pd_group_rows rows;
    bool has_ended;
    bool out_of_memory;
} grouping;

static way way_to_read(const pd_bound_path *bound) {
    static const uint8_t ways[] = {
        [PD_ATTRIBUTE_TIME] = READ_ANY,  [PD_ATTRIBUTE_CPU] = READ_CPU,
        [PD_ATTRIBUTE_PID] = READ_PID,   [PD_ATTRIBUTE_TID] = READ_TID,
        [PD_ATTRIBUTE_COMM] = READ_COMM, [PD_ATTRIBUTE_NAME] = READ_ANY,
        [PD_ATTRIBUTE_KIND] = READ_ANY,  [PD_ATTRIBUTE_PERIOD] = READ_PERIOD,
    };
    pd_attribute attribute = pd_bound_path_attribute(bound);
    if (!bound->schema || (bound->pick != PD_PICK_VALUES && !bound->label)) return READ_ANY;
    if (attribute < PD_ATTRIBUTE_COUNT)
        return attribute < PD_COUNT(ways) ? ways[attribute] : READ_ANY;
    const pd_bound_step *step = bound->steps;
    const pd_field *field = &step->siblings[step->position];
    bool is_integer = field->kind >= PD_KIND_I32 && field->kind <= PD_KIND_U64;
    if (!is_integer || field->is_array || step->plain != step->position) return READ_ANY;
    return bound->label ? READ_LABEL : READ_INTEGER;
}

/* False when the event lacks the value. */
static bool read_values(grouping *self, const column_reader *reader) {
    const pd_bound_path *bound = &reader->column.path;
    bool is_time = pd_bound_path_attribute(bound) == PD_ATTRIBUTE_TIME;
    return (!is_time || pd_event_has_true_time(self->inspection.event)) &&
           pd_bound_path_read(bound, &self->inspection);
}

static pd_key read_any_key(grouping *self, const column_reader *reader) {
    if (!read_values(self, reader)) return PD_NULL_KEY;
    const pd_scalar *found = self->inspection.found.items;
    size_t count = self->inspection.found.count;
    int array_step = reader->column.array_step;
    if (array_step >= 0)
        return pd_key_of_list(&self->table.keys, (uint8_t)array_step, found, count);
    return count ? pd_key_of(&self->table.keys, found) : PD_NULL_KEY;
}

PD_COLD pd_key meet_comm(grouping *self, const pd_name *comm) {
    if (pd_array_cover(&self->comms, comm->index))
        return self->comms.items[comm->index] = pd_key_of_text(&self->table.keys, comm->text);
    self->out_of_memory = true;
    return PD_NULL_KEY;
}

PD_COLD pd_key meet_label(grouping *self, column_reader *reader, uint64_t value) {
    pd_key key = read_any_key(self, reader);
    if (reader->labels.count == MOST_KNOWN_LABELS) pd_map_clear(&reader->labels);
    self->out_of_memory |= !pd_map_set(&reader->labels, value, (uint32_t)key.word + 1);
    return key;
}

PD_HOT_INLINE pd_key read_key(grouping *self, column_reader *reader, const pd_event *event) {
    const pd_bound_path *bound = &reader->column.path;
    switch (reader->way) {
    case READ_COMM: {
        const pd_name *comm = event->comm;
        if (!comm) return PD_NULL_KEY;
        bool is_met = comm->index < self->comms.count && self->comms.items[comm->index].type;
        return PD_LIKELY(is_met) ? self->comms.items[comm->index] : meet_comm(self, comm);
    }
    case READ_CPU:
        return event->flags & PD_HAS_CPU ? pd_key_of_integer((uint64_t)event->cpu, true)
                                         : PD_NULL_KEY;
    case READ_PID:
        return event->flags & PD_HAS_PID ? pd_key_of_integer((uint64_t)event->pid, true)
                                         : PD_NULL_KEY;
    case READ_TID:
        return event->flags & PD_HAS_TID ? pd_key_of_integer((uint64_t)event->tid, true)
                                         : PD_NULL_KEY;
    case READ_PERIOD:
        return event->flags & PD_HAS_PERIOD ? pd_key_of_integer(event->period, false) : PD_NULL_KEY;
    case READ_INTEGER:
    case READ_LABEL: {
        const pd_value *tape = pd_bound_path_tape(bound, &self->inspection);
        if (!tape) return PD_NULL_KEY;
        uint64_t value = tape[bound->steps->position].u;
        if (reader->way == READ_INTEGER)
            return pd_key_of_integer(value, bound->kind != PD_KIND_U64);
        uint32_t known = pd_map_get(&reader->labels, value);
        return known ? (pd_key){known - 1, PD_KEY_TEXT} : meet_label(self, reader, value);
    }
    default:
        return read_any_key(self, reader);
    }
}

/* The number of whole steps from the first sample, rounded down. It is negative only for a sample
 * that was written too late for time order. */
PD_HOT_INLINE pd_key step_of(const pd_event *event, uint64_t start, uint64_t every) {
    if (!pd_event_has_true_time(event)) return PD_NULL_KEY;
    if (event->time >= start) return pd_key_of_integer((event->time - start) / every, false);
    return pd_key_of_integer(~((start - event->time - 1) / every), true);
}

PD_COLD group_plan *make_plan(grouping *self, const pd_shape *shape) {
    pd_group_question *question = &self->table.question;
    size_t most = 0;
    for (pd_group_role role = 0; role < PD_GROUP_ROLE_COUNT; role++) most += question->counts[role];
    group_plan *plan =
        pd_arena_alloc(&question->arena, 1, sizeof *plan + most * sizeof(column_reader));
    if (!plan || !pd_array_cover(&self->plans, shape->index)) return NULL;
    column_reader *reader = plan->readers;
    for (pd_group_role role = 0; role < PD_GROUP_ROLE_COUNT; role++) {
        for (uint8_t i = 0; i < question->counts[role]; i++) {
            pd_bound_column column =
                pd_group_bind(question, role, i, self->inspection.trace, shape);
            *reader =
                (column_reader){column, way_to_read(&column.path), i, role, .last = PD_NULL_KEY};
            bool is_constant = role == PD_GROUP_BY &&
                               pd_attribute_is_of_shape(pd_bound_path_attribute(&column.path));
            if (is_constant) reader->last = read_any_key(self, reader);
            if (role == PD_GROUP_BY) pd_group_key_set(&plan->key, i, reader->last);
            reader += column.path.schema && !is_constant;
        }
        if (role == PD_GROUP_BY) plan->keys_end = reader;
    }
    plan->end = reader;
    return self->plans.items[shape->index] = plan;
}

PD_HOT_INLINE void measure(grouping *self, pd_group *group, const column_reader *reader,
                           pd_number number) {
    pd_group_table *table = &self->table;
    if (reader->role == PD_GROUP_SUM) {
        pd_sum_add(&pd_group_sums(table, group)[reader->position], number);
        return;
    }
    pd_distribution *distribution = &pd_group_distributions(table, group)[reader->position];
    table->size -= distribution->capacity * sizeof(pd_frequency);
    self->out_of_memory |= !pd_distribution_add(distribution, number);
    table->size += distribution->capacity * sizeof(pd_frequency);
}

/* Every element of an array is measured. */
static void measure_any(grouping *self, pd_group *group, const column_reader *reader) {
    if (!read_values(self, reader)) return;
    pd_group_column *column = &self->table.question.columns[reader->role][reader->position];
    for (size_t i = 0; i < self->inspection.found.count; i++) {
        const pd_scalar *scalar = &self->inspection.found.items[i];
        pd_number number = {.bits = scalar->value.u, .type = PD_NUMBER_FLOAT};
        if (pd_kind_is_integer(scalar->kind)) {
            number.type = pd_scalar_is_negative(scalar) ? PD_NUMBER_NEGATIVE : PD_NUMBER_NATURAL;
        } else if (pd_kind_is_float(scalar->kind)) {
            column->has_floats = true; /* A variant's kind was not known before. */
        } else {
            continue;
        }
        measure(self, group, reader, number);
    }
}

/* An inspection does not keep what was wrong, so the event is decoded once more. */
PD_COLD void report_malformed(grouping *self, pd_job *job) {
    const pd_event *event = self->inspection.event;
    pd_source source = (pd_source)__builtin_ctz(self->inspection.malformed);
    pd_job_decode(job, pd_source_schema(event->shape, source), event, NULL);
}

/* False when out of memory. */
PD_HOT_INLINE bool add_event(grouping *self, pd_job *job, const pd_event *event) {
    pd_group_table *table = &self->table;
    uint32_t index = event->shape->index;
    pd_inspect(&self->inspection, event);
    group_plan *plan = index < self->plans.count ? self->plans.items[index] : NULL;
    if (PD_UNLIKELY(!plan) && !(plan = make_plan(self, event->shape))) return false;
    pd_group *group = plan->group;
    column_reader *reader = plan->readers;
    for (; reader < plan->keys_end; reader++) {
        pd_key key = read_key(self, reader, event);
        if (key.word == reader->last.word && key.type == reader->last.type) continue;
        pd_group_key_set(&plan->key, reader->position, reader->last = key);
        group = NULL;
    }
    if (table->question.options.every) {
        pd_key step = step_of(event, job->trace->span.start, table->question.options.every);
        pd_key last = pd_group_key_at(&plan->key, table->key_count - 1);
        if (step.word != last.word || step.type != last.type) group = NULL;
        pd_group_key_set(&plan->key, table->key_count - 1, step);
    }
    if (!group && !(group = plan->group = pd_group_for(table, &plan->key))) return false;
    group->count++;
    for (; reader < plan->end; reader++) {
        if (reader->way == READ_ANY) {
            measure_any(self, group, reader);
            continue;
        }
        pd_key key = read_key(self, reader, event);
        pd_number number = {.bits = key.word, .type = (pd_number_type)key.type};
        if (key.type != PD_KEY_NULL) measure(self, group, reader, number);
    }
    if (PD_UNLIKELY(self->inspection.malformed)) report_malformed(self, job);
    return true;
}

static pd_step add_events(pd_sink *sink, pd_job *job, pd_event_run *events) {
    grouping *self = (grouping *)sink;
    const pd_group_table *table = &self->table;
    const pd_event *event = events->next;
    for (const pd_event *end = events->end; event < end && add_event(self, job, event);) event++;
    if (event < events->end || self->out_of_memory || self->inspection.out_of_memory ||
        table->keys.out_of_memory || table->question.arena.failed) {
        return pd_task_out_of_memory(&job->task);
    }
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
    if (!pd_group_question_check(&self->table.question, job->trace, &job->task.error))
        return PD_STEP_FAILED;
    pd_group_rows_begin(&self->rows, &self->table, job->trace->span.start, &job->out);
    return PD_STEP_OUTPUT;
}

static void free_grouping(pd_sink *sink) {
    grouping *self = (grouping *)sink;
    for (size_t i = 0; i < self->plans.count; i++) {
        group_plan *plan = self->plans.items[i];
        if (!plan) continue;
        for (column_reader *key = plan->readers; key < plan->keys_end; key++)
            pd_map_free(&key->labels);
    }
    pd_group_table_free(&self->table);
    pd_inspection_free(&self->inspection);
    pd_array_free(&self->plans);
    pd_array_free(&self->comms);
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
static bool is_in_outline(const pd_path *path) {
    int attribute = path->is_attribute ? pd_schema_find(&pd_attributes, path->steps->name) : -1;
    return attribute >= 0 && attribute <= PD_ATTRIBUTE_PERIOD;
}

static void state_needs(pd_sink *sink, const pd_group_question *question) {
    sink->ignores_payload = true;
    for (pd_group_role role = 0; role < PD_GROUP_ROLE_COUNT; role++) {
        for (size_t i = 0; i < question->counts[role]; i++) {
            const pd_path *path = &question->columns[role][i].path;
            sink->wants_named_stacks |= pd_path_needs_stack(path);
            sink->ignores_payload &= is_in_outline(path);
        }
    }
}

pd_task *pd_group_job(pd_trace *trace, const pd_query *query, const pd_group_options *options) {
    grouping *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->sink = (pd_sink){add_events, give_rows, free_grouping, .wants_span = options->every != 0};
    self->inspection.trace = trace;
    pd_group_question *question = &self->table.question;
    pd_problem error = {0};
    pd_group_question_parse(question, options, &error);
    pd_group_table_lay_out(&self->table);
    if (!error.code) state_needs(&self->sink, question);
    /* Order matters only for finding the first sample, from which the time steps count. */
    pd_query chosen = *query;
    chosen.file_order = !options->every || trace->span.has_start;
    pd_task *task = pd_job_new(trace, &chosen, &self->sink);
    if (!task) return NULL;
    if (error.code) task->error = error;
    /* A mistake is best found before the pass, which would use up a stream. */
    if (!task->error.code && knows_every_shape(trace))
        pd_group_question_check(question, trace, &task->error);
    return task;
}
