/* What threads that share a pass need from the machine: see job/stripes.h. */
#ifndef PD_MACHINE_SHARING_H
#define PD_MACHINE_SHARING_H

#include "base/cursor.h"
#include "machine/machine.h"

/* It changes with all that frames and warnings depend on, apart from the recording and the tallies.
 * Accepts NULL. */
uint64_t pd_machine_version(const pd_machine *machine);

/* The first appends a tally's counts and sets them to 0. The second adds them to the tally of
 * another copy of the machine, with the same version. It gives false when out of memory. */
void pd_tally_give(pd_tally *tally, pd_buffer *notes);
bool pd_tally_take(pd_tally *tally, pd_cursor *notes);

#endif
