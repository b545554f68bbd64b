#include "base/scan.h"

void pd_scan_spaces(pd_bytes *text) {
    while (text->size && pd_is_space(text->data[0])) pd_scan_bytes(text, 1);
}

pd_bytes pd_scan_trimmed(pd_bytes text) {
    pd_scan_spaces(&text);
    while (text.size && pd_is_space(text.data[text.size - 1])) text.size--;
    return text;
}

pd_bytes pd_scan_until(pd_bytes *text, uint8_t end) {
    const uint8_t *found = text->size ? memchr(text->data, end, text->size) : NULL;
    pd_bytes taken = pd_scan_bytes(text, found ? (size_t)(found - text->data) : text->size);
    if (found) pd_scan_bytes(text, 1);
    return taken;
}

uint8_t pd_scan_peek(pd_bytes *text) {
    pd_scan_spaces(text);
    return text->size ? text->data[0] : 0;
}

bool pd_scan_prefix(pd_bytes *text, const char *prefix) {
    pd_scan_spaces(text);
    size_t size = 0;
    for (; prefix[size]; size++) {
        if (size == text->size || text->data[size] != (uint8_t)prefix[size]) return false;
    }
    pd_scan_bytes(text, size);
    return true;
}

pd_bytes pd_scan_name(pd_bytes *text) {
    pd_scan_spaces(text);
    size_t size = 0;
    while (size < text->size && pd_is_name_byte(text->data[size])) size++;
    return pd_scan_bytes(text, size);
}

static unsigned digit_value(uint8_t byte) {
    if (pd_is_digit(byte)) return byte - '0';
    return pd_is_letter(byte) ? (byte | 0x20U) - 'a' + 10 : UINT8_MAX;
}

unsigned pd_scan_base(pd_bytes *text) {
    if (text->size < 2 || text->data[0] != '0') return 10;
    unsigned letter = text->data[1] | 0x20U;
    if (letter != 'x' && letter != 'b') return 8;
    pd_scan_bytes(text, 2);
    return letter == 'x' ? 16 : 2;
}

bool pd_scan_number(pd_bytes *text, unsigned base, uint64_t *value) {
    pd_scan_spaces(text);
    size_t size = 0;
    *value = 0;
    for (unsigned digit; size < text->size && (digit = digit_value(text->data[size])) < base;) {
        if (*value >> 56 && *value > (UINT64_MAX - digit) / base) return false;
        *value = *value * base + digit;
        size++;
    }
    return pd_scan_bytes(text, size).size > 0;
}

int pd_find_word(const char *words, pd_bytes word) {
    for (int position = 0; *words; position++) {
        size_t size = 0;
        bool equal = true;
        for (; words[size] && words[size] != ' '; size++) {
            equal = equal && size < word.size && word.data[size] == (uint8_t)words[size];
        }
        if (equal && size == word.size) return position;
        words += size + (words[size] == ' ');
    }
    return -1;
}
