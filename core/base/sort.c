#include "base/sort.h"

#include <stdlib.h>

PD_HOT_INLINE bool precedes(const uint8_t *a, const uint8_t *b, pd_is_before *is_before) {
    return is_before ? is_before(a, b) : pd_load_u64(a, false) < pd_load_u64(b, false);
}

/* Merges the sorted runs [to, right) and [right, end). */
PD_HOT_INLINE void merge_items(uint8_t *to, const uint8_t *right, const uint8_t *end,
                               size_t item_size, uint8_t *scratch, pd_is_before *is_before) {
    const uint8_t *left = memcpy(scratch, to, (size_t)(right - to));
    for (; to < right; to += item_size) {
        size_t right_step = right < end ? item_size * precedes(right, left, is_before) : 0;
        const uint8_t *from = right_step ? right : left;
        memcpy(to, from, 4);
        for (size_t at = item_size % 8; at < item_size; at += 8) memcpy(to + at, from + at, 8);
        right += right_step;
        left += item_size - right_step;
    }
}

/* A key with one word is the most common item, and gets a loop that knows its size. */
PD_LOOP_BODY void merge(uint8_t *to, const uint8_t *right, const uint8_t *end, size_t item_size,
                        uint8_t *scratch, pd_is_before *is_before) {
    enum { PAIR = 2 * sizeof(uint64_t) };
    if (item_size == PAIR && !is_before) {
        merge_items(to, right, end, PAIR, scratch, NULL);
    } else {
        merge_items(to, right, end, item_size, scratch, is_before);
    }
}

bool pd_sort(void *items, size_t count, size_t item_size, pd_is_before *is_before) {
    size_t size = count * item_size;
    uint8_t *scratch = NULL;
    for (size_t run = item_size; run < size; run *= 2) {
        for (size_t at = 0; at < size - run; at += 2 * run) {
            uint8_t *right = (uint8_t *)items + at + run;
            if (!precedes(right, right - item_size, is_before)) continue;
            if (!scratch) scratch = malloc(size);
            if (!scratch) return false;
            merge(right - run, right, right + PD_MIN(run, size - at - run), item_size, scratch,
                  is_before);
        }
    }
    free(scratch);
    return true;
}
