/* Resolved frames, whatever the file's format. */
#ifndef PD_MODEL_STACK_H
#define PD_MODEL_STACK_H

#include "base/array.h"

/* Both live as long as the trace, so their addresses identify them. */
typedef struct {
    pd_bytes path;
    pd_bytes build_id; /* Empty when unknown. */
} pd_binary;

typedef struct {
    pd_bytes name; /* Demangled; followed by PD_PADDING. */
} pd_symbol;

typedef struct {
    uint64_t address;        /* As recorded. */
    uint64_t binary_offset;  /* In the binary's file. */
    uint64_t symbol_offset;  /* From the symbol's start. */
    const pd_binary *binary; /* NULL when nothing is mapped there. */
    const pd_symbol *symbol; /* NULL when unknown. */
    bool is_kernel;
    bool has_address; /* A managed method has only a name. */
} pd_frame;

/* Built for size, an assignment of this many bytes is a memory.copy, which is a slow call. */
static inline void pd_frame_copy(pd_frame *to, const pd_frame *from) {
    memcpy(to, from, offsetof(pd_frame, binary));
    memcpy(&to->binary, &from->binary, sizeof *to - offsetof(pd_frame, binary));
}

/* Innermost frame first. */
typedef PD_ARRAY(pd_frame) pd_stack;

#endif
