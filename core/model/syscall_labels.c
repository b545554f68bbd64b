/* The labels of a system call's number and result. */
#include "model/label.h"
#include "model/syscall_names.h"
#include "model/value_text.h"

/* No architecture that has a table numbers its calls past this. */
enum { SYSCALL_COUNT = 512, FIRST_INTERNAL_ERRNO = 512, LAST_INTERNAL_ERRNO = 516 };

pd_bytes pd_syscall_errno_name(int64_t number) {
    /* Tracepoints fire before the kernel turns these into a restart or EINTR. */
    static const char *const internal[] = {
        "ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD", "ERESTART_RESTARTBLOCK",
    };
    bool is_internal = number >= FIRST_INTERNAL_ERRNO && number <= LAST_INTERNAL_ERRNO;
    return is_internal ? pd_bytes_of(internal[number - FIRST_INTERNAL_ERRNO])
                       : pd_errno_name(number);
}

static bool add_result(const pd_label *label, const pd_event *event, const pd_value *value,
                       pd_kernel_namer *namer, pd_buffer *out) {
    (void)label, (void)event, (void)namer;
    if (value->i >= 0 || value->i < -LAST_INTERNAL_ERRNO) return false;
    pd_bytes name = pd_syscall_errno_name(-value->i);
    pd_buffer_add_bytes(out, name);
    return name.size;
}

static pd_pattern_places spell_result(const pd_label *label, pd_spelling *spelling,
                                      pd_pattern_places from, bool has_namer) {
    pd_pattern_places to = pd_errno_label.spell(label, spelling, from, has_namer);
    for (int number = FIRST_INTERNAL_ERRNO; number <= LAST_INTERNAL_ERRNO; number++) {
        to |= pd_spell_word(spelling, from, pd_syscall_errno_name(number));
    }
    return to;
}

const pd_label pd_syscall_result_label = {add_result, spell_result};

typedef struct {
    pd_label label;
    pd_bytes arch;
} number_label;

static bool add_name(const pd_label *label, const pd_event *event, const pd_value *value,
                     pd_kernel_namer *namer, pd_buffer *out) {
    (void)event, (void)namer;
    if (value->u >= SYSCALL_COUNT) return false;
    pd_bytes name = pd_syscall_name(((const number_label *)label)->arch, (int32_t)value->u);
    pd_buffer_add_bytes(out, name);
    return name.size;
}

static pd_pattern_places spell_name(const pd_label *label, pd_spelling *spelling,
                                    pd_pattern_places from, bool has_namer) {
    (void)has_namer;
    pd_pattern_places to = pd_spell_run(spelling, from, PD_DECIMAL_DIGITS);
    for (int32_t number = 0; number < SYSCALL_COUNT; number++) {
        pd_bytes name = pd_syscall_name(((const number_label *)label)->arch, number);
        if (name.size) to |= pd_spell_word(spelling, from, name);
    }
    return to;
}

const pd_label *pd_new_syscall_label(pd_bytes arch, pd_arena *arena) {
    bool has_table = pd_syscall_name(arch, 1).size;
    number_label *made = has_table ? pd_arena_new(arena, number_label, 1) : NULL;
    if (!made) return NULL;
    *made = (number_label){{add_name, spell_name}, pd_arena_copy(arena, arch)};
    return &made->label;
}
