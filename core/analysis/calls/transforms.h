/* Changes to each stack of a tree, which concern one function. */
#ifndef PD_ANALYSIS_CALLS_TRANSFORMS_H
#define PD_ANALYSIS_CALLS_TRANSFORMS_H

#include "analysis/calls/call_trees.h"

typedef enum {
    PD_TRANSFORM_KEEP,     /* Leaves out the stacks that lack the function. */
    PD_TRANSFORM_FOCUS,    /* The same, and removes the callers of its outermost call. */
    PD_TRANSFORM_PRUNE,    /* The same, and removes the callees of its innermost call. */
    PD_TRANSFORM_DROP,     /* Leaves out the stacks that have it. */
    PD_TRANSFORM_MERGE,    /* Removes its frames. */
    PD_TRANSFORM_COLLAPSE, /* Makes one frame of those from its outermost call to its innermost. */
} pd_transform_kind;

typedef struct {
    pd_transform_kind kind;
    bool *is_chosen; /* What pd_choose_functions() gave. */
} pd_transform;

/* What one node of a path through a tree must be. */
typedef enum { PD_ANY_CALL, PD_INLINED_CALL, PD_REAL_CALL, PD_THREAD_NODE } pd_node_kind;

typedef struct {
    pd_bytes name;
    pd_node_kind kind;
    uint32_t last_match; /* A function's number plus one. */
} pd_call_step;

bool pd_call_step_matches(pd_call_step *step, const pd_functions *functions, uint32_t function);

/* Tells for each function whether `name` is its short, full or distinct name, or "NAME
 * [QUALIFIER]". The functions must have their qualifiers. The caller frees the result, which is
 * NULL when out of memory. */
bool *pd_choose_functions(const pd_functions *functions, pd_bytes name);
bool pd_has_function_called(const pd_functions *functions, pd_bytes name);

/* Changes a stack in place, its innermost site first. Returns its new length, which is 0 if it is
 * left out. */
size_t pd_transform_stack(const pd_transform *transform, const pd_functions *functions,
                          pd_code_site *sites, size_t count);

#endif
