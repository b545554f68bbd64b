#include "machine/stacks/unwind_walk.h"

enum {
    /* A frame that ends further past the dump than this is taken for a wrong turn. */
    LARGEST_FRAME = 8 << 20,
    /* The frames that take no room on the stack, such as a leaf, are few. */
    SPARE_FRAMES = 16,
};

static pd_step stop(pd_walk *walk, pd_cut cut) {
    walk->cut = cut;
    return PD_STEP_END;
}

/* Why the code at `site` gave no caller, or a wrong one. */
static pd_cut blame(const pd_site *site) {
    pd_rule_kind kind = site->rule->kind;
    bool has_table = kind == PD_RULE_EXACT || kind == PD_RULE_SIGNAL;
    if (site->kind == PD_SITE_LACKS_BINARY || (site->kind == PD_SITE_IS_UNVERIFIED && has_table)) {
        return (pd_cut){PD_CUT_NO_BINARY, site->module};
    }
    if (has_table || site->kind == PD_SITE_IS_NO_CODE) return (pd_cut){PD_CUT_ASTRAY};
    bool is_generated = pd_binary_holds_jit_code(&site->module->binary);
    return (pd_cut){is_generated ? PD_CUT_GENERATED_CODE : PD_CUT_NO_TABLE, site->module};
}

static pd_cut blame_failed_step(const pd_walk *walk, const pd_site *site) {
    const pd_stack_copy *stack = &walk->stack;
    bool is_past_end =
        stack->missed && stack->missed - stack->address < stack->bytes.size + LARGEST_FRAME;
    if (!is_past_end) return blame(site);
    return (pd_cut){walk->is_dump_full ? PD_CUT_SHORT_DUMP : PD_CUT_UNCOPIED};
}

/* Steps with the common rule for as long as it lasts, following only the program counter, the stack
 * pointer and the frame pointer. Leaves `site` at the first frame that needs more, and that frame
 * out of the chain. */
static pd_step take_shortcuts(pd_walk *walk, pd_site **site) {
    pd_unwinder *unwinder = walk->machine->unwinder;
    const pd_processor *processor = walk->stack.processor;
    const uint8_t *bytes = walk->stack.bytes.data;
    uint64_t last_word = walk->stack.bytes.size - 8;
    uint64_t base = walk->stack.address;
    uint64_t sp = walk->registers.values[processor->sp];
    uint64_t fp = walk->registers.values[processor->fp];
    uint64_t *next = unwinder->chain.items + unwinder->chain.count;
    const pd_rule **rules = unwinder->shortened.items;
    size_t count = 0;
    uint64_t step_back = walk->is_return_address && walk->steps_into_calls;
    pd_site *at = *site;
    while (at->shortcut) {
        uint64_t cfa = (at->shortcut == PD_SHORTCUT_FROM_SP ? sp : fp) + (uint64_t)at->cfa_offset;
        uint64_t return_at = cfa + (uint64_t)at->return_offset - base;
        uint64_t fp_at = at->fp_offset ? cfa + (uint64_t)at->fp_offset - base : return_at;
        if (return_at > last_word || fp_at > last_word || return_at + base < sp) break;
        uint64_t pc = pd_load_u64(bytes + return_at, false) & walk->code_mask;
        if (!pc || cfa - sp < 8) break;
        if (at->fp_offset) fp = pd_load_u64(bytes + fp_at, false);
        sp = cfa;
        *next++ = at->address - step_back;
        step_back = walk->steps_into_calls;
        rules[count++] = at->rule;
        pd_step step = pd_find_site(walk->machine, walk->view, pc, true, &at);
        if (PD_UNLIKELY(step != PD_STEP_CONTINUE)) return step;
    }
    *site = at;
    if (count == 0) return PD_STEP_CONTINUE;
    unwinder->chain.count += count;
    walk->is_return_address = true;
    walk->if_astray = (pd_cut){PD_CUT_ASTRAY};
    /* The other registers matter only if the walk goes on. */
    if (at->rule->kind <= PD_RULE_OUTERMOST) {
        walk->registers.values[processor->sp] = sp;
        return PD_STEP_CONTINUE;
    }
    for (size_t i = 0; i < count; i++) pd_apply_rule(rules[i], &walk->stack, &walk->registers);
    walk->registers.values[processor->pc] = at->address;
    return PD_STEP_CONTINUE;
}

