/* Rules for code that no table covers, from what the code itself shows. Following the frame pointer
 * through a function that keeps none would skip callers unnoticed, so that needs evidence. */
#include "base/cursor.h"
#include "symbols/unwind/lookup.h"

enum {
    LONGEST_PROLOGUE = 256,
    LONGEST_EPILOGUE = 32,
    /* How much code on each side tells whether a binary without names keeps frame pointers. */
    NEIGHBOURHOOD = 8192,
    /* The most that a function without a name is taken to have before an address, failing that. */
    SHORT_FUNCTION = 256,
    /* The loader's first instructions have no table entry, and a stripped loader no name for them.
     */
    ENTRY_POINT_SIZE = 96,
};

/* The code around a place, which is `at` bytes into it. It is empty if the file has none there. */
typedef struct {
    pd_bytes code;
    size_t at;
} excerpt;

static excerpt code_around(const pd_unwind_files *files, uint64_t offset, uint64_t before,
                           uint64_t after) {
    before = PD_MIN(before, offset);
    pd_bytes code = pd_file_bytes(files->reads, files->image, offset - before, before + after);
    return code.size > before ? (excerpt){code, (size_t)before} : (excerpt){0};
}

static bool has_at(pd_bytes code, size_t at, pd_bytes pattern) {
    return pattern.size && at < code.size &&
           pd_bytes_start_with((pd_bytes){code.data + at, code.size - at}, pattern);
}

bool pd_infer_signal_rule(const pd_unwind_files *files, const pd_code_place *place,
                          pd_rule_draft *draft) {
    const pd_processor *processor = place->processor;
    excerpt near =
        code_around(files, place->offset, PD_LONGEST_SIGNAL_RETURN, PD_LONGEST_SIGNAL_RETURN);
    for (size_t i = 0; i < PD_COUNT(processor->signal_returns); i++) {
        const pd_signal_return *row = &processor->signal_returns[i];
        /* A thread that is in the system call is at the end of the code. */
        size_t reach = place->is_return_address ? 0 : PD_MIN(row->code.size, near.at);
        for (size_t back = 0; back <= reach; back++) {
            if (!has_at(near.code, near.at - back, row->code)) continue;
            pd_draft_signal_rule(processor, row, draft);
            return true;
        }
    }
    return false;
}

bool pd_follows_clone_call(const pd_unwind_files *files, const pd_code_place *place) {
    excerpt near = code_around(files, place->offset, PD_LONGEST_CLONE_CALL, 1);
    for (size_t i = 0; i < PD_COUNT(place->processor->clone_calls); i++) {
        pd_bytes call = place->processor->clone_calls[i];
        if (has_at(near.code, near.at - call.size, call)) return true;
    }
    return false;
}

static bool is_return_at(const pd_processor *processor, pd_bytes code, size_t at) {
    const pd_bytes *instructions = processor->return_instructions;
    return has_at(code, at, instructions[0]) || has_at(code, at, instructions[1]);
}

/* The code at a file's entry point makes a call or two, and never returns. */
static bool is_at_entry_point(const pd_unwind_files *files, const pd_code_place *place) {
    enum { CLASS_AT = 4, BYTE_ORDER_AT = 5, ENTRY_AT = 24, CLASS_64 = 2, BIG_ENDIAN_ORDER = 2 };
    pd_bytes header = pd_file_bytes(files->reads, files->image, 0, ENTRY_AT + 8);
    if (header.size < ENTRY_AT + 8) return false;
    uint64_t entry = pd_load_uint(header.data + ENTRY_AT, header.data[CLASS_AT] == CLASS_64 ? 8 : 4,
                                  header.data[BYTE_ORDER_AT] == BIG_ENDIAN_ORDER);
    uint64_t into = pd_linked_address(files->image, place->offset) - (entry & ~1ULL);
    if (!entry || into > (place->is_return_address ? ENTRY_POINT_SIZE : 0)) return false;
    pd_bytes code = pd_file_bytes(files->reads, files->image, place->offset - into, into);
    for (size_t at = 0; at < code.size; at++) {
        if (is_return_at(place->processor, code, at)) return false;
    }
    return true;
}

