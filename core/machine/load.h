/* Reads a file of symbols, whatever its kind, into the machine. */
#ifndef PD_MACHINE_LOAD_H
#define PD_MACHINE_LOAD_H

#include "machine/machine.h"

/* The task reads part 0, which has `size` bytes, and outputs one document: js/symbols/load.ts has
 * its members. `is_sought` says that the host found the file for the wanted binary; otherwise the
 * user brought it. NULL when out of memory. */
pd_task *pd_symbols_load(pd_machine *machine, pd_bytes name, uint64_t size, bool is_sought);

#endif
