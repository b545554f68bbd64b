#include "base/digits.h"

#include "base/simd.h"

uint8_t *pd_write_long_decimal(uint8_t *at, uint64_t value) {
    at = pd_write_decimal(at, value / 100000000);
    return pd_write_zero_padded(at, (uint32_t)(value % 100000000), 8);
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
