/* The functions that frames are in, numbered from 0. All zeros is an empty table. */
#ifndef PD_ANALYSIS_FUNCTIONS_H
#define PD_ANALYSIS_FUNCTIONS_H

#include "base/buffer.h"
#include "base/names.h"
#include "model/stack.h"

#define PD_NO_NUMBER UINT32_MAX

typedef struct {
    pd_bytes name; /* Without a symbol, the binary's name in brackets. */
    const pd_binary *binary;
    bool is_kernel;
    bool has_symbol;
    bool is_thread; /* No function, but the name that stands above a thread's stacks. */
} pd_function;

typedef struct {
    PD_ARRAY(pd_function) all;
    bool ignores_binaries; /* Functions of one name are one, wherever they are. */
    pd_map by_pointers;
    pd_names identities;
    pd_buffer scratch;
} pd_functions;

void pd_functions_free(pd_functions *functions);

/* Exact with 32-bit pointers, and a hash with wider ones. */
static inline uint64_t pd_frame_pointers(const pd_frame *frame) {
    uint64_t binary = (uintptr_t)frame->binary;
    return ((uintptr_t)frame->symbol ^ (binary << 32 | binary >> 32)) + frame->is_kernel;
}

/* Each gives PD_NO_NUMBER when out of memory. */
uint32_t pd_functions_add(pd_functions *functions, const pd_frame *frame);
uint32_t pd_functions_add_thread(pd_functions *functions, pd_bytes name);

static inline uint32_t pd_function_of(pd_functions *functions, const pd_frame *frame) {
    uint32_t found = pd_map_get(&functions->by_pointers, pd_frame_pointers(frame));
    return PD_LIKELY(found) ? found - 1 : pd_functions_add(functions, frame);
}

/* Adds members to an open object. */
void pd_function_describe(const pd_function *function, pd_buffer *doc);

#endif
