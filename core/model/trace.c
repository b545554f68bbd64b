#include "model/trace.h"

static const char *decode_nothing(const pd_schema *schema, const pd_event *event,
                                  pd_values *values) {
    (void)schema, (void)event, (void)values;
    return NULL;
}

const pd_schema pd_no_fields = {.decode = decode_nothing};

bool pd_trace_add_type(pd_trace *trace, pd_event_type *type) {
    type->index = (uint32_t)trace->types.count;
    return pd_array_push(&trace->types, type);
}

bool pd_trace_add_shape(pd_trace *trace, pd_shape *shape) {
    shape->index = (uint32_t)trace->shapes.count;
    return shape->index < PD_MAX_SHAPES && pd_array_push(&trace->shapes, shape);
}

bool pd_report_malformed(pd_warnings *warnings, const pd_event *event, const char *fault) {
    if (fault == pd_values_out_of_memory) return false;
    pd_warn(warnings, "malformed-event", 1, pd_event_offset(event),
            "Some events have no fields because their bytes do not fit their format. The first is "
            "%.*s: %s.",
            PD_BYTES_ARGS(event->shape->name), fault);
    return true;
}
