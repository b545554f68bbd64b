/* UTF-8 from untrusted bytes. Ill-formed runs become U+FFFD just as in TextDecoder, so that the
 * core and JavaScript agree on every text. */
#ifndef PD_BASE_UTF8_H
#define PD_BASE_UTF8_H

#include "base/buffer.h"

enum { PD_REPLACEMENT_CHARACTER = 0xfffd };

/* Removes one code point from the front of a text that is not empty. */
uint32_t pd_utf8_take(pd_bytes *text);
/* Writes one to four bytes and returns their end. Surrogates and numbers past Unicode are
 * replaced. */
uint8_t *pd_utf8_write(uint8_t *at, uint32_t code_point);
void pd_buffer_add_utf8(pd_buffer *buffer, pd_bytes text);

/* The inside of a JSON string. `at` needs PD_JSON_GROWTH bytes for each of the text's and both
 * need PD_PADDING. Every control character is escaped, so the text is inert in a terminal too. */
enum { PD_JSON_GROWTH = 6 };
uint8_t *pd_write_json_text(uint8_t *at, pd_bytes padded_text);
/* A JSON string with its quotes, from text that need not be padded. */
void pd_buffer_add_json_string(pd_buffer *buffer, pd_bytes text);

#endif
