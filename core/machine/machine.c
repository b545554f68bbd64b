#include "machine/files/archives.h"
#include "machine/generated.h"
#include "machine/stacks/unwind.h"

static bool name_kernel_address(pd_kernel_namer *namer, uint64_t address, pd_bytes *name,
                                uint64_t *offset) {
    pd_frame frame;
    if (!pd_machine_resolve_kernel_address((pd_machine *)namer, address, &frame) || !frame.symbol) {
        return false;
    }
    *name = frame.symbol->name;
    *offset = frame.symbol_offset;
    return true;
}

pd_machine *pd_machine_new(pd_trace *trace) {
    pd_machine *machine = calloc(1, sizeof *machine);
    if (!machine) return NULL;
    machine->namer.find = name_kernel_address;
    machine->trace = trace;
    pd_reads_init(&machine->reads);
    machine->reads.find_companion = pd_find_companion;
    machine->generation = machine->revision = 1;
    machine->tally = &machine->tally_of_single_events;
    machine->is_cache_stale = true;
    machine->kernel_end = UINT64_MAX;
    machine->kernel = pd_machine_module(machine, PD_LITERAL(PD_KERNEL_PATH), (pd_build_id){0}, 0);
    if (!machine->kernel) {
        pd_machine_free(machine);
        return NULL;
    }
    machine->kernel->kind = PD_MODULE_KERNEL;
    return machine;
}

void pd_machine_free(pd_machine *machine) {
    if (!machine) return;
    pd_places_free(&machine->places);
    pd_reads_free(&machine->reads);
    pd_debug_wants_free(&machine->debug_wants);
    for (size_t i = 0; i < machine->files.count; i++) pd_symbol_file_free(machine->files.items[i]);
    for (size_t i = 0; i < machine->processes.count; i++) {
        pd_generated_free(machine->processes.items[i].space.generated);
        pd_space_free(&machine->processes.items[i].space);
    }
    pd_search_free(&machine->search);
    pd_directory_free(&machine->files_by_key);
    pd_directory_free(&machine->modules_by_key);
    pd_tally_free(&machine->tally_of_single_events);
    pd_tally_free(&machine->tally_of_fullest_pass);
    pd_array_free(&machine->files);
    pd_array_free(&machine->processes);
    pd_array_free(&machine->modules);
    pd_space_free(&machine->kernel_space);
    pd_map_free(&machine->process_by_pid);
    pd_names_free(&machine->module_keys);
    pd_buffer_free(&machine->scratch);
    pd_arena_free(&machine->arena);
    pd_recent_free(&machine->cache);
    pd_unwinder_free(machine->unwinder);
    free(machine);
}

pd_task *pd_machine_reads_task(pd_machine *machine) {
    return &machine->reads.task;
}

/* The key of a module that has neither a build id nor an inode is its path. */
pd_module *pd_machine_module(pd_machine *machine, pd_bytes path, pd_build_id build_id,
                             uint64_t inode) {
    pd_buffer *text = &machine->scratch;
    text->size = 0;
    pd_buffer_add_bytes(text, path);
    if (build_id.size || inode) {
        pd_buffer_add_byte(text, 0);
        pd_buffer_add(text, build_id.bytes, build_id.size);
        pd_buffer_add(text, &inode, sizeof inode);
    }
    const pd_name *path_key = pd_names_intern(&machine->module_keys, path);
    const pd_name *key =
        text->failed ? NULL : pd_names_intern(&machine->module_keys, pd_buffer_bytes(text));
    if (!path_key || !key ||
        !pd_array_cover(&machine->modules, machine->module_keys.all.count - 1)) {
        return NULL;
    }
    if (machine->modules.items[key->index]) return machine->modules.items[key->index];
    pd_module *module = pd_arena_new(&machine->arena, pd_module, 1);
    if (!module) return NULL;
    module->binary.path = module->own_symbol.name = path_key->text;
    module->path_index = path_key->index;
    module->build_id = build_id;
    module->inode = inode;
    machine->modules.items[key->index] = module;
    pd_directory *directory = &machine->modules_by_key;
    bool is_listed =
        pd_directory_add(directory, pd_name_key(pd_module_file_path(module)), module) &&
        pd_directory_add(directory, pd_build_id_key(&build_id), module);
    return is_listed ? module : NULL;
}

bool pd_machine_note_build_id(pd_machine *machine, pd_bytes path, pd_build_id build_id) {
    pd_module *module = pd_machine_module(machine, path, (pd_build_id){0}, 0);
    if (!module) return false;
    if (module->build_id.size && !pd_build_id_equal(&module->build_id, &build_id)) {
        module->has_rival_build_ids = true;
    }
    module->build_id = module->has_rival_build_ids ? (pd_build_id){0} : build_id;
    /* A stream can bring the id after files were chosen by name. */
    pd_machine_seek_again(machine);
    return pd_directory_add(&machine->modules_by_key, pd_build_id_key(&build_id), module);
}

