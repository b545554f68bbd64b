/* The rows of an index in which a reader would find a text: in the event's name, its thread's
 * name, its text or its labels, or else in the stack of a sample that has no payload. */
#include "base/simd.h"
#include "index/scan.h"
#include "model/label.h"
#include "model/value_text.h"

typedef struct {
    pd_scan scan;
    pd_arena arena;
    pd_bytes wanted;          /* In lower case. */
    const pd_label ***labels; /* By shape, and then by field. NULL for a shape that has none. */
    pd_labeller labeller;
    pd_values values;
    pd_buffer text;
    uint64_t *found;
} searching;

PD_HOT_INLINE uint8_t lower(uint8_t byte) {
    return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte;
}

PD_HOT_INLINE bool is_at(pd_bytes wanted, const uint8_t *at) {
    size_t same = 0;
    while (same < wanted.size && lower(at[same]) == wanted.data[same]) same++;
    return same == wanted.size;
}

/* Bit n is set if byte n may be `wanted` in either case. */
PD_HOT_INLINE uint32_t resembles(const uint8_t *at, uint8_t wanted) {
    return pd_vector_mask((pd_vector)((pd_vector_load(at) | 0x20) == (uint8_t)(wanted | 0x20)));
}

/* Tries sixteen places at a time by their first and last bytes, and the remaining places singly. */
static bool is_in(pd_bytes wanted, pd_bytes text) {
    if (wanted.size > text.size) return false;
    size_t places = text.size - wanted.size + 1;
    size_t last = wanted.size - 1;
    size_t at = 0;
    for (; wanted.size && at + sizeof(pd_vector) <= places; at += sizeof(pd_vector)) {
        uint32_t likely = resembles(text.data + at, wanted.data[0]) &
                          resembles(text.data + at + last, wanted.data[last]);
        for (; likely; likely &= likely - 1) {
            if (is_at(wanted, text.data + at + __builtin_ctz(likely))) return true;
        }
    }
    while (at < places && !is_at(wanted, text.data + at)) at++;
    return at < places;
}

static bool is_in_text(searching *state, const pd_event *event) {
    state->text.size = 0;
    pd_buffer_reserve(&state->text, 0);
    pd_event_text(event, state->labeller.trace->kernel_namer, &state->values, &state->text);
    return !state->text.failed && is_in(state->wanted, pd_buffer_bytes(&state->text));
}

static bool is_in_labels(searching *state, const pd_event *event) {
    const pd_label **labels = state->labels[event->shape->index];
    if (!labels) return false;
    const pd_schema *schema = event->shape->fields;
    state->values.tape.count = 0;
    const char *fault = schema->decode(schema, event, &state->values);
    state->labeller.out_of_memory |= fault == pd_values_out_of_memory;
    if (fault) return false;
    pd_labeller_trim(&state->labeller);
    const pd_value *value = state->values.tape.items;
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const pd_field *field = &schema->fields[i];
        if (labels[i] &&
            is_in(state->wanted, pd_label_text(&state->labeller, labels[i], field, event, value)))
            return true;
        value = pd_field_skip(field, value);
    }
    return false;
}

static bool is_in_stack(pd_bytes wanted, const pd_named_stack *stack) {
    for (size_t i = 0; stack && i < stack->functions.count; i++) {
        if (is_in(wanted, stack->functions.items[i]->name)) return true;
    }
    return false;
}

static bool lacks_payload(const pd_event *event) {
    return event->shape->fields->field_count == 0 && event->raw.size == 0;
}

static bool look(pd_scan *scan, uint32_t id, const pd_event *event, bool is_whole) {
    searching *state = (searching *)scan;
    bool is_found;
    if (!is_whole) {
        is_found = is_in(state->wanted, event->shape->name) ||
                   (event->comm && is_in(state->wanted, event->comm->text));
    } else {
        is_found = is_in_text(state, event) || is_in_labels(state, event) ||
                   (lacks_payload(event) && is_in_stack(state->wanted, event->named_stack));
    }
    if (is_found) pd_id_set_add(state->found, id);
    return is_found;
}

static void collect(pd_scan *scan) {
    searching *state = (searching *)scan;
    for (uint32_t row = 0; row < scan->from->length; row++) {
        if (pd_id_set_has(state->found, scan->from->ids[row]))
            pd_buffer_add_bytes(&scan->out, (pd_bytes){(const uint8_t *)&row, sizeof row});
    }
    scan->out.failed |= state->text.failed || state->labeller.out_of_memory;
}

static void free_searching(pd_scan *scan) {
    searching *state = (searching *)scan;
    pd_arena_free(&state->arena);
    pd_labeller_free(&state->labeller);
    pd_values_free(&state->values);
    pd_buffer_free(&state->text);
    free(state->found);
}

static const pd_visitor visitor = {look, collect, free_searching, lacks_payload};

static const pd_label **labels_of(pd_trace *trace, const pd_shape *shape, pd_arena *arena) {
    const pd_label **labels = NULL;
    for (uint32_t i = 0; !shape->original && i < shape->fields->field_count; i++) {
        const pd_label *label = pd_label_of(trace, shape, i);
        if (label && !labels)
            labels = pd_arena_new(arena, const pd_label *, shape->fields->field_count);
        if (labels) labels[i] = label;
    }
    return labels;
}

pd_task *pd_index_search(pd_index *index, pd_bytes text) {
    searching *state = pd_scan_new(sizeof *state, &visitor, NULL, index);
    if (!state) return NULL;
    pd_trace *trace = index->store->trace;
    state->labeller.trace = trace;
    state->found = pd_id_set_new(index->store);
    uint8_t *wanted = pd_arena_new(&state->arena, uint8_t, text.size);
    for (size_t i = 0; wanted && i < text.size; i++) wanted[i] = lower(text.data[i]);
    state->wanted = (pd_bytes){wanted, text.size};
    state->labels = pd_arena_new(&state->arena, const pd_label **, trace->shapes.count);
    for (size_t i = 0; state->labels && i < trace->shapes.count; i++)
        state->labels[i] = labels_of(trace, trace->shapes.items[i], &state->arena);
    if (!state->found || state->arena.failed || trace->arena.failed)
        pd_fail_out_of_memory(&state->scan.task.error);
    return &state->scan.task;
}
