#include "analysis/groups/keys.h"

#include "base/document.h"
#include "base/utf8.h"
#include "model/value_text.h"

#include <math.h>

/* A list is its array's step, and then a type and a word for each item. */
enum { ITEM_SIZE = 1 + sizeof(uint64_t), INTERNING_OVERHEAD = 80 };

void pd_keys_free(pd_keys *keys) {
    pd_names_free(&keys->interned);
    pd_buffer_free(&keys->text);
    pd_buffer_free(&keys->list);
}

static pd_key intern(pd_keys *keys, pd_key_type type, pd_bytes bytes) {
    size_t count = keys->interned.all.count;
    const pd_name *name = pd_names_intern(&keys->interned, bytes);
    keys->out_of_memory |= !name || keys->text.failed || keys->list.failed;
    if (keys->interned.all.count > count) keys->size += bytes.size + INTERNING_OVERHEAD;
    return name ? (pd_key){name->index, type} : PD_NULL_KEY;
}

static pd_bytes bytes_of(const pd_keys *keys, pd_key key) {
    return keys->interned.all.items[key.word]->text;
}

/* Texts that differ only in their ill-formed bytes look the same, so they are one key. */
pd_key pd_key_of_text(pd_keys *keys, pd_bytes text) {
    uint8_t any = 0;
    for (size_t i = 0; i < text.size; i++) any |= text.data[i];
    if (any < 0x80) return intern(keys, PD_KEY_TEXT, text);
    keys->text.size = 0;
    pd_buffer_add_utf8(&keys->text, text);
    return intern(keys, PD_KEY_TEXT, pd_buffer_bytes(&keys->text));
}

static pd_key key_of_float(double value) {
    if (fabs(value) < 0x1p53 && value == trunc(value))
        return pd_key_of_integer((uint64_t)(int64_t)value, true);
    return (pd_key){pd_real(isnan(value) ? NAN : value).bits, PD_KEY_FLOAT};
}

pd_key pd_key_of(pd_keys *keys, const pd_scalar *scalar) {
    pd_kind kind = scalar->kind;
    const pd_value *value = &scalar->value;
    if (kind == PD_KIND_TEXT) return pd_key_of_text(keys, value->bytes);
    if (kind == PD_KIND_BOOL && value->u <= 1) return (pd_key){value->u, PD_KEY_BOOL};
    if (pd_kind_is_integer(kind)) return pd_key_of_integer(value->u, kind != PD_KIND_U64);
    if (pd_kind_is_float(kind)) return key_of_float(value->f);
    if (kind == PD_KIND_BYTES) return intern(keys, PD_KEY_BYTES, value->bytes);
    if (!pd_kind_has_bytes(kind)) return PD_NULL_KEY;
    uint8_t text[PD_SCALAR_ROOM];
    uint8_t *end = pd_write_scalar(text, kind, PD_STYLE_PLAIN, value);
    return intern(keys, PD_KEY_TEXT, (pd_bytes){text, (size_t)(end - text)});
}

static uint8_t *write_item(uint8_t *at, pd_key item) {
    at[0] = (uint8_t)item.type;
    memcpy(at + 1, &item.word, sizeof item.word);
    return at + ITEM_SIZE;
}

pd_key pd_key_of_list(pd_keys *keys, uint8_t array_step, const pd_scalar *items, size_t count) {
    uint8_t *start = pd_buffer_reserve(&keys->list, 1 + count * ITEM_SIZE);
    keys->out_of_memory |= !start;
    if (!start) return PD_NULL_KEY;
    uint8_t *at = start;
    *at++ = array_step;
    for (size_t i = 0; i < count; i++) at = write_item(at, pd_key_of(keys, &items[i]));
    return intern(keys, PD_KEY_LIST, (pd_bytes){start, (size_t)(at - start)});
}

static pd_key item_at(pd_bytes list, size_t offset) {
    return (pd_key){pd_load_u64(list.data + offset + 1, false), (pd_key_type)list.data[offset]};
}

static bool is_interned(pd_key_type type) {
    return type >= PD_KEY_TEXT && type <= PD_KEY_LIST;
}

