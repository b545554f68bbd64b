/* The period of each event's samples, by their subject. */
#include "analysis/state.h"
#include "base/document.h"

static void describe_event(const pd_shape_plan *plan, pd_buffer *doc) {
    const pd_event_type *type = plan->shape->type;
    pd_doc_begin_object(doc, NULL);
    pd_doc_text(doc, "event", plan->shape->name);
    pd_doc_string(doc, "field", type->subject_field);
    if (type->period_unit) pd_doc_string(doc, "unit", type->period_unit);
    pd_doc_begin_array(doc, "subjects");
    for (size_t i = 0; i < plan->totals.count; i++) {
        const pd_total *total = &plan->totals.items[i];
        if (!total->subject) continue;
        pd_doc_begin_object(doc, NULL);
        pd_doc_text(doc, "name", total->subject->text);
        pd_doc_number(doc, "count", (int64_t)total->count);
        pd_doc_number(doc, "total", (int64_t)(type->period_unit ? total->period : total->count));
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
    pd_doc_end_object(doc);
}

void pd_totals_describe(pd_analysis *analysis, pd_buffer *doc) {
    pd_doc_begin_array(doc, "totals");
    for (size_t i = 0; i < analysis->plans.count; i++) {
        const pd_shape_plan *plan = &analysis->plans.items[i];
        const pd_event_type *type = plan->totals.count ? plan->shape->type : NULL;
        if (type && type->subject_field) describe_event(plan, doc);
    }
    pd_doc_end_array(doc);
}
