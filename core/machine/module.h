/* What a recording maps, and the files that name the addresses in it. */
#ifndef PD_MACHINE_MODULE_H
#define PD_MACHINE_MODULE_H

#include "machine/space.h"
#include "machine/table.h"

enum { PD_BUILD_ID_SIZE = 20 };

/* Padded with zeros, as perf stores it. All zeros is none. */
typedef struct {
    uint8_t bytes[PD_BUILD_ID_SIZE];
    uint8_t size;
} pd_build_id;

pd_build_id pd_build_id_of(pd_bytes bytes);

static inline bool pd_build_id_equal(const pd_build_id *a, const pd_build_id *b) {
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

typedef enum {
    PD_FILE_ELF,
    PD_FILE_KALLSYMS,
    PD_FILE_KALLSYMS_MODULE, /* One module's lines of the kallsyms before it. */
    PD_FILE_PERF_MAP,
    PD_FILE_EXTRACT,  /* One binary's part of what output/symbol_extract.h writes. */
    PD_FILE_EMBEDDED, /* A table in the recording itself. */
} pd_file_kind;

/* What a table's addresses count from, before its `bias` is added. */
typedef enum { PD_FROM_ZERO, PD_FROM_FILE_START, PD_FROM_MAPPING_START } pd_address_base;

typedef struct {
    uint64_t offset;
    uint64_t address;
    uint64_t size; /* In memory. */
    uint64_t stored_size;
    bool is_code;
} pd_segment;

typedef struct pd_symbol_file pd_symbol_file;
struct pd_symbol_file {
    pd_file_kind kind;
    size_t index; /* Among the machine's files. */
    pd_bytes name;
    pd_table table;
    pd_address_base base;
    uint64_t bias;
    /* What the host found it for, or NULL when the user brought it. */
    const pd_module *sought_for;
    const pd_symbol_file *kallsyms; /* That a module's lines came from. */
    uint64_t module_key;            /* Of an extract. */
    /* A kernel's _text and so on, or in `text` a module's first function; 0 when unknown. */
    uint64_t text;
    uint64_t stext;
    uint64_t etext;
    uint64_t edata;

    /* ELF only. */
    pd_build_id build_id;
    pd_bytes debuglink;
    PD_ARRAY(pd_segment) segments;
    bool has_symtab;
    bool is_debug_only; /* Its code is left out, and so its file offsets mean nothing. */
};

/* The first line of an extract. */
#define PD_EXTRACT_HEADING "perf-data symbols 1"

void pd_symbol_file_free(pd_symbol_file *file);

static inline void pd_note_kernel_landmark(pd_symbol_file *file, pd_bytes name, uint64_t address) {
    if (pd_bytes_equal(name, PD_LITERAL("_text"))) file->text = address;
    if (pd_bytes_equal(name, PD_LITERAL("_stext"))) file->stext = address;
    if (pd_bytes_equal(name, PD_LITERAL("_etext"))) file->etext = address;
    if (pd_bytes_equal(name, PD_LITERAL("_edata"))) file->edata = address;
}

typedef enum {
    PD_MODULE_FILE,
    PD_MODULE_JIT,
    PD_MODULE_KERNEL,
    PD_MODULE_KERNEL_MODULE,
    PD_MODULE_KERNEL_SYMBOL, /* Generated code, such as a BPF program. Its path is its name. */
} pd_module_kind;

struct pd_module {
    pd_binary binary;
    pd_module_kind kind;
    pd_build_id build_id;
    bool has_rival_build_ids; /* The header gives its path several. */
    uint64_t inode;           /* 0 when unknown. */
    pd_symbol own_symbol;
    /* The kernel's: where `reference_name` was in the recorded boot; 0 when that was hidden. */
    uint64_t reference_address;
    pd_bytes reference_name;
    uint64_t extent; /* From there to _etext or _edata, as perf's version has it; 0 when unknown. */

    /* Searched in this order. Any may be NULL. */
    const pd_symbol_file *debug;
    const pd_symbol_file *image;
    const pd_symbol_file *listing;
    pd_bytes other_build; /* The name of a file that is another build of this. */

    /* The machine's `generation` when it was last given files, and last offered to the host. */
    uint32_t bound_in;
    uint32_t sought_in;
    /* While it has no symbols: the stacks that go through it, and those that end in it. */
    uint64_t stack_count;
    uint64_t leaf_count;
    uint32_t last_stack; /* The `stack_serial` of the last that was counted. */
};

static inline bool pd_module_has_symbols(const pd_module *module) {
    return module->debug || module->image || module->listing ||
           module->kind == PD_MODULE_KERNEL_SYMBOL;
}

/* Where the symbol that the recording places the kernel by is in `file`; 0 when unknown. */
static inline uint64_t pd_kernel_reference(const pd_symbol_file *file, const pd_module *kernel) {
    return pd_bytes_equal(kernel->reference_name, PD_LITERAL("_stext")) ? file->stext : file->text;
}

/* Identifies a binary in an extract. */
uint64_t pd_module_key(const pd_module *module);
pd_bytes pd_base_name(pd_bytes path);

static inline pd_bytes pd_ending(pd_bytes text, size_t most) {
    return text.size > most ? (pd_bytes){text.data + text.size - most, most} : text;
}

/* Whether `file` could change what the module was last bound to. */
bool pd_module_may_use(const pd_module *module, const pd_module *kernel,
                       const pd_symbol_file *file);
/* Chooses the module's files among all that are known. Those of `kernel` must be chosen before a
 * kernel module's. */
void pd_module_bind(pd_module *module, const pd_module *kernel, pd_symbol_file *const *files,
                    size_t count);
/* Sets the frame's symbol from its address and binary_offset, if one is known. `mapping` is NULL
 * for the kernel itself. False when out of memory. */
bool pd_module_name_frame(const pd_module *module, const pd_module *kernel,
                          const pd_change *mapping, pd_frame *frame, pd_arena *arena);

#endif
