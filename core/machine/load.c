#include "machine/load.h"

#include "base/document.h"
#include "machine/loading.h"

enum { START_SIZE = 4096, LONGEST_NAME = 200 };

void pd_loading_want(pd_loading *loading, pd_buffer *into, uint64_t offset, size_t size) {
    if (size && !pd_array_push(&loading->ranges, (pd_wanted_range){into, offset, size})) {
        loading->is_out_of_memory = true;
    }
}

pd_symbol_file *pd_loading_new_file(pd_loading *loading, pd_file_kind kind, pd_bytes name) {
    pd_symbol_file *file = pd_array_reserve(&loading->files, 1) ? calloc(1, sizeof *file) : NULL;
    if (!file) {
        loading->is_out_of_memory = true;
        return NULL;
    }
    file->kind = kind;
    file->name = pd_arena_copy(&loading->machine->arena, name);
    file->sought_for = loading->sought_for;
    return loading->files.items[loading->files.count++] = file;
}

void *pd_loading_new_reader(pd_loading *loading, size_t size, void (*free_reader)(void *reader)) {
    loading->reader = calloc(1, size);
    loading->free_reader = free_reader;
    loading->is_out_of_memory |= !loading->reader;
    return loading->reader;
}

static void choose_reader(pd_loading *loading) {
    bool is_elf = pd_bytes_start_with(pd_buffer_bytes(&loading->start), PD_LITERAL("\177ELF"));
    (is_elf ? pd_load_elf : pd_load_listing)(loading);
}

static void describe_refusal(pd_loading *loading) {
    pd_bytes name = pd_ending(loading->name, LONGEST_NAME);
    if (!name.size) name = PD_LITERAL("A file of symbols");
    pd_problem problem = {0};
    pd_fail(&problem, "symbols-unusable", PD_NO_OFFSET, "%.*s %s.", PD_BYTES_ARGS(name),
            loading->refusal);
    pd_doc_string(&loading->document, "refusal", problem.message);
    if (!loading->sought_for) {
        pd_warn(&loading->machine->trace->warnings, problem.code, 1, PD_NO_OFFSET, "%s",
                problem.message);
    }
}

/* The machine's files from `first` on are those of this loading. */
static void describe_users(pd_machine *machine, size_t first, pd_buffer *doc) {
    pd_doc_begin_array(doc, "binaries");
    for (size_t i = 0; i < machine->modules.count; i++) {
        pd_module *module = machine->modules.items[i];
        if (!module) continue;
        /* Binding looks at every file, and a dropped folder has thousands. */
        bool is_touched = !module->bound_in;
        for (size_t j = first; j < machine->files.count && !is_touched; j++) {
            is_touched = pd_module_may_use(module, machine->kernel, machine->files.items[j]);
        }
        if (is_touched) pd_machine_bind(machine, module);
        const pd_symbol_file *used[] = {module->debug, module->image, module->listing};
        bool is_user = false;
        for (size_t j = 0; j < PD_COUNT(used); j++) is_user |= used[j] && used[j]->index >= first;
        if (is_user) pd_doc_text(doc, NULL, module->binary.path);
    }
    pd_doc_end_array(doc);
}

static bool hand_over(pd_loading *loading) {
    static const char *const kinds[] = {[PD_FILE_ELF] = "elf",
                                        [PD_FILE_KALLSYMS] = "kallsyms",
                                        [PD_FILE_PERF_MAP] = "perf-map",
                                        [PD_FILE_EXTRACT] = "extract"};
    pd_machine *machine = loading->machine;
    size_t first = machine->files.count;
    size_t symbol_count = 0;
    pd_doc_string(&loading->document, "kind", kinds[loading->files.items[0]->kind]);
    for (size_t i = 0; i < loading->files.count; i++) {
        pd_symbol_file *file = loading->files.items[i];
        loading->files.items[i] = NULL;
        if (!pd_machine_add_file(machine, file)) return false;
        symbol_count += file->table.entries.count;
    }
    pd_doc_number(&loading->document, "symbols", (int64_t)symbol_count);
    if (loading->sought_for) return true;
    describe_users(machine, first, &loading->document);
    pd_machine_offer_namer(machine);
    return true;
}

static pd_step finish(pd_loading *loading) {
    if (loading->is_out_of_memory) return pd_task_out_of_memory(&loading->task);
    pd_doc_begin_object(&loading->document, NULL);
    if (loading->refusal) describe_refusal(loading);
    bool is_done = loading->refusal || hand_over(loading);
    pd_doc_end_object(&loading->document);
    if (!is_done || loading->document.failed || loading->machine->arena.failed) {
        return pd_task_out_of_memory(&loading->task);
    }
    loading->task.output = pd_buffer_bytes(&loading->document);
    return PD_STEP_OUTPUT;
}

static pd_step step_loading(pd_task *task) {
    pd_loading *loading = (pd_loading *)task;
    if (task->error.code) return PD_STEP_FAILED;
    if (loading->document.size) return PD_STEP_END;
    if (loading->ranges_asked) {
        loading->ranges.items[loading->ranges_asked - 1].into->size += task->request.received;
    }
    while (!loading->refusal && !loading->is_out_of_memory) {
        if (loading->ranges_asked < loading->ranges.count) {
            pd_wanted_range range = loading->ranges.items[loading->ranges_asked++];
            uint8_t *data = pd_buffer_reserve(range.into, range.size);
            if (!data) return pd_task_out_of_memory(task);
            return pd_task_read(task, 0, range.offset, data, range.size);
        }
        pd_load_stage *stage = loading->next;
        if (!stage) break;
        loading->next = NULL;
        loading->ranges.count = loading->ranges_asked = 0;
        stage(loading);
    }
    return finish(loading);
}

static void free_loading(pd_task *task) {
    pd_loading *loading = (pd_loading *)task;
    for (size_t i = 0; i < loading->files.count; i++) {
        if (loading->files.items[i]) pd_symbol_file_free(loading->files.items[i]);
    }
    if (loading->reader) loading->free_reader(loading->reader);
    pd_array_free(&loading->files);
    pd_array_free(&loading->ranges);
    pd_buffer_free(&loading->start);
    pd_buffer_free(&loading->document);
    free(loading);
}

pd_task *pd_symbols_load(pd_machine *machine, pd_bytes name, uint64_t size, bool is_sought) {
    pd_loading *loading = calloc(1, sizeof *loading);
    if (!loading) return NULL;
    loading->task.step = step_loading;
    loading->task.free = free_loading;
    loading->machine = machine;
    loading->name = pd_arena_copy(&machine->arena, name);
    loading->size = size;
    loading->sought_for = is_sought ? machine->wanted : NULL;
    loading->next = choose_reader;
    pd_loading_want(loading, &loading->start, 0, START_SIZE);
    return &loading->task;
}
