#include "tracefs/decode.h"

#include "base/simd.h"
#include "model/event.h"
#include "tracefs/field.h"

enum {
    MAX_UNROLLED_ELEMENTS = 16,
    /* Fields may overlap, so without a bound one payload could be read thousands of times over. */
    MAX_READS_OF_A_BYTE = 4,
};

/* Computes one value of the tape with no branch, as ((word & mask) ^ flip) - bias. Equal `flip` and
 * `bias` extend a sign, and with no `mask` the result is a constant. */
typedef struct {
    uint64_t mask;
    uint64_t flip;
    uint64_t bias;
    uint32_t offset;
} word_step;

/* A text or a run of bytes, which replaces the word in its slot. */
typedef struct {
    const pd_tracefs_field *field;
    uint32_t slot;
} slice_step;

typedef struct {
    pd_schema schema;
    const pd_tracefs_field *fields;
    uint32_t fixed_size;
    /* The flat plan, for when every event has the same number of values. */
    uint32_t word_count;
    uint32_t slice_count;
    word_step *words;
    slice_step *slices;
} field_plan;

static const char too_short[] = "its payload is shorter than its format";
static const char outside[] = "a dynamic field lies outside its payload";
static const char overlapping[] = "its fields overlap";

static bool is_slice(const pd_tracefs_field *field) {
    return field->kind == PD_KIND_TEXT || field->kind == PD_KIND_BYTES;
}

PD_HOT_INLINE pd_bytes slice_value(const pd_tracefs_field *field, pd_bytes content) {
    return field->kind == PD_KIND_TEXT ? pd_padded_until_nul(content) : content;
}

typedef struct {
    pd_bytes raw;
    bool swap;
    size_t budget; /* Bytes that arrays and slices may still cover. */
    pd_values *values;
} decoding;

static const char *locate(decoding *state, const pd_tracefs_field *field, uint32_t index,
                          pd_bytes *content) {
    if (!pd_tracefs_locate(field, index, state->raw, state->swap, content)) return outside;
    if (content->size > state->budget) return overlapping;
    state->budget -= content->size;
    return NULL;
}

static const char *decode_field(decoding *state, const pd_tracefs_field *field) {
    pd_bytes content;
    const char *fault = locate(state, field, 0, &content);
    if (fault) return fault;
    bool has_locators = is_slice(field) && field->place >= PD_PLACE_DATA_LOC;
    size_t count = 1;
    if (field->is_array) {
        count = has_locators ? field->size / PD_LOCATOR_SIZE : content.size / field->element_size;
        if (!has_locators) content.size = field->element_size;
    }
    if (!pd_array_reserve(&state->values->tape, count + 1)) return pd_values_out_of_memory;
    pd_value *value = state->values->tape.items + state->values->tape.count;
    if (field->is_array) (value++)->u = count;
    for (uint32_t i = 0; i < count; i++, value++) {
        if (i > 0 && has_locators && (fault = locate(state, field, i, &content))) return fault;
        if (i > 0 && !has_locators) content.data += content.size;
        if (is_slice(field)) {
            value->bytes = slice_value(field, content);
        } else {
            value->u = pd_tracefs_read_integer(field, content.data, state->swap);
        }
    }
    state->values->tape.count += count + field->is_array;
    return NULL;
}

static const char *decode_each(const pd_schema *schema, const pd_event *event, pd_values *values) {
    const field_plan *plan = (const field_plan *)schema;
    if (event->raw.size < plan->fixed_size) return too_short;
    decoding state = {event->raw, pd_event_swapped(event), event->raw.size * MAX_READS_OF_A_BYTE,
                      values};
    size_t first = values->tape.count;
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const char *fault = decode_field(&state, &plan->fields[i]);
        if (fault) {
            values->tape.count = first;
            return fault;
        }
    }
    return NULL;
}

static const char *decode_flat(const pd_schema *schema, const pd_event *event, pd_values *values) {
    const field_plan *plan = (const field_plan *)schema;
    pd_bytes raw = event->raw;
    if (PD_UNLIKELY(raw.size < plan->fixed_size || pd_event_swapped(event))) {
        return decode_each(schema, event, values);
    }
    uint32_t word_count = plan->word_count;
    if (!pd_array_reserve(&values->tape, word_count)) return pd_values_out_of_memory;
    pd_value *tape = values->tape.items + values->tape.count;
    const word_step *word = plan->words;
    for (pd_value *value = tape; value < tape + word_count; value++, word++) {
        uint64_t stored = pd_load_u64(raw.data + word->offset, false);
        value->u = ((stored & word->mask) ^ word->flip) - word->bias;
    }
    size_t covered = 0;
    for (uint32_t i = 0; i < plan->slice_count; i++) {
        slice_step slice = plan->slices[i];
        pd_bytes content;
        if (!pd_tracefs_locate(slice.field, 0, raw, false, &content)) return outside;
        covered += content.size;
        if (PD_UNLIKELY(covered > raw.size * MAX_READS_OF_A_BYTE)) return overlapping;
        tape[slice.slot].bytes = slice_value(slice.field, content);
    }
    values->tape.count += word_count;
    return NULL;
}

