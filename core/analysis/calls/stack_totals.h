/* The weights of the functions, lines and binaries in some stacks. */
#ifndef PD_ANALYSIS_CALLS_STACK_TOTALS_H
#define PD_ANALYSIS_CALLS_STACK_TOTALS_H

#include "analysis/calls/line_totals.h"

typedef struct {
    pd_weights weights;
    uint32_t function;
    uint32_t binary;       /* A position in `binaries`, or PD_NO_NUMBER if it is not code. */
    uint32_t least_depth;  /* The fewest callers that it has in any stack. */
    uint32_t hottest_line; /* A position in `lines` plus one, once the totals are finished. */
} pd_function_total;

typedef struct {
    pd_weights weights;
    uint32_t function; /* Any one in the binary. */
} pd_binary_total;

/* The owner sets the first two members, and the rest start as zeros. */
typedef struct {
    const pd_functions *all;
    bool *lines_of; /* For each function, whether its lines count. NULL stands for all. */
    PD_ARRAY(pd_function_total) functions;
    PD_ARRAY(uint32_t) positions; /* Each function's position in `functions`, plus one. */
    pd_line_totals lines;
    PD_ARRAY(pd_binary_total) binaries;
    pd_names binary_keys;
    pd_buffer text;
    pd_stack_weight whole; /* Its number is the count of stacks. */
} pd_stack_totals;

void pd_stack_totals_free(pd_stack_totals *totals);

/* Adds a stack, its innermost site first. Returns false when out of memory. */
bool pd_stack_totals_add(pd_stack_totals *totals, const pd_code_site *sites, size_t count,
                         uint64_t samples, uint64_t period);
/* Finds each function's hottest line, and puts the heaviest binaries first. Returns false when out
 * of memory. */
bool pd_stack_totals_finish(pd_stack_totals *totals);

#endif
