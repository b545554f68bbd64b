/* The shape of a tracepoint's events that have no plan: those whose envelope is malformed, and
 * those that came after the limit on plans. */
#ifndef PD_EVENTHEADER_UNPLANNED_H
#define PD_EVENTHEADER_UNPLANNED_H

#include "model/trace.h"

/* A copy of `prototype` whose fields are `event` and `fields`, both text. NULL when out of
 * memory. */
const pd_shape *pd_eventheader_add_unplanned(pd_trace *trace, const pd_shape *prototype,
                                             uint32_t header_offset);

#endif
