#include "tracefs/print/literal.h"

#include "base/scan.h"

bool pd_scan_integer_literal(pd_bytes *text, unsigned long_size, pd_expr *number) {
    unsigned base = pd_scan_base(text);
    uint64_t value;
    if (!pd_scan_number(text, base, &value)) return false;
    bool is_unsigned = false;
    unsigned longs = 0;
    while (text->size && pd_is_name_byte(text->data[0])) {
        unsigned letter = pd_scan_bytes(text, 1).data[0] | 0x20U;
        if (letter != 'u' && letter != 'l') return false;
        is_unsigned |= letter == 'u';
        longs += letter == 'l';
    }
    bool needs_unsigned = is_unsigned || base != 10;
    bool is_wide = longs > 1 || (longs == 1 && long_size == 8) ||
                   value > (needs_unsigned ? UINT32_MAX : (uint64_t)INT32_MAX);
    bool is_signed = !is_unsigned && value <= (is_wide ? INT64_MAX : (uint64_t)INT32_MAX);
    *number = pd_expr_constant(value, (pd_int_type){is_wide ? 8 : 4, is_signed});
    return true;
}

static bool take_digits(pd_bytes *text, unsigned base, size_t most, uint8_t *byte) {
    pd_bytes digits = {text->data, PD_MIN(text->size, most)};
    uint64_t value;
    if (!digits.size || pd_is_space(digits.data[0]) || !pd_scan_number(&digits, base, &value)) {
        return false;
    }
    pd_scan_bytes(text, (size_t)(digits.data - text->data));
    *byte = (uint8_t)value;
    return true;
}

/* One byte of a literal's content, which is not empty. */
static uint8_t take_character(pd_bytes *content) {
    static const char letters[] = "abtnvfr";
    uint8_t byte = pd_scan_bytes(content, 1).data[0];
    if (byte != '\\' || content->size == 0 || take_digits(content, 8, 3, &byte)) return byte;
    byte = pd_scan_bytes(content, 1).data[0];
    if (byte == 'x' && take_digits(content, 16, 2, &byte)) return byte;
    const char *letter = memchr(letters, byte, sizeof letters - 1);
    return letter ? (uint8_t)('\a' + (letter - letters)) : byte;
}

static bool scan_quoted(pd_bytes *text, pd_bytes *content) {
    uint8_t quote = text->data[0];
    size_t end = 1;
    while (end < text->size && text->data[end] != quote) end += text->data[end] == '\\' ? 2 : 1;
    if (end >= text->size) return false;
    *content = (pd_bytes){pd_scan_bytes(text, end + 1).data + 1, end - 1};
    return true;
}

bool pd_skip_quoted(pd_bytes *text) {
    pd_bytes content;
    return scan_quoted(text, &content);
}

bool pd_scan_character_literal(pd_bytes *text, pd_expr *number) {
    pd_bytes content;
    if (!scan_quoted(text, &content) || content.size == 0) return false;
    *number = pd_expr_constant(take_character(&content), PD_TYPE_INT);
    return content.size == 0;
}

bool pd_scan_string_literal(pd_bytes *text, pd_arena *arena, pd_bytes *content) {
    pd_bytes source = *text;
    while (pd_scan_peek(text) == '"') {
        if (!pd_skip_quoted(text)) return false;
    }
    source.size -= text->size;
    uint8_t *bytes = pd_arena_alloc(arena, source.size, 1);
    if (!bytes || pd_scan_peek(&source) != '"') return false;
    size_t size = 0;
    for (pd_bytes part; pd_scan_peek(&source) && scan_quoted(&source, &part);) {
        while (part.size) bytes[size++] = take_character(&part);
    }
    *content = pd_bytes_until_nul((pd_bytes){bytes, size});
    return true;
}