static bool may_take_shortcuts(const pd_walk *walk) {
    const pd_stack_copy *stack = &walk->stack;
    return stack->processor->word_size == 8 && !stack->swap && stack->bytes.size >= 8 &&
           !walk->is_sp_inexact && pd_is_known(&walk->registers, stack->processor->fp);
}

/* Ends the walk unless the site can be the frame that the last step was looking for. */
static pd_step check_site(pd_walk *walk, pd_site *site) {
    if (site->kind == PD_SITE_IS_NO_CODE) return stop(walk, walk->if_astray);
    pd_rule_kind kind = site->rule->kind;
    if (!walk->must_follow_call || kind == PD_RULE_SIGNAL || kind == PD_RULE_OUTERMOST) {
        return PD_STEP_CONTINUE;
    }
    pd_step step = pd_find_call_of_site(walk->machine, site);
    /* Go starts a goroutine with a made-up return address, and a frame pointer of 0. */
    bool ends_chain =
        kind == PD_RULE_FRAME_POINTER && walk->registers.values[walk->stack.processor->fp] == 0;
    if (step != PD_STEP_CONTINUE || site->call.kind != PD_NO_CALL || ends_chain) return step;
    return stop(walk, walk->if_astray);
}

/* Steps out of a function that has no frame yet, if the place where a call leaves its return
 * address has one that is from a call to this very function. */
static pd_step try_leaving_at_entry(pd_walk *walk, const pd_site *site, bool *has_left) {
    const pd_processor *processor = walk->stack.processor;
    pd_registers *registers = &walk->registers;
    uint64_t sp = registers->values[processor->sp];
    uint64_t address = 0;
    if (processor->link == PD_NO_COLUMN) {
        /* It may have got as far as pushing the frame pointer. */
        for (int words = 0; words < 2; words++) {
            if (!pd_read_stack(&walk->stack, sp, processor->word_size, &address)) address = 0;
            sp += processor->word_size;
            if (address != registers->values[processor->fp]) break;
        }
    } else if (pd_is_known(registers, processor->link)) {
        address = registers->values[processor->link];
    }
    address &= walk->code_mask;
    pd_site *caller = NULL;
    pd_step step = pd_find_site(walk->machine, walk->view, address, true, &caller);
    if (step == PD_STEP_CONTINUE) step = pd_find_call_of_site(walk->machine, caller);
    if (step != PD_STEP_CONTINUE) return step;
    bool is_pushed = processor->link == PD_NO_COLUMN;
    uint64_t target = address + (uint64_t)caller->call.distance;
    uint64_t into = site->address - target;
    /* A link register that points into the function is left over from one of its own calls. */
    *has_left = caller->call.kind == PD_DIRECT_CALL && into <= site->rule->entry_reach &&
                (is_pushed || address - target > into);
    if (!*has_left) {
        /* It may still be the caller, by an indirect or a tail call. The frame pointer would skip
         * it.
         */
        bool is_in_doubt = caller->call.kind > PD_NO_CALL || caller->rule->kind == PD_RULE_SIGNAL;
        return is_in_doubt && is_pushed ? stop(walk, blame(site)) : PD_STEP_CONTINUE;
    }
    registers->values[processor->pc] = address;
    registers->values[processor->sp] = sp;
    if (processor->link != PD_NO_COLUMN) registers->known &= ~(1ULL << processor->link);
    return PD_STEP_CONTINUE;
}

/* A frame pointer on arm64 does not tell where its frame ends. The caller's own frame pointer gives
 * its stack pointer back, if its rule says where in its frame the record is. */
