#include "tracefs/labels.h"

#include "model/syscall_names.h"
#include "tracefs/print/passage.h"
#include "tracefs/print/pointers.h"

typedef struct {
    pd_label label;
    const pd_print_program *program;
    pd_print_passage passage;
} printed_label;

static bool add_printed(const pd_label *label, const pd_event *event, const pd_value *value,
                        pd_kernel_namer *namer, pd_buffer *out) {
    (void)value;
    const printed_label *self = (const printed_label *)label;
    return pd_print_run_passage(self->program, self->passage, event, namer, out);
}

static pd_pattern_places spell_printed(const pd_label *label, pd_spelling *spelling,
                                       pd_pattern_places from, bool has_namer) {
    return pd_print_spell_passage(((const printed_label *)label)->passage, spelling, from,
                                  has_namer);
}

static const pd_label *new_printed_label(const pd_print_program *program, pd_print_passage passage,
                                         pd_arena *arena) {
    printed_label *made = passage.first ? pd_arena_new(arena, printed_label, 1) : NULL;
    if (!made) return NULL;
    bool names_code = passage.first->show == PD_SHOW_EXTENSION &&
                      pd_extension_names_code(passage.first->extension);
    *made = (printed_label){{add_printed, spell_printed, names_code}, program, passage};
    return &made->label;
}

static bool is_called(const pd_tracefs_field *field, const char *name) {
    return pd_bytes_equal(field->name, pd_bytes_of(name));
}

/* The kernel prints a system call's number and result as numbers. The number is the first field,
 * and the result the second of an exit's two. */
static void add_syscall_labels(const pd_tracefs_format *format, const pd_label **labels,
                               pd_bytes arch, pd_arena *arena) {
    bool is_raw = pd_bytes_equal(format->system, PD_LITERAL("raw_syscalls"));
    if (!is_raw && !pd_bytes_equal(format->system, PD_LITERAL("syscalls"))) return;
    const pd_tracefs_field *fields = format->fields;
    if (format->field_count == 0 || fields->is_sequence) return;
    if (is_called(fields, "id") || is_called(fields, "__syscall_nr") || is_called(fields, "nr")) {
        labels[0] = pd_new_syscall_label(arch, arena);
    }
    if (pd_bytes_start_with(format->name, PD_LITERAL("sys_exit")) && format->field_count == 2 &&
        is_called(&fields[1], "ret") && !fields[1].is_sequence) {
        labels[1] = &pd_syscall_result_label;
    }
}

const pd_label **pd_tracefs_labels(const pd_tracefs_format *format, const pd_print_program *program,
                                   pd_bytes arch, pd_arena *arena) {
    size_t count = format->field_count;
    const pd_label **labels = pd_arena_new(arena, const pd_label *, count + 1);
    pd_print_passage *passages = calloc(count + 1, sizeof *passages);
    arena->failed |= !passages || (program && !pd_print_find_passages(program, passages));
    for (size_t i = 0; i < count && !arena->failed; i++) {
        labels[i] = new_printed_label(program, passages[i], arena);
    }
    free(passages);
    if (!arena->failed) add_syscall_labels(format, labels, arch, arena);
    return arena->failed ? NULL : labels;
}
