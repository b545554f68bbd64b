#include "output/host/items.h"

#include "eventheader/extents.h"
#include "eventheader/tracepoint.h"
#include "model/value_text.h"
#include "output/host/value_tape.h"
#include "tracefs/decode.h"
#include "tracefs/field.h"

#define NO_RANGE UINT64_MAX

typedef struct {
    const pd_event *event;
    pd_values values;
    /* Where an item has no extent, or an extent with no data, the value's own bytes may be used. */
    pd_extents extents;
    size_t item_count;
    pd_tape_pools pools;
    pd_buffer text;
    pd_buffer *out;
} lister;

static bool add_tracefs_extents(lister *state, const pd_tracefs_field *stored, size_t count) {
    bool is_number = stored->kind < PD_KIND_TEXT;
    pd_bytes content = {0};
    if (is_number || stored->place < PD_PLACE_DATA_LOC) {
        pd_tracefs_locate(stored, 0, state->event->raw, pd_event_swapped(state->event), &content);
    }
    if (!pd_array_reserve(&state->extents, count + 1)) return false;
    pd_bytes *extent = state->extents.items + state->extents.count;
    if (stored->is_array) *extent++ = content;
    for (size_t i = 0; i < count; i++) {
        size_t size = stored->element_size;
        extent[i] = is_number ? (pd_bytes){content.data + i * size, size} : (pd_bytes){0};
    }
    state->extents.count += count + stored->is_array;
    return true;
}

static bool find_tracefs_extents(lister *state, const pd_schema *schema) {
    const pd_tracefs_field *stored = pd_tracefs_fields_of(schema);
    const pd_value *value = state->values.tape.items;
    for (size_t i = 0; stored && i < schema->field_count; i++) {
        size_t count = stored[i].is_array ? (size_t)value->u : 1;
        if (!add_tracefs_extents(state, &stored[i], count)) return false;
        value = pd_field_skip(&schema->fields[i], value);
    }
    return true;
}

static void add_slot(lister *state, uint64_t slot) {
    uint8_t *at = pd_buffer_reserve(state->out, sizeof slot);
    if (!at) return;
    memcpy(at, &slot, sizeof slot);
    state->out->size += sizeof slot;
}

static void add_text_slot(lister *state) {
    pd_value text = {.bytes = pd_buffer_bytes(&state->text)};
    add_slot(state, text.bytes.size ? pd_tape_slot(&state->pools, PD_KIND_TEXT, &text) : 0);
    state->text.size = 0;
}

/* Adds the next extent, else `bytes`, and the text that has been collected. */
static void add_item(lister *state, pd_bytes bytes) {
    size_t index = state->item_count++;
    if (index < state->extents.count && state->extents.items[index].data) {
        bytes = state->extents.items[index];
    }
    pd_bytes record = state->event->record;
    uintptr_t start = (uintptr_t)bytes.data - (uintptr_t)record.data;
    bool is_inside = bytes.data && start <= record.size && bytes.size <= record.size - start;
    add_slot(state, is_inside ? start | (uint64_t)(start + bytes.size) << 32 : NO_RANGE);
    add_text_slot(state);
}

static const pd_value *list_fields(lister *state, const pd_field *field, size_t field_count,
                                   const pd_value *value) {
    for (; field_count > 0; field_count--, field++) {
        bool is_struct = field->kind == PD_KIND_STRUCT;
        size_t count = 1;
        if (field->is_array) {
            if (!is_struct) pd_field_text(field, value, &state->text);
            add_item(state, (pd_bytes){0});
            count = (size_t)(value++)->u;
        }
        for (; count > 0; count--) {
            bool is_slice = field->kind >= PD_KIND_TEXT && field->kind < PD_KIND_STRUCT;
            pd_bytes bytes = is_slice ? value->bytes : (pd_bytes){0};
            if (!is_struct) value = pd_element_text(field, value, &state->text);
            add_item(state, bytes);
            if (is_struct) value = list_fields(state, field->members, field->member_count, value);
        }
    }
    return value;
}

static void write_values(lister *state, const pd_schema *schema, const char *fault) {
    add_slot(state, state->event->shape->index | (uint64_t)schema->field_count << 32);
    if (fault) pd_buffer_add_text(&state->text, fault);
    add_text_slot(state);
    pd_tape_add_fields(&state->pools, schema, &state->values, state->out);
}

void pd_items_write(const pd_event *event, bool with_items, pd_buffer *out) {
    lister state = {.event = event, .out = out};
    if (!pd_array_reserve(&state.values.tape, 64)) {
        out->failed = true;
        return;
    }
    const pd_schema *schema = event->shape->fields;
    const pd_eventheader_plan *plan = with_items ? pd_eventheader_plan_of(event->shape) : NULL;
    pd_eventheader_plan whole;
    const char *fault = NULL;
    if (plan) {
        fault = pd_eventheader_find_extents(plan, event->raw, &state.extents, &whole);
        schema = &whole.schema;
    }
    const char *decode_fault = schema->decode(schema, event, &state.values);
    if (decode_fault) {
        fault = decode_fault;
        schema = &pd_no_fields;
    }
    write_values(&state, schema, fault);
    if (with_items) {
        out->failed |= !find_tracefs_extents(&state, schema);
        list_fields(&state, schema->fields, schema->field_count, state.values.tape.items);
    }
    pd_tape_finish(&state.pools, out);
    out->failed |= state.text.failed || fault == pd_values_out_of_memory;
    pd_values_free(&state.values);
    pd_array_free(&state.extents);
    pd_tape_pools_free(&state.pools);
    pd_buffer_free(&state.text);
}
