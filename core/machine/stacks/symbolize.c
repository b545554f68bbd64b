#include "machine/stacks/symbolize.h"

#include "machine/generated.h"
#include "machine/stacks/answers.h"
#include "machine/stacks/entry_points.h"
#include "machine/stacks/expand.h"
#include "machine/stacks/unwind.h"

enum { MOST_CACHED_FRAMES = 1 << 15 };

typedef struct {
    pd_frame frame;
    uint32_t view_key;
    bool was_interrupted; /* The next frame is the interrupted instruction, and not a caller. */
    uint8_t place_wants;  /* The PD_WANTS_ bits that `place` was found for; 0 until it is. */
    pd_module *lacking;   /* The frame's binary, if its symbols give the frame no name. */
    const pd_source_place *place;
} cached_frame;

static pd_step look_up(pd_machine *machine, const pd_view *view, bool may_ask, pd_frame *frame) {
    const pd_change *mapping = NULL;
    if (!pd_view_find(machine, *view, frame->address, &mapping)) return PD_STEP_FAILED;
    pd_module *module = mapping ? mapping->module : view->space ? view->space->unmapped_code : NULL;
    pd_step step = PD_STEP_CONTINUE;
    if (view->space == &machine->kernel_space) {
        step = pd_machine_prepare_module(machine, machine->kernel, may_ask);
        if (!mapping) module = machine->kernel;
    }
    if (module && step == PD_STEP_CONTINUE)
        step = pd_machine_prepare_module(machine, module, may_ask);
    if (!module || step != PD_STEP_CONTINUE) return step;

    if (mapping && module->kind != PD_MODULE_JIT) {
        frame->binary_offset = frame->address - mapping->start + mapping->file_offset;
    }
    if (!pd_module_name_frame(module, machine->kernel, mapping, frame, &machine->arena)) {
        return PD_STEP_FAILED;
    }
    if (module->kind == PD_MODULE_JIT && !module->generated) {
        const pd_generated *logged = module->list ? NULL : view->space->generated;
        module->binary.jitdump = logged ? &logged->module->binary : NULL;
    }
    bool is_in_kernel = module == machine->kernel && frame->address >= machine->kernel_start &&
                        frame->address < machine->kernel_end;
    if (mapping || is_in_kernel || frame->symbol) frame->binary = &module->binary;
    if (mapping) step = pd_find_function_start(machine, module, frame);
    module->has_told_function |= frame->symbol || frame->has_function_start;
    return step == PD_STEP_CONTINUE ? pd_note_frame(machine, module, mapping, frame, may_ask)
                                    : step;
}

bool pd_renew_frame_cache(pd_machine *machine) {
    pd_unwinder_forget_sites(machine->unwinder);
    machine->latest_lookup = 0;
    machine->is_cache_stale = !pd_recent_clear(&machine->cache);
    return !machine->is_cache_stale;
}

static pd_frame unnamed_frame(const pd_view *view, uint64_t address) {
    return (pd_frame){.address = address,
                      .binary_offset = address,
                      .is_kernel = view->is_kernel,
                      .has_address = true};
}

/* A call that never returns can be the last instruction of its function. */
static pd_step look_up_call(pd_machine *machine, const pd_view *view, pd_frame *frame) {
    if (frame->symbol && frame->symbol_offset == 0 && pd_is_entered_by_return(frame->symbol)) {
        return PD_STEP_CONTINUE;
    }
    *frame = unnamed_frame(view, frame->address - 1);
    pd_step step = look_up(machine, view, true, frame);
    frame->address++;
    frame->binary_offset++;
    frame->symbol_offset += frame->symbol || frame->has_function_start;
    frame->is_return_address = true;
    return step;
}

PD_HOT_INLINE uint64_t hash_of(uint32_t key, uint64_t address) {
    return (address + ((uint64_t)key << 24)) * PD_HASH_MULTIPLIER;
}

PD_HOT_INLINE cached_frame *find_cached(const pd_recent *cache, uint32_t key, uint64_t address) {
    cached_frame *slot = pd_recent_find(cache, hash_of(key, address));
    return slot && slot->view_key == key && slot->frame.address == address ? slot : NULL;
}

