#include "analysis/groups/counting.h"

/* How a value is read. All but the last are short cuts past pd_bound_path_read(). */
typedef enum {
    READ_ATTRIBUTE, /* One that is an integer. */
    READ_INTEGER,
    READ_LABEL, /* The text of these three is known by a number or an address. */
    READ_COMM,
    READ_FUNCTION,
    READ_STACK,
    READ_ANY,
} way;

enum { MOST_KNOWN_TEXTS = 1 << 14, STACK_OVERHEAD = 80 };

typedef struct {
    pd_bound_column column;
    way way;
    uint8_t position; /* Among the columns of its role. */
    pd_group_role role;
    pd_key last;  /* For a key, its value in the shape's previous event. */
    pd_map known; /* From what recent texts are known by, to the words of their keys plus one. */
} column_reader;

/* The events of a shape come in runs of one group, so the last group is tried first. */
typedef struct pd_group_plan {
    pd_group *group;
    /* The readers of the keys that vary within the shape, and then those of its measures. */
    const column_reader *keys_end;
    const column_reader *end;
    pd_group_key key;
    column_reader readers[];
} group_plan;

void pd_group_counting_free(pd_group_counting *self) {
    for (size_t i = 0; i < self->plans.count; i++) {
        group_plan *plan = self->plans.items[i];
        if (!plan) continue;
        for (column_reader *key = plan->readers; key < plan->keys_end; key++)
            pd_map_free(&key->known);
    }
    pd_group_table_free(&self->table);
    pd_inspection_free(&self->inspection);
    pd_array_free(&self->plans);
    pd_names_free(&self->stacks);
    pd_array_free(&self->stack_keys);
}

static way way_to_read(const pd_bound_path *bound) {
    if (!bound->schema || (bound->pick != PD_PICK_VALUES && !bound->label)) return READ_ANY;
    pd_attribute attribute = pd_bound_path_attribute(bound);
    const pd_bound_step *step = bound->steps;
    const pd_field *field = &step->siblings[step->position];
    if (attribute == PD_ATTRIBUTE_COMM) return READ_COMM;
    if (attribute == PD_ATTRIBUTE_FUNCTION) return READ_FUNCTION;
    if (attribute == PD_ATTRIBUTE_STACK && step->element == PD_EVERY_ELEMENT) return READ_STACK;
    if (field->kind < PD_KIND_I32 || field->kind > PD_KIND_U64 || field->is_array) return READ_ANY;
    if (attribute != PD_ATTRIBUTE_COUNT) return READ_ATTRIBUTE;
    if (step->plain != step->position) return READ_ANY;
    return bound->label ? READ_LABEL : READ_INTEGER;
}

static pd_key read_any_key(pd_group_counting *self, const column_reader *reader) {
    if (!pd_bound_path_read(&reader->column.path, &self->inspection)) return PD_NULL_KEY;
    const pd_scalar *found = self->inspection.found.items;
    size_t count = self->inspection.found.count;
    int array_step = reader->column.array_step;
    if (array_step >= 0)
        return pd_key_of_list(&self->table.keys, (uint8_t)array_step, found, count);
    return count ? pd_key_of(&self->table.keys, found) : PD_NULL_KEY;
}

PD_COLD pd_key meet_text(pd_group_counting *self, column_reader *reader, uint64_t known_by) {
    pd_key key = read_any_key(self, reader);
    if (reader->known.count == MOST_KNOWN_TEXTS) pd_map_clear(&reader->known);
    if (key.type == PD_KEY_TEXT)
        self->out_of_memory |= !pd_map_set(&reader->known, known_by, (uint32_t)key.word + 1);
    return key;
}

static pd_key read_stack_key(pd_group_counting *self, const column_reader *reader,
                             const pd_named_stack *stack) {
    pd_bytes functions = {(const uint8_t *)stack->functions.items,
                          stack->functions.count * sizeof(void *)};
    const pd_name *known = pd_names_intern(&self->stacks, functions);
    if (known && known->index < self->stack_keys.count)
        return (pd_key){self->stack_keys.items[known->index], PD_KEY_LIST};
    pd_key key = read_any_key(self, reader);
    self->table.size += functions.size + STACK_OVERHEAD;
    self->out_of_memory |= !known || !pd_array_push(&self->stack_keys, (uint32_t)key.word);
    return key;
}

