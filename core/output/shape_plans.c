#include "output/shape_plans.h"

void pd_shape_plans_free(pd_shape_plans *plans) {
    pd_arena_free(&plans->arena);
    pd_array_free(&plans->by_shape);
}

static bool plan_schema(pd_schema_plan *plan, const pd_schema *schema, pd_arena *arena) {
    plan->schema = schema;
    return !schema || pd_tape_plan_init(&plan->tape, schema, arena);
}

const pd_shape_plan *pd_shape_plans_add(pd_shape_plans *plans, const pd_shape *shape) {
    bool is_sample = shape->type && strcmp(shape->kind, "sample") == 0;
    pd_shape_plan *plan = pd_arena_new(&plans->arena, pd_shape_plan, 1);
    if (!plan || !pd_array_cover(&plans->by_shape, shape->index) ||
        !plan_schema(&plan->fields, shape->fields, &plans->arena) ||
        !plan_schema(&plan->details, is_sample ? shape->type->details : NULL, &plans->arena)) {
        return NULL;
    }
    plan->index = shape->index;
    return plans->by_shape.items[shape->index] = plan;
}
