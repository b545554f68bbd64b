/* A module is one thing that a recording maps: a binary, the kernel or a process's generated code.
 */
#ifndef PD_MACHINE_MODULE_H
#define PD_MACHINE_MODULE_H

#include "machine/space.h"
#include "symbols/file.h"

typedef enum {
    PD_MODULE_FILE,
    PD_MODULE_JIT,
    PD_MODULE_KERNEL,
    PD_MODULE_KERNEL_MODULE,
    PD_MODULE_KERNEL_SYMBOL, /* Generated code, such as a BPF program. Its path is its name. */
} pd_module_kind;

typedef struct {
    uint64_t start;
    uint64_t end;
} pd_file_range;

enum { PD_MOST_CALLERS = 32 };

/* What the recording shows of a binary, by which to check a file when there is no build id. */
typedef struct {
    uint64_t mapped_at; /* The time of its first mapping; 0 if that was before the recording. */
    int32_t pid;        /* The process that made that mapping. */
    pd_file_range first_mapping;
    pd_file_range all_mappings; /* From the lowest offset to the highest. */
    uint64_t *callers;          /* The file offsets of return addresses. */
    size_t caller_count;
    bool has_callers_from_dumps; /* Some are only words of a stack that point into the code. */
} pd_module_traces;

struct pd_module {
    pd_binary binary;
    pd_module_kind kind;
    uint32_t path_index; /* Equal for modules with equal paths. */
    pd_build_id build_id;
    bool has_rival_build_ids; /* The header gives several build ids for its path. */
    uint64_t inode;           /* 0 when unknown. */
    pd_symbol own_symbol;
    pd_module_traces traces;
    pd_generated *generated; /* NULL unless it is a jitdump. */
    /* For the kernel, the address of `reference_name` in the recorded boot, or 0 if that was
     * hidden. */
    uint64_t reference_address;
    pd_bytes reference_name;
    /* The distance from there to _etext or _edata, depending on perf's version; 0 when unknown. */
    uint64_t extent;

    /* Searched in this order. Any may be NULL. */
    const pd_symbol_file *debug;
    const pd_symbol_file *image;
    /* A kallsyms, a perf map, a jitdump, an extract or a table in the recording. */
    const pd_symbol_file *list;
    /* One of those files, if nothing shows that it is the right one. */
    const pd_symbol_file *unverified;
    /* A file with the module's name that was not used, or NULL. */
    const pd_symbol_file *refused;
    /* The file with its DWARF, as it was chosen when the machine had `dwarf_file_count` files. */
    const pd_symbol_file *dwarf_file;
    size_t dwarf_file_count; /* SIZE_MAX until it is chosen. */
    /* Its files have given some frame a name, or the start of a function that has none. */
    bool has_told_function;

    /* The machine's `generation` when it was last given files, and last offered to the host. */
    uint32_t bound_in;
    uint32_t sought_in;
};

/* Whether its files have every symbol, so that no other could name more. */
static inline bool pd_module_has_all_symbols(const pd_module *module) {
    return module->debug || module->list || (module->image && module->image->has_symtab) ||
           module->kind == PD_MODULE_KERNEL_SYMBOL;
}

static inline bool pd_module_has_symbols(const pd_module *module) {
    return module->debug || module->image || module->list ||
           module->kind == PD_MODULE_KERNEL_SYMBOL;
}

/* Returns the address in `file` of the symbol by which the recording places the kernel, or 0 if
 * that is unknown. */
static inline uint64_t pd_kernel_reference(const pd_symbol_file *file, const pd_module *kernel) {
    return pd_bytes_equal(kernel->reference_name, PD_LITERAL("_stext")) ? file->stext : file->text;
}

/* Where a frame of generated code is in its jitdump: see symbols/jitdump/log.h. */
static inline uint64_t pd_offset_in_log(const pd_change *code, const pd_frame *frame) {
    return frame->address - code->start + code->file_offset;
}

/* Identifies a binary in an extract of version 1, so neither it nor its hash may change. */
uint64_t pd_module_key(const pd_module *module);
/* The module's path, without the " (deleted)" that the kernel adds once a file is removed. */
pd_bytes pd_module_file_path(const pd_module *module);

/* The address that one of the module's files has for a frame's address and binary_offset, or
 * UINT64_MAX if it has none. `mapping` is NULL for the kernel itself. */
uint64_t pd_module_address_in(const pd_symbol_file *file, const pd_module *module,
                              const pd_module *kernel, const pd_change *mapping,
                              const pd_frame *frame);
/* Sets the frame's symbol from its address and binary_offset, if one is known. `mapping` is NULL
 * for the kernel itself. False when out of memory. */
bool pd_module_name_frame(const pd_module *module, const pd_module *kernel,
                          const pd_change *mapping, pd_frame *frame, pd_arena *arena);

#endif