PD_HOT_INLINE pd_key read_key(pd_group_counting *self, column_reader *reader,
                              const pd_event *event) {
    const pd_bound_path *bound = &reader->column.path;
    uint64_t known_by = 0;
    switch (reader->way) {
    case READ_ATTRIBUTE: {
        pd_attribute attribute = (pd_attribute)bound->steps->position;
        pd_value value;
        if (!pd_attribute_read(attribute, event, &value)) return PD_NULL_KEY;
        if (attribute == PD_ATTRIBUTE_TIME && !pd_is_true_time(value.u)) return PD_NULL_KEY;
        return pd_key_of_integer(value.u, bound->kind != PD_KIND_U64);
    }
    case READ_INTEGER:
    case READ_LABEL: {
        const pd_value *tape = pd_bound_path_tape(bound, &self->inspection);
        if (!tape) return PD_NULL_KEY;
        known_by = tape[bound->steps->position].u;
        if (reader->way == READ_LABEL) break;
        return pd_key_of_integer(known_by, bound->kind != PD_KIND_U64);
    }
    case READ_COMM:
        known_by = (uintptr_t)event->comm;
        break;
    case READ_FUNCTION:
        if (event->named_stack) known_by = (uintptr_t)event->named_stack->functions.items[0];
        break;
    case READ_STACK:
        return event->named_stack ? read_stack_key(self, reader, event->named_stack) : PD_NULL_KEY;
    default:
        return read_any_key(self, reader);
    }
    uint32_t known = pd_map_get(&reader->known, known_by);
    return known ? (pd_key){known - 1, PD_KEY_TEXT} : meet_text(self, reader, known_by);
}

/* The number of whole steps from the first sample, rounded down. It is negative only for a sample
 * that was written too late for time order. */
PD_HOT_INLINE pd_key step_of(const pd_event *event, uint64_t start, uint64_t every) {
    if (!pd_event_has_true_time(event)) return PD_NULL_KEY;
    if (event->time >= start) return pd_key_of_integer((event->time - start) / every, false);
    return pd_key_of_integer(~((start - event->time - 1) / every), true);
}

PD_COLD group_plan *make_plan(pd_group_counting *self, const pd_shape *shape) {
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

PD_HOT_INLINE void measure(pd_group_counting *self, pd_group *group, const column_reader *reader,
                           pd_number number) {
    pd_group_table *table = &self->table;
    if (reader->role == PD_GROUP_SUM) {
        pd_sum_add(&pd_group_sums(table, group)[reader->position], number);
        return;
    }
    pd_distribution *distribution = &pd_group_distributions(table, group)[reader->position];
    table->size -= pd_distribution_size(distribution);
    self->out_of_memory |= !pd_distribution_add(distribution, number);
    table->size += pd_distribution_size(distribution);
}

/* Every element of an array is measured. */
static void measure_any(pd_group_counting *self, pd_group *group, const column_reader *reader) {
    if (!pd_bound_path_read(&reader->column.path, &self->inspection)) return;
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
PD_COLD void report_malformed(pd_group_counting *self, pd_job *job) {
    const pd_event *event = self->inspection.event;
    pd_source source = (pd_source)__builtin_ctz(self->inspection.malformed);
    pd_job_decode(job, pd_source_schema(event->shape, source), event, NULL);
}

pd_group *pd_group_count(pd_group_counting *self, pd_job *job, const pd_event *event) {
    pd_group_table *table = &self->table;
    uint32_t index = event->shape->index;
    pd_inspect(&self->inspection, event);
    group_plan *plan = index < self->plans.count ? self->plans.items[index] : NULL;
    if (PD_UNLIKELY(!plan) && !(plan = make_plan(self, event->shape))) return NULL;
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
    if (!group && !(group = plan->group = pd_group_for(table, &plan->key))) return NULL;
    if (!pd_group_add_count(table, group, 1)) return NULL;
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
    return group;
}