PD_COLD pd_step add_to_cache(pd_machine *machine, const pd_view *view, uint32_t key,
                             uint64_t address, bool may_ask) {
    pd_frame frame = unnamed_frame(view, address);
    pd_step step = look_up(machine, view, may_ask, &frame);
    if (step == PD_STEP_CONTINUE && key & PD_KEY_CALLER) step = look_up_call(machine, view, &frame);
    if (step != PD_STEP_CONTINUE) return step;
    cached_frame *slot = pd_recent_add(&machine->cache, hash_of(key, address), sizeof *slot,
                                       MOST_CACHED_FRAMES * sizeof *slot);
    if (!slot) return PD_STEP_FAILED;
    pd_module *module = (pd_module *)frame.binary;
    bool was_interrupted = frame.is_kernel && frame.symbol && pd_is_interrupt_entry(frame.symbol);
    *slot = (cached_frame){frame, key, was_interrupted, .lacking = frame.symbol ? NULL : module};
    return PD_STEP_CONTINUE;
}

bool pd_machine_resolve_kernel_address(pd_machine *machine, uint64_t address, pd_frame *frame) {
    pd_view view;
    if (!pd_prepare_frame_cache(machine) ||
        !pd_view_open(&view, &machine->kernel_space, UINT64_MAX, true)) {
        return false;
    }
    /* Apart from stacks' frames, whose binaries have been asked for. */
    view.key |= PD_KEY_PAST_EXEC;
    if (!find_cached(&machine->cache, view.key, address) &&
        add_to_cache(machine, &view, view.key, address, false) != PD_STEP_CONTINUE) {
        return false;
    }
    *frame = find_cached(&machine->cache, view.key, address)->frame;
    return true;
}

/* Adds the slot's frame with its line, after the calls that were inlined at its address. It leaves
 * room for `spare` more frames. */
static pd_step add_expanded(pd_machine *machine, const pd_view *view, cached_frame *slot,
                            unsigned wants, size_t spare, pd_stack *stack) {
    if (PD_UNLIKELY(slot->place_wants != wants)) {
        const pd_source_place *place;
        pd_step step = pd_find_frame_place(machine, view, &slot->frame, wants, &place);
        if (step != PD_STEP_CONTINUE) return step;
        slot->place = place;
        slot->place_wants = (uint8_t)wants;
    }
    if (!pd_array_reserve(stack, spare + (slot->place ? slot->place->count : 1))) {
        return PD_STEP_FAILED;
    }
    pd_add_expanded_frames(stack, &slot->frame, slot->place);
    return PD_STEP_CONTINUE;
}

pd_step pd_symbolize_run(pd_machine *machine, const pd_view *view, pd_cursor *chain,
                         pd_stack *stack) {
    enum { SPARE_FRAMES = 2 };
    uint32_t key = view->key;
    uint32_t caller_key =
        stack->is_literal || machine->chains_hold_calls ? key : key | PD_KEY_CALLER;
    unsigned wants =
        (stack->wants_lines ? PD_WANTS_LINES : 0) | (stack->wants_inlines ? PD_WANTS_INLINES : 0);
    bool swap = chain->swap;
    const uint8_t *at = chain->at;
    const uint8_t *end = at + (chain->left & ~(size_t)7);
    pd_frame *next = stack->items + stack->count;
    const pd_module *counted = NULL;
    for (; at < end; at += 8) {
        uint64_t address = pd_load_u64(at, swap);
        if (address >= PD_FIRST_CONTEXT_MARKER) break;
        cached_frame *slot;
        while (PD_UNLIKELY(!(slot = find_cached(&machine->cache, key, address)))) {
            pd_step step = add_to_cache(machine, view, key, address, true);
            if (step != PD_STEP_CONTINUE) return step;
        }
        bool is_leaf = next == stack->items;
        if (wants && (slot->place_wants != wants || slot->place)) {
            stack->count = (size_t)(next - stack->items);
            size_t spare = (size_t)(end - at) / 8 + SPARE_FRAMES;
            pd_step step = add_expanded(machine, view, slot, wants, spare, stack);
            if (step != PD_STEP_CONTINUE) return step;
            next = stack->items + stack->count;
        } else {
            pd_frame_copy(next++, &slot->frame);
        }
        key = caller_key;
        if (PD_UNLIKELY(slot->was_interrupted)) {
            /* This keeps it a branch. Otherwise each lookup would wait for the one before. */
            __asm__ volatile("");
            key = view->key;
        }
        if (slot->lacking != counted && slot->lacking && !next[-1].symbol && !stack->is_uncounted) {
            counted = slot->lacking;
            if (!pd_tally_add(machine->tally, counted, is_leaf)) return PD_STEP_FAILED;
        }
    }
    stack->count = (size_t)(next - stack->items);
    pd_skip(chain, (size_t)(at - chain->at));
    return PD_STEP_CONTINUE;
}
