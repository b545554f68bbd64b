/* Decoded values in the form that js/wasm/values.ts reads: a slot of eight bytes for each value.
 * The slot of a text, or of bytes, is a range in a pool; the pools follow the slots. */
#ifndef PD_OUTPUT_HOST_VALUE_TAPE_H
#define PD_OUTPUT_HOST_VALUE_TAPE_H

#include "model/schema.h"

/* All zeros is empty. ASCII is kept apart because JavaScript decodes and stores it faster. */
typedef struct {
    pd_buffer ascii;
    pd_buffer wide;
    pd_buffer bytes;
    uint32_t wide_length; /* In UTF-16 units, which is how JavaScript counts. */
    bool keeps_bytes;     /* If set, every text goes to `bytes` as it is, to be converted later. */
    /* A record that the output has a copy of, and where. Bytes that are part of it are not pooled:
     * their slot is their range in the output, with the bits of its start inverted. */
    pd_bytes record;
    uint32_t record_at;
} pd_tape_pools;

void pd_tape_pools_free(pd_tape_pools *pools);

static inline size_t pd_tape_pools_size(const pd_tape_pools *pools) {
    return pools->ascii.size + pools->wide.size + pools->bytes.size;
}

/* The slot of one value of any kind but struct and variant. */
uint64_t pd_tape_slot(pd_tape_pools *pools, pd_kind kind, const pd_value *value);

/* Appends one slot for each of the values that `schema` decoded. */
void pd_tape_add_fields(pd_tape_pools *pools, const pd_schema *schema, const pd_values *values,
                        pd_buffer *out);

/* Appends values that have been turned into slots. */
void pd_tape_add_slots(pd_buffer *out, const pd_value *values, size_t count);

/* A step is a field whose values have to be converted into slots, or a field of varying length that
 * comes before such a field. */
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
/* Turns one event's values into their slots, in place: each is then in `u`. */
void pd_tape_convert(pd_tape_pools *pools, const pd_tape_plan *plan, pd_value *value);

/* Appends the pools to the slots in `out`, and empties them. */
void pd_tape_finish(pd_tape_pools *pools, pd_buffer *out);

/* Writes a whole tape of one event's values into an empty buffer. */
void pd_tape_write_whole(const pd_schema *schema, const pd_values *values, pd_buffer *out);

#endif
