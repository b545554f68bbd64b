/* The count, total and percentiles of durations, in bounded memory. All zeros is empty. */
#ifndef PD_ANALYSIS_INTERVALS_DURATIONS_H
#define PD_ANALYSIS_INTERVALS_DURATIONS_H

#include "base/array.h"
#include "base/distribution.h"

typedef struct {
    uint64_t count;
    uint64_t total;
    uint64_t max;
    uint64_t max_start;
    /* These join the distribution many at a time, which finds its table in the processor's cache
     * far more often. */
    PD_ARRAY(uint64_t) pending;
    pd_distribution distribution;
} pd_durations;

void pd_durations_free(pd_durations *durations);
/* False when out of memory. */
bool pd_durations_add(pd_durations *durations, uint64_t start, uint64_t duration);
/* Adds nothing to the document when there is no duration. Unless `histogram_key` is NULL, a second
 * member is as pd_histogram_describe() writes it. */
void pd_durations_describe(pd_durations *durations, const char *key, const char *histogram_key,
                           pd_buffer *doc);

/* A sum of nanoseconds or of periods. A damaged file's may not fit, and then stays at the limit. */
static inline uint64_t pd_add_capped(uint64_t total, uint64_t more) {
    return more > INT64_MAX - total ? INT64_MAX : total + more;
}

#endif
