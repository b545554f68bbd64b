#include "base/document.h"

#include "base/digits.h"
#include "base/utf8.h"

static void begin_value(pd_buffer *doc, const char *key, const char *opening) {
    uint8_t last = doc->size ? doc->data[doc->size - 1] : '[';
    if (last != '[' && last != '{') pd_buffer_add_byte(doc, ',');
    if (key) {
        pd_buffer_add_json_string(doc, pd_bytes_of(key));
        pd_buffer_add_byte(doc, ':');
    }
    pd_buffer_add_text(doc, opening);
}

void pd_doc_begin_object(pd_buffer *doc, const char *key) {
    begin_value(doc, key, "{");
}

void pd_doc_end_object(pd_buffer *doc) {
    pd_buffer_add_byte(doc, '}');
}

void pd_doc_begin_array(pd_buffer *doc, const char *key) {
    begin_value(doc, key, "[");
}

void pd_doc_end_array(pd_buffer *doc) {
    pd_buffer_add_byte(doc, ']');
}

void pd_doc_null(pd_buffer *doc, const char *key) {
    begin_value(doc, key, "null");
}

void pd_doc_bool(pd_buffer *doc, const char *key, bool value) {
    begin_value(doc, key, value ? "true" : "false");
}

void pd_doc_number(pd_buffer *doc, const char *key, int64_t value) {
    begin_value(doc, key, "");
    pd_buffer_add_signed(doc, value);
}

void pd_doc_float(pd_buffer *doc, const char *key, double value) {
    begin_value(doc, key, "");
    /* JSON has no word for infinity, but a number that is too large is read as one. */
    pd_buffer_printf(doc, __builtin_isinf(value) ? "%.0fe999" : "%.17g",
                     __builtin_isinf(value) ? __builtin_copysign(1, value) : value);
}

void pd_doc_bigint(pd_buffer *doc, const char *key, uint64_t value) {
    begin_value(doc, key, "{\"$bigint\":\"");
    pd_buffer_add_decimal(doc, value);
    pd_buffer_add_text(doc, "\"}");
}

void pd_doc_signed_bigint(pd_buffer *doc, const char *key, int64_t value) {
    begin_value(doc, key, "{\"$bigint\":\"");
    pd_buffer_add_signed(doc, value);
    pd_buffer_add_text(doc, "\"}");
}

void pd_doc_text(pd_buffer *doc, const char *key, pd_bytes text) {
    begin_value(doc, key, "");
    pd_buffer_add_json_string(doc, text);
}

void pd_doc_string(pd_buffer *doc, const char *key, const char *text) {
    pd_doc_text(doc, key, pd_bytes_of(text));
}

void pd_doc_hex(pd_buffer *doc, const char *key, pd_bytes bytes) {
    begin_value(doc, key, "\"");
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t *at = pd_buffer_reserve(doc, PD_DIGITS_ROOM);
        if (at) pd_buffer_commit(doc, pd_write_hex_digits(at, bytes.data[i], 2, false));
    }
    pd_buffer_add_byte(doc, '"');
}

void pd_doc_bytes(pd_buffer *doc, const char *key, pd_bytes bytes) {
    pd_doc_begin_object(doc, key);
    pd_doc_hex(doc, "$bytes", bytes);
    pd_doc_end_object(doc);
}
