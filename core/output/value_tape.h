/* Decoded values in the form that js/core/values.ts reads: a slot of eight bytes for each value.
 * The slot of a text, or of bytes, is a range in a pool; the pools follow the slots. */
#ifndef PD_OUTPUT_VALUE_TAPE_H
#define PD_OUTPUT_VALUE_TAPE_H

#include "base/simd.h"
#include "model/schema.h"

/* All zeros is empty. ASCII is kept apart because JavaScript decodes and stores it faster. */
typedef struct {
    pd_buffer ascii;
    pd_buffer wide;
    pd_buffer bytes;
    uint32_t wide_length; /* In UTF-16 units, which is how JavaScript counts. */
    bool keeps_bytes;     /* Then every text goes to `bytes` as it is, to be converted later. */
} pd_tape_pools;

void pd_tape_pools_free(pd_tape_pools *pools);

static inline size_t pd_tape_pools_size(const pd_tape_pools *pools) {
    return pools->ascii.size + pools->wide.size + pools->bytes.size;
}

/* The slot of one value of any kind but struct and variant. */
uint64_t pd_tape_slot(pd_tape_pools *pools, pd_kind kind, pd_value value);

/* Writes the slots of `field` at `*slots`, advances that, and returns the value after its own. */
const pd_value *pd_tape_write_field(pd_tape_pools *pools, const pd_field *field,
                                    const pd_value *value, uint64_t **slots);

/* Writes one slot for each of the values that `schema` decoded. */
void pd_tape_write_fields(pd_tape_pools *pools, const pd_schema *schema, const pd_value *values,
                          uint64_t *slots);

/* A field whose slots are not its values as they are, or whose length varies before such a one. */
typedef struct {
    const pd_field *field;
    uint32_t gap; /* The values between the last step's and this one's. */
} pd_tape_step;

typedef struct {
    pd_tape_step *steps;
    uint32_t count;
} pd_tape_plan;

/* False when out of memory. */
bool pd_tape_plan_init(pd_tape_plan *plan, const pd_schema *schema, pd_arena *arena);
void pd_tape_convert(pd_tape_pools *pools, const pd_tape_plan *plan, const pd_value *values,
                     uint64_t *slots);

/* pd_tape_write_fields() for many events of one schema. `slots` needs PD_PADDING. */
PD_HOT_INLINE void pd_tape_write_planned(pd_tape_pools *pools, const pd_tape_plan *plan,
                                         const pd_values *values, uint64_t *slots) {
    const pd_value *from = values->tape.items;
    size_t count = values->tape.count;
    if (sizeof *from == sizeof *slots) {
        pd_copy_padded_long((uint8_t *)slots, (const uint8_t *)from, count * sizeof *slots);
    } else {
        for (size_t i = 0; i < count; i++) slots[i] = from[i].u;
    }
    if (plan->count) pd_tape_convert(pools, plan, from, slots);
}

/* Appends the pools to the slots in `out`, and empties them. */
void pd_tape_finish(pd_tape_pools *pools, pd_buffer *out);

/* A whole tape of one event's values, into an empty buffer. */
void pd_tape_write_whole(const pd_schema *schema, const pd_values *values, pd_buffer *out);

#endif
