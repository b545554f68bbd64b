/* Padded columns, without printf. Each needs PD_DIGITS_ROOM bytes at `at` beyond its width. */
#ifndef PD_OUTPUT_SCRIPT_COLUMNS_H
#define PD_OUTPUT_SCRIPT_COLUMNS_H

#include "base/digits.h"
#include "base/simd.h"

/* The spaces that put `size` bytes at the right of `width`, which is at most 16. */
PD_HOT_INLINE uint8_t *pd_write_padding(uint8_t *at, size_t size, size_t width) {
    pd_vector_store(at, (pd_vector){0} + ' ');
    return at + (size < width ? width - size : 0);
}

/* "%*llu" */
PD_HOT_INLINE uint8_t *pd_write_decimal_column(uint8_t *at, uint64_t value, size_t width) {
    if (PD_UNLIKELY(value >= 100000000)) {
        uint8_t digits[2 * PD_DIGITS_ROOM];
        size_t size = (size_t)(pd_write_long_decimal(digits, value) - digits);
        return pd_copy_padded(pd_write_padding(at, size, width), digits, size);
    }
    uint64_t digits = pd_split_digits((uint32_t)value);
    unsigned size = 8 - (unsigned)__builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    return pd_write_split_digits(pd_write_padding(at, size, width), digits, size);
}

/* "%16llx" */
PD_HOT_INLINE uint8_t *pd_write_address_column(uint8_t *at, uint64_t value) {
    unsigned size = pd_hex_width(value);
    return pd_write_hex_digits(pd_write_padding(at, size, 16), value, size, false);
}

#endif
