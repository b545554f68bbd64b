#include "machine/stacks/unwind.h"

#include "machine/stacks/unwind_walk.h"

/* An arm64 process has at least this many bits of address, and more than 48 only if it asks. */
enum { FEWEST_ADDRESS_BITS = 36, MOST_ADDRESS_BITS = 48 };

enum { MISC_EXACT_IP = 1 << 14 };

enum { INNER_FRAMES_SIZE = 1536, OUTER_FRAMES_SIZE = 512 };

/* The sample that is being worked on. */
typedef struct {
    pd_machine *machine;
    pd_unwinder *unwinder;
    const pd_event *event;
    const pd_view *view;
    pd_user_state state;
    pd_user_frames *frames;
} sample;

static bool push(const sample *self, uint64_t word) {
    return pd_array_push(&self->unwinder->chain, word);
}

static uint64_t recorded_entry(const sample *self, size_t index) {
    const pd_cursor *recorded = &self->frames->recorded;
    return pd_load_u64(recorded->at + index * 8, recorded->swap);
}

static size_t recorded_count(const sample *self) {
    return self->frames->recorded.left / 8;
}

/* Where callers are named by the very address that they have, that must be inside the call. */
static bool steps_into_calls(const sample *self) {
    return self->frames->is_literal || self->machine->chains_hold_calls;
}

static const pd_processor *choose_processor(const sample *self) {
    pd_unwinder *unwinder = self->unwinder;
    const pd_user_state *state = &self->state;
    if (!unwinder->processor || unwinder->processor_mask != state->register_mask ||
        unwinder->processor_word_size != state->word_size) {
        unwinder->processor_mask = state->register_mask;
        unwinder->processor_word_size = state->word_size;
        unwinder->processor = pd_processor_of(pd_architecture_named(self->machine->trace->arch),
                                              state->register_mask, state->word_size);
    }
    return unwinder->processor;
}

static void load_registers(const sample *self, pd_registers *registers) {
    const pd_processor *processor = self->unwinder->processor;
    const uint8_t *word = self->state.registers.data;
    bool swap = pd_event_swapped(self->event);
    uint64_t word_mask = pd_word_mask(processor);
    for (uint64_t left = self->state.register_mask; left; left &= left - 1, word += 8) {
        size_t bit = (size_t)__builtin_ctzll(left);
        uint8_t column =
            bit < processor->sampled.size ? processor->sampled.data[bit] : PD_NO_COLUMN;
        if (column == PD_NO_COLUMN) continue;
        registers->values[column] = pd_load_u64(word, swap) & word_mask;
        registers->known |= 1ULL << column;
    }
}

/* A signature fills the bits above the address space, whose size the highest mapping shows. */
static uint64_t code_mask(const sample *self) {
    const pd_processor *processor = self->unwinder->processor;
    if (!processor->signs_addresses) return pd_word_mask(processor) - processor->has_thumb_bit;
    uint64_t highest = self->machine->highest_user_address;
    unsigned bits = highest >> (FEWEST_ADDRESS_BITS - 1) ? 64 - (unsigned)__builtin_clzll(highest)
                                                         : MOST_ADDRESS_BITS;
    return UINT64_MAX >> (64 - bits);
}

/* Gives a sample that cannot be unwound the one address that it has, if it has any. */
static pd_step give_up(const sample *self, pd_cut_cause cause) {
    self->frames->cut = (pd_cut){cause};
    bool has_only_ip = recorded_count(self) == 0 && self->event->flags & PD_HAS_IP &&
                       (self->event->misc & PD_MODE_MASK) != PD_MODE_KERNEL;
    return !has_only_ip || push(self, self->event->ip) ? PD_STEP_CONTINUE : PD_STEP_FAILED;
}

/* A dump has mostly left the processor's caches, and each step of a walk waits for the one before.
 * Touching bytes first lets the processor fetch many cache lines at once, and WebAssembly has no
 * instruction to prefetch with. These are the `size` bytes before `end`, if `bytes` has that. */
