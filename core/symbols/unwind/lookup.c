#include "symbols/unwind/lookup.h"

#include "symbols/unwind/exidx.h"
#include "symbols/unwind/go_table.h"

/* How much code is looked through for the rest of a prologue or an epilogue. */
enum { EDGE_SIZE = 128 };

void pd_unwind_indexes_free(pd_unwind_indexes *indexes) {
    for (size_t i = 0; i < indexes->count; i++) {
        pd_array_free(&indexes->items[i].eh_frame.entries);
        pd_array_free(&indexes->items[i].debug_frame.entries);
    }
    pd_array_free(indexes);
}

/* Gives the section if it has the FDE, and otherwise NULL. */
static const pd_section *search(const pd_unwind_files *files, const pd_symbol_file *file,
                                bool is_eh_frame, uint64_t address, pd_fde *fde) {
    const pd_section *section = pd_find_section(file, is_eh_frame ? ".eh_frame" : ".debug_frame");
    if (!section) return NULL;
    if (!pd_array_cover(files->indexes, section->file->index)) {
        files->reads->is_out_of_memory = true;
        return NULL;
    }
    pd_file_indexes *indexes = &files->indexes->items[section->file->index];
    const pd_section *header = is_eh_frame ? pd_find_section(file, ".eh_frame_hdr") : NULL;
    pd_cfi_index *index = is_eh_frame ? &indexes->eh_frame : &indexes->debug_frame;
    return pd_find_fde(files->reads, section, header, index, address, fde) ? section : NULL;
}

/* A debug file is not looked for while the binary's own table may still answer. */
static const pd_section *find_fde(const pd_unwind_files *files, uint64_t address, pd_fde *fde) {
    if (files->reads->is_waiting) return NULL;
    const pd_section *section = search(files, files->image, true, address, fde);
    if (section || files->reads->is_waiting) return section;
    return search(files, files->find_file_with(files, ".debug_frame"), false, address, fde);
}

/* glibc's _start says that it has no caller only after its landing pad, `endbr64` or `bti`. Every
 * process has a page fault at that first instruction. */
static bool starts_outermost_function(const pd_fde *fde, const pd_processor *processor,
                                      uint64_t address) {
    enum { LANDING_PAD_SIZE = 4 };
    if (address != fde->start) return false;
    pd_rule_draft next = {0};
    return pd_run_fde(fde, processor, address + LANDING_PAD_SIZE, &next) &&
           next.kind == PD_RULE_OUTERMOST;
}

static bool draft_from_cfi(const pd_unwind_files *files, const pd_code_place *place,
                           uint64_t address, pd_rule_draft *draft) {
    pd_fde fde;
    const pd_section *section = find_fde(files, address, &fde);
    if (!section) return false;
    if (section->machine != place->processor->elf_machine) return true;
    if (!pd_run_fde(&fde, place->processor, address, draft)) {
        pd_note_damage(files->reads, section->file, "a program in its unwind table cannot be run");
        draft->kind = PD_RULE_NONE;
    } else if (starts_outermost_function(&fde, place->processor, address)) {
        draft->kind = PD_RULE_OUTERMOST;
    }
    return true;
}

/* This comes before a Go program's .debug_frame, which does not tell where it switches stacks. */
static bool draft_from_go_table(const pd_unwind_files *files, const pd_code_place *place,
                                uint64_t address, pd_rule_draft *draft) {
    pd_go_frame frame;
    if (!pd_find_go_frame(files->reads, files->image, address, &frame)) return false;
    if (!pd_infer_signal_rule(files, place, draft))
        pd_draft_go_rule(place->processor, &frame, draft);
    return true;
}

static bool draft_from_exidx(const pd_unwind_files *files, const pd_code_place *place,
                             uint64_t address, pd_rule_draft *draft) {
    pd_arm_range function;
    if (place->processor->elf_machine != PD_EM_ARM || files->reads->is_waiting ||
        !pd_draft_exidx_rule(files->reads, files->image, address, &function, draft)) {
        return false;
    }
    if (!place->is_return_address && draft->kind == PD_RULE_EXACT) {
        /* An instruction is decoded only when four bytes are left. */
        uint64_t size = PD_MIN(function.end - address, EDGE_SIZE) + 2;
        pd_bytes code = pd_file_bytes(files->reads, files->image, place->offset, size);
        pd_correct_arm_rule(code, address, function, draft);
    }
    return true;
}

/* The kernel's chain goes by the frame pointer, which is set a little after the link register is
 * saved, and restored a little before a table says so. There that register is the way to the
 * caller. */