static bool recover_sp(pd_walk *walk, const pd_rule *rule) {
    const pd_processor *processor = walk->stack.processor;
    if (rule->cfa.kind != PD_IS_REGISTER_OFFSET || rule->kind == PD_RULE_SIGNAL) return false;
    if (rule->cfa.source != processor->sp) return true;
    const pd_recovery *fp = pd_rule_recovery_of(rule, processor->fp);
    if (!fp || fp->kind != PD_AT_CFA_OFFSET) return false;
    uint64_t *values = walk->registers.values;
    values[processor->sp] =
        values[processor->fp] - (uint64_t)fp->offset - (uint64_t)rule->cfa.offset;
    return true;
}

static pd_step apply_rule(pd_walk *walk, const pd_site *site) {
    const pd_processor *processor = walk->stack.processor;
    const pd_rule *rule = site->rule;
    uint64_t *values = walk->registers.values;
    uint64_t sp = values[processor->sp];
    bool is_in_binary = site->kind == PD_SITE_IS_IN_BINARY;
    if (rule->kind == PD_RULE_FRAME_POINTER) {
        uint64_t fp = values[processor->fp];
        if (fp == 0 && is_in_binary && walk->must_follow_call) return PD_STEP_END;
        if (fp < sp || fp % processor->word_size) return stop(walk, blame(site));
    }
    if (rule->kind == PD_RULE_NONE || (walk->is_sp_inexact && !recover_sp(walk, rule))) {
        return stop(walk, walk->is_sp_inexact && rule->kind ? walk->if_astray : blame(site));
    }
    walk->stack.missed = 0;
    if (!pd_apply_rule(rule, &walk->stack, &walk->registers)) {
        return stop(walk, blame_failed_step(walk, site));
    }
    bool is_signal = rule->kind == PD_RULE_SIGNAL;
    values[processor->pc] &= walk->code_mask;
    /* Some runtimes start a thread with a return address of 0, and not with a rule that says so. In
     * the innermost frame, a 0 more likely comes from the faulty table of some assembly code. */
    if (values[processor->pc] == 0 && rule->kind == PD_RULE_EXACT && is_in_binary &&
        walk->is_return_address) {
        return PD_STEP_END;
    }
    if (!is_signal && values[processor->sp] < sp + walk->is_return_address) {
        return stop(walk, blame(site));
    }
    walk->must_follow_call =
        !is_signal && (rule->kind != PD_RULE_EXACT || !is_in_binary || walk->is_sp_inexact);
    walk->is_sp_inexact = rule->kind == PD_RULE_FRAME_POINTER && processor->has_floating_record;
    walk->is_return_address = !is_signal;
    walk->if_astray = blame(site);
    return PD_STEP_CONTINUE;
}

/* clone gives a child 0. One that is given no stack of its own has a copy of its parent's. */
static bool is_new_thread(const pd_walk *walk) {
    const pd_processor *processor = walk->stack.processor;
    const pd_registers *registers = &walk->registers;
    return pd_is_known(registers, processor->call_result) &&
           pd_is_known(registers, processor->second_argument) &&
           registers->values[processor->call_result] == 0 &&
           registers->values[processor->second_argument] != 0;
}

/* check_site() has stopped at the start of a context that no table led to. */
static bool is_outermost(const pd_walk *walk, const pd_rule *rule) {
    return rule->kind == PD_RULE_OUTERMOST || rule->start == PD_START_OF_CONTEXT ||
           (rule->start == PD_START_OF_NEW_THREAD && is_new_thread(walk));
}

/* `site` is a copy, since looking up another may replace it in the cache. */
static pd_step step_out(pd_walk *walk, pd_site site) {
    if (is_outermost(walk, site.rule)) return PD_STEP_END;
    bool has_left = false;
    pd_step step = PD_STEP_CONTINUE;
    if (site.rule->entry_reach) step = try_leaving_at_entry(walk, &site, &has_left);
    if (step != PD_STEP_CONTINUE) return step;
    if (!has_left) return apply_rule(walk, &site);
    walk->is_return_address = true;
    walk->must_follow_call = false;
    return PD_STEP_CONTINUE;
}

