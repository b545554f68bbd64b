/* Resolved frames, whatever the file's format. */
#ifndef PD_MODEL_STACK_H
#define PD_MODEL_STACK_H

#include "base/array.h"

/* A binary and a symbol both live as long as the trace, so their addresses identify them. */
typedef struct pd_binary {
    pd_bytes path;
    pd_bytes build_id; /* Empty when unknown. */
    bool is_jit;       /* Its code is compiled at run time, so a function may move. */
    /* Generated code has the path of a perf map, as in perf. Where the process wrote a jitdump in
     * its place, this is that file, after which code without a symbol is named. Otherwise it is
     * NULL. */
    const struct pd_binary *jitdump;
} pd_binary;

typedef struct {
    pd_bytes name; /* Demangled; followed by PD_PADDING. */
    /* The name as the file has it, also followed by PD_PADDING. It is empty if that is `name`. */
    pd_bytes mangled_name;
    uint32_t declaration_line; /* Only debug information gives it. It is 0 when unknown. */
} pd_symbol;

/* It lives as long as the trace, so its address identifies it. */
typedef struct {
    pd_bytes file;
    uint32_t number;
} pd_source_line;

typedef struct {
    uint64_t address;           /* As recorded. */
    uint64_t binary_offset;     /* In the binary's file. */
    uint64_t symbol_offset;     /* From the symbol's start. */
    const pd_binary *binary;    /* NULL when nothing is mapped there. */
    const pd_symbol *symbol;    /* NULL when unknown. */
    const pd_source_line *line; /* NULL when unknown, or not asked for. */
    bool is_kernel;
    bool has_address; /* A managed method has only a name. */
    /* The code that ran is the call before `address`, which may be the end of its function. */
    bool is_return_address;
    bool is_inline; /* It was inlined into the next frame, whose address and offsets it has. */
    /* It has no symbol, but an unwind table says where its function starts: `symbol_offset` is set.
     */
    bool has_function_start;
    bool is_cut; /* It stands for callers that could not be found, and ends its stack. */
} pd_frame;

/* In a build for size, assigning a struct this large becomes a memory.copy, which is a slow
 * call. */
static inline void pd_frame_copy(pd_frame *to, const pd_frame *from) {
    memcpy(to, from, offsetof(pd_frame, binary));
    memcpy(&to->binary, &from->binary, sizeof *to - offsetof(pd_frame, binary));
}

/* An array of frames, innermost first. Its owner sets the options before it is filled. */
typedef struct {
    pd_frame *items;
    size_t count;
    size_t capacity;
    /* Names a caller by its return address, as `perf script` does, and not by the call before it.
     */
    bool is_literal;
    /* Marks a second look at a sample, so that it is not counted again among the unnamed
     * samples. */
    bool is_uncounted;
    /* With neither of these, no debug information is read. */
    bool wants_lines;
    bool wants_inlines;
} pd_stack;

#endif
