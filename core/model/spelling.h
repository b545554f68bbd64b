/* Tells whether any text of some form could match a pattern, with no event at hand. The form is
 * spelled out piece by piece, and each piece moves a set of places in the pattern forward. Where it
 * cannot be exact, it errs towards a match. */
#ifndef PD_MODEL_SPELLING_H
#define PD_MODEL_SPELLING_H

#include "base/bytes.h"

/* Bit n is set if the text so far can match the pattern's first n parts. */
typedef uint64_t pd_pattern_places;

typedef struct pd_spelling pd_spelling;
struct pd_spelling {
    pd_pattern_places of_byte[256]; /* Where the pattern has each byte. */
    pd_pattern_places stars;
    pd_pattern_places end;
    const char *example; /* A form that has no words may leave a text of its own here. */
    /* Optional. Is told each word of the form, so that the nearest can be suggested. */
    void (*meet_word)(pd_spelling *spelling, pd_bytes word);
};

/* Returns the places before any text. `pattern` is a glob, or else a text to be equalled. */
pd_pattern_places pd_spelling_start(pd_spelling *spelling, pd_bytes pattern, bool is_glob);

/* Each returns the places after one more piece: this text; the same, when it is a word that is
 * worth suggesting; one or more bytes of `alphabet`; and any text at all. */
pd_pattern_places pd_spell_text(const pd_spelling *spelling, pd_pattern_places from, pd_bytes text);
pd_pattern_places pd_spell_word(pd_spelling *spelling, pd_pattern_places from, pd_bytes word);
pd_pattern_places pd_spell_run(const pd_spelling *spelling, pd_pattern_places from,
                               const char *alphabet);
pd_pattern_places pd_spell_anything(const pd_spelling *spelling, pd_pattern_places from);

/* The same for an address in its shortest form, as in model/value_text.h. */
pd_pattern_places pd_spell_ipv4(const pd_spelling *spelling, pd_pattern_places from);
pd_pattern_places pd_spell_ipv6(const pd_spelling *spelling, pd_pattern_places from);
/* From here on, a letter of the form also stands for its capital. */
void pd_spelling_ignore_case(pd_spelling *spelling);

#define PD_DECIMAL_DIGITS "-0123456789"
#define PD_HEX_DIGITS "0123456789abcdefABCDEF"

#endif
