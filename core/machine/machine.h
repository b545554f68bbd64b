/* The recorded machine: what each process had mapped at each moment, and the symbols in it. */
#ifndef PD_MACHINE_MACHINE_H
#define PD_MACHINE_MACHINE_H

#include "model/trace.h"

typedef struct pd_machine pd_machine;

/* NULL when out of memory. */
pd_machine *pd_machine_new(pd_trace *trace);
void pd_machine_free(pd_machine *machine); /* Accepts NULL. */

/* As pd_format's resolve_stack. Each binary is asked for once, so a host with nowhere to look only
 * has to call again. */
pd_step pd_machine_resolve_stack(pd_machine *machine, const pd_event *event, pd_stack *stack);
/* A kernel address by the symbols at hand, without asking for more. False when out of memory. */
bool pd_machine_resolve_kernel_address(pd_machine *machine, uint64_t address, pd_frame *frame);

/* Adds what was lacking in the stacks resolved since symbols were last added. Accepts NULL. */
void pd_machine_warn(const pd_machine *machine, pd_warnings *warnings);

/* The document of the binary for which PD_STEP_NEED_SYMBOLS was last given, with what has been
 * found for it so far. */
void pd_machine_describe_wanted(pd_machine *machine, pd_buffer *doc);
/* Makes it ask again for each binary that lacks symbols: the host has new places to look in. */
void pd_machine_seek_again(pd_machine *machine);

#endif
