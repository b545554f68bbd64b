#include "base/distribution.h"

#include "base/document.h"
#include "base/sort.h"

#include <math.h>
#include <stdlib.h>

/* With 64 buckets to each power of two, a bucket's middle is within 0.8% of all that it holds. */
enum { BUCKET_BITS = 6, FLOAT_FRACTION_BITS = 52 };

PD_HOT_INLINE uint64_t middle_of_bucket(uint64_t bits, unsigned dropped) {
    return (bits >> dropped << dropped) + ((uint64_t)1 << dropped) / 2;
}

PD_HOT_INLINE uint64_t rounded_magnitude(uint64_t value) {
    unsigned highest = 63 - (unsigned)__builtin_clzll(value | 1 << BUCKET_BITS);
    return middle_of_bucket(value, highest - BUCKET_BITS);
}

PD_HOT_INLINE pd_number rounded(pd_number number) {
    if (number.type == PD_NUMBER_NATURAL) {
        number.bits = rounded_magnitude(number.bits);
    } else if (number.type == PD_NUMBER_NEGATIVE) {
        number.bits = 0 - PD_MIN(rounded_magnitude(0 - number.bits), (uint64_t)1 << 63);
    } else if (isnormal(number.real)) {
        number.bits = middle_of_bucket(number.bits, FLOAT_FRACTION_BITS - BUCKET_BITS);
    } else if (isfinite(number.real)) {
        uint64_t sign = number.bits >> 63 << 63;
        number.bits = sign | rounded_magnitude(number.bits ^ sign);
    }
    return number;
}

void pd_distribution_free(pd_distribution *distribution) {
    free(distribution->slots);
    *distribution = (pd_distribution){0};
}

/* The table must have a free slot. */
PD_HOT_INLINE void count_in(pd_distribution *distribution, pd_number number, uint64_t count) {
    if (distribution->is_rounded) number = rounded(number);
    /* The product's highest bits spread evenly spaced numbers, such as rounded ones, best. */
    uint64_t hash = (number.bits ^ number.bits >> 32) * PD_HASH_MULTIPLIER;
    uint32_t at = (uint32_t)((hash >> 32) * distribution->capacity >> 32);
    for (;; at++) {
        pd_frequency *slot = &distribution->slots[at & (distribution->capacity - 1)];
        if (slot->count == 0) {
            *slot = (pd_frequency){number.bits, count, number.type};
            distribution->distinct++;
            return;
        }
        if (slot->bits == number.bits && slot->type == number.type) {
            slot->count += count;
            return;
        }
    }
}

PD_COLD bool rebuild(pd_distribution *distribution, uint32_t capacity) {
    pd_distribution old = *distribution;
    pd_frequency *slots = calloc(capacity, sizeof *slots);
    if (!slots) return false;
    distribution->slots = slots;
    distribution->capacity = capacity;
    distribution->distinct = 0;
    for (const pd_frequency *slot = old.slots; old.distinct > 0; slot++) {
        if (slot->count == 0) continue;
        count_in(distribution, pd_frequency_number(slot), slot->count);
        old.distinct--;
    }
    free(old.slots);
    return true;
}

/* Rounding leaves far fewer numbers, so the table then shrinks. */
PD_COLD bool start_rounding(pd_distribution *distribution) {
    distribution->is_rounded = true;
    if (!rebuild(distribution, distribution->capacity)) return false;
    uint32_t capacity = 2;
    while (capacity < 2 * distribution->distinct) capacity *= 2;
    return rebuild(distribution, capacity);
}

PD_HOT_INLINE void extend(pd_distribution *distribution, pd_number min, pd_number max,
                          uint64_t count) {
    bool is_first = distribution->count == 0;
    distribution->count += count;
    if (is_first || pd_number_is_less(min, distribution->min)) distribution->min = min;
    if (is_first || pd_number_is_less(distribution->max, max)) distribution->max = max;
}

PD_HOT_INLINE bool add_frequency(pd_distribution *distribution, pd_number number, uint64_t count) {
    uint32_t capacity = distribution->capacity;
    if (4 * distribution->distinct >= 3 * capacity &&
        !rebuild(distribution, capacity ? 2 * capacity : 4)) {
        return false;
    }
    count_in(distribution, number, count);
    return distribution->distinct <= PD_EXACT_NUMBERS || distribution->is_rounded ||
           start_rounding(distribution);
}

PD_HOT_INLINE bool add(pd_distribution *distribution, pd_number number) {
    if (number.type == PD_NUMBER_FLOAT && isnan(number.real)) return true;
    if (!add_frequency(distribution, number, 1)) return false;
    extend(distribution, number, number, 1);
    return true;
}

void pd_distribution_give(pd_distribution *distribution, pd_buffer *out) {
    pd_buffer_add(out, distribution, sizeof *distribution);
    for (size_t i = 0; i < distribution->capacity; i++) {
        const pd_frequency *slot = &distribution->slots[i];
        if (slot->count) pd_buffer_add(out, slot, sizeof *slot);
    }
    pd_distribution_free(distribution);
}

