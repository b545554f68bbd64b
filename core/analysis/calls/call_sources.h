/* Which tree the samples of each recorded event go to. */
#ifndef PD_ANALYSIS_CALLS_CALL_SOURCES_H
#define PD_ANALYSIS_CALLS_CALL_SOURCES_H

#include "analysis/calls/call_trees.h"
#include "analysis/calls/core_kinds.h"
#include "analysis/calls/range_clip.h"

typedef struct {
    uint32_t top; /* The node under which the stack was added, plus one. */
    uint32_t leaf;
} pd_keyed_leaf;

/* One recorded event. Recorded events that differ only in their kind of core feed the same tree. */
typedef struct {
    pd_bytes name;
    uint32_t tree;
    bool shares_tree;
    bool has_samples;
    pd_range_clip clip;
    /* The leaf that each stack_key last led to. The keys are dense, so they index the array. */
    PD_ARRAY(pd_keyed_leaf) last_leaves;
} pd_call_source;

/* The owner sets the first two members, and the rest start as zeros. Stored numbers are positions
 * plus one. */
typedef struct {
    pd_call_trees *trees;
    const pd_trace *trace;
    pd_core_kinds core_kinds;
    PD_ARRAY(pd_call_source) all;
    PD_ARRAY(uint32_t) by_shape;
    pd_map by_name; /* By the type's index and the name's. */
    pd_map trees_by_name;
} pd_call_sources;

void pd_call_sources_free(pd_call_sources *sources);

/* The tree's number. It adds the tree when it is new, and gives PD_NO_NUMBER when out of memory. */
uint32_t pd_call_tree_named(pd_call_sources *sources, const pd_event_type *type, pd_bytes event);

/* Each of these adds the source and its tree when they are new. The result lasts until the next
 * call, and is NULL when out of memory. */
pd_call_source *pd_call_source_named(pd_call_sources *sources, const pd_event_type *type,
                                     pd_bytes event);

PD_HOT_INLINE pd_call_source *pd_call_source_of(pd_call_sources *sources, const pd_shape *shape) {
    if (!pd_array_cover(&sources->by_shape, shape->index)) return NULL;
    uint32_t *known = &sources->by_shape.items[shape->index];
    if (PD_LIKELY(*known)) return &sources->all.items[*known - 1];
    pd_call_source *found = pd_call_source_named(sources, shape->type, shape->name);
    if (found) *known = (uint32_t)(found - sources->all.items) + 1;
    return found;
}

/* Updates the tree for the first sample that it gets from this source. Returns false when out of
 * memory. */
bool pd_call_source_begin(pd_call_source *source, pd_call_tree *tree, const pd_event *event);

#endif
