#include "symbols/unwind/processor.h"

#include "symbols/unwind/instructions.h"

#define CODE(text)                                                                                 \
    { (const uint8_t *)(text), sizeof(text) - 1 }
#define COLUMNS(...)                                                                               \
    { (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}) }
#define R8_TO_R15 8, 9, 10, 11, 12, 13, 14, 15
#define R1_TO_R15 1, 2, 3, 4, 5, 6, 7, R8_TO_R15
#define R1_TO_R31 R1_TO_R15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
#define SKIP PD_NO_COLUMN
#define SKIP_4 SKIP, SKIP, SKIP, SKIP

/* A signal return loads the number of sigreturn or rt_sigreturn, and makes the system call. */
/* clang-format off */
static const pd_processor processors[] = {
    {PD_EM_X86_64, 8, .pc = 16, .sp = 7, .fp = 6, .link = PD_NO_COLUMN,
     .has_frame_record = true, .record_end = 16,
     .sampled = COLUMNS(0, 3, 2, 1, 4, 5, 6, 7, 16, SKIP, SKIP, SKIP, SKIP_4, R8_TO_R15),
     .usual_mask = 0xff0fff,
     .signal_context = COLUMNS(R8_TO_R15, 5, 4, 6, 3, 1, 0, 2, 7, 16),
     .signal_returns = {{CODE("\x48\xc7\xc0\x0f\0\0\0\x0f\x05"), 40}},
     .clone_calls = {CODE("\xb8\x38\0\0\0\x0f\x05"), CODE("\xb8\xb3\x01\0\0\x0f\x05")},
     .call_result = 0, .second_argument = 4,
     .return_instructions = {CODE("\xc3"), CODE("\xf3\xc3")},
     .sets_up_frame = pd_x86_64_sets_up_frame, .reserves_stack = pd_x86_64_reserves_stack,
     .find_call_target = pd_x86_call_target},

    {PD_EM_386, 4, .pc = 8, .sp = 4, .fp = 5, .link = PD_NO_COLUMN,
     .has_frame_record = true, .record_end = 8,
     .sampled = COLUMNS(0, 3, 1, 2, 6, 7, 5, 4, 8),
     .usual_mask = 0xffff, .vdso_has_signal_return = true,
     .signal_context = COLUMNS(SKIP_4, 7, 6, 5, 4, 3, 2, 1, 0, SKIP, SKIP, 8),
     /* The last starts by popping the signal's number, after which it is the one before. */
     .signal_returns = {{CODE("\xb8\xad\0\0\0\xcd\x80"), 160},
                        {CODE("\xb8\x77\0\0\0\xcd\x80"), 0},
                        {CODE("\x58\xb8\x77\0\0\0\xcd\x80"), 4}},
     .clone_calls = {CODE("\xb8\x78\0\0\0\x89\x19\xcd\x80"), CODE("\xb8\xb3\x01\0\0\xcd\x80")},
     .call_result = 0, .second_argument = 1,
     .return_instructions = {CODE("\xc3"), CODE("\xf3\xc3")},
     .sets_up_frame = pd_i386_sets_up_frame, .reserves_stack = pd_i386_reserves_stack,
     .find_call_target = pd_x86_call_target},

    /* The other register is the length of SVE's vectors, on which the size of a frame may depend. */
    {PD_EM_AARCH64, 8, .pc = PD_OTHER_PC, .sp = 31, .fp = 29, .link = 30, .other_numbers = {32, 46},
     .has_frame_record = true, .record_end = 16, .has_floating_record = true,
     .signs_addresses = true, .chain_quirk = PD_CHAIN_LACKS_LINK,
     .sampled = COLUMNS(0, R1_TO_R31, PD_OTHER_PC, SKIP, SKIP_4, SKIP_4, SKIP_4, PD_OTHER_REGISTER),
     .usual_mask = 0x1ffffffff, .vdso_has_signal_return = true,
     .signal_context = COLUMNS(0, R1_TO_R31, PD_OTHER_PC),
     .signal_returns = {{CODE("\x68\x11\x80\xd2\x01\0\0\xd4"), 312}},
     .clone_calls = {CODE("\x88\x1b\x80\xd2\x01\0\0\xd4"), CODE("\x68\x36\x80\xd2\x01\0\0\xd4")},
     .call_result = 0, .second_argument = 1,
     .return_instructions = {CODE("\xc0\x03\x5f\xd6"), CODE("\xff\x0b\x5f\xd6")},
     .sets_up_frame = pd_arm64_sets_up_frame, .reserves_stack = pd_arm64_reserves_stack,
     .has_left_frame = pd_arm64_has_left_frame, .find_call_target = pd_arm64_call_target},

    /* An arm64 kernel gives a 32-bit thread's program counter in its own place for that. */
    {PD_EM_ARM, 4, .pc = 15, .sp = 13, .fp = 11, .link = 14,
     .has_frame_record = true, .record_end = 8, .has_thumb_bit = true,
     .sampled = COLUMNS(0, R1_TO_R15, SKIP_4, SKIP_4, SKIP_4, SKIP_4, 15),
     .usual_mask = 0xffff,
     .signal_context = COLUMNS(0, R1_TO_R15),
     .signal_returns = {{CODE("\x77\x70\xa0\xe3\0\0\0\xef"), 32},
                        {CODE("\xad\x70\xa0\xe3\0\0\0\xef"), 160},
                        {CODE("\x4f\xf0\x77\x07\0\xdf"), 32},
                        {CODE("\x4f\xf0\xad\x07\0\xdf"), 160}},
     .clone_calls = {CODE("\x78\x70\xa0\xe3\0\0\0\xef"), CODE("\x4f\xf0\x78\x07\0\xdf")},
     .call_result = 0, .second_argument = 1,
     .return_instructions = {CODE("\x70\x47"), CODE("\x1e\xff\x2f\xe1")},
     .find_call_target = pd_arm_call_target},

    {PD_EM_RISCV, 8, .pc = PD_OTHER_PC, .sp = 2, .fp = 8, .link = 1,
     .has_frame_record = true, .record_end = 0,
     .sampled = COLUMNS(PD_OTHER_PC, R1_TO_R31),
     .usual_mask = 0xffffffff, .vdso_has_signal_return = true,
     .signal_context = COLUMNS(PD_OTHER_PC, R1_TO_R31),
     .signal_returns = {{CODE("\x93\x08\xb0\x08\x73\0\0\0"), 304}},
     .clone_calls = {CODE("\x93\x08\xc0\x0d\x73\0\0\0"), CODE("\x93\x08\x30\x1b\x73\0\0\0")},
     .call_result = 10, .second_argument = 11,
     .return_instructions = {CODE("\x82\x80"), CODE("\x67\x80\0\0")},
     .sets_up_frame = pd_riscv_sets_up_frame, .reserves_stack = pd_riscv_reserves_stack,
     .has_left_frame = pd_riscv_has_left_frame, .find_call_target = pd_riscv_call_target},

    {PD_EM_PPC64, 8, .pc = PD_OTHER_PC, .sp = 1, .fp = 31, .link = PD_OTHER_REGISTER,
     .other_numbers = {0, 65}, .chain_quirk = PD_CHAIN_HAS_LINK,
     .sampled = COLUMNS(0, R1_TO_R31, PD_OTHER_PC, SKIP, SKIP, SKIP, PD_OTHER_REGISTER),
     .usual_mask = 0x1fffffffffff},
};
/* clang-format on */

