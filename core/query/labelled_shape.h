/* Labels for outputs. A shape with labels has a twin among the trace's shapes, whose fields decode
 * to those labels. A pass hands its sink events of the twin, so no output knows of labels. */
#ifndef PD_QUERY_LABELLED_SHAPE_H
#define PD_QUERY_LABELLED_SHAPE_H

#include "model/label.h"

typedef enum {
    PD_NO_LABELS,
    PD_FIELD_LABELS,
    /* Samples that have stacks also get the fields `function`, `binary` and `stack`. */
    PD_FIELD_AND_STACK_LABELS,
} pd_labelling;

typedef struct pd_labelled_shapes pd_labelled_shapes;

/* Call it before each pass, since symbols may have come. It makes the twins that add fields,
 * so that `select` can name those. False when out of memory. */
bool pd_begin_labelling(pd_trace *trace, pd_labelling labelling);
void pd_labelled_shapes_free(pd_labelled_shapes *shapes); /* Accepts NULL. */

/* The twin; or the shape itself, if labels change nothing or memory has run out. The trace's arena
 * then says so. */
const pd_shape *pd_labelled_shape(pd_trace *trace, const pd_shape *shape, pd_labelling labelling);
/* Whether the fields of what pd_labelled_shape() gave are read from the events' `named_stack`. */
bool pd_shape_has_stack_fields(const pd_shape *shape);

/* A format's code may take the shape for its own plan, so it must not meet a twin. */
static inline pd_event pd_event_as_recorded(const pd_event *event) {
    pd_event recorded = *event;
    if (event->shape->original) recorded.shape = event->shape->original;
    return recorded;
}

/* Writes an array with a [name, label] for each of the event's fields that has a label. */
void pd_describe_labels(pd_trace *trace, const pd_event *event, pd_buffer *doc);

#endif
