/* Decoded values in the form that js/core/values.ts reads: a slot of eight bytes for each value.
 * The slot of a text, or of bytes, is a range in a pool; the pools follow the slots. */
#ifndef PD_OUTPUT_VALUE_TAPE_H
#define PD_OUTPUT_VALUE_TAPE_H

#include "model/schema.h"

/* All zeros is empty. ASCII is kept apart because JavaScript decodes and stores it faster. */
typedef struct {
    pd_buffer ascii;
    pd_buffer wide;
    pd_buffer bytes;
    uint32_t wide_length; /* In UTF-16 units, which is how JavaScript counts. */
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

/* Appends the pools to the slots in `out`, and empties them. */
void pd_tape_finish(pd_tape_pools *pools, pd_buffer *out);

/* A whole tape of one event's values, into an empty buffer. */
void pd_tape_write_whole(const pd_schema *schema, const pd_values *values, pd_buffer *out);

#endif
