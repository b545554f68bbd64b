/* What has been read from one file of symbols, whatever its kind. */
#ifndef PD_SYMBOLS_FILE_H
#define PD_SYMBOLS_FILE_H

#include "symbols/architecture.h"
#include "symbols/region.h"
#include "symbols/table.h"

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
    PD_FILE_KALLSYMS_MODULE, /* One module's lines from the kallsyms before it. */
    PD_FILE_PERF_MAP,
    PD_FILE_JITDUMP,
    PD_FILE_EXTRACT,  /* One binary's part of an extract: see symbols/extract/extract.h. */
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
} pd_elf_segment;

typedef enum { PD_NAMED_BY_USER, PD_IN_USER_FOLDER, PD_FOUND_ON_HOST } pd_file_place;

/* What the host knows of a file besides its bytes. A member is 0 when unknown. */
typedef struct {
    pd_file_place place;
    bool is_sought; /* The host looked for it because a stack needed a binary. */
    bool belongs_to_other_user;
    int32_t handle; /* The part by which the host will read it again. */
    uint64_t inode;
    /* In nanoseconds since 1970. */
    uint64_t created_at;
    uint64_t changed_at;
    pd_build_id build_id; /* Of a kallsyms that is the running kernel's, or in a build-id cache. */
} pd_file_origin;

/* A return address of the recording, as an offset in a file. */
typedef struct {
    uint64_t offset;
    bool follows_call;
} pd_call_site;

typedef struct pd_section pd_section;
typedef struct pd_jit_log pd_jit_log;
typedef struct pd_extract pd_extract;

typedef struct pd_symbol_file pd_symbol_file;
struct pd_symbol_file {
    pd_file_kind kind;
    size_t index; /* Among the machine's files. */
    pd_bytes name;
    uint64_t size;
    pd_table table;
    pd_address_base base;
    uint64_t bias;
    pd_file_origin origin;
    pd_bytes sought_path; /* The recorded path that the host looked for; or empty. */
    /* An earlier file with the same symbols, whose table stands in for this one's; or NULL. */
    const pd_symbol_file *twin;
    const pd_symbol_file *kallsyms; /* That a module's lines came from. */
    uint64_t module_key;            /* Of an extract of version 1, which has only a table. */
    pd_extract *extract;            /* Of a later one, and otherwise NULL. */
    pd_jit_log *jit_log; /* Of a jitdump or its part of an extract, and otherwise NULL. */
    /* A kernel's _text and so on, or in `text` a module's first function; 0 when unknown. */
    uint64_t text;
    uint64_t stext;
    uint64_t etext;
    uint64_t edata;
    const pd_architecture *architecture; /* NULL when unknown. */
    pd_build_id build_id;

    /* ELF only. */
    pd_bytes debuglink;
    uint64_t archive_offset; /* Where a library starts in its APK; or 0. */
    uint64_t elf_offset;     /* The same, but only where its offsets and `size` are the APK's. */
    PD_ARRAY(pd_elf_segment) segments;
    PD_ARRAY(pd_call_site) call_sites; /* Sorted. */
    bool has_symtab;
    bool is_debug_only; /* Its code is left out, and so its file offsets mean nothing. */
    bool has_no_code; /* It holds debug data that other files refer to, as a dwz or .dwo file does.
                       */
    bool names_nothing; /* It was loaded for its debug data alone. */
    /* What symbols/contents.h reads. It is NULL for a twin, and where the rest was not wanted. */
    pd_contents *contents;
    PD_ARRAY(pd_section) sections;
};

void pd_symbol_file_free(pd_symbol_file *file);

static inline const pd_table *pd_symbol_file_table(const pd_symbol_file *file) {
    return file->twin ? &file->twin->table : &file->table;
}

static inline void pd_note_kernel_landmark(pd_symbol_file *file, pd_bytes name, uint64_t address) {
    if (pd_bytes_equal(name, PD_LITERAL("_text"))) file->text = address;
    if (pd_bytes_equal(name, PD_LITERAL("_stext"))) file->stext = address;
    if (pd_bytes_equal(name, PD_LITERAL("_etext"))) file->etext = address;
    if (pd_bytes_equal(name, PD_LITERAL("_edata"))) file->edata = address;
}

/* The address that an ELF file gives the byte at `offset`; UINT64_MAX if it is not loaded. */
uint64_t pd_linked_address(const pd_symbol_file *image, uint64_t offset);
pd_bytes pd_base_name(pd_bytes path);
bool pd_binary_is_named_like(const pd_binary *binary, const char *prefix);
/* Also true of the files that `perf inject --jit` makes, one for each piece of generated code. */
bool pd_binary_holds_jit_code(const pd_binary *binary);
/* The path without the " (deleted)" that the kernel adds once a file is removed. */
pd_bytes pd_undeleted_path(pd_bytes path);

enum { PD_LONGEST_SHOWN_PATH = 120 };

/* How a message starts that is about the file. */
pd_bytes pd_shown_name(const pd_symbol_file *file);

static inline pd_bytes pd_ending(pd_bytes text, size_t most) {
    return text.size > most ? (pd_bytes){text.data + text.size - most, most} : text;
}

#endif
