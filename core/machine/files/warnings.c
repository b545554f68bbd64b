/* Which files were of no use or could not be checked, and why, in words. */
#include "machine/files/evidence.h"
#include "symbols/jitdump/log.h"

static pd_bytes shown_binary(const pd_module *module) {
    if (module->kind == PD_MODULE_KERNEL) return PD_LITERAL("the kernel");
    return pd_ending(pd_base_name(module->binary.path), PD_LONGEST_SHOWN_PATH);
}

void pd_warn_of_refusal(const pd_machine *machine, const pd_module *module,
                        const pd_symbol_file *file, pd_warnings *warnings) {
    pd_verdict verdict = pd_judge_file(machine, module, file);
    if (pd_may_use_file(file, verdict)) return;
    bool is_contradicted = verdict.trust == PD_CONTRADICTED;
    pd_symbol_file if_brought = *file;
    if_brought.origin.place = PD_NAMED_BY_USER;
    bool may_be_right = pd_may_use_file(&if_brought, pd_judge_file(machine, module, &if_brought));
    pd_warn(warnings, is_contradicted ? "build-id-mismatch" : "symbols-unused", 1, PD_NO_OFFSET,
            "%.*s was not used for %.*s: %s. %s", PD_BYTES_ARGS(pd_shown_name(file)),
            PD_BYTES_ARGS(shown_binary(module)), verdict.reason,
            may_be_right ? "If you know that it is the one that ran, give it with --symbols."
                         : "Bring the build that ran.");
}

static void warn_of_unverified(const pd_machine *machine, const pd_module *module,
                               pd_warnings *warnings) {
    const char *reason = pd_judge_file(machine, module, module->unverified).reason;
    pd_warn(warnings, "symbols-unverified", 1, PD_NO_OFFSET,
            "%.*s was used for %.*s, but nothing shows that it is the build that ran: %s. If "
            "it is another build, the names are wrong.%s",
            PD_BYTES_ARGS(pd_shown_name(module->unverified)), PD_BYTES_ARGS(shown_binary(module)),
            reason ? reason : "it has no build id",
            module->kind == PD_MODULE_FILE ? " Record with --buildid-mmap to have it checked."
                                           : "");
}

static void warn_if_incomplete(const pd_symbol_file *file, pd_warnings *warnings) {
    if (!file->jit_log || !file->jit_log->fault) return;
    pd_warn(warnings, "jitdump-incomplete", 1, PD_NO_OFFSET,
            "%.*s %s. Any code that it lacks has no name, or that of the code which it replaced. "
            "If the process was still running, copy the file again.",
            PD_BYTES_ARGS(file->name), file->jit_log->fault);
}

static bool is_bound(const pd_machine *machine, const pd_module *module) {
    return module && module->bound_in == machine->generation;
}

/* The user's own files come first, since a warning has the message of its first case. */
static void warn_of_refusals(const pd_machine *machine, pd_file_place place,
                             pd_warnings *warnings) {
    for (size_t i = 0; i < machine->modules.count; i++) {
        const pd_module *module = machine->modules.items[i];
        if (!is_bound(machine, module) || !module->refused) continue;
        if (module->refused->origin.place != place || pd_module_has_all_symbols(module)) continue;
        /* The kernel's symbols also serve texts, which are not counted. */
        bool is_missed = pd_machine_misses_names(machine, module) ||
                         (module == machine->kernel && place != PD_FOUND_ON_HOST);
        if (is_missed) pd_warn_of_refusal(machine, module, module->refused, warnings);
    }
}

static bool is_of_jit(const pd_symbol_file *file) {
    return file->kind == PD_FILE_PERF_MAP || file->kind == PD_FILE_JITDUMP;
}

static bool is_wanted_by_any(const pd_machine *machine, const pd_symbol_file *file) {
    if (file->kind != PD_FILE_ELF && !is_of_jit(file)) return true;
    if (file->has_no_code) return true;
    uint64_t keys[] = {pd_build_id_key(&file->build_id), pd_name_key(file->name)};
    for (size_t i = 0; i < PD_COUNT(keys); i++) {
        if (pd_directory_find(&machine->modules_by_key, keys[i]).number) return true;
    }
    return file->stext;
}

/* A binary that lacks names, and that the file could be under another name. */
static const pd_module *find_namesake(const pd_machine *machine, const pd_tally *tally,
                                      const pd_symbol_file *file) {
    const pd_unnamed *best = NULL;
    for (size_t i = 0; i < tally->by_path.count; i++) {
        const pd_unnamed *unnamed = &tally->by_path.items[i];
        const pd_module *module = unnamed->module;
        if (!module || pd_module_has_all_symbols(module) || module->build_id.size) continue;
        bool fits = file->kind == PD_FILE_PERF_MAP
                        ? module->kind == PD_MODULE_JIT
                        : module->kind == PD_MODULE_FILE && *module->binary.path.data == '/' &&
                              pd_may_use_file(file, pd_judge_file(machine, module, file));
        if (fits && (!best || unnamed->leaves > best->leaves)) best = unnamed;
    }
    return best ? best->module : NULL;
}

