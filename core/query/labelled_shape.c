#include "query/labelled_shape.h"

#include "base/document.h"

struct pd_labelled_shapes {
    PD_ARRAY(const pd_shape *) twins; /* Two for each shape: one for each way of labelling. */
    pd_labeller labeller;
};

typedef struct {
    pd_schema schema;
    pd_shape shape;
    pd_labeller *labeller;
    const pd_label **labels; /* For each of the original's fields. */
    uint32_t changed_count;  /* The fields after this many stay as they are. */
    bool has_stack_fields;
} twin_shape;

#define NAME(text) .name = {(const uint8_t *)(text), sizeof(text) - 1}
static const pd_field stack_fields[] = {
    {NAME("function"), .kind = PD_KIND_TEXT},
    {NAME("binary"), .kind = PD_KIND_TEXT},
    {NAME("stack"), .kind = PD_KIND_TEXT, .is_array = true},
};

void pd_labelled_shapes_free(pd_labelled_shapes *shapes) {
    if (!shapes) return;
    pd_array_free(&shapes->twins);
    pd_labeller_free(&shapes->labeller);
    free(shapes);
}

/* Only a variant's value tells whether it is an errno. */
static bool may_hold_errno(const pd_field *field) {
    bool found = field->style == PD_STYLE_ERRNO || field->kind == PD_KIND_VARIANT;
    for (uint32_t i = 0; i < field->member_count; i++) found |= may_hold_errno(&field->members[i]);
    return found;
}

/* Errnos are one value each, as their labels are, so they are replaced where they stand. Returns
 * the value after the field's. */
static pd_value *label_errnos(pd_labeller *labeller, const pd_field *field, pd_value *value) {
    for (size_t count = field->is_array ? (size_t)(value++)->u : 1; count > 0; count--) {
        for (uint32_t i = 0; i < field->member_count; i++)
            value = label_errnos(labeller, &field->members[i], value);
        if (field->kind == PD_KIND_STRUCT) continue;
        bool is_errno = field->style == PD_STYLE_ERRNO;
        if (field->kind == PD_KIND_VARIANT) {
            is_errno = value->variant.style == PD_STYLE_ERRNO;
            if (is_errno) *value = (pd_value){.variant = {PD_KIND_TEXT, PD_STYLE_PLAIN}};
            value++;
        }
        if (is_errno) value->bytes = pd_errno_text(labeller, value);
        value++;
    }
    return value;
}

static pd_value *add_stack_fields(pd_value *to, const pd_named_stack *stack) {
    static const uint8_t nothing[PD_PADDING];
    size_t count = stack ? stack->functions.count : 0;
    (to++)->bytes = stack ? stack->functions.items[0]->name : (pd_bytes){nothing, 0};
    pd_bytes binary = stack ? stack->functions.items[0]->binary : (pd_bytes){0};
    (to++)->bytes = binary.size ? binary : (pd_bytes){nothing, 0};
    (to++)->u = count;
    for (size_t i = 0; i < count; i++) (to++)->bytes = stack->functions.items[i]->name;
    return to;
}

/* A label takes one value, and so never more than its field did. Returns the values' new end. */
static pd_value *label_in_place(const twin_shape *twin, const pd_event *event, pd_value *to,
                                const pd_value *end) {
    const pd_field *fields = twin->shape.original->fields->fields;
    pd_labeller *labeller = twin->labeller;
    const pd_value *from = to;
    for (uint32_t i = 0; i < twin->changed_count; i++) {
        const pd_field *field = &fields[i];
        bool is_one_value = !field->is_array && field->kind < PD_KIND_STRUCT;
        const pd_value *next = is_one_value ? from + 1 : pd_field_skip(field, from);
        if (twin->labels[i]) {
            pd_bytes label = pd_label_text(labeller, twin->labels[i], field, event, from);
            (to++)->bytes = label;
            from = next;
            continue;
        }
        pd_value *start = to;
        while (from < next) *to++ = *from++;
        if (field->kind >= PD_KIND_STRUCT || field->style == PD_STYLE_ERRNO)
            label_errnos(labeller, field, start);
    }
    if (to == from) return to + (end - from);
    while (from < end) *to++ = *from++;
    return to;
}

static const char *decode(const pd_schema *schema, const pd_event *event, pd_values *values) {
    const twin_shape *twin = (const twin_shape *)schema;
    const pd_schema *original = twin->shape.original->fields;
    pd_event recorded = pd_event_as_recorded(event);
    size_t first = values->tape.count;
    const char *fault = original->decode(original, &recorded, values);
    if (fault) return fault;
    const pd_named_stack *stack = twin->has_stack_fields ? event->named_stack : NULL;
    bool has_room = pd_array_reserve(&values->tape,
                                     PD_COUNT(stack_fields) + (stack ? stack->functions.count : 0));
    if (has_room) {
        pd_labeller_trim(twin->labeller);
        pd_value *tape = values->tape.items;
        pd_value *end = label_in_place(twin, &recorded, tape + first, tape + values->tape.count);
        if (twin->has_stack_fields) end = add_stack_fields(end, stack);
        values->tape.count = (size_t)(end - tape);
    }
    if (has_room && !twin->labeller->out_of_memory) return NULL;
    values->tape.count = first;
    return pd_values_out_of_memory;
}

static pd_field as_text(pd_field field) {
    field.kind = PD_KIND_TEXT;
    field.style = PD_STYLE_PLAIN;
    return field;
}