bool pd_distribution_take(pd_distribution *distribution, pd_cursor *given) {
    pd_distribution more;
    pd_take_copy(given, &more, sizeof more);
    if (more.count) extend(distribution, more.min, more.max, more.count);
    for (size_t i = 0; i < more.distinct; i++) {
        pd_frequency next;
        pd_take_copy(given, &next, sizeof next);
        if (!add_frequency(distribution, pd_frequency_number(&next), next.count)) return false;
    }
    return !more.is_rounded || distribution->is_rounded || start_rounding(distribution);
}

bool pd_distribution_add(pd_distribution *distribution, pd_number number) {
    return add(distribution, number);
}

bool pd_distribution_add_naturals(pd_distribution *distribution, const uint64_t *values,
                                  size_t count) {
    /* A table with room for them all at once is not rebuilt as it fills. */
    uint32_t capacity = 4;
    while (capacity < 2 * PD_MIN(count, PD_EXACT_NUMBERS)) capacity *= 2;
    if (count && !distribution->slots && !rebuild(distribution, capacity)) return false;
    for (size_t i = 0; i < count; i++) {
        if (!add(distribution, pd_natural(values[i]))) return false;
    }
    return true;
}

static bool is_of_lesser_number(const void *a, const void *b) {
    return pd_number_is_less(pd_frequency_number(a), pd_frequency_number(b));
}

pd_frequency *pd_distribution_sorted(const pd_distribution *distribution, bool *out_of_memory) {
    if (distribution->distinct == 0) return NULL;
    pd_frequency *sorted = calloc(distribution->distinct, sizeof *sorted);
    size_t count = 0;
    pd_is_before *is_before = NULL; /* Natural numbers are in the order of their bits. */
    for (size_t i = 0; sorted && i < distribution->capacity; i++) {
        if (distribution->slots[i].count == 0) continue;
        sorted[count++] = distribution->slots[i];
        if (distribution->slots[i].type != PD_NUMBER_NATURAL) is_before = is_of_lesser_number;
    }
    if (sorted && pd_sort(sorted, count, sizeof *sorted, is_before)) return sorted;
    *out_of_memory = true;
    free(sorted);
    return NULL;
}

pd_number pd_percentile(const pd_distribution *distribution, const pd_frequency *sorted,
                        unsigned percent) {
    uint64_t rank = (distribution->count * percent + 99) / 100;
    for (uint64_t seen = sorted->count; seen < rank; seen += sorted->count) sorted++;
    pd_number number = pd_frequency_number(sorted);
    if (pd_number_is_less(number, distribution->min)) return distribution->min;
    return pd_number_is_less(distribution->max, number) ? distribution->max : number;
}

/* The nearest power of two towards zero, with the number's sign. */
static double bin_of(const pd_frequency *frequency) {
    pd_number number = pd_frequency_number(frequency);
    double value = pd_number_as_float(number);
    if (value == 0 || isinf(value)) return value == 0 ? 0 : value;
    uint64_t magnitude = number.type == PD_NUMBER_NEGATIVE ? 0 - number.bits : number.bits;
    int exponent = number.type == PD_NUMBER_FLOAT ? ilogb(value) : 63 - __builtin_clzll(magnitude);
    return copysign(ldexp(1, exponent), value);
}

static void describe_bin(double from, double to, uint64_t count, pd_buffer *doc) {
    pd_doc_begin_object(doc, NULL);
    pd_doc_float(doc, "from", PD_MIN(from, to));
    pd_doc_float(doc, "to", PD_MAX(from, to));
    pd_doc_number(doc, "count", (int64_t)count);
    pd_doc_end_object(doc);
}

void pd_histogram_describe(const pd_distribution *distribution, const pd_frequency *sorted,
                           const char *key, pd_buffer *doc) {
    pd_doc_begin_array(doc, key);
    for (const pd_frequency *at = sorted, *end = sorted + distribution->distinct; at < end;) {
        double bin = bin_of(at);
        bool is_integer_zero = bin == 0 && at->type != PD_NUMBER_FLOAT;
        uint64_t count = 0;
        for (; at < end && bin_of(at) == bin; at++) count += at->count;
        describe_bin(bin, is_integer_zero ? 1 : 2 * bin, count, doc);
        /* Empty bins are given too, as far as the next number of the same sign. */
        double next = at < end ? bin_of(at) : 0;
        if (next == 0 || bin == 0 || isinf(next) || isinf(bin) || (next < 0) != (bin < 0)) continue;
        for (int gap = abs(ilogb(next) - ilogb(bin)); gap > 1; gap--) {
            bin *= bin < 0 ? 0.5 : 2;
            describe_bin(bin, 2 * bin, 0, doc);
        }
    }
    pd_doc_end_array(doc);
}
