#include "query/bound_path.h"

#include "model/value_text.h"

void pd_inspection_free(pd_inspection *inspection) {
    for (size_t i = 0; i < PD_SOURCE_COUNT; i++) pd_values_free(&inspection->values[i]);
    pd_array_free(&inspection->found);
    pd_buffer_free(&inspection->text);
    pd_labeller_free(&inspection->labeller);
}

const pd_schema *pd_source_schema(const pd_shape *shape, pd_source source) {
    if (source == PD_IN_FIELDS) return shape->fields;
    if (source == PD_IN_COMMON) return shape->common;
    if (source == PD_IN_ATTRIBUTES) return &pd_attributes;
    return shape->type && strcmp(shape->kind, "sample") == 0 ? shape->type->details : NULL;
}

static bool is_one_value(const pd_field *field) {
    return !field->is_array && field->kind < PD_KIND_STRUCT;
}

static pd_bound_step step_to(const pd_field *siblings, uint32_t position, uint32_t element) {
    uint32_t plain = 0;
    while (plain < position && is_one_value(&siblings[plain])) plain++;
    return (pd_bound_step){siblings, position, plain, element};
}

static bool bind_suffix(pd_bound_path *bound, const pd_field *field, bool is_whole,
                        pd_bytes suffix) {
    if (pd_bytes_equal(suffix, PD_LITERAL("length"))) {
        bound->pick = PD_PICK_LENGTH;
        bound->kind = PD_KIND_U32;
        return field->is_array && is_whole;
    }
    if (pd_bytes_equal(suffix, PD_LITERAL("function"))) {
        bound->pick = PD_PICK_FUNCTION;
        bound->kind = PD_KIND_TEXT;
        return field->kind == PD_KIND_U64;
    }
    /* The kernel needs ".ustring" to follow a pointer. A recording holds the text itself, so here
     * it changes nothing. */
    return pd_bytes_equal(suffix, PD_LITERAL("ustring")) && field->kind == PD_KIND_TEXT;
}

/* `position` is that of the path's first name in the bound path's schema. */
static bool bind_steps(pd_bound_path *bound, pd_bound_step *steps, const pd_path *path,
                       int position) {
    const pd_field *siblings = bound->schema->fields;
    for (const pd_path_step *step = path->steps, *last = step + path->step_count - 1;; step++) {
        const pd_field *field = &siblings[position];
        bool is_whole = step->element == PD_EVERY_ELEMENT;
        bool picks_byte = !is_whole && !field->is_array;
        if (picks_byte && field->kind != PD_KIND_BYTES) return false;
        steps[bound->step_count++] = step_to(siblings, (uint32_t)position, step->element);
        bound->kind = picks_byte ? PD_KIND_U32 : field->kind;
        if (step == last) {
            bound->is_plain = step == path->steps && is_whole && is_one_value(field) &&
                              steps->plain == steps->position && bound->source != PD_IN_ATTRIBUTES;
            return true;
        }
        pd_schema members = {.fields = field->members, .field_count = field->member_count};
        position = pd_schema_find(&members, step[1].name);
        if (position < 0) {
            return step + 1 == last && last->element == PD_EVERY_ELEMENT &&
                   bind_suffix(bound, field, is_whole, last->name);
        }
        siblings = field->members;
    }
}

pd_bound_path pd_bind_path(const pd_path *path, const pd_shape *shape, pd_arena *arena) {
    pd_bytes name = path->steps[0].name;
    for (pd_source source = path->is_attribute ? PD_IN_ATTRIBUTES : PD_IN_FIELDS;
         source < PD_SOURCE_COUNT && !shape->original; source++) {
        pd_bound_path bound = {.schema = pd_source_schema(shape, source),
                               .source = (uint8_t)source};
        int position = source == PD_IN_ATTRIBUTES
                           ? pd_attribute_find(shape, name, path->is_attribute)
                           : pd_schema_find(bound.schema, name);
        if (!bound.schema || position < 0) continue;
        pd_bound_step *steps = pd_arena_new(arena, pd_bound_step, path->step_count);
        bound.steps = steps;
        if (steps && bind_steps(&bound, steps, path, position)) return bound;
        break;
    }
    return (pd_bound_path){0};
}

