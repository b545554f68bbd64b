/* Totals the period of each event's samples by their subject, such as bytes by allocated class. */
#include "analysis/pass/subscriptions.h"
#include "base/document.h"

typedef struct {
    const pd_name *subject; /* NULL while there is no sample. */
    uint64_t count;
    uint64_t period;
} subject_total;

typedef PD_ARRAY(subject_total) subject_totals; /* By the subject's index. */

typedef struct {
    pd_tracker tracker;
    PD_ARRAY(subject_totals) by_shape;
} totals_tracker;

static void subscribe(pd_tracker *tracker, pd_seen_shape *seen) {
    totals_tracker *self = (totals_tracker *)tracker;
    const pd_shape *shape = seen->shape;
    if (shape->type && shape->type->subject_field &&
        pd_allocated(tracker, pd_array_cover(&self->by_shape, shape->index))) {
        pd_subscribe_to_samples(tracker, seen);
    }
}

static void take_sample(pd_tracker *tracker, const pd_event *event, pd_seen_thread *thread) {
    (void)thread;
    if (!event->subject) return;
    subject_totals *totals = &((totals_tracker *)tracker)->by_shape.items[event->shape->index];
    if (!pd_allocated(tracker, pd_array_cover(totals, event->subject->index))) return;
    subject_total *total = &totals->items[event->subject->index];
    total->subject = event->subject;
    total->count += pd_event_count(event);
    total->period = pd_add_capped(total->period, event->period);
}

static void describe_event(const pd_shape *shape, const subject_totals *totals, pd_buffer *doc) {
    const pd_event_type *type = shape->type;
    pd_doc_begin_object(doc, NULL);
    pd_doc_text(doc, "event", shape->name);
    pd_doc_string(doc, "field", type->subject_field);
    if (type->period_unit) pd_doc_string(doc, "unit", type->period_unit);
    pd_doc_begin_array(doc, "subjects");
    for (size_t i = 0; i < totals->count; i++) {
        const subject_total *total = &totals->items[i];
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

static void describe(pd_tracker *tracker, pd_buffer *doc) {
    const totals_tracker *self = (totals_tracker *)tracker;
    pd_doc_begin_array(doc, "totals");
    for (size_t i = 0; i < self->by_shape.count; i++) {
        const subject_totals *totals = &self->by_shape.items[i];
        if (totals->count) describe_event(tracker->pass->shapes.items[i].shape, totals, doc);
    }
    pd_doc_end_array(doc);
}

static void free_totals(pd_tracker *tracker) {
    totals_tracker *self = (totals_tracker *)tracker;
    for (size_t i = 0; i < self->by_shape.count; i++) pd_array_free(&self->by_shape.items[i]);
    pd_array_free(&self->by_shape);
}

const pd_tracker_type pd_totals_tracker = {
    .size = sizeof(totals_tracker),
    .subscribe = subscribe,
    .take_sample = take_sample,
    .describe = describe,
    .free = free_totals,
};
