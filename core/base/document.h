/* A document is a structured answer for the host, and is too slow for the path of each event. It is
 * JSON in which {"$bigint":"1"} and {"$bytes":"00ff"} stand for those types. js/wasm/document.ts
 * reads it. Keys are the core's own words, never text from a file; pass NULL for an item of an
 * array or for the root. */
#ifndef PD_BASE_DOCUMENT_H
#define PD_BASE_DOCUMENT_H

#include "base/buffer.h"

void pd_doc_begin_object(pd_buffer *doc, const char *key);
void pd_doc_end_object(pd_buffer *doc);
void pd_doc_begin_array(pd_buffer *doc, const char *key);
void pd_doc_end_array(pd_buffer *doc);

void pd_doc_null(pd_buffer *doc, const char *key);
void pd_doc_bool(pd_buffer *doc, const char *key, bool value);
/* A JavaScript number: exact up to 2^53. */
void pd_doc_number(pd_buffer *doc, const char *key, int64_t value);
/* Any float but NaN. */
void pd_doc_float(pd_buffer *doc, const char *key, double value);
void pd_doc_bigint(pd_buffer *doc, const char *key, uint64_t value);
void pd_doc_signed_bigint(pd_buffer *doc, const char *key, int64_t value);
void pd_doc_text(pd_buffer *doc, const char *key, pd_bytes text);
void pd_doc_string(pd_buffer *doc, const char *key, const char *text);
void pd_doc_bytes(pd_buffer *doc, const char *key, pd_bytes bytes);
/* A string of two hex digits for each byte. */
void pd_doc_hex(pd_buffer *doc, const char *key, pd_bytes bytes);

#endif
