/* The values by which events are grouped. Each is one word and a type, and equal values have equal
 * words, whatever the widths of the fields that they came from. */
#ifndef PD_ANALYSIS_GROUPS_KEYS_H
#define PD_ANALYSIS_GROUPS_KEYS_H

#include "base/cursor.h"
#include "base/number.h"
#include "query/compare.h"

/* The first three are those of pd_number_type. */
typedef enum {
    PD_KEY_NEGATIVE,
    PD_KEY_NATURAL,
    PD_KEY_FLOAT,
    PD_KEY_BOOL,
    PD_KEY_TEXT, /* For these three, the word is the index of the interned bytes. */
    PD_KEY_BYTES,
    PD_KEY_LIST,
    PD_KEY_NULL, /* The event has no such value. */
} pd_key_type;

typedef struct {
    uint64_t word;
    pd_key_type type;
} pd_key;

#define PD_NULL_KEY ((pd_key){0, PD_KEY_NULL})

/* All zeros is empty. */
typedef struct {
    pd_names interned;
    pd_buffer text;
    pd_buffer list;
    uint64_t size; /* About how many bytes the interned values take. */
    bool out_of_memory;
} pd_keys;

void pd_keys_free(pd_keys *keys);

PD_HOT_INLINE pd_key pd_key_of_integer(uint64_t bits, bool is_signed) {
    return (pd_key){bits, is_signed && (int64_t)bits < 0 ? PD_KEY_NEGATIVE : PD_KEY_NATURAL};
}

pd_key pd_key_of_text(pd_keys *keys, pd_bytes text);
pd_key pd_key_of(pd_keys *keys, const pd_scalar *scalar);
/* `array_step` is the step of the path that names the array. */
pd_key pd_key_of_list(pd_keys *keys, uint8_t array_step, const pd_scalar *items, size_t count);

/* The first appends a key's value, from which the second makes the key of other `keys`. */
void pd_key_give(const pd_keys *keys, pd_key key, pd_buffer *out);
pd_key pd_key_take(pd_keys *keys, pd_cursor *given);

/* Negative, zero or positive. The order does not depend on which value was met first. */
int pd_keys_compare(const pd_keys *keys, pd_key a, pd_key b);

/* An integer is a number where that is exact, and otherwise a bigint. A float is { float: text },
 * since JSON has no NaN. A list is an array that starts with its `array_step`. */
void pd_number_describe(pd_number number, const char *key, pd_buffer *doc);
void pd_key_describe(const pd_keys *keys, pd_key key, pd_buffer *doc);

#endif
