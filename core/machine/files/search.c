#include "machine/files/places.h"
#include "machine/state.h"

/* Each of the user's folders goes through these stages in turn, and so does the host. One
 * more stage follows where there are servers. */
enum { STAGE_BINARY, STAGE_DEBUG_FILE, STAGE_INDEX, STAGE_COUNT };

void pd_search_free(pd_search *search) {
    for (size_t i = 0; i < search->folders.count; i++) {
        pd_array_free(&search->folders.items[i].entries);
    }
    pd_array_free(&search->folders);
    pd_map_free(&search->loaded);
    pd_buffer_free(&search->paths);
}

bool pd_search_add_folder(pd_machine *machine, pd_bytes name, pd_bytes path) {
    pd_search *search = &machine->search;
    if (!pd_array_reserve(&search->folders, 1) ||
        !pd_folder_index_init(&search->folders.items[search->folders.count],
                              pd_arena_copy(&machine->arena, path))) {
        return false;
    }
    search->folders.count++;
    return pd_machine_note_folder(machine, name);
}

/* NULL while a companion is sought. */
static const pd_module *sought_module(const pd_machine *machine) {
    return machine->search.debug_want ? machine->search.debug_want->module : machine->wanted;
}

pd_bytes pd_search_recorded_path(const pd_machine *machine) {
    const pd_module *module = sought_module(machine);
    const pd_debug_want *want = machine->search.debug_want;
    return module ? pd_module_file_path(module) : want ? want->owner->sought_path : (pd_bytes){0};
}

static pd_sought describe_wanted(const pd_machine *machine) {
    const pd_module *module = sought_module(machine);
    if (!module) return (pd_sought){.build_id = machine->search.debug_want->id};
    const pd_symbol_file *image = module->image;
    return (pd_sought){module->kind,
                       pd_module_file_path(module),
                       image ? image->build_id : module->build_id,
                       image ? image->debuglink : PD_LITERAL(""),
                       machine->os_release.size ? machine->os_release : PD_LITERAL(""),
                       module->kind == PD_MODULE_FILE && !image};
}

bool pd_search_is_wanted(const pd_machine *machine) {
    return machine->wanted || machine->debug_wants.unsought.count;
}

static void begin_next_want(pd_machine *machine) {
    pd_search *search = &machine->search;
    pd_debug_wants *wants = &machine->debug_wants;
    search->stage = search->paths.size = search->paths_used = 0;
    search->file_count = machine->files.count;
    search->debug_want = NULL;
    if (!pd_search_is_wanted(machine)) return;
    if (machine->wanted) {
        pd_machine_bind(machine, machine->wanted);
    } else {
        search->debug_want = wants->unsought.items[--wants->unsought.count];
    }
    search->sought = describe_wanted(machine).build_id;
}

void pd_search_begin(pd_machine *machine, bool includes_host) {
    machine->search.includes_host = includes_host;
    machine->search.includes_servers = machine->host.has_debuginfod;
    begin_next_want(machine);
}

void pd_search_postpone(pd_machine *machine) {
    pd_debug_wants *wants = &machine->debug_wants;
    if (machine->wanted) machine->wanted->sought_in = 0;
    if (machine->search.debug_want) machine->search.debug_want->asked_in = 0;
    while (wants->unsought.count) wants->unsought.items[--wants->unsought.count]->asked_in = 0;
    machine->wanted = NULL;
    machine->search.debug_want = NULL;
    machine->search.request = (pd_search_request){PD_SEARCH_OVER, ""};
}

static size_t local_stage_count(const pd_search *search) {
    return (search->folders.count + search->includes_host) * STAGE_COUNT;
}

static pd_folder_index *current_folder(const pd_search *search) {
    size_t index = search->stage / STAGE_COUNT;
    return index < search->folders.count ? &search->folders.items[index] : NULL;
}

/* Whether the files that were just loaded leave nothing to look for. */
static bool is_satisfied(pd_machine *machine) {
    if (machine->search.file_count == machine->files.count) return false;
    machine->search.file_count = machine->files.count;
    if (!machine->wanted) return pd_debug_want_is_met(machine, machine->search.debug_want);
    pd_machine_bind(machine, machine->wanted);
    return !pd_module_needs_search(machine->wanted);
}

static uint64_t key_of_request(const pd_machine *machine) {
    const pd_search *search = &machine->search;
    uint64_t parts[] = {search->request.place, pd_build_id_key(&search->sought),
                        pd_bytes_hash(pd_search_recorded_path(machine)),
                        pd_bytes_hash(pd_bytes_of(search->request.path))};
    return pd_bytes_hash((pd_bytes){(const uint8_t *)parts, sizeof parts});
}

/* Asks for the stage's next path that has not been loaded for this binary before. */
static bool request_next_path(pd_machine *machine) {
    pd_search *search = &machine->search;
    while (search->paths_used < search->paths.size) {
        const char *path = (const char *)search->paths.data + search->paths_used;
        search->paths_used += strlen(path) + 1;
        bool is_in_folder = search->stage <= search->folders.count * STAGE_COUNT;
        bool is_kernel = machine->wanted && machine->wanted->kind == PD_MODULE_KERNEL;
        pd_search_action action = search->stage > local_stage_count(search) ? PD_SEARCH_FETCH
                                  : strcmp(path, PD_VDSO) == 0              ? PD_SEARCH_LOAD_VDSO
                                                                            : PD_SEARCH_LOAD;
        search->request =
            (pd_search_request){action, path, is_in_folder ? PD_IN_USER_FOLDER : PD_FOUND_ON_HOST,
                                is_kernel && !strcmp(path, PD_RUNNING_KALLSYMS)};
        if (!pd_map_get(&search->loaded, key_of_request(machine))) return true;
    }
    return false;
}

