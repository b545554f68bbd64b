#include "index/radix.h"

#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGIT_COUNT = 1 << DIGIT_BITS };

enum { MOST_AT_ONCE = 1 << 16, BUCKET_BITS = 8, BUCKET_COUNT = 1 << BUCKET_BITS };

/* A list is nearly sorted if at most one id in this many is late. */
enum { IDS_FOR_A_LATE_ONE = 16 };

static unsigned bit_length(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static void counts_to_starts(uint32_t *counts, size_t length) {
    for (uint32_t i = 0, total = 0; i < length; i++) {
        total += counts[i];
        counts[i] = total - counts[i];
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, unsigned shift) {
    uint32_t starts[DIGIT_COUNT] = {0};
    for (size_t i = 0; i < count; i++) starts[from[i] >> shift & (DIGIT_COUNT - 1)]++;
    counts_to_starts(starts, DIGIT_COUNT);
    for (size_t i = 0; i < count; i++) to[starts[from[i] >> shift & (DIGIT_COUNT - 1)]++] = from[i];
}

/* Splits a long list by the top bits of its keys. That takes a quarter of the memory that sorting
 * it whole would. */
static bool sort_in_buckets(uint32_t *ids, size_t count, pd_key_of *key_of, const void *context,
                            uint64_t least, unsigned key_bits) {
    unsigned shift = key_bits - PD_MIN(key_bits, BUCKET_BITS);
    uint32_t *unsorted = malloc(count * sizeof *ids);
    if (!unsorted) return false;
    memcpy(unsorted, ids, count * sizeof *ids);
    uint32_t ends[BUCKET_COUNT] = {0};
    for (size_t i = 0; i < count; i++) ends[(key_of(context, ids[i]) - least) >> shift]++;
    counts_to_starts(ends, BUCKET_COUNT);
    for (size_t i = 0; i < count; i++) {
        ids[ends[(key_of(context, unsorted[i]) - least) >> shift]++] = unsorted[i];
    }
    free(unsorted);
    for (size_t bucket = 0, start = 0; shift && bucket < BUCKET_COUNT; start = ends[bucket++]) {
        if (!pd_radix_sort(ids + start, ends[bucket] - start, key_of, context)) return false;
    }
    return true;
}

/* Takes out the ids that are late, having a smaller key than one before them, and then merges them
 * back. So a few late events do not cost a sort of all the others. */
static bool sort_late_ones(uint32_t *ids, size_t count, pd_key_of *key_of, const void *context,
                           size_t late_count) {
    uint32_t *late = calloc(late_count, sizeof *late);
    if (!late) return false;
    size_t kept = 0;
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_of(context, ids[i]);
        if (key < most) {
            late[i - kept] = ids[i];
        } else {
            ids[kept++] = ids[i];
            most = key;
        }
    }
    bool has_room = pd_radix_sort(late, late_count, key_of, context);
    for (size_t left = late_count; has_room && left; left--) {
        uint64_t key = key_of(context, late[left - 1]);
        for (; kept && key_of(context, ids[kept - 1]) > key; kept--) {
            ids[kept + left - 1] = ids[kept - 1];
        }
        ids[kept + left - 1] = late[left - 1];
    }
    free(late);
    return has_room;
}

bool pd_radix_sort(uint32_t *ids, size_t count, pd_key_of *key_of, const void *context) {
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    uint32_t id_mask = 0;
    size_t late_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_of(context, ids[i]);
        late_count += key < most;
        least = PD_MIN(least, key);
        most = PD_MAX(most, key);
        id_mask |= ids[i];
    }
    if (!late_count) return true;
    if (late_count <= count / IDS_FOR_A_LATE_ONE) {
        return sort_late_ones(ids, count, key_of, context, late_count);
    }
    unsigned key_bits = bit_length(most - least);
    if (count > MOST_AT_ONCE) return sort_in_buckets(ids, count, key_of, context, least, key_bits);

    /* Each item packs an id in its low bits, and as much of the key as fits above it. Longer keys
     * take a second round. */
    unsigned id_bits = bit_length(id_mask);
    id_mask = (uint32_t)(((uint64_t)1 << id_bits) - 1);
    uint64_t *items = calloc(count, sizeof *items);
    uint64_t *spare = calloc(count, sizeof *items);
    bool has_room = items && spare;
    for (unsigned done = 0; has_room && done < key_bits; done += 64 - id_bits) {
        for (size_t i = 0; i < count; i++) {
            items[i] = (key_of(context, ids[i]) - least) >> done << id_bits | ids[i];
        }
        unsigned end = PD_MIN(64, id_bits + key_bits - done);
        for (unsigned shift = id_bits; shift < end; shift += DIGIT_BITS) {
            uint64_t *sorted = spare;
            sort_by_digit(items, sorted, count, shift);
            spare = items;
            items = sorted;
        }
        for (size_t i = 0; i < count; i++) ids[i] = (uint32_t)items[i] & id_mask;
    }
    free(items);
    free(spare);
    return has_room;
}