bool pd_machine_records_build_id(const pd_machine *machine, const pd_build_id *id) {
    pd_directory_walk walk = pd_directory_find(&machine->modules_by_key, pd_build_id_key(id));
    for (const pd_module *module; (module = pd_directory_next(&walk));) {
        if (pd_build_id_equal(&module->build_id, id)) return true;
    }
    return false;
}

static bool change_space(pd_machine *machine, pd_space *space, pd_change change) {
    change.serial = ++machine->change_count;
    pd_machine_note_time(machine, change.time);
    if (change.kind != PD_CHANGE_MAP) change.end = UINT64_MAX;
    /* Frames are cached by the last change before them, which a late change may precede. */
    if (change.time <= machine->latest_lookup) machine->is_cache_stale = true;
    return pd_space_add(space, change);
}

bool pd_machine_change_kernel(pd_machine *machine, pd_change change) {
    return change_space(machine, &machine->kernel_space, change);
}

static void note_mapping(pd_module_traces *traces, int32_t pid, const pd_change *mapping) {
    pd_file_range range = {mapping->file_offset,
                           mapping->file_offset + (mapping->end - mapping->start)};
    if (!traces->first_mapping.end) {
        traces->mapped_at = mapping->time;
        traces->pid = pid;
        traces->first_mapping = traces->all_mappings = range;
    }
    traces->mapped_at = PD_MIN(traces->mapped_at, mapping->time);
    traces->all_mappings.start = PD_MIN(traces->all_mappings.start, range.start);
    traces->all_mappings.end = PD_MAX(traces->all_mappings.end, range.end);
}

static bool ensure_process(pd_machine *machine, int32_t pid) {
    if (pd_map_get(&machine->process_by_pid, (uint32_t)pid)) return true;
    return pd_array_push(&machine->processes, (pd_process){0}) &&
           pd_map_set(&machine->process_by_pid, (uint32_t)pid, (uint32_t)machine->processes.count);
}

bool pd_machine_change_process(pd_machine *machine, int32_t pid, pd_change change) {
    if (!ensure_process(machine, pid)) return false;
    if (change.module && !pd_separate_archived_module(machine, &change)) return false;
    if (change.module) note_mapping(&change.module->traces, pid, &change);
    return change_space(machine, pd_machine_process_space(machine, pid), change);
}

void pd_machine_note_exit(pd_machine *machine, int32_t pid, int32_t tid, uint64_t time) {
    pd_process *process = pd_machine_process(machine, pid);
    if (!process) return;
    process->has_exited |= tid == pid;
    process->exit_time = PD_MAX(process->exit_time, time);
}

/* Where several processes had the id, it runs from the start of the first to the end of the last.
 */
pd_process_life pd_machine_process_life(const pd_machine *machine, int32_t pid) {
    const pd_process *process = pd_machine_process(machine, pid);
    if (!process) return (pd_process_life){0};
    pd_process_life life = {UINT64_MAX, process->has_exited ? process->exit_time : 0};
    for (size_t i = 0; i < process->space.changes.count; i++) {
        uint64_t time = process->space.changes.items[i].time;
        life.start = PD_MIN(life.start, time);
        if (time > life.end) life.end = 0;
    }
    return life;
}

/* A recording whose perf was killed does not say where it was made. */
/* The host describes itself again for each file, so a text is copied only when it has changed. */
static pd_bytes keep_text(pd_machine *machine, pd_bytes kept, pd_bytes text) {
    return pd_bytes_equal(kept, text) ? kept : pd_arena_copy(&machine->arena, text);
}

void pd_machine_describe_host(pd_machine *machine, pd_host host, pd_bytes hostname,
                              pd_bytes os_release, pd_bytes kernel_notes) {
    host.home = keep_text(machine, machine->host.home, host.home);
    host.build_id_cache = keep_text(machine, machine->host.build_id_cache, host.build_id_cache);
    host.debuginfod_cache =
        keep_text(machine, machine->host.debuginfod_cache, host.debuginfod_cache);
    host.kernel_build_id = pd_build_id_in_kernel_notes(kernel_notes);
    /* A recording whose perf was killed does not say where it was made. */
    host.is_recorded_machine =
        !machine->hostname.size || (pd_bytes_equal(hostname, machine->hostname) &&
                                    pd_bytes_equal(os_release, machine->os_release));
    machine->host = host;
}
