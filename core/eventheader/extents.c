#include "eventheader/extents.h"

#include "eventheader/payload.h"

typedef struct {
    pd_cursor payload;
    pd_allowance allowance;
    pd_extents *extents;
} walker;

static const char *walk_item(walker *state, const pd_plan_step *step) {
    if (step->action < PD_PLAN_STRUCT) {
        pd_bytes bytes = pd_payload_take_bytes(&state->payload, &step->type);
        if (state->payload.overrun) return pd_payload_too_short;
        return pd_array_push(state->extents, bytes) ? NULL : pd_values_out_of_memory;
    }
    uint32_t count = 1;
    const char *fault = NULL;
    if (step->action == PD_PLAN_ARRAY) {
        fault = pd_payload_take_count(&state->payload, step, &state->allowance, &count);
    }
    size_t own = state->extents->count;
    const uint8_t *start = state->payload.at;
    if (!pd_array_push(state->extents, (pd_bytes){start, 0})) return pd_values_out_of_memory;
    for (; count > 0 && !fault; count--) {
        const pd_plan_step *inner = step + 1;
        for (; inner < pd_plan_step_after(step) && !fault; inner = pd_plan_step_after(inner)) {
            fault = walk_item(state, inner);
        }
    }
    state->extents->items[own].size = (size_t)(state->payload.at - start);
    return fault;
}

const char *pd_eventheader_find_extents(const pd_eventheader_plan *plan, pd_bytes raw,
                                        pd_extents *extents, pd_eventheader_plan *whole) {
    walker state = {pd_payload_of(plan, raw), pd_allowance_of(raw), extents};
    *whole = *plan;
    whole->fault = NULL;
    whole->step_count = whole->schema.field_count = 0;
    while (whole->step_count < plan->step_count) {
        const pd_plan_step *step = plan->steps + whole->step_count;
        const char *fault = walk_item(&state, step);
        if (fault) return plan->fault ? plan->fault : fault;
        whole->step_count += 1 + step->inner_steps;
        whole->schema.field_count++;
    }
    return plan->fault;
}
