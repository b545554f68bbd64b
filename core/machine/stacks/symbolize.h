/* From addresses to frames. A profile meets the same few many times, so frames are cached. */
#ifndef PD_MACHINE_STACKS_SYMBOLIZE_H
#define PD_MACHINE_STACKS_SYMBOLIZE_H

#include "base/cursor.h"
#include "machine/view.h"

bool pd_renew_frame_cache(pd_machine *machine);

/* To be called before each stack. False when out of memory. */
static inline bool pd_prepare_frame_cache(pd_machine *machine) {
    return PD_LIKELY(!machine->is_cache_stale) || pd_renew_frame_cache(machine);
}

/* Adds a frame for each 64-bit word up to the next marker, and leaves `chain` at that. The stack
 * must have room for them. If it wants inlined frames, it grows by those as well, and keeps room
 * for the rest of `chain` and two more. Steps as pd_machine_resolve_stack() does. */
pd_step pd_symbolize_run(pd_machine *machine, const pd_view *view, pd_cursor *chain,
                         pd_stack *stack);

#endif