static pd_field with_errno_labels(pd_field field, pd_arena *arena) {
    if (field.style == PD_STYLE_ERRNO && field.kind != PD_KIND_VARIANT) return as_text(field);
    if (!field.member_count) return field;
    pd_field *members = pd_arena_new(arena, pd_field, field.member_count);
    for (uint32_t i = 0; members && i < field.member_count; i++)
        members[i] = with_errno_labels(field.members[i], arena);
    field.members = members;
    return field;
}

static bool has_stacks(const pd_trace *trace, const pd_shape *shape) {
    const pd_event_type *type = shape->type;
    if (!type || strcmp(shape->kind, "sample") != 0) return false;
    const pd_script_source *source = trace->format->script_source;
    return type->is_profile || type->is_worth_a_tree ||
           (source && source->settings_of(type).has_callchain);
}

/* The fields up to the last one that labels may change. */
static uint32_t count_changed(pd_trace *trace, const pd_shape *shape) {
    uint32_t count = shape->fields->field_count;
    while (count && !pd_label_of(trace, shape, count - 1) &&
           !may_hold_errno(&shape->fields->fields[count - 1])) {
        count--;
    }
    return count;
}

/* NULL when out of memory. */
static const pd_shape *new_twin(pd_trace *trace, const pd_shape *shape, bool has_stack_fields) {
    pd_arena *arena = &trace->arena;
    uint32_t count = shape->fields->field_count;
    twin_shape *twin = pd_arena_new(arena, twin_shape, 1);
    pd_field *fields = pd_arena_new(arena, pd_field, count + PD_COUNT(stack_fields));
    const pd_label **labels = pd_arena_new(arena, const pd_label *, count + 1);
    if (arena->failed) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const pd_field *field = &shape->fields->fields[i];
        labels[i] = pd_label_of(trace, shape, i);
        fields[i] = labels[i] ? as_text(*field) : with_errno_labels(*field, arena);
        fields[i].is_array &= !labels[i];
    }
    if (has_stack_fields) {
        memcpy(fields + count, stack_fields, sizeof stack_fields);
        count += PD_COUNT(stack_fields);
    }
    /* The original's hooks take it for their format's own plan, so the twin has none. */
    *twin = (twin_shape){{fields, count, decode},
                         {.kind = shape->kind,
                          .name = shape->name,
                          .type = shape->type,
                          .fields = &twin->schema,
                          .common = shape->common,
                          .header = shape->header,
                          .original = shape},
                         &trace->labelled_shapes->labeller,
                         labels,
                         count_changed(trace, shape),
                         has_stack_fields};
    bool is_made = !arena->failed && pd_fields_name_apart(fields, count, arena) &&
                   pd_trace_add_shape(trace, &twin->shape);
    return is_made ? &twin->shape : NULL;
}

const pd_shape *pd_labelled_shape(pd_trace *trace, const pd_shape *shape, pd_labelling labelling) {
    pd_labelled_shapes *shapes = trace->labelled_shapes;
    size_t at = 2 * (size_t)shape->index + labelling - PD_FIELD_LABELS;
    if (PD_LIKELY(at < shapes->twins.count && shapes->twins.items[at]))
        return shapes->twins.items[at];
    bool has_stack_fields = labelling == PD_FIELD_AND_STACK_LABELS && has_stacks(trace, shape);
    const pd_shape *twin = has_stack_fields || count_changed(trace, shape)
                               ? new_twin(trace, shape, has_stack_fields)
                               : shape;
    if (twin && pd_array_cover(&shapes->twins, at)) return shapes->twins.items[at] = twin;
    trace->arena.failed = true;
    return shape;
}

bool pd_shape_has_stack_fields(const pd_shape *shape) {
    return shape->original && ((const twin_shape *)shape->fields)->has_stack_fields;
}

bool pd_begin_labelling(pd_trace *trace, pd_labelling labelling) {
    if (!trace->labelled_shapes) trace->labelled_shapes = calloc(1, sizeof(pd_labelled_shapes));
    if (!trace->labelled_shapes) return false;
    pd_labeller_free(&trace->labelled_shapes->labeller);
    trace->labelled_shapes->labeller = (pd_labeller){trace};
    for (size_t i = 0, count = trace->shapes.count; i < count; i++) {
        const pd_shape *shape = trace->shapes.items[i];
        if (!shape->original && has_stacks(trace, shape))
            pd_labelled_shape(trace, shape, labelling);
    }
    return !trace->arena.failed;
}

void pd_describe_labels(pd_trace *trace, const pd_event *event, pd_buffer *doc) {
    const pd_schema *schema = event->shape->fields;
    pd_values values = {0};
    pd_buffer text = {0};
    const char *fault = schema->decode(schema, event, &values);
    const pd_value *value = values.tape.items;
    pd_doc_begin_array(doc, NULL);
    for (uint32_t i = 0; !fault && i < schema->field_count; i++) {
        const pd_field *field = &schema->fields[i];
        bool is_variant = field->kind == PD_KIND_VARIANT && !field->is_array;
        const pd_label *label = is_variant && value->variant.style == PD_STYLE_ERRNO
                                    ? &pd_errno_label
                                    : pd_label_of(trace, event->shape, i);
        text.size = 0;
        if (label && label->add(label, event, value + is_variant, trace->kernel_namer, &text)) {
            pd_doc_begin_array(doc, NULL);
            pd_doc_text(doc, NULL, field->name);
            pd_doc_text(doc, NULL, pd_buffer_bytes(&text));
            pd_doc_end_array(doc);
        }
        value = pd_field_skip(field, value);
    }
    pd_doc_end_array(doc);
    doc->failed |= fault == pd_values_out_of_memory || text.failed || trace->arena.failed;
    pd_buffer_free(&text);
    pd_values_free(&values);
}
