/* Totals the period of each event type's samples by their subject. */
#include "analysis/state.h"
#include "base/document.h"

typedef struct pd_total {
    const pd_event_type *type;
    const pd_name *subject;
    uint64_t count;
    uint64_t period;
} pd_total;

void pd_totals_add(pd_analysis *analysis, const pd_event *event) {
    const pd_event_type *type = event->shape->type;
    if (!type || !type->subject_field) return;
    pd_totals *totals = &analysis->totals;
    uint64_t key = (uint64_t)type->index << 32 | event->subject->index;
    uint32_t found = pd_map_get(&totals->by_subject, key);
    if (PD_UNLIKELY(!found)) {
        found = (uint32_t)totals->all.count + 1;
        if (!pd_got(analysis, pd_array_push(&totals->all, (pd_total){type, event->subject, 0, 0}) &&
                                  pd_map_set(&totals->by_subject, key, found))) {
            return;
        }
    }
    pd_total *total = &totals->all.items[found - 1];
    total->count++;
    total->period = pd_add_capped(total->period, event->flags & PD_HAS_PERIOD ? event->period : 1);
}

static void describe_type(const pd_totals *totals, const pd_event_type *type, pd_buffer *doc) {
    size_t first = 0;
    while (first < totals->all.count && totals->all.items[first].type != type) first++;
    if (first == totals->all.count) return;
    pd_doc_begin_object(doc, NULL);
    pd_doc_text(doc, "event", type->name);
    pd_doc_string(doc, "field", type->subject_field);
    if (type->period_unit) pd_doc_string(doc, "unit", type->period_unit);
    pd_doc_begin_array(doc, "subjects");
    for (size_t i = first; i < totals->all.count; i++) {
        const pd_total *total = &totals->all.items[i];
        if (total->type != type) continue;
        pd_doc_begin_object(doc, NULL);
        pd_doc_text(doc, "name", total->subject->text);
        pd_doc_number(doc, "count", (int64_t)total->count);
        pd_doc_number(doc, "total", (int64_t)total->period);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
    pd_doc_end_object(doc);
}

void pd_totals_describe(pd_analysis *analysis, pd_buffer *doc) {
    pd_doc_begin_array(doc, "totals");
    for (size_t i = 0; i < analysis->trace->types.count; i++) {
        const pd_event_type *type = analysis->trace->types.items[i];
        if (type->subject_field) describe_type(&analysis->totals, type, doc);
    }
    pd_doc_end_array(doc);
}

void pd_totals_free(pd_totals *totals) {
    pd_map_free(&totals->by_subject);
    pd_array_free(&totals->all);
}