static void prefer_link_register(const pd_unwind_files *files, const pd_code_place *place,
                                 pd_rule_draft *draft) {
    enum { EPILOGUE_SIZE = 32 };
    pd_draft_recovery *link = &draft->columns[place->processor->link];
    if (link->kind != PD_AT_CFA_OFFSET || place->offset < EPILOGUE_SIZE) return;
    pd_bytes code = pd_file_bytes(files->reads, files->image, place->offset - EPILOGUE_SIZE,
                                  EPILOGUE_SIZE + EDGE_SIZE);
    if (code.size <= EPILOGUE_SIZE) return;
    pd_bytes rest = {code.data + EPILOGUE_SIZE, code.size - EPILOGUE_SIZE};
    if (pd_arm64_is_in_prologue(rest) || pd_arm64_has_left_frame(code, EPILOGUE_SIZE)) {
        *link = (pd_draft_recovery){0};
    }
}

/* A call that never returns can also end where the next function starts. */
static bool is_function_returned_to(const pd_unwind_files *files, const pd_code_place *place) {
    uint64_t address = pd_linked_address(files->image, place->offset);
    pd_fde fde;
    return search(files, files->image, true, address, &fde) && fde.start == address &&
           pd_call_at(files, place->processor, place->offset, true).kind == PD_NO_CALL;
}

static pd_stack_start start_at(const pd_unwind_files *files, const pd_code_place *place,
                               const pd_rule_draft *draft) {
    if (draft->kind == PD_RULE_OUTERMOST || draft->kind == PD_RULE_SIGNAL ||
        files->reads->is_waiting) {
        return PD_NO_START;
    }
    if (place->is_return_address) {
        return is_function_returned_to(files, place) ? PD_START_OF_CONTEXT : PD_NO_START;
    }
    /* glibc's wrapper has no table entry here on x86, and elsewhere has that of a leaf. */
    bool may_be_wrapper =
        draft->kind != PD_RULE_EXACT || draft->columns[draft->return_column].kind == PD_UNCHANGED;
    return may_be_wrapper && pd_follows_clone_call(files, place) ? PD_START_OF_NEW_THREAD
                                                                 : PD_NO_START;
}

void pd_draft_rule(const pd_unwind_files *files, const pd_code_place *place, pd_rule_draft *draft) {
    *draft = (pd_rule_draft){0};
    uint64_t address = pd_linked_address(files->image, place->offset - place->is_return_address);
    if (place->is_return_address && place->function.size && place->into_function == 0) {
        if (!pd_infer_signal_rule(files, place, draft)) draft->kind = PD_RULE_OUTERMOST;
    } else if (!draft_from_go_table(files, place, address, draft) &&
               !draft_from_cfi(files, place, address, draft) &&
               !draft_from_exidx(files, place, address, draft)) {
        *draft = (pd_rule_draft){0};
        if (!pd_infer_signal_rule(files, place, draft)) pd_infer_rule(files, place, draft);
    } else if (draft->kind == PD_RULE_SIGNAL && !draft->columns[place->processor->sp].kind) {
        /* The vDSOs of arm64 and RISC-V mark a signal frame, but do not describe it. */
        pd_infer_signal_rule(files, place, draft);
    } else if (place->processor->chain_quirk == PD_CHAIN_LACKS_LINK && !place->is_return_address) {
        prefer_link_register(files, place, draft);
    }
    draft->start = start_at(files, place, draft);
}

bool pd_offset_into_table_entry(const pd_unwind_files *files, uint64_t offset, uint64_t *into) {
    uint64_t address = pd_linked_address(files->image, offset);
    pd_go_frame frame;
    if (pd_find_go_frame(files->reads, files->image, address, &frame)) {
        *into = address - frame.start;
        return true;
    }
    pd_fde fde;
    if (!find_fde(files, address, &fde)) return false;
    *into = address - fde.start;
    return true;
}

pd_call pd_call_at(const pd_unwind_files *files, const pd_processor *processor, uint64_t offset,
                   bool is_return_address) {
    if (!is_return_address) {
        pd_bytes code = pd_file_bytes(files->reads, files->image, offset, PD_LONGEST_CALL);
        return code.size ? pd_x86_call_at(code.data, processor->word_size == 8) : (pd_call){0};
    }
    pd_call_test *ends_with_call = pd_call_test_of(processor->elf_machine);
    pd_call call = {0};
    if (!ends_with_call || offset < PD_LONGEST_CALL) return call;
    pd_bytes code =
        pd_file_bytes(files->reads, files->image, offset - PD_LONGEST_CALL, PD_LONGEST_CALL);
    if (code.size < PD_LONGEST_CALL) return call;
    call.kind = !ends_with_call(code.data)                               ? PD_NO_CALL
                : processor->find_call_target(code.data, &call.distance) ? PD_DIRECT_CALL
                                                                         : PD_INDIRECT_CALL;
    return call;
}
