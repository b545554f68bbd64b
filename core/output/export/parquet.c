#include "output/export/parquet.h"

#include "base/leb128.h"
#include "base/map.h"

#include <stdlib.h>

/* The hybrid packs numbers in groups of eight. Deltas come in blocks of four miniblocks. */
enum { GROUP = 8, MINIBLOCK = 32, MINIBLOCKS = 4, BLOCK = MINIBLOCK * MINIBLOCKS };

static unsigned width_of(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* Packs numbers from the lowest bit up. A multiple of eight of them ends on a whole byte. */
static void add_packed(const uint64_t *values, size_t count, unsigned width, pd_buffer *out) {
    uint8_t *at = pd_buffer_reserve(out, count * sizeof *values);
    if (!at) return;
    uint64_t bits = 0;
    unsigned used = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= values[i] << used;
        used += width;
        if (used < 64) continue;
        memcpy(at, &bits, sizeof bits);
        at += sizeof bits;
        used -= 64;
        bits = used ? values[i] >> (width - used) : 0;
    }
    memcpy(at, &bits, sizeof bits);
    pd_buffer_commit(out, at + used / 8);
}

PD_HOT_INLINE uint64_t number_at(pd_bytes numbers, unsigned size, size_t index) {
    const uint8_t *at = numbers.data + index * size;
    return size == 8 ? pd_load_u64(at, false) : pd_load_u32(at, false);
}

/* The number of equal 32-bit numbers from `start` on, up to `end`. */
static size_t run_length(pd_bytes numbers, size_t start, size_t end) {
    size_t at = start + 1;
    while (at < end && number_at(numbers, 4, at) == number_at(numbers, 4, start)) at++;
    return at - start;
}

/* The last group of a page is filled up with zeros. */
static void add_groups(pd_bytes numbers, size_t start, size_t end, unsigned width, pd_buffer *out) {
    if (start == end) return;
    pd_add_uleb(out, (end - start + GROUP - 1) / GROUP << 1 | 1);
    for (; start < end; start += GROUP) {
        uint64_t group[GROUP];
        for (size_t i = 0; i < GROUP; i++) {
            group[i] = start + i < end ? number_at(numbers, 4, start + i) : 0;
        }
        add_packed(group, GROUP, width, out);
    }
}

void pd_parquet_add_runs(pd_bytes numbers, unsigned width, pd_buffer *out) {
    size_t count = numbers.size / 4;
    size_t written = 0;
    for (size_t at = 0; at < count;) {
        size_t length = run_length(numbers, at, count);
        if (length < GROUP) {
            at += GROUP;
            continue;
        }
        add_groups(numbers, written, at, width, out);
        pd_add_uleb(out, length << 1);
        pd_buffer_add(out, numbers.data + at * 4, (width + 7) / 8);
        written = at += length;
    }
    add_groups(numbers, written, count, width, out);
}

static void add_zigzag(int64_t value, pd_buffer *out) {
    pd_add_uleb(out, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

/* Adds the differences between each of `count` numbers, from `start` on, and the one before it. */
static void add_delta_block(pd_bytes numbers, size_t start, size_t count, pd_buffer *out) {
    uint64_t deltas[BLOCK] = {0};
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        deltas[i] = number_at(numbers, 8, start + i) - number_at(numbers, 8, start + i - 1);
        least = PD_MIN(least, (int64_t)deltas[i]);
    }
    uint64_t bits[MINIBLOCKS] = {0};
    for (size_t i = 0; i < count; i++) bits[i / MINIBLOCK] |= deltas[i] -= (uint64_t)least;
    add_zigzag(least, out);
    for (size_t i = 0; i < MINIBLOCKS; i++) pd_buffer_add_byte(out, (uint8_t)width_of(bits[i]));
    for (size_t i = 0; i < count; i += MINIBLOCK) {
        add_packed(deltas + i, MINIBLOCK, width_of(bits[i / MINIBLOCK]), out);
    }
}

static void add_deltas(pd_bytes numbers, pd_buffer *out) {
    size_t count = numbers.size / 8;
    pd_add_uleb(out, BLOCK);
    pd_add_uleb(out, MINIBLOCKS);
    pd_add_uleb(out, count);
    add_zigzag((int64_t)number_at(numbers, 8, 0), out);
    for (size_t at = 1; at < count; at += BLOCK) {
        add_delta_block(numbers, at, PD_MIN((size_t)BLOCK, count - at), out);
    }
}

/* Appends the distinct numbers and then each number's index, and returns how many are distinct. It
 * appends nothing and returns 0 if they are over a third of all, or if memory runs out. */
static uint32_t add_dictionary(pd_bytes numbers, unsigned size, pd_buffer *out) {
    size_t count = numbers.size / size;
    size_t start = out->size;
    uint32_t *indexes = count ? malloc(count * sizeof *indexes) : NULL;
    pd_map places = {0};
    size_t done = 0;
    for (; indexes && done < count; done++) {
        uint64_t number = number_at(numbers, size, done);
        uint32_t place = pd_map_get(&places, number);
        if (!place) {
            place = places.count + 1;
            if (place > count / 3 || !pd_map_set(&places, number, place)) break;
            pd_buffer_add(out, &number, size);
        }
        indexes[done] = place - 1;
    }
    uint32_t length = done == count ? places.count : 0;
    if (length) {
        pd_buffer_add_byte(out, (uint8_t)width_of(length));
        pd_parquet_add_runs((pd_bytes){(uint8_t *)indexes, count * 4}, width_of(length), out);
    } else {
        out->size = start;
    }
    pd_map_free(&places);
    free(indexes);
    return length;
}

void pd_parquet_add_numbers(pd_bytes numbers, pd_parquet_numbers type, pd_buffer *out) {
    /* With its sign bit flipped, a signed number sorts as an unsigned one. */
    uint64_t flip = (uint64_t)type.is_signed << (type.size * 8 - 1);
    uint64_t least = UINT64_MAX;
    uint64_t greatest = 0;
    for (size_t i = 0; i < numbers.size / type.size; i++) {
        uint64_t number = number_at(numbers, type.size, i) ^ flip;
        least = PD_MIN(least, number);
        greatest = PD_MAX(greatest, number);
    }
    uint64_t head[3] = {least ^ flip, greatest ^ flip, 0};
    size_t start = out->size;
    pd_buffer_add(out, head, sizeof head);
    if (type.is_rising) {
        add_deltas(numbers, out);
        return;
    }
    head[2] = add_dictionary(numbers, type.size, out);
    if (!head[2]) pd_buffer_add_bytes(out, numbers);
    if (!out->failed) memcpy(out->data + start, head, sizeof head);
}
