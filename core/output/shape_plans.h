/* How to put the values of each shape on a tape, planned when a pass first meets the shape. */
#ifndef PD_OUTPUT_SHAPE_PLANS_H
#define PD_OUTPUT_SHAPE_PLANS_H

#include "model/shape.h"
#include "output/value_tape.h"

typedef struct {
    const pd_schema *schema;
    pd_tape_plan tape;
} pd_schema_plan;

typedef struct {
    uint32_t index;
    pd_schema_plan fields;
    pd_schema_plan details; /* With no schema where the events have none. */
} pd_shape_plan;

/* All zeros is empty. */
typedef struct {
    pd_arena arena;
    PD_ARRAY(const pd_shape_plan *) by_shape;
} pd_shape_plans;

void pd_shape_plans_free(pd_shape_plans *plans);
const pd_shape_plan *pd_shape_plans_add(pd_shape_plans *plans, const pd_shape *shape);

/* NULL when out of memory. */
static inline const pd_shape_plan *pd_shape_plan_of(pd_shape_plans *plans, const pd_shape *shape) {
    const pd_shape_plan *plan =
        shape->index < plans->by_shape.count ? plans->by_shape.items[shape->index] : NULL;
    return PD_LIKELY(plan) ? plan : pd_shape_plans_add(plans, shape);
}

#endif
