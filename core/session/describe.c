#include "session/describe.h"

#include "base/document.h"
#include "machine/machine.h"
#include "model/event_header.h"
#include "output/host/shape_plans.h"

void pd_describe_info(pd_trace *trace, pd_buffer *doc) {
    pd_doc_begin_object(doc, NULL);
    pd_doc_string(doc, "format", trace->format->name);
    trace->format->describe(trace, doc);
    pd_doc_end_object(doc);
}

void pd_describe_clock(pd_trace *trace, pd_buffer *doc) {
    const pd_clock *clock = &trace->clock;
    pd_doc_begin_object(doc, NULL);
    if (clock->has_id) pd_doc_number(doc, "id", clock->id);
    if (clock->has_offset) {
        pd_doc_bigint(doc, "wallReading", clock->wall_reading);
        pd_doc_bigint(doc, "clockReading", clock->clock_reading);
    }
    pd_doc_end_object(doc);
}

void pd_collect_warnings(const pd_trace *trace, pd_warnings *warnings) {
    /* Symbols can still be added, so warnings of missing ones are never kept among the trace's
     * own. */
    *warnings = trace->warnings;
    pd_machine_warn(trace->machine, warnings);
}

void pd_describe_warnings(pd_trace *trace, pd_buffer *doc) {
    pd_warnings warnings;
    pd_collect_warnings(trace, &warnings);
    pd_doc_begin_array(doc, NULL);
    for (size_t i = 0; i < warnings.count; i++) pd_problem_describe(&warnings.items[i], doc);
    pd_doc_end_array(doc);
}

void pd_describe_type(pd_trace *trace, uint32_t index, pd_buffer *doc) {
    const pd_event_type *type = trace->types.items[index];
    pd_doc_begin_object(doc, NULL);
    pd_doc_text(doc, "name", type->name);
    pd_doc_number(doc, "index", index);
    if (trace->format->describe_type) trace->format->describe_type(trace, type, doc);
    pd_doc_end_object(doc);
}

void pd_describe_shape(pd_trace *trace, uint32_t index, pd_buffer *doc) {
    const pd_shape *shape = trace->shapes.items[index];
    const pd_schema *details = shape->type ? shape->type->details : NULL;
    pd_doc_begin_object(doc, NULL);
    pd_doc_string(doc, "kind", shape->kind);
    pd_doc_text(doc, "name", shape->name);
    if (shape->type) pd_doc_number(doc, "typeIndex", shape->type->index);
    pd_schema_describe(shape->fields, "fields", doc);
    pd_schema_describe(details ? details : &pd_no_fields, "details", doc);
    pd_schema_describe(shape->common ? shape->common : &pd_no_fields, "common", doc);
    pd_describe_places(trace, shape, doc);
    if (shape->header) pd_event_header_describe(shape->header, "header", doc);
    pd_doc_end_object(doc);
}
