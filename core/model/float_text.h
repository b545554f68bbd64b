/* The shortest decimal that reads back as the same number, laid out as JavaScript does it: 0.1,
 * 1e+21, NaN, -Infinity. Negative zero keeps its sign. Each function writes at `at`, which needs
 * PD_FLOAT_ROOM bytes, and returns the end of the text. */
#ifndef PD_MODEL_FLOAT_TEXT_H
#define PD_MODEL_FLOAT_TEXT_H

#include "base/bytes.h"

enum { PD_FLOAT_ROOM = 64 };

/* Copies a string literal without its NUL, and gives the end. */
#define PD_WRITE_LITERAL(at, text) pd_write_bytes(at, PD_LITERAL(text))

static inline uint8_t *pd_write_bytes(uint8_t *at, pd_bytes bytes) {
    if (bytes.size) memcpy(at, bytes.data, bytes.size);
    return at + bytes.size;
}

uint8_t *pd_write_f32(uint8_t *at, float value);
uint8_t *pd_write_f64(uint8_t *at, double value);

#endif
