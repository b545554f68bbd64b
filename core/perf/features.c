#include "base/document.h"
#include "perf/metadata_state.h"

void pd_perf_describe(pd_trace *trace, pd_buffer *doc) {
    if (trace->arch.size) pd_doc_text(doc, "arch", trace->arch);
}

void pd_perf_describe_type(pd_trace *trace, const pd_event_type *type, pd_buffer *doc) {
    const pd_attr *attr = pd_perf_attr(pd_perf_of(trace), type->index);
    if (attr->format) pd_tracefs_describe(attr->format, "format", doc);
}
