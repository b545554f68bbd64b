#include "query/stack_namer.h"

#include "query/function_name.h"
#include "query/labelled_shape.h"

void pd_stack_namer_free(pd_stack_namer *namer) {
    for (size_t i = 0; i < namer->stacks.count; i++) {
        pd_array_free(&namer->stacks.items[i]->functions);
    }
    pd_array_free(&namer->stacks);
    pd_array_free(&namer->frames);
    pd_array_free(&namer->functions);
    pd_map_free(&namer->positions);
    pd_buffer_free(&namer->text);
    pd_arena_free(&namer->arena);
}

static const pd_function_name *add_function(pd_stack_namer *namer, const pd_frame *frame) {
    pd_function_name *function = pd_arena_new(&namer->arena, pd_function_name, 1);
    if (!function || !pd_array_push(&namer->functions, function)) return NULL;
    namer->text.size = 0;
    pd_add_function_name(&namer->text, frame);
    function->name = pd_arena_copy(&namer->arena, pd_buffer_bytes(&namer->text));
    if (frame->symbol) function->full_name = frame->symbol->name;
    if (frame->binary) function->binary = frame->binary->path;
    bool is_kept =
        !namer->text.failed && !namer->arena.failed &&
        pd_map_set(&namer->positions, pd_frame_pointers(frame), (uint32_t)namer->functions.count);
    return is_kept ? function : NULL;
}

static pd_named_stack *spare_stack(pd_stack_namer *namer) {
    if (namer->stacks_in_use == namer->stacks.count) {
        pd_named_stack *stack = pd_arena_new(&namer->arena, pd_named_stack, 1);
        if (!stack || !pd_array_push(&namer->stacks, stack)) return NULL;
    }
    pd_named_stack *stack = namer->stacks.items[namer->stacks_in_use++];
    stack->functions.count = 0;
    return stack;
}

pd_step pd_name_stack(pd_stack_namer *namer, pd_trace *trace, pd_event *event) {
    if (!(event->flags & PD_IS_SAMPLE)) return PD_STEP_CONTINUE;
    pd_stack *frames = &namer->frames;
    frames->wants_inlines = !trace->omits_inlines;
    pd_event recorded = pd_event_as_recorded(event);
    pd_step step = trace->format->resolve_stack(trace, &recorded, frames);
    if (step != PD_STEP_CONTINUE || frames->count == 0) return step;
    pd_named_stack *stack = spare_stack(namer);
    if (!stack || !pd_array_reserve(&stack->functions, frames->count)) return PD_STEP_FAILED;
    for (const pd_frame *frame = frames->items; frame < frames->items + frames->count; frame++) {
        uint32_t known = pd_map_get(&namer->positions, pd_frame_pointers(frame));
        const pd_function_name *function =
            PD_LIKELY(known) ? namer->functions.items[known - 1] : add_function(namer, frame);
        if (!function) return PD_STEP_FAILED;
        stack->functions.items[stack->functions.count++] = function;
    }
    event->named_stack = stack;
    return PD_STEP_CONTINUE;
}
