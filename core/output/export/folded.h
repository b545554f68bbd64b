/* FlameGraph's input: a line "thread;outer;inner WEIGHT" for each distinct stack. */
#ifndef PD_OUTPUT_EXPORT_FOLDED_H
#define PD_OUTPUT_EXPORT_FOLDED_H

#include "analysis/calls/call_trees.h"

/* Writes the main tree, and warns of the others. A tree made with PD_TREES_BY_KIND gets
 * FlameGraph's marks: _[k], _[j] and _[i]. The task reads nothing, and `trees` must outlive it.
 * NULL when out of memory. */
pd_task *pd_folded_task(pd_call_trees *trees, bool counts_samples, pd_warnings *warnings);

#endif
