/* Gives each span the first row that is free at its start, so that one lies below the span that
 * encloses it. That takes logarithmic time, however many overlap. All zeros is empty. */
#ifndef PD_ANALYSIS_TIMELINE_SPAN_ROWS_H
#define PD_ANALYSIS_TIMELINE_SPAN_ROWS_H

#include "base/array.h"

typedef struct {
    PD_ARRAY(uint32_t) tracks; /* The caller's number for each row that is in use. */
    /* A binary tree from index 1. Its `leaves` say when each row is free, and every other node has
     * the lesser of its two children. */
    uint64_t *free_at;
    size_t leaves;
} pd_span_rows;

void pd_span_rows_free(pd_span_rows *rows);
/* Spans must come in order of their starts. False when out of memory. */
bool pd_span_rows_take(pd_span_rows *rows, uint64_t start, uint64_t end, size_t *row);

#endif
