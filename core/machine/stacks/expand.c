#include "machine/stacks/expand.h"

pd_step pd_find_frame_place(pd_machine *machine, const pd_view *view, const pd_frame *frame,
                            unsigned wants, const pd_source_place **place) {
    *place = NULL;
    pd_module *module = (pd_module *)frame->binary;
    if (!module) return PD_STEP_CONTINUE;
    /* The instruction after a call may be of another line, or of another inlined function. */
    pd_frame code = {.address = frame->address - frame->is_return_address,
                     .binary_offset = frame->binary_offset - frame->is_return_address};
    const pd_change *mapping = NULL;
    if (!pd_view_find(machine, *view, code.address, &mapping)) return PD_STEP_FAILED;
    if (!mapping && module != machine->kernel) return PD_STEP_CONTINUE;
    if (!frame->symbol) wants |= PD_WANTS_FUNCTION;
    *place = pd_module_place(machine, module, mapping, &code, wants);
    if (*place && (*place)->levels[(*place)->count - 1].symbol) module->has_told_function = true;
    return pd_reads_outcome(&machine->reads);
}