static void warn_of_unused(const pd_machine *machine, const pd_tally *tally,
                           const pd_symbol_file *file, bool is_first, pd_warnings *warnings) {
    const pd_module *namesake =
        is_first && !file->jit_log ? find_namesake(machine, tally, file) : NULL;
    const char *why =
        file->jit_log ? "no process mapped it or had its id"
        : file->kind == PD_FILE_PERF_MAP
            ? "no process with its id ran generated code. A process in a container names its map "
              "by its id inside the container, but the recording has its id on the host"
        : namesake ? "where the recording has no build id, a file must have the recorded name"
                   : "the recording has no binary with its build id or its name";
    pd_buffer advice = {0};
    if (namesake) {
        pd_buffer_printf(&advice, " If it is %.*s, give it that name.",
                         PD_BYTES_ARGS(shown_binary(namesake)));
    }
    pd_warn(warnings, "symbols-unused", 1, PD_NO_OFFSET, "%.*s named nothing: %s.%.*s",
            PD_BYTES_ARGS(pd_shown_name(file)), why, (int)advice.size,
            advice.size ? (const char *)advice.data : "");
    pd_buffer_free(&advice);
}

static bool has_extracted_binary(const pd_machine *machine) {
    for (size_t i = 0; i < machine->modules.count; i++) {
        const pd_module *module = machine->modules.items[i];
        if (module && module->list && module->list->kind == PD_FILE_EXTRACT) return true;
    }
    return false;
}

/* Only a whole pass has met every mapping. Most files of a folder are not expected to serve. */
static void warn_of_unused_files(const pd_machine *machine, const pd_tally *tally,
                                 pd_warnings *warnings) {
    bool is_first = true;
    const pd_symbol_file *extract = NULL;
    for (size_t i = 0; i < machine->files.count; i++) {
        const pd_symbol_file *file = machine->files.items[i];
        if (file->origin.place != PD_NAMED_BY_USER) continue;
        if (file->kind == PD_FILE_EXTRACT && !file->extract && !file->module_key) extract = file;
        if (is_wanted_by_any(machine, file)) continue;
        warn_of_unused(machine, tally, file, is_first, warnings);
        is_first = false;
    }
    if (extract && !has_extracted_binary(machine)) {
        pd_warn(warnings, "symbols-unused", 1, PD_NO_OFFSET,
                "%.*s named nothing: it has no symbols that were extracted from this recording.",
                PD_BYTES_ARGS(pd_shown_name(extract)));
    }
}

static void warn_of_unused_folders(const pd_machine *machine, pd_warnings *warnings) {
    for (size_t i = 0; i < machine->files.count; i++) {
        if (machine->files.items[i]->origin.place == PD_IN_USER_FOLDER) return;
    }
    if (!machine->folder_count) return;
    pd_warn(warnings, "symbols-unused", machine->folder_count, PD_NO_OFFSET,
            "The folder %.*s named nothing: no file in it has the build id, the path or the name "
            "of a binary that was sampled.",
            PD_BYTES_ARGS(pd_ending(machine->first_folder, PD_LONGEST_SHOWN_PATH)));
}

void pd_machine_warn(const pd_machine *machine, pd_warnings *warnings) {
    if (!machine) return;
    const pd_tally *tally = pd_machine_fullest_tally(machine);
    bool lacks_names = tally && pd_warn_of_unnamed(machine, tally, warnings);
    if (tally && (tally->is_whole || machine->survey.done == PD_SURVEY_WHOLE)) {
        warn_of_unused_files(machine, tally, warnings);
    }
    if (lacks_names) warn_of_unused_folders(machine, warnings);
    for (pd_file_place place = PD_NAMED_BY_USER; place <= PD_FOUND_ON_HOST; place++) {
        warn_of_refusals(machine, place, warnings);
    }
    for (size_t i = 0; i < machine->modules.count; i++) {
        const pd_module *module = machine->modules.items[i];
        if (is_bound(machine, module) && module->unverified && module->has_told_function) {
            warn_of_unverified(machine, module, warnings);
        }
        if (is_bound(machine, module) && module->list) warn_if_incomplete(module->list, warnings);
    }
    pd_warn_of_debug_files(machine, warnings);
    if (tally) pd_warn_of_cut_stacks(tally, warnings);
}
