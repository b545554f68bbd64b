/* The unwind rule for an address in a binary, from whichever of its tables has one. Each function
 * here may have to wait for the file's bytes, as symbols/contents.h describes. */
#ifndef PD_SYMBOLS_UNWIND_LOOKUP_H
#define PD_SYMBOLS_UNWIND_LOOKUP_H

#include "symbols/unwind/cfi.h"
#include "symbols/unwind/instructions.h"

typedef struct {
    pd_cfi_index eh_frame;
    pd_cfi_index debug_frame;
} pd_file_indexes;

/* What has been learnt of each file, by its `index`. All zeros is an empty one. */
typedef PD_ARRAY(pd_file_indexes) pd_unwind_indexes;

void pd_unwind_indexes_free(pd_unwind_indexes *indexes);

/* The files of one binary. */
typedef struct pd_unwind_files pd_unwind_files;
struct pd_unwind_files {
    pd_reads *reads;
    const pd_symbol_file *image;
    pd_unwind_indexes *indexes;
    /* The binary or its debug file, whichever has the section; NULL for neither, or neither yet. */
    const pd_symbol_file *(*find_file_with)(const pd_unwind_files *files, const char *section);
};

typedef struct {
    const pd_processor *processor;
    uint64_t offset; /* In the image. */
    /* The thread is in the call that ends at `offset`. Otherwise it was interrupted there. */
    bool is_return_address;
    /* The function's name, and how far `offset` is into it. The name is empty when unknown. A
     * return address is 0 into a function only if that is entered by a return, and not by a call.
     */
    pd_bytes function;
    uint64_t into_function;
    /* A JIT made the code. Its frame may be set up elsewhere, as V8's baseline code has it. */
    bool is_generated;
} pd_code_place;

void pd_draft_rule(const pd_unwind_files *files, const pd_code_place *place, pd_rule_draft *draft);

/* How far the byte at `offset` is from the start of its table entry. False when it has none. */
bool pd_offset_into_table_entry(const pd_unwind_files *files, uint64_t offset, uint64_t *into);

/* The instruction before a return address, or the one that a thread of x86 was sampled at. */
pd_call pd_call_at(const pd_unwind_files *files, const pd_processor *processor, uint64_t offset,
                   bool is_return_address);

/* inferred.c. For code that no table covers. The draft stays PD_RULE_NONE if the code shows
 * nothing.
 */
void pd_infer_rule(const pd_unwind_files *files, const pd_code_place *place, pd_rule_draft *draft);
/* False unless the place is in the code that a signal handler returns to. */
bool pd_infer_signal_rule(const pd_unwind_files *files, const pd_code_place *place,
                          pd_rule_draft *draft);
bool pd_follows_clone_call(const pd_unwind_files *files, const pd_code_place *place);
/* For a place in a vDSO whose file is missing. */
void pd_infer_vdso_rule(const pd_code_place *place, pd_rule_draft *draft);

#endif
