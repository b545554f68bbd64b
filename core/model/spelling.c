#include "model/spelling.h"

#include "base/digits.h"

/* The rest of a longer pattern is taken to match anything. */
enum { MOST_PARTS = 62 };

/* A star may match nothing. No two stars are neighbours. */
static pd_pattern_places past_stars(const pd_spelling *spelling, pd_pattern_places places) {
    return places | (places & spelling->stars) << 1;
}

pd_pattern_places pd_spelling_start(pd_spelling *spelling, pd_bytes pattern, bool is_glob) {
    pd_pattern_places place = 1;
    for (size_t i = 0; i < pattern.size; i++) {
        uint8_t byte = pattern.data[i];
        bool gives_up = place >> MOST_PARTS || byte >= 0x80 || (is_glob && byte == '[');
        if (gives_up || (is_glob && (byte == '*' || byte == '?'))) {
            if (!(spelling->stars & place >> 1)) {
                spelling->stars |= place;
                place <<= 1;
            }
            if (gives_up) break;
            continue;
        }
        if (is_glob && byte == '\\' && i + 1 < pattern.size) byte = pattern.data[++i];
        spelling->of_byte[byte] |= place;
        place <<= 1;
    }
    spelling->end = place;
    return past_stars(spelling, 1);
}

static pd_pattern_places advance(const pd_spelling *spelling, pd_pattern_places from,
                                 pd_pattern_places matching) {
    return past_stars(spelling, (from & matching) << 1 | (from & spelling->stars));
}

pd_pattern_places pd_spell_text(const pd_spelling *spelling, pd_pattern_places from,
                                pd_bytes text) {
    for (size_t i = 0; i < text.size && from; i++) {
        from = advance(spelling, from, spelling->of_byte[text.data[i]]);
    }
    return from;
}

pd_pattern_places pd_spell_word(pd_spelling *spelling, pd_pattern_places from, pd_bytes word) {
    if (spelling->meet_word) spelling->meet_word(spelling, word);
    return pd_spell_text(spelling, from, word);
}

static pd_pattern_places repeat(const pd_spelling *spelling, pd_pattern_places from,
                                pd_pattern_places matching) {
    pd_pattern_places reached = 0;
    while ((from = advance(spelling, from, matching) & ~reached)) reached |= from;
    return reached;
}

static pd_pattern_places places_of(const pd_spelling *spelling, const char *alphabet) {
    pd_pattern_places matching = 0;
    while (*alphabet) matching |= spelling->of_byte[(uint8_t)*alphabet++];
    return matching;
}

pd_pattern_places pd_spell_run(const pd_spelling *spelling, pd_pattern_places from,
                               const char *alphabet) {
    return repeat(spelling, from, places_of(spelling, alphabet));
}

pd_pattern_places pd_spell_anything(const pd_spelling *spelling, pd_pattern_places from) {
    return from | repeat(spelling, from, spelling->end - 1);
}

void pd_spelling_ignore_case(pd_spelling *spelling) {
    for (int letter = 'a'; letter <= 'z'; letter++) {
        spelling->of_byte[letter] |= spelling->of_byte[letter - 'a' + 'A'];
    }
}

static pd_pattern_places spell_byte(const pd_spelling *spelling, pd_pattern_places from,
                                    const char *alphabet) {
    return advance(spelling, from, places_of(spelling, alphabet));
}

pd_pattern_places pd_spell_ipv4(const pd_spelling *spelling, pd_pattern_places from) {
    for (int part = 0; part < 4 && from; part++) {
        pd_pattern_places start = part ? spell_byte(spelling, from, ".") : from;
        from = 0;
        for (unsigned value = 0; value <= UINT8_MAX; value++) {
            uint8_t text[PD_DIGITS_ROOM];
            size_t size = (size_t)(pd_write_decimal(text, value) - text);
            from |= pd_spell_text(spelling, start, (pd_bytes){text, size});
        }
    }
    return from;
}

/* One to four digits, with no leading zero. */
static pd_pattern_places spell_nonzero_group(const pd_spelling *spelling, pd_pattern_places from) {
    pd_pattern_places to = spell_byte(spelling, from, "123456789abcdef");
    for (int i = 0; i < 3; i++) to |= spell_byte(spelling, to, "0123456789abcdef");
    return to;
}

/* Up to eight groups, of which the last two may be an IPv4 address. With `is_whole` there are
 * exactly eight, and no two neighbours are zero, since those would be written as "::". */
static pd_pattern_places spell_groups(const pd_spelling *spelling, pd_pattern_places from,
                                      bool is_whole) {
    pd_pattern_places to = 0;
    pd_pattern_places may_be_zero = from;
    for (int count = 1; count <= 8; count++) {
        if (!is_whole || count == 7) to |= pd_spell_ipv4(spelling, from);
        pd_pattern_places nonzero = spell_nonzero_group(spelling, from);
        pd_pattern_places any = nonzero | spell_byte(spelling, may_be_zero, "0");
        if (!is_whole || count == 8) to |= any;
        from = spell_byte(spelling, any, ":");
        may_be_zero = is_whole ? spell_byte(spelling, nonzero, ":") : from;
    }
    return to;
}

pd_pattern_places pd_spell_ipv6(const pd_spelling *spelling, pd_pattern_places from) {
    pd_pattern_places gap =
        pd_spell_text(spelling, from | spell_groups(spelling, from, false), PD_LITERAL("::"));
    return spell_groups(spelling, from, true) | gap | spell_groups(spelling, gap, false);
}
