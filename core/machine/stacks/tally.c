#include "machine/state.h"

void pd_tally_free(pd_tally *tally) {
    pd_array_free(&tally->by_path);
    pd_array_free(&tally->cuts_by_path);
    *tally = (pd_tally){0};
}

bool pd_tally_add(pd_tally *tally, const pd_module *module, bool is_leaf) {
    if (!pd_array_cover(&tally->by_path, module->path_index)) return false;
    pd_unnamed *unnamed = &tally->by_path.items[module->path_index];
    if (unnamed->last_stack > tally->stack_count) return true;
    *unnamed = (pd_unnamed){module, unnamed->stacks + 1, unnamed->leaves + is_leaf,
                            tally->stack_count + 1};
    return true;
}

bool pd_tally_add_cut(pd_tally *tally, pd_cut cut) {
    tally->cuts_by_cause[cut.cause]++;
    if (!cut.module || cut.module->kind != PD_MODULE_FILE) return true;
    if (!pd_array_cover(&tally->cuts_by_path, cut.module->path_index)) return false;
    pd_cut_count *count = &tally->cuts_by_path.items[cut.module->path_index];
    *count = (pd_cut_count){cut, count->stacks + 1};
    return true;
}

void pd_tally_add_share(const pd_tally *tally, uint64_t stacks, pd_buffer *text) {
    unsigned tenths = (unsigned)((stacks * 1000 + tally->stack_count / 2) / tally->stack_count);
    if (tenths) {
        pd_buffer_printf(text, "%u.%u%%", tenths / 10, tenths % 10);
    } else {
        pd_buffer_add_text(text, "<0.1%");
    }
}

void pd_machine_count_in(pd_machine *machine, pd_tally *tally) {
    if (machine) machine->tally = tally ? tally : &machine->tally_of_single_events;
}

void pd_tally_restart(pd_tally *tally, uint32_t revision) {
    bool has_restarted = tally->stack_count > 0;
    pd_tally_free(tally);
    *tally = (pd_tally){.revision = revision, .has_restarted = has_restarted};
}

static const pd_tally *fuller(const pd_machine *machine, const pd_tally *a, const pd_tally *b) {
    if (a->revision != machine->revision || a->stack_count == 0) return b;
    if (b->revision != machine->revision || b->stack_count == 0) return a;
    if (a->is_whole != b->is_whole) return a->is_whole ? a : b;
    return a->stack_count >= b->stack_count ? a : b;
}

void pd_machine_end_count(pd_machine *machine, pd_tally *tally, bool is_whole) {
    tally->is_whole = is_whole && !tally->has_restarted;
    if (machine && fuller(machine, &machine->tally_of_fullest_pass, tally) == tally) {
        pd_tally earlier = machine->tally_of_fullest_pass;
        machine->tally_of_fullest_pass = *tally;
        *tally = earlier;
    }
    pd_tally_free(tally);
}

const pd_tally *pd_machine_fullest_tally(const pd_machine *machine) {
    const pd_tally *tally =
        fuller(machine, &machine->tally_of_fullest_pass, &machine->tally_of_single_events);
    return tally->revision == machine->revision && tally->stack_count ? tally : NULL;
}
