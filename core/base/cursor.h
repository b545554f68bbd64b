/* The bounded reader of input bytes. A read past the end gives zero and sets a sticky flag, so one
 * check after a whole record is enough. */
#ifndef PD_BASE_CURSOR_H
#define PD_BASE_CURSOR_H

#include "base/bytes.h"

typedef struct {
    const uint8_t *at;
    size_t left;
    bool swap;
    bool overrun;
} pd_cursor;

static inline pd_cursor pd_cursor_over(pd_bytes bytes, bool swap) {
    return (pd_cursor){.at = bytes.data, .left = bytes.size, .swap = swap};
}

static inline pd_bytes pd_take_bytes(pd_cursor *cursor, uint64_t size) {
    pd_bytes taken = {cursor->at, 0};
    if (PD_UNLIKELY(size > cursor->left)) {
        cursor->overrun = true;
        cursor->left = 0;
    } else if (size) {
        taken.size = (size_t)size;
        cursor->at += size;
        cursor->left -= (size_t)size;
    }
    return taken;
}

/* Takes `count` items of `item_size` bytes. The count may come unchecked from a file. */
static inline pd_bytes pd_take_items(pd_cursor *cursor, uint64_t count, size_t item_size) {
    bool fits = item_size == 0 || count <= cursor->left / item_size;
    return pd_take_bytes(cursor, fits ? count * item_size : UINT64_MAX);
}

static inline void pd_skip(pd_cursor *cursor, uint64_t size) {
    pd_take_bytes(cursor, size);
}

/* Gives zeros after an overrun. */
static inline void pd_take_copy(pd_cursor *cursor, void *into, size_t size) {
    pd_bytes bytes = pd_take_bytes(cursor, size);
    if (bytes.size) {
        memcpy(into, bytes.data, size);
    } else {
        memset(into, 0, size);
    }
}

static inline pd_bytes pd_take_rest(pd_cursor *cursor) {
    return pd_take_bytes(cursor, cursor->left);
}

/* An unsigned integer of 1, 2, 4 or 8 bytes. */
static inline uint64_t pd_take_uint(pd_cursor *cursor, size_t size) {
    pd_bytes bytes = pd_take_bytes(cursor, size);
    return bytes.size ? pd_load_uint(bytes.data, size, cursor->swap) : 0;
}

static inline uint8_t pd_take_u8(pd_cursor *cursor) {
    return (uint8_t)pd_take_uint(cursor, 1);
}

static inline uint16_t pd_take_u16(pd_cursor *cursor) {
    return (uint16_t)pd_take_uint(cursor, 2);
}

static inline uint32_t pd_take_u32(pd_cursor *cursor) {
    return (uint32_t)pd_take_uint(cursor, 4);
}

static inline uint64_t pd_take_u64(pd_cursor *cursor) {
    return pd_take_uint(cursor, 8);
}

/* The text before the next NUL, which is consumed too. A missing NUL is an overrun. */
static inline pd_bytes pd_take_string(pd_cursor *cursor) {
    pd_bytes text = pd_bytes_until_nul((pd_bytes){cursor->at, cursor->left});
    pd_skip(cursor, (uint64_t)text.size + 1);
    return text;
}

#endif
