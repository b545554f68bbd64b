/* Integers as text, without printf. Each function writes at `at`, which needs PD_DIGITS_ROOM
 * bytes, and returns the end of the text. */
#ifndef PD_BASE_DIGITS_H
#define PD_BASE_DIGITS_H

#include "base/buffer.h"

enum { PD_DIGITS_ROOM = 32 };

/* The eight decimal digits of a value below 10^8, as numbers, the first in the lowest byte. */
static inline uint64_t pd_split_digits(uint32_t value) {
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7f0000007fU;
    uint64_t pairs = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000fU;
    return tens | (pairs - tens * 10) << 8;
}

/* The last `count` (1 to 8) of those digits. */
static inline uint8_t *pd_write_split_digits(uint8_t *at, uint64_t digits, unsigned count) {
    uint64_t text = (digits | 0x3030303030303030U) >> (64 - 8 * count);
    memcpy(at, &text, sizeof text);
    return at + count;
}

uint8_t *pd_write_long_decimal(uint8_t *at, uint64_t value);

static inline uint8_t *pd_write_decimal(uint8_t *at, uint64_t value) {
    if (value >= 100000000) return pd_write_long_decimal(at, value);
    uint64_t digits = pd_split_digits((uint32_t)value);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    return pd_write_split_digits(at, digits, 8 - zeros);
}

static inline uint8_t *pd_write_signed(uint8_t *at, int64_t value) {
    *at = '-';
    return pd_write_decimal(at + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

/* Exactly `width` (1 to 9) digits of a value that fits them, with leading zeros. */
static inline uint8_t *pd_write_zero_padded(uint8_t *at, uint32_t value, unsigned width) {
    if (width < 9) return pd_write_split_digits(at, pd_split_digits(value), width);
    *at = (uint8_t)('0' + value / 100000000);
    return pd_write_split_digits(at + 1, pd_split_digits(value % 100000000), 8);
}

static inline unsigned pd_hex_width(uint64_t value) {
    return 16 - (unsigned)__builtin_clzll(value | 1) / 4;
}

/* The low `width` (1 to 16) hex digits, with no prefix. */
uint8_t *pd_write_hex_digits(uint8_t *at, uint64_t value, unsigned width, bool upper);

/* Lower case, with no prefix and no leading zeros. */
static inline uint8_t *pd_write_hex(uint8_t *at, uint64_t value) {
    return pd_write_hex_digits(at, value, pd_hex_width(value), false);
}

void pd_buffer_add_decimal(pd_buffer *buffer, uint64_t value);
void pd_buffer_add_signed(pd_buffer *buffer, int64_t value);
void pd_buffer_add_hex(pd_buffer *buffer, uint64_t value);

#endif