static const pd_label *label_of(const pd_bound_path *bound, pd_trace *trace,
                                const pd_shape *shape) {
    if (!bound->schema || bound->source != PD_IN_FIELDS || bound->pick != PD_PICK_VALUES) {
        return NULL;
    }
    const pd_bound_step *last = &bound->steps[bound->step_count - 1];
    /* Only a variant's value tells whether it is an errno. */
    if (last->siblings[last->position].style == PD_STYLE_ERRNO || bound->kind == PD_KIND_VARIANT)
        return &pd_errno_label;
    bool is_whole_field = last == bound->steps && last->element == PD_EVERY_ELEMENT;
    return is_whole_field ? pd_label_of(trace, shape, last->position) : NULL;
}

pd_bound_path pd_bind_labelled(const pd_path *path, pd_trace *trace, const pd_shape *shape,
                               pd_arena *arena) {
    pd_bound_path bound = pd_bind_path(path, shape, arena);
    bound.label = label_of(&bound, trace, shape);
    arena->failed |= trace->arena.failed;
    if (!bound.label) return bound;
    bound.pick = PD_PICK_LABEL;
    if (bound.kind != PD_KIND_VARIANT) bound.kind = PD_KIND_TEXT;
    bound.is_plain = false;
    return bound;
}

pd_bound_path pd_bound_path_unlabelled(const pd_bound_path *bound) {
    const pd_bound_step *last = &bound->steps[bound->step_count - 1];
    return (pd_bound_path){bound->schema, bound->steps, bound->step_count, bound->source,
                           last->siblings[last->position].kind};
}

bool pd_path_needs_stack(const pd_path *path) {
    return path->is_attribute && pd_attribute_is_of_stack((pd_attribute)pd_schema_find(
                                     &pd_attributes, path->steps->name));
}

PD_HOT_INLINE bool add(pd_inspection *inspection, pd_value value, uint8_t kind) {
    if (!pd_array_push(&inspection->found, (pd_scalar){value, kind}))
        inspection->out_of_memory = true;
    return true;
}

static bool add_function(pd_inspection *inspection, uint64_t address) {
    pd_kernel_namer *namer = inspection->trace->kernel_namer;
    pd_value name = {0};
    uint64_t offset = 0;
    return namer && namer->find(namer, address, &name.bytes, &offset) &&
           add(inspection, name, PD_KIND_TEXT);
}

/* Without a `field`, the value is an errno. */
static bool add_label(const pd_bound_path *bound, pd_inspection *inspection, const pd_field *field,
                      const pd_value *value) {
    pd_labeller *labeller = &inspection->labeller;
    labeller->trace = inspection->trace;
    if (inspection->found.count == 0) pd_labeller_trim(labeller);
    pd_bytes text = field ? pd_label_text(labeller, bound->label, field, inspection->event, value)
                          : pd_errno_text(labeller, value);
    inspection->out_of_memory |= labeller->out_of_memory;
    return add(inspection, (pd_value){.bytes = text}, PD_KIND_TEXT);
}

PD_HOT_INLINE bool add_leaf(const pd_bound_path *bound, pd_inspection *inspection, uint8_t kind,
                            const pd_value *value) {
    if (bound->pick == PD_PICK_FUNCTION) return add_function(inspection, value->u);
    if (bound->label && kind != PD_KIND_VARIANT) return add_label(bound, inspection, NULL, value);
    if (bound->label && value->variant.style == PD_STYLE_ERRNO)
        return add_label(bound, inspection, NULL, value + 1);
    if (kind == PD_KIND_VARIANT) return add(inspection, value[1], value->variant.kind);
    return add(inspection, *value, kind);
}

