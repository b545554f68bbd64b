/* A long list of 64-bit numbers that are mostly near their neighbours, as times and offsets are.
 * Such a number takes four bytes, and any other takes twelve. All zeros is empty. */
#ifndef PD_INDEX_NEAR_NUMBERS_H
#define PD_INDEX_NEAR_NUMBERS_H

#include "base/pages.h"

enum { PD_NUMBERS_WITH_ONE_BASE = 64 };
#define PD_IS_FAR ((uint32_t)1 << 31)

typedef struct {
    /* uint32_t: a number less its base, or else PD_IS_FAR with the number's position in `far`. */
    pd_pages codes;
    PD_ARRAY(uint64_t) bases;
    pd_pages far; /* uint64_t */
} pd_near_numbers;

static inline void pd_near_numbers_free(pd_near_numbers *numbers) {
    pd_pages_free(&numbers->codes);
    pd_array_free(&numbers->bases);
    pd_pages_free(&numbers->far);
}

/* False when out of memory. */
PD_HOT_INLINE bool pd_near_numbers_add(pd_near_numbers *numbers, uint64_t number) {
    /* A base lies below the first of its numbers, since those that follow may be smaller. */
    bool needs_base = numbers->codes.count % PD_NUMBERS_WITH_ONE_BASE == 0;
    if (needs_base && !pd_array_push(&numbers->bases, number - PD_IS_FAR / 4)) return false;
    uint64_t above = number - numbers->bases.items[numbers->bases.count - 1];
    if (PD_UNLIKELY(above >= PD_IS_FAR)) {
        above = PD_IS_FAR | numbers->far.count;
        uint64_t *whole = (uint64_t *)pd_pages_add(&numbers->far, sizeof *whole);
        if (!whole) return false;
        *whole = number;
    }
    uint32_t *code = (uint32_t *)pd_pages_add(&numbers->codes, sizeof *code);
    if (code) *code = (uint32_t)above;
    return code != NULL;
}

PD_HOT_INLINE uint64_t pd_near_number_at(const pd_near_numbers *numbers, size_t position) {
    uint32_t code = *(const uint32_t *)pd_pages_at(&numbers->codes, position, sizeof code);
    if (PD_LIKELY(code < PD_IS_FAR))
        return numbers->bases.items[position / PD_NUMBERS_WITH_ONE_BASE] + code;
    return *(const uint64_t *)pd_pages_at(&numbers->far, code - PD_IS_FAR, sizeof(uint64_t));
}

#endif
