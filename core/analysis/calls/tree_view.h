/* One way to look at a finished tree of sites. Its stacks are transformed, and then totalled and
 * merged again. The tree does not change, so it can have any number of views. */
#ifndef PD_ANALYSIS_CALLS_TREE_VIEW_H
#define PD_ANALYSIS_CALLS_TREE_VIEW_H

#include "analysis/calls/stack_merge.h"
#include "analysis/calls/stack_totals.h"
#include "analysis/calls/transforms.h"

enum {
    PD_VIEW_INVERTED = 1 << 0,
    PD_VIEW_BY_SAMPLES = 1 << 1, /* Ranks and shares are of samples, and not of periods. */
    PD_VIEW_BY_TOTAL = 1 << 2,   /* Functions are ranked by their totals first. */
    PD_VIEW_NO_THREADS = 1 << 3, /* Leaves out the names of threads above the stacks. */
    /* Makes no nodes, and keeps the `list` of stacks. Each function in it is then twice its
     * position in `ranked`, plus one if it is inlined. All functions must be ranked. */
    PD_VIEW_UNMERGED = 1 << 4,
};

typedef struct {
    uint64_t weights[2];
    const pd_function *function;
    uint32_t depth;
} pd_ranked_function;

typedef struct {
    pd_call_trees *trees;
    unsigned options;
    PD_ARRAY(pd_transform) transforms;
    PD_ARRAY(pd_call_step) path; /* The nodes that a transformed stack must begin with. */
    pd_names step_names;
    /* The rest is what pd_tree_view_make() finds. */
    const pd_call_tree *tree;
    pd_stack_totals totals;
    pd_stack_weight cut;   /* Of the stacks that stop before their outermost caller. */
    pd_merged_nodes nodes; /* Their functions are positions in `ranked`. */
    PD_ARRAY(pd_ranked_function) ranked;
    /* With PD_TREES_WITH_SEQUENCE it has `last_nodes`, and a stack's number is that of its leaf. */
    pd_stack_list list;
    pd_buffer output; /* For whoever describes the view. */
} pd_tree_view;

/* NULL when out of memory. */
pd_tree_view *pd_tree_view_new(pd_call_trees *trees, unsigned options);
void pd_tree_view_free(pd_tree_view *view); /* Accepts NULL. */

/* The rest return false when out of memory. For `name`, see pd_choose_functions(). */
bool pd_tree_view_add_transform(pd_tree_view *view, pd_transform_kind kind, pd_bytes name);
bool pd_tree_view_add_step(pd_tree_view *view, pd_node_kind kind, pd_bytes name);
bool pd_tree_view_keep_lines_of(pd_tree_view *view, pd_bytes name);
/* Call it once. It makes the nodes that have at least `least_share` of the transformed stacks,
 * and ranks their functions and the `top` heaviest. */
bool pd_tree_view_make(pd_tree_view *view, size_t tree, size_t top, double least_share);

#endif
