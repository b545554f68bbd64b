/* The `decode` functions of a pd_eventheader_plan's schema. */
#ifndef PD_EVENTHEADER_DECODE_H
#define PD_EVENTHEADER_DECODE_H

#include "model/event.h"

const char *pd_eventheader_decode(const pd_schema *schema, const pd_event *event,
                                  pd_values *values);
/* For an event with no metadata: the whole payload is one value. */
const char *pd_eventheader_decode_opaque(const pd_schema *schema, const pd_event *event,
                                         pd_values *values);

#endif
