/* What batches and tables do with the values of each shape, planned when a pass first meets the
 * shape. */
#ifndef PD_OUTPUT_HOST_SHAPE_PLANS_H
#define PD_OUTPUT_HOST_SHAPE_PLANS_H

#include "job/job.h"
#include "output/host/selection.h"
#include "output/host/value_tape.h"

typedef struct {
    const pd_schema *schema;
    pd_tape_plan tape;
} pd_schema_plan;

typedef struct pd_shape_plan pd_shape_plan;
struct pd_shape_plan {
    const pd_shape *shape;
    const pd_schema *fields;      /* The selected ones. */
    const pd_field_place *places; /* One for each of `fields`; NULL if all of them are decoded. */
    pd_schema_plan decoded;       /* Those of `fields` that have no place. */
    pd_schema_plan details;       /* Its schema is NULL if the events have no selected details. */
    /* A payload of this size or more has no fault, and nothing to decode. */
    size_t plain_size;
    pd_record_places record; /* All zeros if the format gives none. */
    /* These describe the shape's group of events. See pd_join_group(). */
    pd_shape_plan *next_group;
    uint16_t first;
    uint16_t *last_link;
};

enum { PD_END_OF_GROUP = PD_JOB_RUN_LENGTH };

/* All zeros is empty, and decodes every field. */
typedef struct {
    pd_selection selection;
    bool reads_places; /* The output can take a field from its place in the payload. */
    pd_arena arena;
    PD_ARRAY(pd_shape_plan *) by_shape;
    bool has_new_shapes; /* The sink clears this. */
    pd_shape_plan *groups;
    /* For each event in the run, the position of the next event of its group. */
    uint16_t links[PD_JOB_RUN_LENGTH];
} pd_shape_plans;

/* Copies the selection, and tells the sink what it leaves out. False when out of memory. */
bool pd_shape_plans_select(pd_shape_plans *plans, const pd_selection *selection, pd_sink *sink);
void pd_shape_plans_free(pd_shape_plans *plans);

/* Adds the `places` of the shape's fields and its `recordPlaces` to an open object, where it has
 * them. */
void pd_describe_places(const pd_trace *trace, const pd_shape *shape, pd_buffer *doc);

pd_shape_plan *pd_add_shape_plan(pd_shape_plans *plans, const pd_trace *trace,
                                 const pd_event *event);

/* NULL when out of memory. */
PD_HOT_INLINE pd_shape_plan *pd_plan_of(pd_shape_plans *plans, const pd_trace *trace,
                                        const pd_event *event) {
    uint32_t index = event->shape->index;
    pd_shape_plan *plan = index < plans->by_shape.count ? plans->by_shape.items[index] : NULL;
    return PD_LIKELY(plan) ? plan : pd_add_shape_plan(plans, trace, event);
}

/* Links the event at `position` in its run to the others of its shape. A sink that works a group at
 * a time runs about twice as fast, because the processor can predict every loop over the fields.
 * Set `groups` to NULL before the first event, and call pd_end_groups() after the last. */
PD_HOT_INLINE void pd_join_group(pd_shape_plans *plans, pd_shape_plan *plan, size_t position) {
    if (PD_UNLIKELY(!plan->last_link)) {
        plan->last_link = &plan->first;
        plan->next_group = plans->groups;
        plans->groups = plan;
    }
    *plan->last_link = (uint16_t)position;
    plan->last_link = &plans->links[position];
}

void pd_end_groups(pd_shape_plans *plans);

/* Decodes the event onto the end of `values`, as slots. Gives the fault, or NULL. */
PD_HOT_INLINE const char *pd_try_slots(const pd_schema_plan *plan, const pd_event *event,
                                       pd_values *values, pd_tape_pools *pools) {
    size_t start = values->tape.count;
    const char *fault = plan->schema->decode(plan->schema, event, values);
    if (PD_LIKELY(!fault) && plan->tape.count) {
        pd_tape_convert(pools, &plan->tape, values->tape.items + start);
    }
    return fault;
}

#endif