/* A folder is indexed when its usual places first fail to give all of a binary's symbols. */
static bool request_for_index(pd_search *search, const pd_sought *sought) {
    pd_folder_index *folder = current_folder(search);
    if (!folder || search->stage % STAGE_COUNT != STAGE_INDEX || !sought->build_id.size) {
        return false;
    }
    const pd_folder_entry *entry = pd_folder_index_next(folder);
    if (!entry) return false;
    search->request = (pd_search_request){entry->is_folder ? PD_SEARCH_LIST : PD_SEARCH_IDENTIFY,
                                          (const char *)entry->path.data, PD_IN_USER_FOLDER};
    return true;
}

/* Without a build id to check it by, the host's vDSO is right only under the recorded kernel. */
static void add_own_vdso(pd_machine *machine, const pd_sought *sought) {
    if (machine->host.is_linux && pd_bytes_equal(sought->path, PD_LITERAL(PD_VDSO)) &&
        (sought->build_id.size || pd_machine_runs_recorded_kernel(machine))) {
        pd_buffer_add(&machine->search.paths, PD_VDSO, sizeof PD_VDSO);
    }
}

static void list_in_folder(pd_search *search, const pd_folder_index *folder,
                           const pd_sought *sought) {
    const pd_debug_want *want = search->debug_want;
    size_t stage = search->stage % STAGE_COUNT;
    if (stage == STAGE_INDEX) {
        pd_folder_index_find(folder, &sought->build_id, &search->paths);
    } else if (want && want->owner) {
        if (stage == STAGE_DEBUG_FILE) pd_add_companion_places(&search->paths, folder->root, want);
    } else if (stage == STAGE_BINARY) {
        pd_add_places_in_folder(&search->paths, folder->root, sought);
    } else {
        pd_add_debug_places(&search->paths, folder->root, sought);
    }
}

/* The host's index is the files that have been downloaded before. */
static void list_on_host(pd_machine *machine, const pd_sought *sought) {
    const pd_debug_want *want = machine->search.debug_want;
    pd_buffer *paths = &machine->search.paths;
    size_t stage = machine->search.stage % STAGE_COUNT;
    if (stage == STAGE_INDEX || machine->search.stage == local_stage_count(&machine->search)) {
        pd_add_debuginfod_cache(paths, &machine->host, sought);
    } else if (want && want->owner) {
        if (stage == STAGE_DEBUG_FILE) pd_add_companion_places_on_host(paths, &machine->host, want);
    } else if (stage == STAGE_BINARY) {
        add_own_vdso(machine, sought);
        pd_add_places_on_host(paths, &machine->host, sought);
    } else {
        pd_add_debug_places_on_host(paths, &machine->host, sought);
    }
}

static void list_paths_of_stage(pd_machine *machine, const pd_sought *sought) {
    pd_search *search = &machine->search;
    const pd_folder_index *folder = current_folder(search);
    search->paths.size = search->paths_used = 0;
    if (folder) list_in_folder(search, folder, sought);
    if (!folder) list_on_host(machine, sought);
    search->stage++;
}

/* False once there is nowhere else to look for what is sought now, or no need to. */
static bool make_request(pd_machine *machine) {
    pd_search *search = &machine->search;
    size_t stage_count = local_stage_count(search) + search->includes_servers;
    if (is_satisfied(machine)) return false;
    while (!search->paths.failed) {
        if (request_next_path(machine)) return true;
        if (search->stage == stage_count) break;
        pd_sought sought = describe_wanted(machine);
        if (request_for_index(search, &sought)) return true;
        list_paths_of_stage(machine, &sought);
    }
    return false;
}

const pd_search_request *pd_search_next(pd_machine *machine) {
    pd_search *search = &machine->search;
    while (machine->wanted || search->debug_want) {
        if (make_request(machine)) return &search->request;
        machine->wanted = NULL;
        begin_next_want(machine);
    }
    search->request =
        (pd_search_request){search->paths.failed ? PD_SEARCH_OUT_OF_MEMORY : PD_SEARCH_OVER, ""};
    return &search->request;
}

void pd_search_add_name(pd_machine *machine, pd_bytes name, bool is_folder) {
    pd_search *search = &machine->search;
    search->paths.failed |=
        !pd_folder_index_add(current_folder(search), &machine->arena, name, is_folder);
}

pd_build_id pd_search_note_load(pd_machine *machine) {
    pd_search *search = &machine->search;
    pd_search_action action = search->request.action;
    if (!search->request.path || action == PD_SEARCH_IDENTIFY || action == PD_SEARCH_LIST ||
        action >= PD_SEARCH_OVER) {
        return (pd_build_id){0};
    }
    search->paths.failed |= !pd_map_set(&search->loaded, key_of_request(machine), 1);
    bool is_cached = pd_path_has_build_id(search->request.path, &search->sought);
    return is_cached ? search->sought : (pd_build_id){0};
}

void pd_search_note_build_id(pd_machine *machine, pd_build_id id) {
    if (machine->search.request.action != PD_SEARCH_IDENTIFY) return;
    pd_folder_index_identify(current_folder(&machine->search), id);
}