PD_HOT_INLINE void touch(pd_bytes bytes, uint64_t end, size_t size) {
    enum { CACHE_LINE = 64 };
    if (end > bytes.size) return;
    const volatile uint8_t *last = bytes.data + end;
    for (size_t back = 1; back <= PD_MIN(size, (size_t)end); back += CACHE_LINE)
        (void)*(last - back);
}

/* The registers and the inner frames are at the start of a record, and the dump's size at its end.
 */
static void touch_record(pd_bytes record) {
    touch(record, record.size, 1);
    touch(record, PD_MIN(record.size, INNER_FRAMES_SIZE), INNER_FRAMES_SIZE);
}

static pd_step unwind_dump(const sample *self) {
    const pd_processor *processor = self->unwinder->processor;
    pd_walk walk = {self->machine, self->view, {processor, self->state.dump}};
    load_registers(self, &walk.registers);
    if (!pd_is_known(&walk.registers, processor->pc) ||
        !pd_is_known(&walk.registers, processor->sp)) {
        return give_up(self, PD_CUT_UNCOPIED);
    }
    walk.stack.address = walk.registers.values[processor->sp];
    walk.stack.swap = pd_event_swapped(self->event);
    walk.is_dump_full = self->state.dump_room && self->state.dump.size == self->state.dump_room;
    walk.steps_into_calls = steps_into_calls(self);
    walk.is_precise =
        processor->link == PD_NO_COLUMN &&
        (self->event->misc & (MISC_EXACT_IP | PD_MODE_MASK)) == (MISC_EXACT_IP | PD_MODE_USER) &&
        walk.registers.values[processor->pc] == self->event->ip;
    walk.code_mask = code_mask(self);
    uint64_t *top = &self->unwinder->stack_tops[(uint32_t)self->event->tid % PD_KEPT_STACK_TOPS];
    touch(self->state.dump, *top - walk.stack.address, OUTER_FRAMES_SIZE);
    pd_step step = pd_walk_stack(&walk);
    if (!walk.cut.cause) *top = walk.registers.values[processor->sp];
    self->frames->cut = walk.cut;
    return step;
}

/* The branch stack has the addresses of calls, which are no return addresses. perf prints the
 * target of the last call in place of the address that was sampled. */
static pd_step follow_branches(const sample *self) {
    bool is_as_perf = self->frames->is_literal;
    pd_bytes calls = self->state.calls;
    bool swap = pd_event_swapped(self->event);
    uint64_t innermost = pd_load_u64(calls.data + 8, swap);
    /* The branch stack of a precise event is from its own address, and the chain is from later. */
    if (!is_as_perf && (self->event->misc & PD_MODE_MASK) == PD_MODE_USER &&
        self->event->flags & PD_HAS_IP) {
        innermost = self->event->ip;
    } else if (!is_as_perf && recorded_count(self)) {
        innermost = recorded_entry(self, 0);
    }
    bool has_room = push(self, innermost);
    for (size_t at = 0; has_room && at < calls.size; at += PD_BRANCH_SIZE) {
        uint64_t call = pd_load_u64(calls.data + at, swap);
        if (call) has_room = push(self, PD_CONTEXT_USER) && push(self, call);
    }
    if (self->state.has_lost_calls) self->frames->cut = (pd_cut){PD_CUT_FULL_BRANCH_STACK};
    return has_room ? PD_STEP_CONTINUE : PD_STEP_FAILED;
}

static pd_step copy_recorded(const sample *self, size_t from, size_t end) {
    for (size_t i = from; i < end; i++) {
        if (!push(self, recorded_entry(self, i))) return PD_STEP_FAILED;
    }
    return PD_STEP_CONTINUE;
}

static bool is_return_address_saved(const pd_rule *rule) {
    const pd_recovery *recovery = pd_rule_recovery_of(rule, rule->return_column);
    return recovery && recovery->kind != PD_IS_REGISTER_OFFSET;
}

