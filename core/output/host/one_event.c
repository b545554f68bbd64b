#include "output/host/one_event.h"

#include "model/value_text.h"
#include "output/host/value_tape.h"

void pd_write_event_text(pd_trace *trace, const pd_event *event, pd_buffer *out) {
    pd_values values = {0};
    const char *fault = pd_event_text(event, trace->kernel_namer, &values, out);
    out->failed |= fault == pd_values_out_of_memory;
    pd_values_free(&values);
}

void pd_write_common_fields(pd_trace *trace, const pd_event *event, pd_buffer *out) {
    (void)trace;
    const pd_schema *common = event->shape->common;
    if (!common) return;
    pd_values values = {0};
    const char *fault = common->decode(common, event, &values);
    if (!fault) pd_tape_write_whole(common, &values, out);
    out->failed |= fault == pd_values_out_of_memory;
    pd_values_free(&values);
}
