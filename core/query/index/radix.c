#include "query/index/radix.h"

#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGIT_COUNT = 1 << DIGIT_BITS };

static unsigned bit_length(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, unsigned shift) {
    uint32_t starts[DIGIT_COUNT] = {0};
    for (size_t i = 0; i < count; i++) starts[from[i] >> shift & (DIGIT_COUNT - 1)]++;
    for (uint32_t digit = 0, total = 0; digit < DIGIT_COUNT; digit++) {
        total += starts[digit];
        starts[digit] = total - starts[digit];
    }
    for (size_t i = 0; i < count; i++) to[starts[from[i] >> shift & (DIGIT_COUNT - 1)]++] = from[i];
}

bool pd_radix_sort(uint32_t *ids, size_t count, pd_key_of *key_of, const void *context) {
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    uint32_t id_mask = 0;
    bool is_sorted = true;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_of(context, ids[i]);
        is_sorted &= key >= most;
        least = PD_MIN(least, key);
        most = PD_MAX(most, key);
        id_mask |= ids[i];
    }
    if (is_sorted) return true;

    /* An item is an id below as much of its key as fits. Longer keys take a second round. */
    unsigned id_bits = bit_length(id_mask);
    id_mask = (uint32_t)(((uint64_t)1 << id_bits) - 1);
    unsigned key_bits = bit_length(most - least);
    uint64_t *items = malloc(count * sizeof *items);
    uint64_t *spare = malloc(count * sizeof *items);
    bool has_room = items && spare;
    for (unsigned done = 0; has_room && done < key_bits; done += 64 - id_bits) {
        for (size_t i = 0; i < count; i++) {
            items[i] = (key_of(context, ids[i]) - least) >> done << id_bits | ids[i];
        }
        unsigned end = PD_MIN(64, id_bits + key_bits - done);
        for (unsigned shift = id_bits; shift < end; shift += DIGIT_BITS) {
            uint64_t *sorted = spare;
            sort_by_digit(items, sorted, count, shift);
            spare = items;
            items = sorted;
        }
        for (size_t i = 0; i < count; i++) ids[i] = (uint32_t)items[i] & id_mask;
    }
    free(items);
    free(spare);
    return has_room;
}