static bool is_thread_start(const pd_unwind_files *files, const pd_code_place *place) {
    static const char *const names[] = {
        "_start", "_dl_start_user", "thread_start", "__thread_start", "__start_thread",
        "runtime.goexit", "runtime.mstart", "runtime.rt0_go",
        /* The parent thread runs in these too, but there they call nothing. */
        "clone", "__clone", "clone3", "__clone3", "__bionic_clone"};
    enum { CLONE_NAMES = 5 };
    pd_bytes name = place->function;
    if (!name.size) return is_at_entry_point(files, place);
    /* Go gives this ending to the functions that are written in assembly. */
    if (pd_bytes_equal(pd_ending(name, 5), PD_LITERAL(".abi0"))) name.size -= 5;
    for (size_t i = 0; i < PD_COUNT(names) - (place->is_return_address ? 0 : CLONE_NAMES); i++) {
        if (pd_bytes_equal(name, pd_bytes_of(names[i]))) return true;
    }
    return false;
}

/* How many words a lazy PLT of x86 has pushed. Each entry pushes one and jumps to the first, which
 * pushes another. */
static int pushed_by_x86_plt(pd_bytes start, pd_bytes here, uint64_t into) {
    enum { ENTRY_SIZE = 16 };
    if (into < ENTRY_SIZE &&
        (has_at(start, 0, PD_LITERAL("\xff\x35")) || has_at(start, 0, PD_LITERAL("\xff\xb3")))) {
        return into ? 2 : 1;
    }
    return has_at(here, 0, PD_LITERAL("\xe9")) || has_at(here, 0, PD_LITERAL("\xf2\xe9"));
}

