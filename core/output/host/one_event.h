/* What an event object computes on first read. Each writes to an empty buffer. */
#ifndef PD_OUTPUT_HOST_ONE_EVENT_H
#define PD_OUTPUT_HOST_ONE_EVENT_H

#include "model/trace.h"

void pd_write_event_text(pd_trace *trace, const pd_event *event, pd_buffer *out);
/* Writes a value tape, or nothing if the event has no common fields or is too short for them. */
void pd_write_common_fields(pd_trace *trace, const pd_event *event, pd_buffer *out);

#endif
