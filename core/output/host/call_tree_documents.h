/* Writes a view of a tree in the form of the CallTree of js/analysis/call-tree-types.ts. */
#ifndef PD_OUTPUT_HOST_CALL_TREE_DOCUMENTS_H
#define PD_OUTPUT_HOST_CALL_TREE_DOCUMENTS_H

#include "analysis/calls/tree_view.h"

/* An object with the view's sums, lines, binaries and threads. */
void pd_tree_view_describe(const pd_tree_view *view, pd_buffer *doc);
/* An array of some of the ranked functions, from `first` on. It is empty after the last. */
void pd_tree_view_describe_functions(const pd_tree_view *view, size_t first, pd_buffer *doc);
/* The columns of a CallSequence one after another: start, end, thread and node. The view owns them.
 * They are empty when out of memory. */
pd_bytes pd_tree_view_sequence(pd_tree_view *view);

#endif
