/* Gives events their `named_stack`. This is the only part of a query that may have to wait for
 * symbols, so it is done before a filter or a sink looks at the events. All zeros is a new one. */
#ifndef PD_QUERY_STACK_NAMER_H
#define PD_QUERY_STACK_NAMER_H

#include "model/trace.h"

typedef struct {
    pd_stack frames;
    pd_arena arena;
    PD_ARRAY(pd_function_name *) functions; /* Each that has been met. */
    pd_map positions;                       /* In `functions`, plus one. */
    pd_buffer text;
    PD_ARRAY(pd_named_stack *) stacks;
    size_t stacks_in_use;
} pd_stack_namer;

void pd_stack_namer_free(pd_stack_namer *namer);

/* Lets the stacks that it has given out be overwritten. */
static inline void pd_stack_namer_reuse(pd_stack_namer *namer) {
    namer->stacks_in_use = 0;
}

/* Steps as pd_format's `resolve_stack` does. An event with no frames is left as it is. */
pd_step pd_name_stack(pd_stack_namer *namer, pd_trace *trace, pd_event *event);

#endif
