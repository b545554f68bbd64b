/* The weight of each source line in the stacks of one tree. All zeros is an empty table. */
#ifndef PD_ANALYSIS_CALLS_LINE_TOTALS_H
#define PD_ANALYSIS_CALLS_LINE_TOTALS_H

#include "analysis/calls/call_trees.h"
#include "analysis/calls/weights.h"

/* A line can be in several functions, as a template's is. So there is a row for its part in each,
 * and one for the whole line, whose function is PD_NO_NUMBER. */
typedef struct {
    pd_code_site site;
    uint32_t whole; /* The position of the whole line's row. */
    pd_weights weights;
} pd_line_total;

typedef PD_INTERNED(pd_line_total) pd_line_totals;

/* Counts a site that has a line. Returns false when out of memory. */
bool pd_line_totals_add(pd_line_totals *totals, pd_code_site site, const pd_stack_weight *stack,
                        bool is_innermost);

/* Adds an array of the whole lines, the hottest first, to an open object. */
void pd_line_totals_describe(const pd_line_totals *totals, const pd_functions *functions,
                             const char *key, pd_buffer *doc);

#endif
