/* What reports and queries call the function that a frame is in. */
#ifndef PD_QUERY_FUNCTION_NAME_H
#define PD_QUERY_FUNCTION_NAME_H

#include "base/buffer.h"
#include "model/stack.h"

static inline bool pd_is_unnamed_function(const pd_frame *frame) {
    return !frame->symbol && frame->has_function_start;
}

/* Combines what identifies a frame's function into one key, with flags in the low bits that
 * alignment leaves free. The key is exact with 32-bit pointers, and is a hash with wider ones. */
static inline uint64_t pd_frame_pointers(const pd_frame *frame) {
    uint64_t binary = (uintptr_t)frame->binary + frame->is_kernel;
    uint64_t code = (uintptr_t)frame->symbol + frame->is_inline;
    if (PD_UNLIKELY(pd_is_unnamed_function(frame))) {
        binary += 2;
        code = (uint32_t)(frame->binary_offset - frame->symbol_offset);
    }
    return code ^ (binary << 32 | binary >> 32);
}

/* Whether a compiler made its name, as opposed to a JIT or a runtime, which writes what it likes.
 */
bool pd_frame_is_compiled(const pd_frame *frame);

/* Appends the short name. Without a symbol that is the binary's name in brackets, with the
 * function's offset if an unwind table gives it. Returns where the symbol's name goes on after its
 * return type. */
size_t pd_add_function_name(pd_buffer *text, const pd_frame *frame);

#endif
