/* Turns rows of values into the columns that js/tables/tables.ts reads. Each array fills whole
 * slots:
 *
 *   number, boolean     an array of 32 or 64 bits
 *   text, UUID, address 32-bit codes, a slot with the count of distinct values, a slot for each
 *   bytes               32-bit offsets, one more than the rows, then the bytes
 *   array               such offsets, then the column of all elements
 *   struct              a column for each member
 *   variant             two slots for each row, as on a value tape
 */
#ifndef PD_OUTPUT_HOST_COLUMNS_H
#define PD_OUTPUT_HOST_COLUMNS_H

#include "base/interned.h"
#include "model/places.h"
#include "output/host/value_tape.h"

/* Values that outlive their events: a value tape whose pools have `keeps_bytes`. */
typedef struct {
    pd_values values;
    pd_tape_pools pools;
} pd_kept_values;

/* The text or bytes of a kept value. */
static inline pd_bytes pd_kept_bytes(const pd_kept_values *kept, uint64_t range) {
    return (pd_bytes){kept->pools.bytes.data + (uint32_t)range,
                      (uint32_t)(range >> 32) - (uint32_t)range};
}

/* To start, set `out` and leave the rest as zeros. Lack of memory sets `out->failed`. */
typedef struct {
    pd_buffer *out;
    pd_tape_pools pools;
    PD_INTERNED(uint64_t) distinct; /* The dictionary of the column that is being written. */
} pd_column_writer;

void pd_column_writer_free(pd_column_writer *writer);

/* Appends room for an array. NULL when out of memory. */
void *pd_add_column(pd_column_writer *writer, size_t count, size_t item_size);

/* Appends the count and the slots of `distinct`, and starts a new dictionary. */
void pd_add_dictionary(pd_column_writer *writer);

/* Writes a column for each field. Each row has a cursor into the values, which this advances. */
void pd_write_columns(pd_column_writer *writer, const pd_kept_values *kept, const pd_field *fields,
                      size_t field_count, uint32_t *cursors, size_t count);

/* Appends the numbers that each payload has at `place`. Each takes 32 bits, or 64 if it has them.
 */
void pd_extend_column(pd_buffer *numbers, const pd_field_place *place,
                      const uint8_t *const *payloads, size_t count);

/* Writes the column of a field from such numbers, which are those of `count` rows. */
void pd_write_placed_column(pd_column_writer *writer, const pd_field *field,
                            const pd_field_place *place, const pd_buffer *numbers, size_t count);

#endif