/* On arm64, a function that has not made a frame hides its caller from the chain. */
static pd_step add_link_register(const sample *self, const pd_rule *rule) {
    const pd_processor *processor = self->unwinder->processor;
    pd_registers registers = {0};
    load_registers(self, &registers);
    bool is_in_register = (rule->kind == PD_RULE_EXACT || rule->kind == PD_RULE_INFERRED) &&
                          !pd_rule_recovery_of(rule, processor->link);
    if (!is_in_register || !pd_is_known(&registers, processor->link)) return PD_STEP_CONTINUE;
    uint64_t caller = registers.values[processor->link] & code_mask(self);
    pd_site *site = NULL;
    pd_step step = pd_find_site(self->machine, self->view, caller, true, &site);
    if (step != PD_STEP_CONTINUE || site->kind == PD_SITE_IS_NO_CODE) return step;
    if (!push(self, recorded_entry(self, 0)) || !push(self, caller - steps_into_calls(self))) {
        return PD_STEP_FAILED;
    }
    return copy_recorded(self, 1, recorded_count(self));
}

/* On PowerPC, the chain has the link register and then the slot where that is saved. The register
 * is stale once it has been saved, and the slot is while a new frame has not filled it. */
static pd_step drop_stale_entry(const sample *self, const pd_rule *rule) {
    bool has_frame = rule->cfa.source != self->unwinder->processor->sp || rule->cfa.offset;
    size_t stale = is_return_address_saved(rule) ? 1 : has_frame ? 2 : SIZE_MAX;
    if (rule->kind != PD_RULE_EXACT || stale >= recorded_count(self)) return PD_STEP_CONTINUE;
    pd_step step = copy_recorded(self, 0, stale);
    return step == PD_STEP_CONTINUE ? copy_recorded(self, stale + 1, recorded_count(self)) : step;
}

static pd_step mend_recorded(const sample *self) {
    pd_site *site = NULL;
    pd_step step = pd_find_site(self->machine, self->view, recorded_entry(self, 0), false, &site);
    if (step != PD_STEP_CONTINUE) return step;
    return self->unwinder->processor->chain_quirk == PD_CHAIN_LACKS_LINK
               ? add_link_register(self, site->rule)
               : drop_stale_entry(self, site->rule);
}

static pd_step find_frames(sample *self) {
    pd_user_state *state = &self->state;
    if (state->calls.size) return follow_branches(self);
    /* simpleperf unwinds as it records, and leaves neither registers nor a dump. */
    bool needs_unwinding = state->wants_dump && recorded_count(self) <= !!state->word_size;
    if (needs_unwinding && !state->word_size) {
        bool is_in_user_mode = (self->event->misc & PD_MODE_MASK) != PD_MODE_KERNEL;
        return is_in_user_mode && !self->machine->chains_hold_calls ? give_up(self, PD_CUT_UNCOPIED)
                                                                    : PD_STEP_CONTINUE;
    }
    if (!state->word_size) state->word_size = 8;
    const pd_processor *processor = choose_processor(self);
    if (!processor) return needs_unwinding ? give_up(self, PD_CUT_ARCHITECTURE) : PD_STEP_CONTINUE;
    bool needs_mending =
        processor->chain_quirk && recorded_count(self) && !self->machine->chains_hold_calls;
    if (!needs_unwinding && !needs_mending) return PD_STEP_CONTINUE;
    pd_unwinder *unwinder = self->unwinder;
    if (!unwinder->sites) unwinder->sites = calloc(1 << PD_SITE_BITS, sizeof *unwinder->sites);
    if (!unwinder->sites) return PD_STEP_FAILED;
    return needs_unwinding ? unwind_dump(self) : mend_recorded(self);
}

pd_step pd_find_user_frames(pd_machine *machine, const pd_event *event, const pd_view *view,
                            pd_user_frames *frames) {
    sample self = {machine, pd_machine_unwinder(machine), event, view, .frames = frames};
    if (!self.unwinder) return PD_STEP_FAILED;
    touch_record(event->record);
    event->shape->type->read_user_state(event, &self.state);
    self.unwinder->chain.count = 0;
    pd_step step = push(&self, PD_CONTEXT_USER) ? find_frames(&self) : PD_STEP_FAILED;
    size_t count = self.unwinder->chain.count;
    frames->chain =
        (pd_bytes){(const uint8_t *)self.unwinder->chain.items, count > 1 ? count * 8 : 0};
    return step;
}
