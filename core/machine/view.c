#include "machine/view.h"

#include "machine/generated.h"

PD_HOT_INLINE bool open_view(pd_view *view, pd_space *space, uint64_t time, bool is_kernel) {
    *view =
        (pd_view){.space = space, .key = (space ? 0 : PD_KEY_FOREIGN) | is_kernel * PD_KEY_KERNEL};
    view->is_kernel = is_kernel;
    view->time = time;
    if (space && !pd_space_count_until(space, time, &view->change_count)) return false;
    const pd_change *latest =
        space && view->change_count ? &space->changes.items[view->change_count - 1] : NULL;
    if (space && space->generated) pd_find_latest_code(space->generated, time, &latest);
    view->key |= ((latest ? latest->serial : 0) + 1) << PD_KEY_SERIAL_SHIFT;
    return true;
}

bool pd_view_open(pd_view *view, pd_space *space, uint64_t time, bool is_kernel) {
    return open_view(view, space, time, is_kernel);
}

static bool find_mapping(pd_machine *machine, pd_view view, uint64_t address,
                         const pd_change **found) {
    bool sees_past_exec = view.sees_past_exec;
    for (int ancestors = 0; view.space && ancestors <= PD_MOST_ANCESTORS;) {
        const pd_change *change = pd_space_find(view.space, view.change_count, address);
        if (!change) break;
        const pd_change *changes = view.space->changes.items;
        if (change->kind == PD_CHANGE_MAP) {
            if (change->module) *found = change;
            break;
        }
        if (change->kind == PD_CHANGE_FORK) {
            pd_space *parent = pd_machine_process_space(machine, change->parent_pid);
            if (!pd_view_open(&view, parent, change->time, false)) return false;
            ancestors++;
        } else {
            if (!sees_past_exec) break;
            view.change_count = (size_t)(change - changes);
        }
        /* Some recordings have an exec once for each of their events. */
        bool is_repeat = change > changes && change[-1].kind == PD_CHANGE_EXEC;
        sees_past_exec = sees_past_exec && (change->kind == PD_CHANGE_FORK || is_repeat);
    }
    return true;
}

bool pd_view_find(pd_machine *machine, pd_view view, uint64_t address, const pd_change **found) {
    return find_mapping(machine, view, address, found) &&
           (!machine->has_jitdumps || pd_find_generated_code(machine, view, address, found));
}

bool pd_view_of_mode(pd_machine *machine, const pd_event *event, unsigned mode, uint64_t time,
                     pd_view *view) {
    pd_space *space = NULL;
    if (mode == PD_MODE_KERNEL) space = &machine->kernel_space;
    if (mode == PD_MODE_USER || mode == PD_MODE_UNKNOWN)
        space = pd_machine_process_space(machine, event->pid);
    machine->latest_lookup = PD_MAX(machine->latest_lookup, time);
    if (!open_view(view, space, time, mode == PD_MODE_KERNEL || mode == PD_MODE_GUEST_KERNEL)) {
        return false;
    }
    view->sees_past_exec = mode == PD_MODE_USER && (event->misc & PD_MODE_MASK) == PD_MODE_KERNEL;
    if (view->sees_past_exec) view->key |= PD_KEY_PAST_EXEC;
    return true;
}

pd_step pd_machine_prepare_module(pd_machine *machine, pd_module *module, bool may_ask) {
    if (module->bound_in != machine->generation) pd_machine_bind(machine, module);
    if (!may_ask || module->sought_in == machine->generation) return PD_STEP_CONTINUE;
    module->sought_in = machine->generation;
    if (!pd_module_needs_search(module)) return PD_STEP_CONTINUE;
    machine->wanted = module;
    module->bound_in = 0;
    return PD_STEP_NEED_SYMBOLS;
}
