#include "query/function_name.h"

#include "symbols/demangle/short_name.h"
#include "symbols/file.h"

bool pd_frame_is_compiled(const pd_frame *frame) {
    return frame->has_address && frame->binary && !pd_binary_holds_jit_code(frame->binary);
}

static void add_stand_in(pd_buffer *text, const pd_frame *frame) {
    const pd_binary *binary = frame->binary;
    if (binary && binary->jitdump) binary = binary->jitdump;
    pd_bytes name = binary ? pd_base_name(binary->path) : (pd_bytes){0};
    if (!name.size) name = PD_LITERAL("unknown");
    bool has_brackets = *name.data == '[';
    if (!has_brackets) pd_buffer_add_byte(text, '[');
    pd_buffer_add_bytes(text, name);
    if (pd_is_unnamed_function(frame)) {
        if (has_brackets && text->size && text->data[text->size - 1] == ']') text->size--;
        uint64_t start = frame->binary_offset - frame->symbol_offset;
        pd_buffer_printf(text, "+0x%llx]", (unsigned long long)start);
    } else if (!has_brackets) {
        pd_buffer_add_byte(text, ']');
    }
}

size_t pd_add_function_name(pd_buffer *text, const pd_frame *frame) {
    pd_bytes name = frame->symbol ? frame->symbol->name : (pd_bytes){0};
    if (name.size && pd_frame_is_compiled(frame)) return pd_add_short_name(text, name).start;
    if (name.size) {
        pd_buffer_add_bytes(text, name);
    } else {
        add_stand_in(text, frame);
    }
    return 0;
}
