/* What threads that share a pass need from the machine: see job/stripes.h. */
#ifndef PD_MACHINE_SHARING_H
#define PD_MACHINE_SHARING_H

#include "base/cursor.h"
#include "machine/machine.h"

/* It changes with all that frames and warnings depend on, apart from the recording and the tallies.
 * Accepts NULL. */
uint64_t pd_machine_version(const pd_machine *machine);

/* What unwinding found in a sample. In the trace's `relayed`, it comes just before the record, and
 * just after the callers. */
typedef struct {
    bool is_known;
    pd_bytes callers; /* As `chain` in stacks/unwind.h. */
    pd_cut cut;
} pd_unwound;

/* As pd_machine_resolve_stack(). `unwound` starts as zeros, and lasts until the next stack. */
pd_step pd_machine_unwind(pd_machine *machine, const pd_event *event, pd_stack *stack,
                          pd_unwound *unwound);
/* Whether a record has come, since the last stack, that may give an earlier one other frames. */
bool pd_machine_has_late_change(const pd_machine *machine);

/* The first appends a tally's counts and sets them to 0. The second adds them to the tally of
 * another copy of the machine, with the same version. It gives false when out of memory. */
void pd_tally_give(pd_tally *tally, pd_buffer *notes);
bool pd_tally_take(pd_tally *tally, pd_cursor *notes);

#endif