static void add_to_chain(pd_walk *walk, const pd_site *site) {
    pd_unwinder *unwinder = walk->machine->unwinder;
    uint64_t *next = unwinder->chain.items + unwinder->chain.count;
    /* The code that a signal handler returns to has made no call. */
    bool is_caller = walk->is_return_address && site->rule->kind != PD_RULE_SIGNAL;
    if (walk->is_return_address && !is_caller) *next++ = PD_CONTEXT_USER;
    *next++ = site->address - (is_caller && walk->steps_into_calls);
    if (site->rule->kind == PD_RULE_SIGNAL) *next++ = PD_CONTEXT_USER;
    unwinder->chain.count = (size_t)(next - unwinder->chain.items);
}

static pd_step walk_one_frame(pd_walk *walk, bool is_first) {
    pd_unwinder *unwinder = walk->machine->unwinder;
    size_t most_shortcuts = walk->stack.bytes.size / 8 + 1;
    if (!pd_array_reserve(&unwinder->chain, most_shortcuts + 3) ||
        !pd_array_reserve(&unwinder->shortened, most_shortcuts)) {
        return PD_STEP_FAILED;
    }
    pd_site *site = NULL;
    uint64_t pc = walk->registers.values[walk->stack.processor->pc];
    pd_step step = pd_find_site(walk->machine, walk->view, pc, walk->is_return_address, &site);
    if (step == PD_STEP_CONTINUE && !is_first) step = check_site(walk, site);
    if (step == PD_STEP_CONTINUE && site->shortcut && may_take_shortcuts(walk)) {
        step = take_shortcuts(walk, &site);
        if (step == PD_STEP_CONTINUE && site->kind == PD_SITE_IS_NO_CODE) {
            return stop(walk, walk->if_astray);
        }
    }
    if (step != PD_STEP_CONTINUE) return step;
    add_to_chain(walk, site);
    return step_out(walk, *site);
}

/* Intel's precise events give the address of an instruction with the registers that it left. Makes
 * them agree: a call is undone, and otherwise the next instruction's rule is the one that fits. */
static pd_step allow_for_precise_sample(pd_walk *walk) {
    const pd_processor *processor = walk->stack.processor;
    uint64_t *values = walk->registers.values;
    pd_site *site = NULL;
    pd_step step = pd_find_site(walk->machine, walk->view, values[processor->pc], false, &site);
    if (step == PD_STEP_CONTINUE) step = pd_find_call_of_site(walk->machine, site);
    if (step != PD_STEP_CONTINUE) return step;
    if (site->call.kind == PD_RETURN) return stop(walk, (pd_cut){PD_CUT_RETURNED});
    if (site->call.kind == PD_DIRECT_CALL || site->call.kind == PD_INDIRECT_CALL) {
        values[processor->sp] += processor->word_size;
    }
    values[processor->pc] += (uint64_t)site->call.distance;
    return PD_STEP_CONTINUE;
}

pd_step pd_walk_stack(pd_walk *walk) {
    pd_unwinder *unwinder = walk->machine->unwinder;
    size_t most = walk->stack.bytes.size / walk->stack.processor->word_size + SPARE_FRAMES;
    size_t first = unwinder->chain.count;
    uint64_t sampled = walk->registers.values[walk->stack.processor->pc];
    pd_step step = walk->is_precise ? allow_for_precise_sample(walk) : PD_STEP_CONTINUE;
    if (step == PD_STEP_CONTINUE) step = walk_one_frame(walk, true);
    while (step == PD_STEP_CONTINUE) {
        step = unwinder->chain.count < most ? walk_one_frame(walk, false)
                                            : stop(walk, (pd_cut){PD_CUT_ASTRAY});
    }
    if (step != PD_STEP_END) return step;
    if (!pd_array_cover(&unwinder->chain, first)) return PD_STEP_FAILED;
    unwinder->chain.items[first] = sampled;
    return PD_STEP_CONTINUE;
}
