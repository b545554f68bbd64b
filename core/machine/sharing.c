#include "machine/sharing.h"

#include "machine/state.h"
#include "symbols/contents.h"

uint64_t pd_machine_version(const pd_machine *machine) {
    if (!machine) return 0;
    /* While the generation stays the same, each of these can only rise. */
    uint64_t sum = machine->files.count + machine->debug_wants.all.count;
    for (size_t i = 0; i < machine->modules.count; i++) {
        const pd_module *module = machine->modules.items[i];
        if (!module || module->bound_in != machine->generation) continue;
        sum += 1U + (module->sought_in == machine->generation) +
               (module->unverified && module->has_told_function);
    }
    for (size_t i = 0; i < machine->files.count; i++) {
        const pd_symbol_file *file = machine->files.items[i];
        sum += file->contents && file->contents->damage;
    }
    for (size_t i = 0; i < machine->debug_wants.all.count; i++)
        sum += machine->debug_wants.all.items[i]->is_found;
    return (uint64_t)machine->generation << 32 | sum;
}

bool pd_machine_has_late_change(const pd_machine *machine) {
    return machine->is_cache_stale;
}

/* A module that is counted was bound before the machine was copied, so both copies have it at the
 * same address. The counts of the modules follow the tally, up to one that has no module. */
void pd_tally_give(pd_tally *tally, pd_buffer *notes) {
    pd_buffer_add(notes, tally, sizeof *tally);
    for (size_t i = 0; i < tally->by_path.count; i++) {
        const pd_unnamed *unnamed = &tally->by_path.items[i];
        if (unnamed->module) pd_buffer_add(notes, unnamed, sizeof *unnamed);
    }
    pd_buffer_fill(notes, 0, sizeof(pd_unnamed));
    for (size_t i = 0; i < tally->cuts_by_path.count; i++) {
        const pd_cut_count *count = &tally->cuts_by_path.items[i];
        if (count->cut.module) pd_buffer_add(notes, count, sizeof *count);
    }
    pd_buffer_fill(notes, 0, sizeof(pd_cut_count));
    pd_tally_free(tally);
}

bool pd_tally_take(pd_tally *tally, pd_cursor *notes) {
    pd_tally given;
    pd_take_copy(notes, &given, sizeof given);
    if (given.stack_count && given.revision != tally->revision)
        pd_tally_restart(tally, given.revision);
    tally->stack_count += given.stack_count;
    tally->unmapped_leaves += given.unmapped_leaves;
    for (size_t i = 0; i < PD_CUT_CAUSE_COUNT; i++)
        tally->cuts_by_cause[i] += given.cuts_by_cause[i];
    for (pd_unnamed more; pd_take_copy(notes, &more, sizeof more), more.module;) {
        if (!pd_array_cover(&tally->by_path, more.module->path_index)) return false;
        pd_unnamed *own = &tally->by_path.items[more.module->path_index];
        *own = (pd_unnamed){more.module, own->stacks + more.stacks, own->leaves + more.leaves};
    }
    for (pd_cut_count more; pd_take_copy(notes, &more, sizeof more), more.cut.module;) {
        if (!pd_array_cover(&tally->cuts_by_path, more.cut.module->path_index)) return false;
        pd_cut_count *own = &tally->cuts_by_path.items[more.cut.module->path_index];
        *own = (pd_cut_count){more.cut, own->stacks + more.stacks};
    }
    return true;
}
