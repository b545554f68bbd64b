/* What the resolved stacks lacked, in words. */
#include "machine/state.h"

enum { MOST_LISTED = 5, LONGEST_NAME = 40, LONGEST_PATH = 120 };

static bool is_missed(const pd_machine *machine, const pd_module *module) {
    return module && module->bound_in == machine->generation && module->stack_count;
}

static bool matters_more(const pd_module *a, const pd_module *b) {
    if (a->leaf_count != b->leaf_count) return a->leaf_count > b->leaf_count;
    return a->stack_count > b->stack_count;
}

static void add_share(pd_buffer *list, const pd_module *module, uint64_t all) {
    pd_bytes name = pd_ending(pd_base_name(module->binary.path), LONGEST_NAME);
    pd_buffer_printf(list, "%s%.*s ", list->size ? ", " : "", PD_BYTES_ARGS(name));
    unsigned percent = (unsigned)((module->leaf_count * 100 + all / 2) / all);
    if (percent) {
        pd_buffer_printf(list, "(%u%%)", percent);
    } else {
        pd_buffer_add_text(list, module->leaf_count ? "(<1%)" : "(callers only)");
    }
}

static void warn_of_missing(const pd_machine *machine, pd_warnings *warnings) {
    const pd_module *worst[MOST_LISTED + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < machine->modules.count; i++) {
        const pd_module *module = machine->modules.items[i];
        if (!is_missed(machine, module)) continue;
        size_t at = PD_MIN(count, MOST_LISTED);
        for (; at && matters_more(module, worst[at - 1]); at--) worst[at] = worst[at - 1];
        worst[at] = module;
        count++;
    }
    pd_buffer list = {0};
    for (size_t i = 0; i < PD_MIN(count, MOST_LISTED); i++) {
        add_share(&list, worst[i], machine->stack_count);
    }
    if (count > MOST_LISTED) pd_buffer_printf(&list, " and %zu more", count - MOST_LISTED);
    if (list.size) {
        pd_warn(warnings, "symbols-missing", count, PD_NO_OFFSET,
                "No symbols, by share of samples, for %.*s. Bring the binaries or their debug "
                "files%s.",
                PD_BYTES_ARGS(list),
                is_missed(machine, machine->kernel)
                    ? ", and for the kernel a copy of /proc/kallsyms"
                    : "");
    }
    pd_buffer_free(&list);
}

static void warn_of_other_builds(const pd_machine *machine, pd_warnings *warnings) {
    for (size_t i = 0; i < machine->modules.count; i++) {
        const pd_module *module = machine->modules.items[i];
        if (!module || !module->other_build.size || pd_module_has_symbols(module)) continue;
        /* The kernel's symbols also serve texts, which are not counted. */
        if (module != machine->kernel && !is_missed(machine, module)) continue;
        pd_bytes file = pd_ending(module->other_build, LONGEST_PATH);
        pd_bytes path = pd_ending(pd_base_name(module->binary.path), LONGEST_PATH);
        pd_warn(warnings, "build-id-mismatch", 1, PD_NO_OFFSET,
                "%.*s was not used: it is not from the build of %.*s that was recorded. Bring "
                "that build.",
                PD_BYTES_ARGS(file), PD_BYTES_ARGS(path));
    }
}

void pd_machine_warn(const pd_machine *machine, pd_warnings *warnings) {
    if (!machine) return;
    if (machine->stack_count) warn_of_missing(machine, warnings);
    warn_of_other_builds(machine, warnings);
    if (machine->has_met_stack_dump) {
        pd_warn(
            warnings, "stacks-not-unwound", 1, PD_NO_OFFSET,
            "User stacks recorded with --call-graph dwarf are not unwound: a stack has only its "
            "kernel frames, or the function that was running. For whole stacks, build with "
            "-fno-omit-frame-pointer and record with -g.");
    }
}
