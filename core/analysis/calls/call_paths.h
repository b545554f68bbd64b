/* Finds the node at which an event's stack ends, and adds the nodes that lead to it. */
#ifndef PD_ANALYSIS_CALLS_CALL_PATHS_H
#define PD_ANALYSIS_CALLS_CALL_PATHS_H

#include "analysis/calls/call_trees.h"

/* A node's first child. Node 0 is a root, so 0 stands for no child. */
typedef struct {
    uint32_t node;
    uint32_t label;
} pd_first_child;

typedef struct {
    pd_call_trees *trees;
    pd_trace *trace;                 /* The owner sets it. */
    pd_map children;                 /* Keyed by parent and label. First children are not in it. */
    PD_ARRAY(pd_first_child) firsts; /* One for each node. */
    PD_ARRAY(uint32_t) label_of_comm;
    pd_map label_of_tid;
    int64_t last_tid;
    uint32_t last_tid_label; /* Plus one, as in the two above. */
    pd_call_thread last_thread;
    uint32_t last_thread_label;
    PD_ARRAY(uint32_t) labels; /* Those of the stack at hand. */
    pd_stack address;
    /* Whether the frames' `stack` is that of the event at hand. The owner clears it. */
    bool is_resolved;
} pd_call_paths;

pd_call_paths pd_call_paths_of(pd_call_trees *trees);
void pd_call_paths_free(pd_call_paths *self);

uint32_t pd_call_paths_find_top(pd_call_paths *self, const pd_call_tree *tree,
                                const pd_event *event);

/* The node below which the event's stack goes; PD_NO_NUMBER when out of memory. */
PD_HOT_INLINE uint32_t pd_call_paths_top(pd_call_paths *self, const pd_call_tree *tree,
                                         const pd_event *event) {
    bool has_threads = self->trees->options & (PD_TREES_BY_FRAME | PD_TREES_BY_COMM);
    if (!has_threads && tree->root < self->firsts.count) return tree->root;
    return pd_call_paths_find_top(self, tree, event);
}

/* These two step as `resolve_stack` does. The leaf of an empty stack is `top`. */
pd_step pd_call_paths_resolve(pd_call_paths *self, const pd_event *event);
pd_step pd_call_paths_leaf(pd_call_paths *self, const pd_event *event, uint32_t top,
                           uint32_t *leaf);

/* The child of `node` for a frame that is only a name; PD_NO_NUMBER when out of memory. */
uint32_t pd_call_paths_mark(pd_call_paths *self, uint32_t node, const pd_symbol *mark);

#endif
