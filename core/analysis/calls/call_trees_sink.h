/* Fills call trees from a pass. */
#ifndef PD_ANALYSIS_CALLS_CALL_TREES_SINK_H
#define PD_ANALYSIS_CALLS_CALL_TREES_SINK_H

#include "analysis/calls/call_trees.h"
#include "analysis/intervals/interval_filter.h"

/* NULL when out of memory. */
pd_sink *pd_call_trees_sink(pd_call_trees *trees);

/* As an analysis's companion, with this as the listener, the sink also makes the trees of elapsed
 * time. See analysis/calls/waits.h. */
pd_interval_listener pd_call_trees_take_interval;

#endif
