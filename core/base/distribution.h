/* How often each number occurred, for percentiles and histograms in bounded memory. Past
 * PD_EXACT_NUMBERS distinct ones, they are rounded by less than 0.8%. The result does not depend on
 * the order in which they came. All zeros is empty. */
#ifndef PD_BASE_DISTRIBUTION_H
#define PD_BASE_DISTRIBUTION_H

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/number.h"

enum { PD_EXACT_NUMBERS = 4096 };

typedef struct {
    uint64_t bits;
    uint64_t count : 62; /* 0 in a free slot. */
    uint64_t type : 2;
} pd_frequency;

typedef struct {
    uint64_t count;
    pd_number min; /* These two are never rounded. */
    pd_number max;
    pd_frequency *slots; /* A hash table. */
    uint32_t capacity;
    uint32_t distinct;
    bool is_rounded;
} pd_distribution;

void pd_distribution_free(pd_distribution *distribution);
/* Leaves out NaN, which has no rank. False when out of memory. */
bool pd_distribution_add(pd_distribution *distribution, pd_number number);
bool pd_distribution_add_naturals(pd_distribution *distribution, const uint64_t *values,
                                  size_t count);

/* The first appends its numbers and empties it. The second adds those to another, and gives false
 * when out of memory. */
void pd_distribution_give(pd_distribution *distribution, pd_buffer *out);
bool pd_distribution_take(pd_distribution *distribution, pd_cursor *given);

static inline size_t pd_distribution_size(const pd_distribution *distribution) {
    return distribution->capacity * sizeof(pd_frequency);
}

static inline pd_number pd_frequency_number(const pd_frequency *frequency) {
    return (pd_number){.bits = frequency->bits, .type = (pd_number_type)frequency->type};
}

/* Its `distinct` frequencies, from the least number up, for the caller to free. NULL when there
 * is none, or with `*out_of_memory` set. */
pd_frequency *pd_distribution_sorted(const pd_distribution *distribution, bool *out_of_memory);
/* By nearest rank, in a distribution that is not empty. */
pd_number pd_percentile(const pd_distribution *distribution, const pd_frequency *sorted,
                        unsigned percent);
/* Writes [{ from, to, count }], with a bin for each power of two and one for zero. A bin includes
 * its end that is nearer to zero. Rounding never crosses a bin's end, so the counts are exact. */
void pd_histogram_describe(const pd_distribution *distribution, const pd_frequency *sorted,
                           const char *key, pd_buffer *doc);

#endif
