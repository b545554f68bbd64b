#include "base/utf8.h"

#include "base/digits.h"
#include "base/simd.h"

uint8_t *pd_utf8_write(uint8_t *at, uint32_t code_point) {
    if (code_point < 0x80) {
        *at = (uint8_t)code_point;
        return at + 1;
    }
    if (code_point > 0x10ffff || code_point >> 11 == 0x1b) code_point = PD_REPLACEMENT_CHARACTER;
    unsigned tail = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    *at++ = (uint8_t)(0xff80U >> tail | code_point >> 6 * tail);
    while (tail-- > 0) *at++ = (uint8_t)(0x80 | (code_point >> 6 * tail & 0x3f));
    return at;
}

void pd_buffer_add_utf8(pd_buffer *buffer, pd_bytes text) {
    for (uint8_t *at; text.size > 0 && (at = pd_buffer_reserve(buffer, 4));) {
        pd_buffer_commit(buffer, pd_utf8_write(at, pd_utf8_take(&text)));
    }
}

static uint8_t *write_json_character(uint8_t *at, uint32_t code_point) {
    static const char short_escapes[] = {['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\f'] = 'f',
                                         ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\'};
    if (code_point < sizeof short_escapes && short_escapes[code_point]) {
        at[0] = '\\';
        at[1] = (uint8_t)short_escapes[code_point];
        return at + 2;
    }
    if (code_point >= 0x20 && (code_point < 0x7f || code_point > 0x9f)) {
        return pd_utf8_write(at, code_point);
    }
    at[0] = '\\';
    at[1] = 'u';
    return pd_write_hex_digits(at + 2, code_point, 4, true);
}

uint8_t *pd_write_json_text(uint8_t *at, pd_bytes padded_text) {
    pd_bytes text = padded_text;
    while (text.size > 0) {
        pd_vector bytes = pd_vector_load(text.data);
        pd_vector_store(at, bytes);
        uint32_t special = pd_vector_mask(
            (pd_vector)((bytes < 0x20) | (bytes >= 0x7f) | (bytes == '"') | (bytes == '\\')));
        size_t plain = (size_t)__builtin_ctz(special | 1U << 16);
        if (plain >= text.size) return at + text.size;
        at += plain;
        text = (pd_bytes){text.data + plain, text.size - plain};
        if (special) at = write_json_character(at, pd_utf8_take(&text));
    }
    return at;
}

void pd_buffer_add_json_string(pd_buffer *buffer, pd_bytes text) {
    pd_buffer_add_byte(buffer, '"');
    for (uint8_t *at; text.size > 0 && (at = pd_buffer_reserve(buffer, PD_JSON_GROWTH));) {
        pd_buffer_commit(buffer, write_json_character(at, pd_utf8_take(&text)));
    }
    pd_buffer_add_byte(buffer, '"');
}