void pd_key_give(const pd_keys *keys, pd_key key, pd_buffer *out) {
    pd_buffer_add_byte(out, (uint8_t)key.type);
    if (!is_interned(key.type)) {
        pd_buffer_add(out, &key.word, sizeof key.word);
        return;
    }
    pd_bytes bytes = bytes_of(keys, key);
    uint64_t size = bytes.size;
    pd_buffer_add(out, &size, sizeof size);
    if (key.type != PD_KEY_LIST) {
        pd_buffer_add_bytes(out, bytes);
        return;
    }
    pd_buffer_add_byte(out, bytes.data[0]);
    for (size_t at = 1; at < bytes.size; at += ITEM_SIZE)
        pd_key_give(keys, item_at(bytes, at), out);
}

pd_key pd_key_take(pd_keys *keys, pd_cursor *given) {
    pd_key_type type = (pd_key_type)pd_take_u8(given);
    uint64_t word = pd_take_u64(given);
    if (!is_interned(type)) return (pd_key){word, type};
    if (type != PD_KEY_LIST) return intern(keys, type, pd_take_bytes(given, word));
    uint8_t *start = pd_buffer_reserve(&keys->list, (size_t)word);
    keys->out_of_memory |= !start;
    if (!start) return PD_NULL_KEY;
    *start = pd_take_u8(given);
    for (uint8_t *at = start + 1; at < start + word;) at = write_item(at, pd_key_take(keys, given));
    return intern(keys, type, (pd_bytes){start, (size_t)word});
}

static pd_number number_of(pd_key key) {
    return (pd_number){.bits = key.word, .type = (pd_number_type)key.type};
}

int pd_keys_compare(const pd_keys *keys, pd_key a, pd_key b) {
    if (a.type <= PD_KEY_FLOAT && b.type <= PD_KEY_FLOAT) {
        if (pd_number_is_less(number_of(a), number_of(b))) return -1;
        if (pd_number_is_less(number_of(b), number_of(a))) return 1;
    }
    if (a.type != b.type) return a.type < b.type ? -1 : 1;
    if (a.word == b.word) return 0;
    if (a.type < PD_KEY_TEXT) return a.word < b.word ? -1 : 1;
    pd_bytes first = bytes_of(keys, a);
    pd_bytes second = bytes_of(keys, b);
    size_t common = PD_MIN(first.size, second.size);
    int order = memcmp(first.data, second.data, a.type == PD_KEY_LIST ? 1 : common);
    for (size_t at = 1; a.type == PD_KEY_LIST && at < common && !order; at += ITEM_SIZE) {
        order = pd_keys_compare(keys, item_at(first, at), item_at(second, at));
    }
    if (order) return order;
    return first.size < second.size ? -1 : 1;
}

void pd_number_describe(pd_number number, const char *key, pd_buffer *doc) {
    if (number.type == PD_NUMBER_FLOAT) {
        uint8_t text[PD_FLOAT_ROOM];
        pd_doc_begin_object(doc, key);
        pd_doc_text(doc, "float",
                    (pd_bytes){text, (size_t)(pd_write_f64(text, number.real) - text)});
        pd_doc_end_object(doc);
    } else if (fabs(pd_number_as_float(number)) < 0x1p53) {
        pd_doc_number(doc, key, (int64_t)number.bits);
    } else if (number.type == PD_NUMBER_NATURAL) {
        pd_doc_bigint(doc, key, number.bits);
    } else {
        pd_doc_signed_bigint(doc, key, (int64_t)number.bits);
    }
}

void pd_key_describe(const pd_keys *keys, pd_key key, pd_buffer *doc) {
    if (key.type <= PD_KEY_FLOAT) {
        pd_number_describe(number_of(key), NULL, doc);
    } else if (key.type == PD_KEY_BOOL) {
        pd_doc_bool(doc, NULL, key.word);
    } else if (key.type == PD_KEY_TEXT) {
        pd_doc_text(doc, NULL, bytes_of(keys, key));
    } else if (key.type == PD_KEY_BYTES) {
        pd_doc_bytes(doc, NULL, bytes_of(keys, key));
    } else if (key.type == PD_KEY_LIST) {
        pd_bytes list = bytes_of(keys, key);
        pd_doc_begin_array(doc, NULL);
        pd_doc_number(doc, NULL, list.data[0]);
        for (size_t at = 1; at < list.size; at += ITEM_SIZE) {
            pd_key_describe(keys, item_at(list, at), doc);
        }
        pd_doc_end_array(doc);
    } else {
        pd_doc_null(doc, NULL);
    }
}
