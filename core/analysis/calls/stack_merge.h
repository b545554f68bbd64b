/* Merges stacks into the nodes of a tree, and makes no node that is too light to be shown. */
#ifndef PD_ANALYSIS_CALLS_STACK_MERGE_H
#define PD_ANALYSIS_CALLS_STACK_MERGE_H

#include "analysis/calls/functions.h"
#include "analysis/calls/weights.h"

typedef struct {
    uint32_t number; /* The owner's. */
    uint32_t branch; /* Used by the merge. */
    uint64_t samples;
    uint64_t period;
    uint32_t start; /* In `functions`. */
    uint32_t length;
} pd_listed_stack;

/* All zeros is an empty list. */
typedef struct {
    PD_ARRAY(pd_listed_stack) stacks;
    PD_ARRAY(uint32_t) functions; /* Those of each stack in turn, from its root. */
    /* If it is not NULL, the merge notes here each stack's last node plus one, by its number. */
    uint32_t *last_nodes;
} pd_stack_list;

/* The first gives room for a stack's functions, or NULL when out of memory. The second adds the
 * stack that was written there, and returns false when out of memory. */
uint32_t *pd_stack_list_reserve(pd_stack_list *list, size_t length);
bool pd_stack_list_commit(pd_stack_list *list, size_t length, pd_stack_weight weight);

/* js/analysis/call-tree-reader.ts reads these. */
typedef struct {
    double self_samples;
    double self_period;
    double total_samples;
    double total_period;
    uint32_t function;
    int32_t parent; /* -1 for a root. */
    uint32_t depth;
    uint32_t is_inline;
} pd_merged_node;

typedef PD_ARRAY(pd_merged_node) pd_merged_nodes;

/* The least total that a node must have. */
typedef struct {
    double samples;
    double period;
} pd_least_weight;

/* Appends the nodes depth first, with siblings in the order of their names. It spoils the list.
 * Returns false when out of memory. */
bool pd_merge_stacks(pd_stack_list *list, const pd_functions *functions, pd_least_weight least,
                     pd_merged_nodes *nodes);

#endif
