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
    size_t size = 0;
    uint64_t high = value;
    for (; PD_UNLIKELY(high > UINT32_MAX); high /= 1000) size += 3;
    uint32_t first = (uint32_t)high;
    for (; first >= 1000; first /= 1000) size += 3;
    size += pd_triple_width(first);
    return pd_write_decimal(pd_write_padding(at, size, width), value);
}

/* "%16llx" */
PD_HOT_INLINE uint8_t *pd_write_address_column(uint8_t *at, uint64_t value) {
    unsigned size = pd_hex_width(value);
    return pd_write_hex_digits(pd_write_padding(at, size, 16), value, size, false);
}

#endif
