#include "output/host/value_tape.h"

#include "base/simd.h"
#include "base/utf8.h"
#include "model/value_text.h"

void pd_tape_pools_free(pd_tape_pools *pools) {
    pd_buffer_free(&pools->ascii);
    pd_buffer_free(&pools->wide);
    pd_buffer_free(&pools->bytes);
}

static uint64_t range_slot(size_t start, size_t end) {
    return (uint32_t)start | (uint64_t)end << 32;
}

static uint64_t committed_slot(pd_buffer *pool, const uint8_t *end) {
    size_t start = pool->size;
    pd_buffer_commit(pool, end);
    return range_slot(start, pool->size);
}

PD_COLD uint64_t wide_text_slot(pd_tape_pools *pools, const uint8_t *data, size_t size) {
    pd_bytes text = {data, size};
    uint8_t *at = pd_buffer_reserve(&pools->wide, 3 * text.size);
    if (!at) return 0;
    uint32_t start = pools->wide_length;
    uint32_t length = start;
    while (text.size > 0) {
        const uint8_t *first = text.data;
        uint32_t code_point = pd_utf8_take(&text);
        memcpy(at, first, sizeof code_point);
        at = code_point == PD_REPLACEMENT_CHARACTER ? pd_utf8_write(at, code_point)
                                                    : at + (text.data - first);
        length += code_point > 0xffff ? 2 : 1;
    }
    pools->wide_length = length;
    pd_buffer_commit(&pools->wide, at);
    return range_slot(~start, pools->wide_length);
}

PD_HOT_INLINE uint64_t text_slot(pd_tape_pools *pools, pd_bytes text) {
    uint8_t *at = pd_buffer_reserve(&pools->ascii, text.size);
    if (!at) return 0;
    for (size_t done = 0; done < text.size; done += 16) {
        pd_vector bytes = pd_vector_load(text.data + done);
        pd_vector_store(at + done, bytes);
        uint32_t high_bits = pd_vector_mask(bytes);
        if (high_bits && done + (size_t)__builtin_ctz(high_bits) < text.size) {
            return wide_text_slot(pools, text.data, text.size);
        }
    }
    return committed_slot(&pools->ascii, at + text.size);
}

/* The two halves of `bytes` have just been stored, and loading both at once would stall the
 * processor. So this takes the value's address. */
PD_HOT_INLINE uint64_t slot_of(pd_tape_pools *pools, pd_kind kind, const pd_value *value) {
    if (kind < PD_KIND_TEXT) return value->u;
    pd_bytes bytes = {value->bytes.data, value->bytes.size};
    if (pools->keeps_bytes) kind = PD_KIND_BYTES;
    if (kind == PD_KIND_TEXT) return text_slot(pools, bytes);
    size_t into = (uintptr_t)bytes.data - (uintptr_t)pools->record.data;
    if (kind == PD_KIND_BYTES && into < pools->record.size) {
        return range_slot(~(pools->record_at + into), pools->record_at + into + bytes.size);
    }
    pd_buffer *pool = kind == PD_KIND_BYTES ? &pools->bytes : &pools->ascii;
    uint8_t *at = pd_buffer_reserve(pool, bytes.size + PD_SCALAR_ROOM);
    if (!at) return 0;
    if (kind == PD_KIND_UUID) return committed_slot(pool, pd_write_uuid(at, bytes.data));
    if (kind == PD_KIND_IP) return committed_slot(pool, pd_write_ip(at, bytes));
    return committed_slot(pool, pd_copy_padded(at, bytes.data, bytes.size));
}

uint64_t pd_tape_slot(pd_tape_pools *pools, pd_kind kind, const pd_value *value) {
    return slot_of(pools, kind, value);
}

static pd_value *convert_field(pd_tape_pools *pools, const pd_field *field, pd_value *value) {
    for (size_t count = field->is_array ? (size_t)(value++)->u : 1; count > 0; count--) {
        pd_kind kind = field->kind;
        if (kind == PD_KIND_STRUCT) {
            for (uint32_t i = 0; i < field->member_count; i++) {
                value = convert_field(pools, &field->members[i], value);
            }
            continue;
        }
        if (kind == PD_KIND_VARIANT) {
            kind = value->variant.kind;
            (value++)->u = kind;
        }
        value->u = slot_of(pools, kind, value);
        value++;
    }
    return value;
}

