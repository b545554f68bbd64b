/* From an event to its stack: which addresses it has, and whose they are. */
#include "machine/generated.h"
#include "machine/sharing.h"
#include "machine/stacks/symbolize.h"
#include "machine/stacks/unwind.h"

static const uint8_t cut_name[sizeof "[truncated]" + PD_PADDING] = "[truncated]";
static const pd_symbol cut_symbol = {.name = {cut_name, sizeof "[truncated]" - 1}};

static unsigned mode_after(uint64_t marker) {
    if (marker == PD_CONTEXT_KERNEL) return PD_MODE_KERNEL;
    if (marker == PD_CONTEXT_USER || marker == PD_CONTEXT_USER_DEFERRED) return PD_MODE_USER;
    return marker == PD_CONTEXT_GUEST_KERNEL ? PD_MODE_GUEST_KERNEL : PD_MODE_MASK;
}

/* Deferred user frames are taken as the thread leaves the kernel, and so after an execve() they are
 * the new program's. The reader puts that moment at the end of the record. */
static uint64_t time_of_deferred_frames(const pd_event *event) {
    return pd_load_u64(event->record.data + event->record.size - 8, pd_event_swapped(event));
}

/* `chain` holds addresses, and markers that say whose they are. */
static pd_step add_frames(pd_machine *machine, const pd_event *event, pd_cursor chain,
                          pd_stack *stack) {
    unsigned mode = event->misc & PD_MODE_MASK;
    uint64_t time = event->time;
    while (chain.left >= 8) {
        uint64_t word = pd_load_u64(chain.at, chain.swap);
        if (word >= PD_FIRST_CONTEXT_MARKER) {
            pd_skip(&chain, 8);
            bool is_joined = word == PD_CONTEXT_USER_DEFERRED && chain.left >= 8 &&
                             pd_load_u64(chain.at, chain.swap) == PD_CONTEXT_USER;
            if (is_joined) time = time_of_deferred_frames(event);
            mode = mode_after(word);
            continue;
        }
        pd_view view;
        if (!pd_array_reserve(stack, chain.left / 8 + 1) ||
            !pd_view_of_mode(machine, event, mode, time, &view)) {
            return PD_STEP_FAILED;
        }
        pd_step step = pd_symbolize_run(machine, &view, &chain, stack);
        if (step != PD_STEP_CONTINUE) return step;
    }
    return PD_STEP_CONTINUE;
}

/* Whether there may be more to find than the callchain has. A guest's sample has the registers of
 * the host's thread. */
static bool may_need_unwinding(const pd_event *event) {
    const pd_event_type *type = event->shape->type;
    if (!type || !type->read_user_state) return false;
    return event->flags & PD_HAS_CALLCHAIN && (event->misc & PD_MODE_MASK) <= PD_MODE_USER;
}

/* Takes what another thread has found, if the event comes from one. */
static void take_relayed(const pd_machine *machine, const pd_event *event, pd_unwound *unwound) {
    pd_bytes relayed = machine->trace->relayed;
    if ((uintptr_t)event->record.data - (uintptr_t)relayed.data >= relayed.size) return;
    const uint8_t *stored = event->record.data - sizeof *unwound;
    memcpy(unwound, stored, sizeof *unwound);
    unwound->callers.data = stored - unwound->callers.size;
}

/* The kernel's frames are as recorded, and the user's are found or mended. */
static pd_step add_unwound_frames(pd_machine *machine, const pd_event *event, pd_cursor chain,
                                  pd_stack *stack, pd_unwound *unwound) {
    pd_user_frames user = {.recorded = chain, .is_literal = stack->is_literal};
    pd_cursor kernel = chain;
    for (kernel.left = 0; user.recorded.left; kernel.left += 8) {
        uint64_t word = pd_take_u64(&user.recorded);
        if (word == PD_CONTEXT_USER_DEFERRED) return add_frames(machine, event, chain, stack);
        if (word == PD_CONTEXT_USER) break;
    }
    take_relayed(machine, event, unwound);
    if (!unwound->is_known) {
        pd_view view;
        if (!pd_view_of_mode(machine, event, PD_MODE_USER, event->time, &view))
            return PD_STEP_FAILED;
        pd_step step = pd_find_user_frames(machine, event, &view, &user);
        if (step != PD_STEP_CONTINUE) return step;
        *unwound = (pd_unwound){true, user.chain, user.cut};
    }
    pd_step step = add_frames(machine, event, unwound->callers.size ? kernel : chain, stack);
    if (step != PD_STEP_CONTINUE) return step;
    return add_frames(machine, event, pd_cursor_over(unwound->callers, false), stack);
}

pd_step pd_machine_resolve_stack(pd_machine *machine, const pd_event *event, pd_stack *stack) {
    pd_unwound unwound = {0};
    return pd_machine_unwind(machine, event, stack, &unwound);
}

pd_step pd_machine_unwind(pd_machine *machine, const pd_event *event, pd_stack *stack,
                          pd_unwound *unwound) {
    stack->count = 0;
    pd_reads_begin(&machine->reads);
    pd_machine_note_time(machine, event->time);
    if (machine->has_jitdumps) {
        pd_step prepared = pd_prepare_generated_code(machine, event);
        if (prepared != PD_STEP_CONTINUE) return prepared;
    }
    if (!pd_prepare_frame_cache(machine)) return PD_STEP_FAILED;
    pd_tally *tally = machine->tally;
    if (PD_UNLIKELY(tally->revision != machine->revision))
        pd_tally_restart(tally, machine->revision);
    pd_cursor chain = pd_cursor_over(event->chain, pd_event_swapped(event));
    pd_step step = may_need_unwinding(event)
                       ? add_unwound_frames(machine, event, chain, stack, unwound)
                       : add_frames(machine, event, chain, stack);
    if (step == PD_STEP_CONTINUE && stack->count == 0 && event->flags & PD_HAS_IP) {
        pd_bytes ip = {(const uint8_t *)&event->ip, sizeof event->ip};
        step = add_frames(machine, event, pd_cursor_over(ip, false), stack);
    }
    /* A stream cannot be surveyed, and a survey may have ended before this binary ran. */
    if (step == PD_STEP_NEED_SYMBOLS && machine->wanted &&
        !pd_machine_note_callers(machine, event)) {
        return PD_STEP_FAILED;
    }
    if (step != PD_STEP_CONTINUE || stack->count == 0) return step;
    pd_cut cut = unwound->cut;
    if (cut.cause && !pd_array_push(stack, (pd_frame){.symbol = &cut_symbol, .is_cut = true})) {
        return PD_STEP_FAILED;
    }
    if (stack->is_uncounted) return PD_STEP_CONTINUE;
    tally->stack_count++;
    tally->unmapped_leaves += !stack->items[0].binary && machine->change_count;
    return !cut.cause || pd_tally_add_cut(tally, cut) ? PD_STEP_CONTINUE : PD_STEP_FAILED;
}
