/* An extract holds the answers that one recording's stacks got from its binaries, so that it can
 * give them again where the binaries are not. docs/reference/extract-format.md defines the text.
 * Extracts are stored, so what a word or number in it means must never change. */
#ifndef PD_SYMBOLS_EXTRACT_EXTRACT_H
#define PD_SYMBOLS_EXTRACT_EXTRACT_H

#include "model/trace.h"
#include "symbols/source.h"
#include "symbols/unwind/lookup.h"

/* The first line, without the number of the version. */
#define PD_EXTRACT_HEADING "perf-data symbols "

typedef struct {
    uint64_t offset;
    uint64_t into_function;
    const pd_symbol *symbol;      /* NULL when unknown. */
    const pd_source_place *place; /* With lines and inlined calls; NULL when unknown. */
    bool has_function;            /* `into_function` is known. */
} pd_extracted_address;

typedef enum { PD_RULE_OF_JIT, PD_RULE_OF_UNVERIFIED_FILE, PD_RULE_OF_BINARY } pd_rule_source;

/* What unwinding needs to know of an address. */
typedef struct {
    uint64_t key;
    const pd_rule *rule;
    pd_rule_source source;
    pd_call call;
} pd_extracted_step;

static inline uint64_t pd_step_key(uint64_t offset, bool is_return_address) {
    return offset << 1 | is_return_address;
}

/* The bits of a part's `flags`. */
enum { PD_EXTRACT_IS_UNVERIFIED = 1, PD_EXTRACT_NAMES_TEXTS = 2 };

/* One binary's part. Its arrays are sorted. */
struct pd_extract {
    pd_bytes file_name; /* Of the whole extract that this part was read from. */
    pd_recording_mark recording;
    pd_bytes path;
    uint64_t inode;
    uint64_t kernel_address;
    unsigned flags;
    size_t function_count;
    PD_ARRAY(pd_extracted_address) addresses;
    PD_ARRAY(pd_extracted_step) steps;
};

void pd_extract_clear(pd_extract *extract);
/* Returns false when out of memory. */
bool pd_extract_sort(pd_extract *extract);

/* These two give NULL where the file has no answer, is no extract or is NULL itself. */
const pd_extracted_address *pd_extracted_address_at(const pd_symbol_file *file, uint64_t offset);
const pd_extracted_step *pd_extracted_step_at(const pd_symbol_file *file, uint64_t key);

/* As much of a stored place as `wants` asks for. Gives NULL when that is nothing, or when it sets
 * `is_out_of_memory`. */
const pd_source_place *pd_narrow_place(pd_reads *reads, pd_sources *sources,
                                       const pd_source_place *place, unsigned wants);

/* The words that stand for the members of each enum, in its order and up to a NULL. */
extern const char *const pd_rule_kind_words[];
extern const char *const pd_recovery_kind_words[];
extern const char *const pd_rule_source_words[];
extern const char *const pd_call_kind_words[];

#endif
