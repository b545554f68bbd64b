/* The integers of varying size that DWARF, unwind tables, protocol buffers and Parquet use. */
#ifndef PD_BASE_LEB128_H
#define PD_BASE_LEB128_H

#include "base/buffer.h"
#include "base/cursor.h"

/* Groups of seven bits, lowest first, with bit 7 set in all but the last. A writer may pad a number
 * to any length, so bits past the 64th are dropped. */
uint64_t pd_take_leb128(pd_cursor *cursor, bool is_signed);

static inline uint64_t pd_take_uleb(pd_cursor *cursor) {
    if (!cursor->left || *cursor->at >= 0x80) return pd_take_leb128(cursor, false);
    cursor->left--;
    return *cursor->at++;
}

static inline int64_t pd_take_sleb(pd_cursor *cursor) {
    return (int64_t)pd_take_leb128(cursor, true);
}

PD_HOT_INLINE void pd_add_uleb(pd_buffer *out, uint64_t value) {
    enum { LONGEST = 10 };
    uint8_t *at = pd_buffer_reserve(out, LONGEST);
    if (!at) return;
    for (; value >= 0x80; value >>= 7) *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    pd_buffer_commit(out, at);
}

/* The length that starts a DWARF unit, which does not count itself. Its form also says whether the
 * unit's offsets have 4 or 8 bytes. */
static inline uint64_t pd_take_initial_length(pd_cursor *cursor, uint8_t *offset_size) {
    uint32_t length = pd_take_u32(cursor);
    *offset_size = length == UINT32_MAX ? 8 : 4;
    return length == UINT32_MAX ? pd_take_u64(cursor) : length;
}

#endif