/* `value` is the first of the step's siblings. */
static bool walk(const pd_bound_path *bound, const pd_bound_step *step, const pd_value *value,
                 pd_inspection *inspection) {
    value += step->plain;
    for (uint32_t i = step->plain; i < step->position; i++) {
        value = pd_field_skip(&step->siblings[i], value);
    }
    const pd_field *field = &step->siblings[step->position];
    bool is_last = step == bound->steps + bound->step_count - 1;
    bool is_whole = step->element == PD_EVERY_ELEMENT;
    if (bound->label && bound->label != &pd_errno_label)
        return add_label(bound, inspection, field, value);
    if (!field->is_array) {
        if (!is_last) return walk(bound, step + 1, value, inspection);
        if (is_whole) return add_leaf(bound, inspection, field->kind, value);
        return step->element < value->bytes.size &&
               add(inspection, (pd_value){.u = value->bytes.data[step->element]}, PD_KIND_U32);
    }
    if (is_last && bound->pick == PD_PICK_LENGTH) return add(inspection, *value, PD_KIND_U32);
    bool exists = is_whole;
    size_t count = (size_t)(value++)->u;
    for (size_t i = 0; i < count && i <= step->element; i++) {
        if (is_whole || i == step->element) {
            exists |= is_last ? add_leaf(bound, inspection, field->kind, value)
                              : walk(bound, step + 1, value, inspection);
        }
        value = pd_field_skip_element(field, value);
    }
    return exists;
}

void pd_bound_path_decode(const pd_bound_path *bound, pd_inspection *inspection) {
    pd_values *values = &inspection->values[bound->source];
    uint8_t bit = (uint8_t)(1 << bound->source);
    values->tape.count = 0;
    const char *fault = bound->schema->decode(bound->schema, inspection->event, values);
    inspection->decoded |= bit;
    if (fault) inspection->malformed |= bit;
    inspection->out_of_memory |= fault == pd_values_out_of_memory;
}

static bool add_text(pd_inspection *inspection) {
    pd_buffer *text = &inspection->text;
    text->size = 0;
    pd_buffer_reserve(text, 0);
    /* This may decode the fields again, but to the same values. */
    pd_event_text(inspection->event, inspection->trace->kernel_namer,
                  &inspection->values[PD_IN_FIELDS], text);
    inspection->out_of_memory |= text->failed;
    return !text->failed &&
           add(inspection, (pd_value){.bytes = pd_buffer_bytes(text)}, PD_KIND_TEXT);
}

static bool add_stack(const pd_bound_path *bound, pd_inspection *inspection) {
    const pd_named_stack *stack = inspection->event->named_stack;
    if (!stack) return false;
    size_t count = stack->functions.count;
    if (bound->pick == PD_PICK_LENGTH) return add(inspection, (pd_value){.u = count}, PD_KIND_U32);
    uint32_t element = bound->steps->element;
    for (size_t i = element == PD_EVERY_ELEMENT ? 0 : element; i < count && i <= element; i++) {
        add(inspection, (pd_value){.bytes = stack->functions.items[i]->name}, PD_KIND_TEXT);
    }
    return inspection->found.count;
}

bool pd_bound_path_read(const pd_bound_path *bound, pd_inspection *inspection) {
    inspection->found.count = 0;
    if (!bound->schema) return false;
    if (bound->source == PD_IN_ATTRIBUTES) {
        pd_attribute attribute = (pd_attribute)bound->steps->position;
        if (attribute == PD_ATTRIBUTE_TEXT) return add_text(inspection);
        if (attribute == PD_ATTRIBUTE_STACK) return add_stack(bound, inspection);
        pd_value value = {0};
        return pd_attribute_read(attribute, inspection->event, &value) &&
               add_leaf(bound, inspection, bound->kind, &value);
    }
    const pd_value *tape = pd_bound_path_tape(bound, inspection);
    return tape && walk(bound, bound->steps, tape, inspection);
}
