#include "eventheader/decode.h"

#include "eventheader/payload.h"

/* A variant takes two values; nothing takes more. */
enum { VALUES_PER_STEP = 2 };

typedef struct {
    pd_cursor payload;
    pd_allowance allowance;
    pd_values *values;
    size_t reserved; /* The tape has room for this many values, from its count on. */
    pd_value *out;
} decoder;

static const char *decode_array(decoder *state, const pd_plan_step *array);

PD_HOT_INLINE uint64_t take_word(pd_cursor *payload, const pd_eventheader_type *type) {
    unsigned unused_bits = 64 - 8U * type->unit;
    uint64_t high = pd_load_u64(pd_take_bytes(payload, type->unit).data, false) << unused_bits;
    return type->conversion == PD_CONVERT_SIGNED ? (uint64_t)((int64_t)high >> unused_bits)
                                                 : high >> unused_bits;
}

/* After an overrun the values are junk from the padding, and the caller drops them. */
PD_HOT_INLINE const char *decode_steps(decoder *state, const pd_plan_step *step,
                                       const pd_plan_step *end) {
    pd_cursor payload = state->payload;
    pd_value *out = state->out;
    for (; step < end; step++) {
        if (step->action == PD_PLAN_WORD) {
            (out++)->u = take_word(&payload, &step->type);
        } else if (step->action == PD_PLAN_VALUE) {
            pd_bytes bytes = pd_payload_take_bytes(&payload, &step->type);
            if (step->type.conversion == PD_CONVERT_NOTHING) {
                (out++)->bytes = bytes;
            } else {
                out = pd_payload_convert(&step->type, bytes, payload.swap, &state->allowance, out);
            }
        } else if (step->action == PD_PLAN_ARRAY) {
            state->payload = payload;
            state->out = out;
            const char *fault = decode_array(state, step);
            if (fault) return fault;
            payload = state->payload;
            out = state->out;
            step += step->inner_steps;
        }
    }
    state->payload = payload;
    state->out = out;
    return payload.overrun ? pd_payload_too_short : NULL;
}

static const char *decode_array(decoder *state, const pd_plan_step *array) {
    uint32_t count;
    const char *fault = pd_payload_take_count(&state->payload, array, &state->allowance, &count);
    if (fault) return fault;
    (state->out++)->u = count;

    uint64_t reserved = state->reserved + (uint64_t)count * array->element_cost * VALUES_PER_STEP;
    size_t used = (size_t)(state->out - state->values->tape.items);
    state->reserved = (size_t)reserved;
    if (state->reserved != reserved || !pd_array_reserve(&state->values->tape, state->reserved)) {
        return pd_values_out_of_memory;
    }
    state->out = state->values->tape.items + used;

    for (; count > 0 && !fault; count--) {
        fault = decode_steps(state, array + 1, pd_plan_step_after(array));
    }
    return fault;
}

const char *pd_eventheader_decode(const pd_schema *schema, const pd_event *event,
                                  pd_values *values) {
    const pd_eventheader_plan *plan = (const pd_eventheader_plan *)schema;
    if (plan->fault || plan->step_count == 0) return plan->fault;
    decoder state = {.payload = pd_payload_of(plan, event->raw),
                     .allowance = pd_allowance_of(event->raw),
                     .values = values,
                     .reserved = (size_t)plan->step_count * VALUES_PER_STEP};
    if (plan->converts_text) {
        if (state.payload.left > SIZE_MAX / PD_UTF8_GROWTH) return pd_values_out_of_memory;
        values->scratch.size = 0;
        state.allowance.text =
            pd_buffer_reserve(&values->scratch, state.payload.left * PD_UTF8_GROWTH);
        if (!state.allowance.text) return pd_values_out_of_memory;
    }
    if (!pd_array_reserve(&values->tape, state.reserved)) return pd_values_out_of_memory;
    state.out = values->tape.items + values->tape.count;
    const char *fault = decode_steps(&state, plan->steps, plan->steps + plan->step_count);
    if (!fault) values->tape.count = (size_t)(state.out - values->tape.items);
    return fault;
}

const char *pd_eventheader_decode_opaque(const pd_schema *schema, const pd_event *event,
                                         pd_values *values) {
    size_t at = ((const pd_eventheader_plan *)schema)->envelope.payload_at;
    pd_value payload = {.bytes = {event->raw.data + at, event->raw.size - at}};
    return pd_array_push(&values->tape, payload) ? NULL : pd_values_out_of_memory;
}