/* Returns how many values the field has on the tape, or 0 if it does not fit a flat plan. */
static uint32_t flat_width(const pd_tracefs_field *field) {
    if (!field->is_array) return 1;
    uint32_t count = field->size / field->element_size;
    bool unrolls = field->place == PD_PLACE_FIXED && !is_slice(field);
    return unrolls && count <= MAX_UNROLLED_ELEMENTS ? 1 + count : 0;
}

static void add_flat_steps(field_plan *plan, const pd_tracefs_field *field) {
    if (is_slice(field)) {
        plan->slices[plan->slice_count++] = (slice_step){field, plan->word_count++};
        return;
    }
    uint64_t count = field->size / field->element_size;
    if (field->is_array) plan->words[plan->word_count++] = (word_step){.flip = count};
    uint64_t mask = UINT64_MAX >> (64 - 8 * field->value_size);
    uint64_t sign = pd_tracefs_reads_signed(field) ? mask ^ mask >> 1 : 0;
    for (uint32_t i = 0; i < count; i++) {
        plan->words[plan->word_count++] =
            (word_step){mask, sign, sign, field->offset + i * field->element_size};
    }
}

static bool plan_flat(field_plan *plan, pd_arena *arena) {
    size_t word_count = 0;
    size_t slice_count = 0;
    for (uint32_t i = 0; i < plan->schema.field_count; i++) {
        uint32_t width = flat_width(&plan->fields[i]);
        if (width == 0) return true;
        word_count += width;
        slice_count += is_slice(&plan->fields[i]);
    }
    if (plan->fixed_size == 0) return true;
    plan->words = pd_arena_new(arena, word_step, word_count);
    plan->slices = pd_arena_new(arena, slice_step, slice_count);
    if (!plan->words || !plan->slices) return false;
    for (uint32_t i = 0; i < plan->schema.field_count; i++) add_flat_steps(plan, &plan->fields[i]);
    plan->schema.decode = decode_flat;
    return true;
}

const pd_schema *pd_tracefs_new_schema(const pd_tracefs_field *fields, uint32_t count,
                                       pd_arena *arena) {
    field_plan *plan = pd_arena_new(arena, field_plan, 1);
    pd_field *described = pd_arena_new(arena, pd_field, count);
    if (!plan || !described) return NULL;
    *plan = (field_plan){.schema = {described, count, decode_each}, .fields = fields};
    for (uint32_t i = 0; i < count; i++) {
        const pd_tracefs_field *field = &fields[i];
        bool is_hex = field->c_type.class == PD_C_POINTER || field->c_type.class == PD_C_MASK;
        described[i] = (pd_field){.name = field->name,
                                  .kind = field->kind,
                                  .style = is_hex ? PD_STYLE_HEX : PD_STYLE_PLAIN,
                                  .is_array = field->is_array};
        plan->fixed_size = PD_MAX(plan->fixed_size, field->offset + field->size);
    }
    bool planned = pd_fields_name_apart(described, count, arena) && plan_flat(plan, arena);
    return planned ? &plan->schema : NULL;
}

const pd_tracefs_field *pd_tracefs_fields_of(const pd_schema *schema) {
    bool is_tracefs = schema->decode == decode_each || schema->decode == decode_flat;
    return is_tracefs ? ((const field_plan *)schema)->fields : NULL;
}

/* A field has a place if a plain load of its size gives the value of its kind. */
static pd_field_place place_of(const pd_tracefs_field *field) {
    if (is_slice(field)) return (pd_field_place){0};
    uint8_t size = field->value_size;
    bool is_unsigned = field->kind == PD_KIND_U32 || field->kind == PD_KIND_U64;
    bool is_wide = field->kind == PD_KIND_I64 || field->kind == PD_KIND_U64;
    bool is_signed = size >= sizeof(uint32_t) ? !is_unsigned : pd_tracefs_reads_signed(field);
    if (is_wide != (size == sizeof(uint64_t)) || (is_signed && is_unsigned))
        return (pd_field_place){0};
    return (pd_field_place){field->offset, size, (uint8_t)field->element_size,
                            (uint8_t)(field->size / field->element_size), is_signed};
}

bool pd_tracefs_split(const pd_schema *schema, pd_arena *arena, pd_split_schema *split) {
    if (schema->decode != decode_flat) return false;
    const field_plan *whole = (const field_plan *)schema;
    field_plan *rest = pd_arena_new(arena, field_plan, 1);
    pd_field_place *places = pd_arena_new(arena, pd_field_place, schema->field_count);
    pd_field *described = pd_arena_new(arena, pd_field, schema->field_count);
    pd_tracefs_field *fields = pd_arena_new(arena, pd_tracefs_field, schema->field_count);
    if (!rest || !places || !described || !fields) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < schema->field_count; i++) {
        places[i] = place_of(&whole->fields[i]);
        if (places[i].size) continue;
        described[count] = schema->fields[i];
        fields[count++] = whole->fields[i];
    }
    *rest = (field_plan){.schema = {.fields = described, .field_count = count},
                         .fields = fields,
                         .fixed_size = whole->fixed_size};
    *split = (pd_split_schema){places, &rest->schema, whole->fixed_size};
    return plan_flat(rest, arena);
}
