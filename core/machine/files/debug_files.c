#include "machine/state.h"

enum { LONGEST_PATH = 4096, MOST_SEARCHED_FOR_ID = 64 << 20 };

void pd_debug_wants_free(pd_debug_wants *wants) {
    pd_map_free(&wants->number_by_key);
    pd_array_free(&wants->all);
    pd_array_free(&wants->unsought);
}

static uint64_t key_of(const pd_debug_want *want) {
    uint64_t parts[] = {want->module ? (uintptr_t)want->module : (uintptr_t)want->owner, want->kind,
                        pd_bytes_hash(want->module ? pd_bytes_of(want->section) : want->path)};
    return pd_bytes_hash((pd_bytes){(const uint8_t *)parts, sizeof parts});
}

/* The machine's own copy of the want; NULL when out of memory. */
static pd_debug_want *intern(pd_machine *machine, pd_debug_want want) {
    pd_debug_wants *wants = &machine->debug_wants;
    uint32_t number = pd_map_get(&wants->number_by_key, key_of(&want));
    if (number) return wants->all.items[number - 1];
    pd_debug_want *copy = pd_arena_new(&machine->arena, pd_debug_want, 1);
    want.path = pd_arena_copy(&machine->arena, want.path);
    if (machine->arena.failed || !pd_array_push(&wants->all, copy)) return NULL;
    *copy = want;
    return pd_map_set(&wants->number_by_key, key_of(copy), (uint32_t)wants->all.count) ? copy
                                                                                       : NULL;
}

/* Gives `found`. Where that is NULL, the host is asked once, and again after it has a new place. */
static const pd_symbol_file *settle(pd_machine *machine, pd_debug_want model,
                                    const pd_symbol_file *found) {
    pd_reads *reads = &machine->reads;
    pd_debug_want *want = intern(machine, model);
    reads->is_out_of_memory |= !want;
    if (!want) return NULL;
    want->is_found |= found != NULL;
    if (found || want->asked_in == machine->generation) return found;
    want->asked_in = machine->generation;
    reads->is_waiting = true;
    reads->is_out_of_memory |= !pd_array_push(&machine->debug_wants.unsought, want);
    return NULL;
}

const pd_symbol_file *pd_module_file_with(pd_machine *machine, pd_module *module,
                                          const char *section) {
    const pd_symbol_file *found = pd_choose_file_with(machine, module, section);
    bool can_be_told = module->image ? module->kind != PD_MODULE_JIT : module->build_id.size;
    if (found || !can_be_told) return found;
    /* A file with the build's DWARF has all of it, so no other file would have more. */
    if (pd_bytes_start_with(pd_bytes_of(section), PD_LITERAL(".debug_")) &&
        pd_choose_file_with(machine, module, ".debug_info")) {
        return NULL;
    }
    return settle(machine, (pd_debug_want){.module = module, .section = section}, NULL);
}

static const pd_symbol_file *find_supplement(const pd_machine *machine, const pd_build_id *id) {
    pd_directory_walk walk = pd_directory_find(&machine->files_by_key, pd_build_id_key(id));
    for (const pd_symbol_file *file; (file = pd_directory_next(&walk));) {
        if (file->has_no_code && pd_build_id_equal(&file->build_id, id)) return file;
    }
    return NULL;
}

/* DWARF 5 has a split unit's id in its header, and DWARF 4 in an attribute. The index of a .dwp
 * starts with a table of them. */
static bool holds_id(pd_reads *reads, const pd_section *section, size_t alignment, uint64_t id) {
    pd_bytes bytes = pd_section_bytes(reads, section, 0, MOST_SEARCHED_FOR_ID);
    for (size_t at = 0; at + sizeof id <= bytes.size; at += alignment) {
        if (pd_load_u64(bytes.data + at, false) == id) return true;
    }
    return false;
}

/* Files in different folders of one build often share a name, so only the id tells them apart. */
static const pd_symbol_file *find_split(pd_machine *machine, uint64_t key, const char *section,
                                        pd_bytes id) {
    size_t alignment = key == PD_PACKAGE_KEY ? sizeof(uint64_t) : 1;
    pd_directory_walk walk = pd_directory_find(&machine->files_by_key, key);
    for (const pd_symbol_file *file;
         id.size == sizeof(uint64_t) && (file = pd_directory_next(&walk));) {
        if (holds_id(&machine->reads, pd_find_section(file, section), alignment,
                     pd_load_u64(id.data, false)))
            return file;
    }
    return NULL;
}

const pd_symbol_file *pd_find_companion(pd_reads *reads, const pd_symbol_file *owner,
                                        pd_companion_kind kind, pd_bytes path, pd_bytes id) {
    pd_machine *machine = (pd_machine *)((char *)reads - offsetof(pd_machine, reads));
    if (path.size > LONGEST_PATH) return NULL;
    pd_debug_want want = {.owner = owner, .kind = kind, .path = path};
    const pd_symbol_file *found = NULL;
    if (kind == PD_COMPANION_SUPPLEMENT) {
        want.id = pd_build_id_of(id);
        found = find_supplement(machine, &want.id);
    } else if (kind == PD_COMPANION_DWO) {
        found = find_split(machine, pd_name_key(path), ".debug_info.dwo", id);
    } else {
        found = find_split(machine, PD_PACKAGE_KEY, ".debug_cu_index", id);
    }
    /* The file may be among those that have yet to be read. */
    return reads->is_waiting && !found ? NULL : settle(machine, want, found);
}

bool pd_debug_want_is_met(const pd_machine *machine, const pd_debug_want *want) {
    if (want->module) return pd_choose_file_with(machine, want->module, want->section);
    return want->kind == PD_COMPANION_SUPPLEMENT && find_supplement(machine, &want->id);
}

static bool has_package(const pd_debug_wants *wants, const pd_symbol_file *owner) {
    pd_debug_want package = {.owner = owner, .kind = PD_COMPANION_DWP};
    uint32_t number = pd_map_get(&wants->number_by_key, key_of(&package));
    return number && wants->all.items[number - 1]->is_found;
}

void pd_warn_of_debug_files(const pd_machine *machine, pd_warnings *warnings) {
    for (size_t i = 0; i < machine->files.count; i++) {
        const pd_symbol_file *file = machine->files.items[i];
        if (!file->contents || !file->contents->damage) continue;
        pd_warn(warnings, "debug-data-damaged", 1, PD_NO_OFFSET,
                "%.*s may lack some lines or callers: %s.", PD_BYTES_ARGS(pd_shown_name(file)),
                file->contents->damage);
    }
    const pd_debug_wants *wants = &machine->debug_wants;
    for (size_t i = 0; i < wants->all.count; i++) {
        const pd_debug_want *want = wants->all.items[i];
        if (want->module || want->is_found || want->kind == PD_COMPANION_DWP) continue;
        if (want->kind == PD_COMPANION_DWO && has_package(wants, want->owner)) continue;
        pd_warn(warnings, "debug-file-missing", 1, PD_NO_OFFSET,
                "%.*s has part of its debug data in %.*s, which was not found or is of another "
                "build, so inlined frames may be missing. Give it with --symbols.",
                PD_BYTES_ARGS(pd_shown_name(want->owner)),
                PD_BYTES_ARGS(pd_ending(want->path, PD_LONGEST_SHOWN_PATH)));
    }
}