const pd_processor *pd_processor_of(const pd_architecture *family, uint64_t mask,
                                    unsigned word_size) {
    const pd_processor *end = processors + PD_COUNT(processors);
    for (const pd_processor *row = processors; !family && row < end; row++) {
        if (row->usual_mask != mask) continue;
        /* The two 32-bit rows have the same mask, so it tells nothing. */
        if (row->word_size == 8) family = pd_architecture_of_elf(row->elf_machine);
    }
    for (const pd_processor *row = processors; family && row < end; row++) {
        if (row->word_size == word_size && (row->elf_machine == family->elf_machines[0] ||
                                            row->elf_machine == family->elf_machines[1])) {
            return row;
        }
    }
    return NULL;
}

unsigned pd_column_of(const pd_processor *processor, uint64_t dwarf_number) {
    if (dwarf_number < PD_NUMBERED_COLUMNS) return (unsigned)dwarf_number;
    if (dwarf_number == processor->other_numbers[0]) return PD_OTHER_PC;
    return dwarf_number == processor->other_numbers[1] ? PD_OTHER_REGISTER : PD_NO_COLUMN;
}

static uint8_t return_column(const pd_processor *processor) {
    return processor->link == PD_NO_COLUMN ? processor->pc : processor->link;
}

void pd_draft_entry_rule(const pd_processor *processor, pd_rule_kind kind, pd_rule_draft *draft) {
    int pushed = processor->link == PD_NO_COLUMN ? processor->word_size : 0;
    *draft = (pd_rule_draft){kind, return_column(processor)};
    draft->cfa = pd_register_plus(processor->sp, pushed);
    if (pushed) draft->columns[processor->pc] = pd_at_cfa(-pushed);
}

void pd_draft_frame_pointer_rule(const pd_processor *processor, pd_rule_draft *draft) {
    *draft = (pd_rule_draft){0};
    if (!processor->has_frame_record) return;
    int64_t word = processor->word_size;
    draft->kind = PD_RULE_FRAME_POINTER;
    draft->return_column = return_column(processor);
    draft->cfa = pd_register_plus(processor->fp, processor->record_end);
    draft->columns[draft->return_column] = pd_at_cfa(-word);
    draft->columns[processor->fp] = pd_at_cfa(-2 * word);
}

void pd_draft_signal_rule(const pd_processor *processor, const pd_signal_return *signal_return,
                          pd_rule_draft *draft) {
    *draft = (pd_rule_draft){PD_RULE_SIGNAL, processor->pc};
    draft->cfa = pd_register_plus(processor->sp, signal_return->context_at);
    for (size_t i = 0; i < processor->signal_context.size; i++) {
        uint8_t column = processor->signal_context.data[i];
        if (column != SKIP) draft->columns[column] = pd_at_cfa((int64_t)i * processor->word_size);
    }
}