void pd_tape_add_slots(pd_buffer *out, const pd_value *values, size_t count) {
    if (sizeof *values == sizeof values->u) {
        pd_buffer_add(out, values, count * sizeof *values);
    } else {
        for (size_t i = 0; i < count; i++) pd_buffer_add(out, &values[i].u, sizeof values->u);
    }
}

typedef struct {
    PD_ARRAY(pd_tape_step) steps;
    size_t needed; /* The steps after this many only pass over numbers, so they need not run. */
    uint32_t gap;
} planning;

static bool plan_fields(planning *plan, const pd_field *fields, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const pd_field *field = &fields[i];
        if (!field->is_array && field->kind < PD_KIND_TEXT) {
            plan->gap++;
        } else if (!field->is_array && field->kind == PD_KIND_STRUCT) {
            if (!plan_fields(plan, field->members, field->member_count)) return false;
        } else {
            if (!pd_array_push(&plan->steps, (pd_tape_step){field, plan->gap})) return false;
            if (field->kind >= PD_KIND_TEXT) plan->needed = plan->steps.count;
            plan->gap = 0;
        }
    }
    return true;
}

bool pd_tape_plan_init(pd_tape_plan *plan, const pd_schema *schema, pd_arena *arena) {
    planning draft = {0};
    bool is_planned = plan_fields(&draft, schema->fields, schema->field_count);
    plan->steps = is_planned ? pd_arena_new(arena, pd_tape_step, draft.needed) : NULL;
    plan->count = plan->steps ? (uint32_t)draft.needed : 0;
    if (plan->count) memcpy(plan->steps, draft.steps.items, plan->count * sizeof *plan->steps);
    pd_array_free(&draft.steps);
    return plan->steps != NULL;
}

void pd_tape_convert(pd_tape_pools *pools, const pd_tape_plan *plan, pd_value *value) {
    for (const pd_tape_step *step = plan->steps, *end = step + plan->count; step < end; step++) {
        const pd_field *field = step->field;
        value += step->gap;
        if (!field->is_array && field->kind != PD_KIND_VARIANT) {
            value->u = slot_of(pools, field->kind, value);
            value++;
        } else if (field->kind < PD_KIND_TEXT) {
            value += 1 + (size_t)value->u;
        } else {
            value = convert_field(pools, field, value);
        }
    }
}

void pd_tape_finish(pd_tape_pools *pools, pd_buffer *out) {
    pd_buffer *in_order[] = {&pools->ascii, &pools->wide, &pools->bytes};
    uint32_t starts[4] = {0};
    for (size_t i = 0; i < PD_COUNT(in_order); i++) {
        starts[i] = (uint32_t)out->size;
        pd_buffer_add_bytes(out, pd_buffer_bytes(in_order[i]));
        out->failed |= in_order[i]->failed;
        in_order[i]->size = 0;
    }
    pools->wide_length = 0;
    pd_buffer_fill(out, 0, -out->size % sizeof(uint64_t));
    pd_buffer_add(out, starts, sizeof starts);
}

void pd_tape_add_fields(pd_tape_pools *pools, const pd_schema *schema, const pd_values *values,
                        pd_buffer *out) {
    size_t count = values->tape.count;
    pd_value *copy = count ? malloc(count * sizeof *copy) : NULL;
    out->failed |= count && !copy;
    if (!copy) return;
    pd_value *value = memcpy(copy, values->tape.items, count * sizeof *copy);
    for (uint32_t i = 0; i < schema->field_count; i++)
        value = convert_field(pools, &schema->fields[i], value);
    pd_tape_add_slots(out, copy, count);
    free(copy);
}

void pd_tape_write_whole(const pd_schema *schema, const pd_values *values, pd_buffer *out) {
    pd_tape_pools pools = {0};
    pd_tape_add_fields(&pools, schema, values, out);
    pd_tape_finish(&pools, out);
    pd_tape_pools_free(&pools);
}
