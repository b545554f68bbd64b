/* Any 64-bit integer, signed or not, or a float; and exact sums of them. */
#ifndef PD_BASE_NUMBER_H
#define PD_BASE_NUMBER_H

#include "base/bytes.h"

/* Integers are in order by their type, and then by their bits. */
typedef enum { PD_NUMBER_NEGATIVE, PD_NUMBER_NATURAL, PD_NUMBER_FLOAT } pd_number_type;

typedef struct {
    union {
        uint64_t bits; /* In two's complement. */
        double real;
    };
    pd_number_type type;
} pd_number;

static inline pd_number pd_natural(uint64_t value) {
    return (pd_number){.bits = value, .type = PD_NUMBER_NATURAL};
}

static inline pd_number pd_real(double value) {
    return (pd_number){.real = value, .type = PD_NUMBER_FLOAT};
}

static inline double pd_number_as_float(pd_number number) {
    if (number.type == PD_NUMBER_FLOAT) return number.real;
    return number.type == PD_NUMBER_NATURAL ? (double)number.bits : (double)(int64_t)number.bits;
}

PD_HOT_INLINE bool pd_number_is_less(pd_number a, pd_number b) {
    if (PD_UNLIKELY(a.type == PD_NUMBER_FLOAT || b.type == PD_NUMBER_FLOAT))
        return pd_number_as_float(a) < pd_number_as_float(b);
    return a.type == b.type ? a.bits < b.bits : a.type < b.type;
}

/* All zeros is a sum of nothing. */
typedef struct {
    /* The integers, in 128 bits, which no count of them can overflow. */
    uint64_t low;
    int64_t high;
    /* The floats, and what rounding took from their sum, so that their order hardly matters. */
    double real;
    double rounding;
    bool has_terms;
} pd_sum;

void pd_sum_add_float(pd_sum *sum, double term);

PD_HOT_INLINE void pd_sum_add(pd_sum *sum, pd_number term) {
    sum->has_terms = true;
    if (PD_UNLIKELY(term.type == PD_NUMBER_FLOAT)) {
        pd_sum_add_float(sum, term.real);
        return;
    }
    sum->low += term.bits;
    sum->high += (sum->low < term.bits) - (term.type == PD_NUMBER_NEGATIVE);
}

/* The integers and the floats together. */
double pd_sum_as_float(const pd_sum *sum);

#endif
