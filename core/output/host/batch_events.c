#include "output/host/batch_events.h"

#include "base/simd.h"
#include "model/value_text.h"
#include "output/host/batch.h"
#include "output/host/value_tape.h"

void pd_write_row_texts(pd_trace *trace, pd_bytes rows, pd_buffer *out) {
    enum { MOST_TEXT = 1 << 20 };
    pd_tape_pools pools = {0};
    pd_values values = {0};
    pd_buffer text = {0};
    pd_event event = {0};
    while (pd_tape_pools_size(&pools) < MOST_TEXT && pd_buffer_reserve(&text, 0) &&
           pd_buffer_reserve(out, sizeof(uint64_t)) &&
           pd_batch_take_event(trace, &rows, true, &event)) {
        pd_event_text(&event, trace->kernel_namer, &values, &text);
        pd_value value = {.bytes = pd_buffer_bytes(&text)};
        uint64_t slot = pd_tape_slot(&pools, PD_KIND_TEXT, &value);
        memcpy(out->data + out->size, &slot, sizeof slot);
        out->size += sizeof slot;
        text.size = 0;
    }
    pd_tape_finish(&pools, out);
    out->failed |= text.failed;
    pd_buffer_free(&text);
    pd_values_free(&values);
    pd_tape_pools_free(&pools);
}

void pd_row_stacks_free(pd_row_stacks *stacks) {
    pd_frames_free(&stacks->frames);
    pd_array_free(&stacks->numbers);
    pd_interned_free(&stacks->starts);
    pd_buffer_free(&stacks->window);
}

void pd_row_stacks_begin(pd_row_stacks *stacks, size_t size) {
    stacks->window.size = stacks->rows_size = size;
    stacks->rows_done = 0;
}

static bool is_resolved_stack(const void *start, const void *wanted) {
    const pd_row_stacks *stacks = wanted;
    const pd_stack *stack = &stacks->frames.stack;
    const uint32_t *known = stacks->numbers.items + *(const uint32_t *)start;
    bool is_same = *known++ == stack->count;
    for (size_t i = 0; is_same && i < stack->count; i++)
        is_same = pd_frame_has_number(&stacks->frames, &stack->items[i], known[i]);
    return is_same;
}

/* Writes the stack that was resolved last. False when out of memory. */
static bool write_stack(pd_row_stacks *stacks) {
    const pd_stack *stack = &stacks->frames.stack;
    uint64_t hash = 0;
    for (size_t i = 0; i < stack->count; i++) {
        uint64_t word = stack->items[i].address + pd_frame_pointers(&stack->items[i]);
        hash = (hash ^ hash >> 29 ^ word) * PD_HASH_MULTIPLIER;
    }
    uint32_t number = pd_interned_find(&stacks->starts, hash, is_resolved_stack, stacks);
    size_t start = stacks->numbers.count;
    if (!pd_array_reserve(&stacks->numbers, 1 + stack->count)) return false;
    if (!number && stack->count) {
        uint32_t *added = stacks->numbers.items + start;
        *added++ = (uint32_t)stack->count;
        for (size_t i = 0; i < stack->count; i++) {
            added[i] = pd_frame_number(&stacks->frames, &stack->items[i]);
            if (added[i] == PD_NO_NUMBER) return false;
        }
        number = pd_interned_add(&stacks->starts, hash, (uint32_t)start);
        if (!number) return false;
        stacks->numbers.count += 1 + stack->count;
    }
    size_t size = (stacks->numbers.count - start) * sizeof number;
    uint8_t *at = pd_buffer_reserve(&stacks->window, sizeof number + size);
    if (!at) return false;
    memcpy(at, &number, sizeof number);
    if (size) pd_copy_padded(at + sizeof number, (uint8_t *)(stacks->numbers.items + start), size);
    stacks->window.size += sizeof number + size;
    return true;
}

pd_step pd_row_stacks_resolve(pd_row_stacks *stacks, pd_trace *trace) {
    for (;;) {
        pd_bytes rows = {stacks->window.data + stacks->rows_done,
                         stacks->rows_size - stacks->rows_done};
        pd_event event;
        if (!pd_batch_take_event(trace, &rows, false, &event)) return PD_STEP_CONTINUE;
        pd_step step = trace->format->resolve_stack(trace, &event, &stacks->frames.stack);
        if (step != PD_STEP_CONTINUE) return step;
        if (!write_stack(stacks)) return PD_STEP_FAILED;
        stacks->rows_done = stacks->rows_size - rows.size;
    }
}
