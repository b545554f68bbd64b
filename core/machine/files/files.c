/* The machine's files of symbols, and the modules that they serve. */
#include "base/document.h"
#include "machine/state.h"
#include "symbols/extract/extract.h"

enum { KEY_COUNT = 4 };

void pd_machine_seek_again(pd_machine *machine) {
    machine->generation++;
    machine->is_cache_stale = true;
}

static void note_users_addition(pd_machine *machine) {
    machine->revision++;
    pd_machine_seek_again(machine);
}

bool pd_machine_note_folder(pd_machine *machine, pd_bytes name) {
    if (machine->folder_count++ == 0) machine->first_folder = pd_arena_copy(&machine->arena, name);
    note_users_addition(machine);
    return !machine->arena.failed;
}

/* Two files with the same key have the same contents, provided that both or neither are
 * stripped. */
static uint64_t contents_key(const pd_symbol_file *file) {
    if (file->build_id.size) return pd_build_id_key(&file->build_id);
    return file->origin.inode ? file->origin.inode * PD_HASH_MULTIPLIER + file->origin.changed_at
                              : 0;
}

const pd_symbol_file *pd_machine_find_twin(const pd_machine *machine, const pd_symbol_file *file) {
    pd_directory_walk walk = pd_directory_find(&machine->files_by_key, contents_key(file));
    for (const pd_symbol_file *other; (other = pd_directory_next(&walk));) {
        if (other->kind == PD_FILE_ELF && !other->twin && other->table.entries.count &&
            contents_key(other) == contents_key(file) && other->size == file->size &&
            other->archive_offset == file->archive_offset &&
            other->elf_offset == file->elf_offset && other->is_debug_only == file->is_debug_only) {
            return other;
        }
    }
    return NULL;
}

/* The keys under which a module looks for such a file. */
static void keys_of(const pd_symbol_file *file, uint64_t keys[KEY_COUNT]) {
    bool is_kernels =
        file->stext || file->kind == PD_FILE_KALLSYMS || file->kind == PD_FILE_KALLSYMS_MODULE;
    keys[0] = file->module_key ? file->module_key : pd_name_key(file->name);
    keys[1] = pd_name_key(file->sought_path);
    keys[2] = is_kernels                                 ? PD_KERNEL_KEY
              : pd_find_section(file, ".debug_cu_index") ? PD_PACKAGE_KEY
                                                         : 0;
    keys[3] = contents_key(file);
}

bool pd_machine_add_file(pd_machine *machine, pd_symbol_file *file) {
    file->index = machine->files.count;
    if (!pd_table_finish(&file->table) || !pd_array_push(&machine->files, file)) {
        pd_symbol_file_free(file);
        return false;
    }
    uint64_t keys[KEY_COUNT];
    keys_of(file, keys);
    /* A twin is a copy of an earlier file, so it adds nothing to what is known of its build. */
    for (size_t i = 0; i < KEY_COUNT - (file->twin != NULL); i++) {
        if (!pd_directory_add(&machine->files_by_key, keys[i], file)) return false;
    }
    machine->has_jitdumps |= file->jit_log != NULL;
    if (!file->origin.is_sought) note_users_addition(machine);
    /* The namer may have looked before the host did. */
    machine->is_cache_stale |=
        file->origin.is_sought && machine->wanted && machine->wanted->kind >= PD_MODULE_KERNEL;
    return true;
}

/* Lists the module under what only its binary says, so that a debug file that comes later can find
 * it. */
static void list_by_image(pd_machine *machine, pd_module *module) {
    const pd_symbol_file *image = module->image;
    uint64_t id_key = module->build_id.size ? 0 : pd_build_id_key(&image->build_id);
    machine->arena.failed |=
        !pd_directory_add(&machine->modules_by_key, id_key, module) ||
        !pd_directory_add(&machine->modules_by_key, pd_name_key(image->debuglink), module);
}

void pd_machine_bind(pd_machine *machine, pd_module *module) {
    const pd_module *listed = machine->modules.items[module->path_index];
    if (!module->build_id.size && listed) module->build_id = listed->build_id;
    module->binary.build_id = (pd_bytes){module->build_id.bytes, module->build_id.size};
    module->binary.is_jit |= module->kind == PD_MODULE_JIT;
    const pd_symbol_file *earlier_image = module->image;
    pd_choose_files(machine, module);
    if (module->image && module->image != earlier_image) list_by_image(machine, module);
    module->bound_in = machine->generation;
    module->dwarf_file_count = SIZE_MAX;
    module->has_told_function = false;
}

