/* What unwinding has to know of each instruction set. Registers are given as columns. */
#ifndef PD_SYMBOLS_UNWIND_PROCESSOR_H
#define PD_SYMBOLS_UNWIND_PROCESSOR_H

#include "symbols/architecture.h"
#include "symbols/unwind/rule.h"

/* The code that a signal handler returns to, and where the kernel has then saved the registers. */
typedef struct {
    pd_bytes code;
    uint16_t context_at; /* From the stack pointer. */
} pd_signal_return;

enum { PD_LONGEST_SIGNAL_RETURN = 9, PD_LONGEST_CLONE_CALL = 9 };

/* What the user frames that the kernel collects for `perf record -g` get wrong. */
typedef enum {
    PD_CHAIN_IS_PLAIN,
    PD_CHAIN_LACKS_LINK, /* The caller of a function that has no frame is left out. */
    PD_CHAIN_HAS_LINK,   /* The link register is the second entry, even where it is stale. */
} pd_chain_quirk;

typedef struct {
    uint16_t elf_machine;
    uint8_t word_size;
    uint8_t pc;
    uint8_t sp;
    uint8_t fp;
    uint8_t link;             /* PD_NO_COLUMN where a call pushes its return address. */
    uint8_t other_numbers[2]; /* The DWARF numbers of the last two columns; 0 for none. */
    /* A frame pointer leads to the caller's frame pointer and the return address, side by side.
     * They end this far above it. */
    uint8_t record_end;
    bool has_frame_record;
    bool has_floating_record; /* They may be anywhere in the frame, and not just at its top. */
    bool has_thumb_bit;       /* The low bit of a code address selects an instruction set. */
    bool signs_addresses;     /* The bits above the address space may hold a signature. */
    bool vdso_has_signal_return;
    pd_chain_quirk chain_quirk;
    /* The register for each bit of a sample's mask, as asm/perf_regs.h numbers them. */
    pd_bytes sampled;
    uint64_t usual_mask;     /* What perf asks for with --call-graph dwarf. */
    pd_bytes signal_context; /* The registers in `struct sigcontext`, in its order. */
    pd_signal_return signal_returns[4];
    /* The code that loads the number of clone or clone3, and makes the system call. */
    pd_bytes clone_calls[2];
    uint8_t call_result;     /* Of a system call. */
    uint8_t second_argument; /* Of a system call, which leaves it as it was. */
    pd_bytes return_instructions[2];
    /* The rest may be NULL. The first tells whether the instruction at `at` points the frame
     * pointer at a new record. */
    bool (*sets_up_frame)(pd_bytes code, size_t at);
    /* Whether it moves the stack pointer down past bytes that it does not write. */
    bool (*reserves_stack)(pd_bytes code, size_t at);
    /* Whether the code that leads straight to `at` has restored the caller's frame pointer. Where a
     * call pushes its return address, the stack shows that. */
    bool (*has_left_frame)(pd_bytes code, size_t at);
    /* As pd_call_test, but for direct calls only. `distance` is from the end of `code`. */
    bool (*find_call_target)(const uint8_t *code, int32_t *distance);
} pd_processor;

/* That of a thread with words of this size. Where the recording does not name the architecture, the
 * mask of its sampled registers tells. NULL for one that cannot be unwound. */
const pd_processor *pd_processor_of(const pd_architecture *family, uint64_t mask,
                                    unsigned word_size);

/* PD_NO_COLUMN for a register that is not followed. */
unsigned pd_column_of(const pd_processor *processor, uint64_t dwarf_number);

/* The rule at a function's first instruction. */
void pd_draft_entry_rule(const pd_processor *processor, pd_rule_kind kind, pd_rule_draft *draft);
void pd_draft_frame_pointer_rule(const pd_processor *processor, pd_rule_draft *draft);
void pd_draft_signal_rule(const pd_processor *processor, const pd_signal_return *signal_return,
                          pd_rule_draft *draft);

#endif
