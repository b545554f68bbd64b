/* A segment while the merge holds it. */
#ifndef PD_PERF_ORDER_SEGMENT_H
#define PD_PERF_ORDER_SEGMENT_H

#include "perf/order/scanner.h"
#include "perf/records/outline.h"

typedef struct pd_segment pd_segment;
struct pd_segment {
    const pd_entry *next;
    const pd_entry *end;
    size_t leaf;          /* Its place in the tournament. */
    pd_outline *outlines; /* One for each entry, in place of the records; or NULL. */
    pd_scanned scanned;   /* Its block is NULL while it is parked. */
    pd_entry *entries;    /* A parked segment may have dropped its entries too. */
    uint64_t arrival;     /* How much had been scanned at its end. */
    uint64_t parked_offset;
    int32_t parked_part;
    pd_segment *next_spent;
};

/* Whether its events can be made without reading it again. */
static inline bool pd_segment_is_ready(const pd_segment *segment) {
    return segment->scanned.block || segment->outlines;
}

#endif