/* An event's text uses only the kernel symbols that the user gave. What the host finds depends on
 * which stacks were read before, and the text must not depend on that. */
static void offer_namer(pd_machine *machine) {
    const pd_module *kernel = machine->kernel;
    const pd_symbol_file *used[] = {kernel->debug, kernel->image, kernel->list};
    for (size_t i = 0; i < PD_COUNT(used); i++) {
        if (!used[i] || used[i]->origin.is_sought || used[i]->kind == PD_FILE_EMBEDDED) continue;
        if (!used[i]->extract || used[i]->extract->flags & PD_EXTRACT_NAMES_TEXTS) {
            machine->trace->kernel_namer = &machine->namer;
        }
    }
}

typedef struct {
    size_t first_file;
    pd_map listed_paths;
    pd_warnings refusals;
    pd_buffer *doc;
} user_list;

static void list_if_user(pd_machine *machine, pd_module *module, user_list *list) {
    if (module->bound_in != machine->generation) pd_machine_bind(machine, module);
    const pd_symbol_file *used[] = {module->debug, module->image, module->list,
                                    pd_choose_file_with(machine, module, ".debug_info")};
    bool is_user = false;
    for (size_t i = 0; i < PD_COUNT(used); i++) {
        is_user |= used[i] && used[i]->index >= list->first_file;
    }
    if (is_user && !pd_map_get(&list->listed_paths, module->path_index)) {
        list->doc->failed |= !pd_map_set(&list->listed_paths, module->path_index, 1);
        pd_doc_text(list->doc, NULL, module->binary.path);
    }
    const pd_symbol_file *file = machine->files.items[list->first_file];
    if (!is_user && pd_is_candidate(machine, module, file)) {
        pd_warn_of_refusal(machine, module, file, &list->refusals);
    }
}

/* A dropped folder has thousands of binaries and maps, so such a file must not be compared with
 * every module. */
static void list_users(pd_machine *machine, user_list *list) {
    const pd_symbol_file *file = machine->files.items[list->first_file];
    list_if_user(machine, machine->kernel, list);
    if (file->kind == PD_FILE_ELF || file->kind == PD_FILE_PERF_MAP ||
        file->kind == PD_FILE_JITDUMP) {
        uint64_t keys[] = {pd_build_id_key(&file->build_id), pd_name_key(file->name)};
        for (size_t i = 0; i < PD_COUNT(keys); i++) {
            pd_directory_walk walk = pd_directory_find(&machine->modules_by_key, keys[i]);
            for (pd_module *module; (module = pd_directory_next(&walk));) {
                list_if_user(machine, module, list);
            }
        }
        return;
    }
    for (size_t i = 0; i < machine->modules.count; i++) {
        if (machine->modules.items[i]) list_if_user(machine, machine->modules.items[i], list);
    }
}

static bool is_for_other_recording(const pd_machine *machine, size_t first_file) {
    const pd_symbol_file *last = machine->files.items[machine->files.count - 1];
    return last->index > first_file && last->extract &&
           !pd_may_be_same_recording(last->extract->recording, machine->trace->mark);
}

void pd_machine_apply_files(pd_machine *machine, size_t first_file, pd_buffer *doc) {
    user_list list = {.first_file = first_file, .doc = doc};
    pd_doc_begin_array(doc, "binaries");
    list_users(machine, &list);
    pd_doc_end_array(doc);
    if (list.refusals.count && !list.listed_paths.count) {
        pd_doc_string(doc, "refusal", list.refusals.items[0].message);
    } else if (is_for_other_recording(machine, first_file)) {
        pd_doc_string(doc, "refusal", "These symbols were extracted from another recording.");
    }
    pd_map_free(&list.listed_paths);
    offer_namer(machine);
}

bool pd_module_needs_search(const pd_module *module) {
    bool lacks_image = module->debug && !module->image && !module->list;
    return !pd_module_has_all_symbols(module) || lacks_image || module->unverified;
}
