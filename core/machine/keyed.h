/* Arrays of structs that start with a uint64_t key. */
#ifndef PD_MACHINE_KEYED_H
#define PD_MACHINE_KEYED_H

#include "base/bytes.h"

/* Stable, and linear on items that are in order already. False when out of memory. */
bool pd_keyed_sort(void *items, size_t count, size_t item_size);

/* How many of the sorted items have a key of at most `key`. */
static inline size_t pd_keyed_rank(const void *items, size_t count, size_t item_size,
                                   uint64_t key) {
    if (count == 0) return 0;
    const uint8_t *bytes = (const uint8_t *)items;
    size_t low = 0;
    /* With no branch on the keys, which could not be predicted. */
    for (size_t half; (half = count / 2); count -= half) {
        low += pd_load_u64(bytes + (low + half) * item_size, false) <= key ? half : 0;
    }
    return low + (pd_load_u64(bytes + low * item_size, false) <= key);
}

#endif