/* Only GNU ld and gold describe their stubs, and only for x86. */
static bool infer_for_plt(const pd_unwind_files *files, const pd_code_place *place,
                          uint64_t address, pd_rule_draft *draft) {
    static const char *const names[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    const pd_processor *processor = place->processor;
    for (size_t i = 0; i < PD_COUNT(names) && !place->is_return_address; i++) {
        const pd_section *plt = pd_find_section(files->image, names[i]);
        if (!plt || address - plt->address >= plt->size) continue;
        uint64_t into = address - plt->address;
        pd_draft_entry_rule(processor, PD_RULE_INFERRED, draft);
        pd_bytes start = pd_section_bytes(files->reads, plt, 0, 4);
        int words = 0;
        if (processor->link == PD_NO_COLUMN) {
            words = pushed_by_x86_plt(start, pd_section_bytes(files->reads, plt, into, 2), into);
        } else if (into < 32 && (has_at(start, 0, PD_LITERAL("\xf0\x7b\xbf\xa9")) ||
                                 has_at(start, 0, PD_LITERAL("\x5f\x24\x03\xd5")))) {
            /* The first entry of arm64 pushes two words, after a `bti` if it has one. */
            words = into > (start.data[0] == 0x5f ? 4 : 0) ? 2 : 0;
        }
        draft->cfa.offset += (int64_t)words * processor->word_size;
        return true;
    }
    return false;
}

/* GCC moves a function's unlikely code to a symbol of its own, which is entered by a jump. */
static bool is_cold_part(pd_bytes function) {
    return strstr((const char *)function.data, ".cold");
}

typedef struct {
    size_t setups;
    size_t reserves;
    size_t last_setup;
} frame_count;

static void count_frames(const pd_processor *processor, pd_bytes code, size_t start, size_t end,
                         frame_count *count) {
    for (size_t at = start; processor->sets_up_frame && at < end; at++) {
        count->reserves += processor->reserves_stack(code, at);
        if (!processor->sets_up_frame(code, at)) continue;
        count->setups++;
        count->last_setup = at;
    }
}

static void infer_for_named(const pd_unwind_files *files, const pd_code_place *place,
                            pd_rule_draft *draft) {
    const pd_processor *processor = place->processor;
    uint64_t into = PD_MIN(place->into_function, place->offset);
    pd_bytes code = pd_file_bytes(files->reads, files->image, place->offset - into,
                                  PD_MIN(into, NEIGHBOURHOOD));
    frame_count count = {0};
    count_frames(processor, code, 0, PD_MIN(code.size, LONGEST_PROLOGUE), &count);
    if (count.setups) {
        pd_draft_frame_pointer_rule(processor, draft);
        /* After a function has called itself, a stale link register looks like a fresh one. */
        if (processor->link != PD_NO_COLUMN) return;
    } else if (processor->sets_up_frame && !place->is_return_address && code.size == into &&
               !is_cold_part(place->function)) {
        /* A stale return address can only be in room that the function has reserved. */
        count_frames(processor, code, LONGEST_PROLOGUE, code.size, &count);
        if (!count.reserves && !count.setups) {
            pd_draft_entry_rule(processor, PD_RULE_INFERRED, draft);
        }
    }
    draft->entry_reach = (uint32_t)PD_MIN(into, INT32_MAX);
}

/* Where frame pointers are kept, about every function that reserves stack sets one up. Elsewhere
 * few do, though the C runtime adds one to every binary. */
static void infer_for_unnamed(const pd_unwind_files *files, const pd_code_place *place,
                              pd_rule_draft *draft) {
    /* Instructions are found by their alignment, so the excerpt starts on a word. */
    excerpt near =
        code_around(files, place->offset, NEIGHBOURHOOD + place->offset % 4, NEIGHBOURHOOD);
    frame_count count = {0};
    count_frames(place->processor, near.code, 0, near.at, &count);
    size_t since_setup = near.at - count.last_setup;
    bool has_setup_before = count.setups > 0;
    count_frames(place->processor, near.code, near.at, near.code.size, &count);
    bool keeps_frames =
        has_setup_before && count.setups > 2 && count.setups * 3 >= count.reserves * 2;
    if (keeps_frames) pd_draft_frame_pointer_rule(place->processor, draft);
    draft->entry_reach =
        (uint32_t)(keeps_frames ? since_setup : PD_MIN(since_setup, SHORT_FUNCTION));
}

void pd_infer_rule(const pd_unwind_files *files, const pd_code_place *place, pd_rule_draft *draft) {
    if (files->reads->is_waiting) return;
    uint64_t address = pd_linked_address(files->image, place->offset - place->is_return_address);
    if (infer_for_plt(files, place, address, draft)) return;
    const pd_processor *processor = place->processor;
    excerpt here = {0};
    if (!place->is_return_address) {
        here = code_around(files, place->offset, LONGEST_EPILOGUE + place->offset % 4, 4);
    }
    bool is_at_start = place->function.size && place->into_function == 0 &&
                       !place->is_return_address && !is_cold_part(place->function);
    if (is_thread_start(files, place)) {
        draft->kind = PD_RULE_OUTERMOST;
    } else if (is_at_start || is_return_at(processor, here.code, here.at)) {
        pd_draft_entry_rule(processor, PD_RULE_INFERRED, draft);
    } else if (place->is_generated) {
        pd_draft_frame_pointer_rule(processor, draft);
    } else if (!processor->has_left_frame || !processor->has_left_frame(here.code, here.at)) {
        (place->function.size ? infer_for_named : infer_for_unnamed)(files, place, draft);
        if (place->is_return_address) draft->entry_reach = 0;
    }
}

/* Every call that the vDSO makes stays inside it, so a return to it from elsewhere is a signal
 * handler's. On 32-bit x86 it has two kinds of signal return, and the way into the kernel. */
void pd_infer_vdso_rule(const pd_code_place *place, pd_rule_draft *draft) {
    /* The frame of rt_sigreturn has a pointer to its own siginfo:
     * sp + 4 + 156 * (*(sp + 4) == sp + 12). */
    static const uint8_t i386_context[] = {0x74, 4,   0x06, 0x74, 12, 0x29,
                                           0x08, 156, 0x1e, 0x74, 4,  0x22};
    /* __kernel_vsyscall has pushed ecx, edx and then ebp, by which it is known:
     * sp + 16 * (*sp == ebp). */
    static const uint8_t i386_system_call[] = {0x74, 0,    0x06, 0x75, 0,   0x29,
                                               0x40, 0x1e, 0x74, 0,    0x22};
    const pd_processor *processor = place->processor;
    bool is_i386 = processor->elf_machine == PD_EM_386;
    if (place->is_return_address && processor->vdso_has_signal_return) {
        pd_draft_signal_rule(processor, &processor->signal_returns[0], draft);
        if (!is_i386) return;
        draft->cfa = (pd_draft_recovery){PD_IS_EXPRESSION,
                                         .expression = {i386_context, sizeof i386_context}};
    } else if (is_i386 && !place->is_return_address) {
        pd_draft_entry_rule(processor, PD_RULE_INFERRED, draft);
        draft->cfa = (pd_draft_recovery){PD_IS_EXPRESSION,
                                         .expression = {i386_system_call, sizeof i386_system_call}};
    }
}
