#include "base/inert.h"

#include "base/digits.h"
#include "base/utf8.h"

/* The most bytes that one control character can become. */
enum { MOST_GROWTH = 4 };

PD_HOT_INLINE uint8_t *write_inert(uint8_t *at, uint32_t code_point, pd_kept_controls kept) {
    bool is_control = code_point < ' ' || (code_point >= 0x7f && code_point < 0xa0);
    bool reorders = (code_point >= 0x202a && code_point <= 0x202e) ||
                    (code_point >= 0x2066 && code_point <= 0x2069);
    bool is_kept = kept == PD_KEEP_LINES_AND_TABS && (code_point == '\n' || code_point == '\t');
    if (is_kept || (!is_control && !reorders)) return pd_utf8_write(at, code_point);
    at[0] = '\\';
    at[1] = is_control ? 'x' : 'u';
    return pd_write_hex_digits(at + 2, code_point, is_control ? 2 : 4, false);
}

void pd_buffer_make_inert(pd_buffer *buffer, size_t start, pd_kept_controls kept) {
    size_t size = buffer->size - start;
    if (size == 0 || pd_is_printable((pd_bytes){buffer->data + start, size})) return;
    uint8_t *rewritten = pd_buffer_reserve(buffer, size * MOST_GROWTH);
    if (!rewritten) return;
    uint8_t *at = rewritten;
    for (pd_bytes text = {buffer->data + start, size}; text.size;) {
        pd_vector bytes = pd_vector_load(text.data);
        size_t plain =
            PD_MIN((size_t)__builtin_ctz(pd_unprintable_mask(bytes) | 1U << 16), text.size);
        pd_vector_store(at, bytes);
        at += plain;
        text = (pd_bytes){text.data + plain, text.size - plain};
        if (plain < 16 && text.size) at = write_inert(at, pd_utf8_take(&text), kept);
    }
    memmove(buffer->data + start, rewritten, (size_t)(at - rewritten));
    buffer->size = start + (size_t)(at - rewritten);
}

void pd_buffer_add_inert(pd_buffer *buffer, pd_bytes text) {
    size_t start = buffer->size;
    pd_buffer_add_bytes(buffer, text);
    pd_buffer_make_inert(buffer, start, PD_KEEP_NO_CONTROLS);
}
