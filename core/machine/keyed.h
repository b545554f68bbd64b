/* Arrays of structs that start with a uint64_t key. */
#ifndef PD_MACHINE_KEYED_H
#define PD_MACHINE_KEYED_H

#include "base/bytes.h"

/* Stable, and linear on items that are in order already. False when out of memory. */
bool pd_keyed_sort(void *items, size_t count, size_t item_size);

/* How many of the sorted items have a key of at most `key`. */
static inline size_t pd_keyed_rank(const void *items, size_t count, size_t item_size,
                                   uint64_t key) {
    size_t low = 0;
    while (count) {
        size_t half = count / 2;
        if (pd_load_u64((const uint8_t *)items + (low + half) * item_size, false) <= key) {
            low += half + 1;
            count -= half + 1;
        } else {
            count = half;
        }
    }
    return low;
}

#endif
