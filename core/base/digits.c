#include "base/digits.h"

#include "base/simd.h"

#define TRIPLE(a, b, c)                                                                            \
    (0x303030U | (a) | (b) << 8 | (c) << 16 | (1U + ((a) + (b) > 0) + ((a) > 0)) << 24)
#define TEN(a, b)                                                                                  \
    TRIPLE(a, b, 0), TRIPLE(a, b, 1), TRIPLE(a, b, 2), TRIPLE(a, b, 3), TRIPLE(a, b, 4),           \
        TRIPLE(a, b, 5), TRIPLE(a, b, 6), TRIPLE(a, b, 7), TRIPLE(a, b, 8), TRIPLE(a, b, 9)
#define HUNDRED(a)                                                                                 \
    TEN(a, 0), TEN(a, 1), TEN(a, 2), TEN(a, 3), TEN(a, 4), TEN(a, 5), TEN(a, 6), TEN(a, 7),        \
        TEN(a, 8), TEN(a, 9)

const uint32_t pd_digit_triples[1000] = {HUNDRED(0), HUNDRED(1), HUNDRED(2), HUNDRED(3),
                                         HUNDRED(4), HUNDRED(5), HUNDRED(6), HUNDRED(7),
                                         HUNDRED(8), HUNDRED(9)};

PD_HOT_INLINE uint8_t *write_below_billion(uint8_t *at, uint32_t value) {
    uint32_t millions = value / 1000000;
    uint32_t thousands = value / 1000;
    if (thousands == 0) return pd_write_first_triple(at, value);
    at = millions
             ? pd_write_triple(pd_write_first_triple(at, millions), thousands - 1000 * millions)
             : pd_write_first_triple(at, thousands);
    return pd_write_triple(at, value - 1000 * thousands);
}

uint8_t *pd_write_long_decimal(uint8_t *at, uint64_t value) {
    enum { BILLION = 1000000000 };
    if (value < BILLION) return write_below_billion(at, (uint32_t)value);
    uint64_t billions = value / BILLION;
    if (billions < BILLION) {
        at = write_below_billion(at, (uint32_t)billions);
    } else {
        at = pd_write_first_triple(at, (uint32_t)(billions / BILLION));
        at = pd_write_nine_digits(at, (uint32_t)(billions % BILLION));
    }
    return pd_write_nine_digits(at, (uint32_t)(value - billions * BILLION));
}

uint8_t *pd_write_hex_digits(uint8_t *at, uint64_t value, unsigned width, bool upper) {
    typedef uint64_t word_pair __attribute__((vector_size(16)));
    pd_vector bytes = (pd_vector)(word_pair){value << (64 - 4 * width), 0};
    pd_vector nibbles = __builtin_shufflevector(bytes >> 4, bytes & 15, 7, 23, 6, 22, 5, 21, 4, 20,
                                                3, 19, 2, 18, 1, 17, 0, 16);
    uint8_t to_letter = (uint8_t)((upper ? 'A' : 'a') - '0' - 10);
    pd_vector_store(at, nibbles + '0' + ((pd_vector)(nibbles > 9) & to_letter));
    return at + width;
}

void pd_buffer_add_decimal(pd_buffer *buffer, uint64_t value) {
    uint8_t *at = pd_buffer_reserve(buffer, PD_DIGITS_ROOM);
    if (at) pd_buffer_commit(buffer, pd_write_decimal(at, value));
}

void pd_buffer_add_signed(pd_buffer *buffer, int64_t value) {
    uint8_t *at = pd_buffer_reserve(buffer, PD_DIGITS_ROOM);
    if (at) pd_buffer_commit(buffer, pd_write_signed(at, value));
}

void pd_buffer_add_hex(pd_buffer *buffer, uint64_t value) {
    uint8_t *at = pd_buffer_reserve(buffer, PD_DIGITS_ROOM);
    if (at) pd_buffer_commit(buffer, pd_write_hex(at, value));
}
