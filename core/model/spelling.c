#include "model/spelling.h"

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

pd_pattern_places pd_spell_run(const pd_spelling *spelling, pd_pattern_places from,
                               const char *alphabet) {
    pd_pattern_places matching = 0;
    while (*alphabet) matching |= spelling->of_byte[(uint8_t)*alphabet++];
    return repeat(spelling, from, matching);
}

pd_pattern_places pd_spell_anything(const pd_spelling *spelling, pd_pattern_places from) {
    return from | repeat(spelling, from, spelling->end - 1);
}
