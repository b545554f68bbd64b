/* Walks a stack dump from frame to frame. */
#ifndef PD_MACHINE_STACKS_UNWIND_WALK_H
#define PD_MACHINE_STACKS_UNWIND_WALK_H

#include "machine/stacks/unwind_rules.h"
#include "symbols/unwind/step.h"

typedef struct {
    pd_machine *machine;
    const pd_view *view;
    pd_stack_copy stack;
    bool is_dump_full;     /* The stack may go on beyond the copy. */
    bool steps_into_calls; /* A caller is given as its return address less one. */
    /* The registers are from after the sampled instruction, but for its address. */
    bool is_precise;
    uint64_t code_mask; /* The bits of a return address that are the address. */
    pd_registers registers;
    pd_cut cut;

    /* How the registers came to be the current frame's. */
    bool is_return_address;
    bool must_follow_call;
    bool is_sp_inexact;
    pd_cut if_astray; /* The cut to report if the program counter proves to be no caller's. */
} pd_walk;

/* Adds to the unwinder's chain, and sets `cut`. The members from that on start as zeros. */
pd_step pd_walk_stack(pd_walk *walk);

#endif
