#include "query/glob.h"

#include "base/utf8.h"

static uint32_t take_character(pd_bytes *text) {
    if (PD_UNLIKELY(*text->data >= 0x80)) return pd_utf8_take(text);
    text->size--;
    return *text->data++;
}

static bool take_if(pd_bytes *text, uint8_t byte) {
    return text->size && *text->data == byte && take_character(text);
}

/* `pattern` starts after the "[". False when the class never closes. */
static bool take_class(pd_bytes *pattern, uint32_t character, bool *matches) {
    pd_bytes rest = *pattern;
    bool inverted = take_if(&rest, '!');
    bool found = false;
    do { /* A "]" that comes first is a member. */
        if (!rest.size) return false;
        uint32_t low = take_character(&rest);
        bool is_range = rest.size > 1 && rest.data[1] != ']' && take_if(&rest, '-');
        uint32_t high = is_range ? take_character(&rest) : low;
        found |= low <= character && character <= high;
    } while (!take_if(&rest, ']'));
    *pattern = rest;
    *matches = found != inverted;
    return true;
}

static bool take_match(pd_bytes *pattern, uint32_t character) {
    uint32_t wanted = take_character(pattern);
    bool matches = false;
    if (wanted == '?') return true;
    if (wanted == '[' && take_class(pattern, character, &matches)) return matches;
    if (wanted == '\\' && pattern->size) wanted = take_character(pattern);
    return wanted == character;
}

bool pd_glob_matches(pd_bytes pattern, pd_bytes text) {
    /* Only the last star ever needs to take more, so one place to go back to is enough. */
    pd_bytes after_star = {0};
    pd_bytes untaken = {0};
    for (;;) {
        if (take_if(&pattern, '*')) {
            if (!pattern.size) return true;
            after_star = pattern;
            untaken = text;
        } else if (!text.size) {
            return !pattern.size;
        } else if (!pattern.size || !take_match(&pattern, take_character(&text))) {
            if (!untaken.size) return false;
            take_character(&untaken);
            pattern = after_star;
            text = untaken;
        }
    }
}
