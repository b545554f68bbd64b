/* Records held in memory, for a source that is slow to read again. Records of one event and thread
 * are much alike, so each is stored as its differences from a *model*, which is the first of them.
 * For every 64 bytes of a record there is a 16-bit mask of the four-byte words that differ, and
 * then those words. Any record can be unpacked alone. All zeros is empty. */
#ifndef PD_INDEX_PACKED_RECORDS_H
#define PD_INDEX_PACKED_RECORDS_H

#include "base/arena.h"
#include "base/array.h"

enum { PD_LARGEST_PACKED_RECORD = UINT16_MAX, PD_MOST_PACKED_BYTES = 256 << 20 };

/* The index has each record's time already. So before a model is used, the record's time is written
 * over the model's own, and is then no difference. */
typedef struct {
    uint8_t *data;
    uint16_t size;
    uint16_t time_end; /* Where its time ends, or 0 if it does not hold one. */
} pd_model;

typedef struct {
    PD_ARRAY(uint8_t *) blocks;
    uint32_t end; /* The offset of the next record, as if the blocks lay end to end. */
    pd_arena models;
    uint32_t models_size;
} pd_packed_records;

void pd_packed_records_free(pd_packed_records *packed);

static inline bool pd_packed_records_have_room(const pd_packed_records *packed, size_t size) {
    return size <= PD_LARGEST_PACKED_RECORD &&
           packed->end + packed->models_size < PD_MOST_PACKED_BYTES;
}

/* Adds a record that is followed by PD_PADDING, and sets `offset` to its place. An empty `model`
 * becomes a copy of the record. False when out of memory. */
bool pd_pack_record(pd_packed_records *packed, pd_model *model, pd_bytes record, uint64_t time,
                    uint64_t *offset);

/* `into` has room for `size` bytes and PD_PADDING. */
void pd_unpack_record(const pd_packed_records *packed, pd_model model, uint64_t time,
                      uint32_t offset, size_t size, uint8_t *into);

#endif
