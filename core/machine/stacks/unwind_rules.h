/* The unwind rule for each address of a process. A profile meets the same few addresses many times,
 * so a rule is worked out once for its place in a binary, and cached again for each process. */
#ifndef PD_MACHINE_STACKS_UNWIND_RULES_H
#define PD_MACHINE_STACKS_UNWIND_RULES_H

#include "machine/view.h"
#include "symbols/unwind/lookup.h"

typedef enum {
    PD_SITE_IS_NO_CODE,
    PD_SITE_LACKS_BINARY,
    PD_SITE_IS_GENERATED,
    PD_SITE_IS_UNVERIFIED, /* Nothing shows that the file is the build that ran. */
    PD_SITE_IS_IN_BINARY,
} pd_site_kind;

/* The common rule has the CFA at an offset from one of two registers, and all else on the stack. */
typedef enum { PD_NO_SHORTCUT, PD_SHORTCUT_FROM_SP, PD_SHORTCUT_FROM_FP } pd_shortcut;

/* An address in a view, with all that a step of unwinding needs. */
typedef struct {
    uint64_t address;
    uint32_t key;
    int32_t cfa_offset;
    int16_t return_offset; /* From the CFA. */
    int16_t fp_offset;     /* From the CFA; 0 when the frame pointer is unchanged. */
    uint8_t shortcut;      /* pd_shortcut */
    uint8_t kind;          /* pd_site_kind */
    bool has_call;
    const pd_rule *rule; /* Never NULL. It lives as long as the machine. */
    pd_module *module;
    uint64_t offset; /* In the module's file. */
    pd_call call;
} pd_site;

enum { PD_SITE_BITS = 14, PD_KEPT_STACK_TOPS = 64 };

struct pd_unwinder {
    pd_site *sites;
    const pd_processor *processor; /* That of the stack which is being unwound. */
    uint32_t generation;           /* The machine's, when `rules_by_place` was begun. */
    pd_map module_numbers;
    pd_map rules_by_place;
    pd_names rules;
    pd_unwind_indexes indexes;
    pd_buffer rule;

    /* For the stack that is being unwound: its addresses, as a callchain has them, and the rules
     * that were applied to some of the registers only. */
    PD_ARRAY(uint64_t) chain;
    PD_ARRAY(const pd_rule *) shortened;

    /* Where the last whole stack of each thread ended, by the low bits of its id. It is a hint. */
    uint64_t stack_tops[PD_KEPT_STACK_TOPS];

    /* The last processor that was looked up, and what for. */
    uint64_t processor_mask;
    uint8_t processor_word_size;
};

/* NULL when out of memory. */
pd_unwinder *pd_machine_unwinder(pd_machine *machine);

pd_step pd_fill_site(pd_machine *machine, const pd_view *view, uint32_t key, uint64_t address,
                     pd_site *slot);

/* The site is valid until the next call. Steps as pd_machine_resolve_stack() does. */
PD_HOT_INLINE pd_step pd_find_site(pd_machine *machine, const pd_view *view, uint64_t address,
                                   bool is_return_address, pd_site **site) {
    uint32_t key = view->key | (is_return_address ? PD_KEY_CALLER : 0);
    uint32_t hash = ((uint32_t)address + key * 0x85ebca6bU) * 0x9e3779b1U;
    *site = &machine->unwinder->sites[hash >> (32 - PD_SITE_BITS)];
    if (PD_LIKELY((*site)->key == key && (*site)->address == address)) return PD_STEP_CONTINUE;
    return pd_fill_site(machine, view, key, address, *site);
}

/* Sets `call`, as pd_call_at() gives it. */
pd_step pd_find_call_of_site(pd_machine *machine, pd_site *site);

#endif
