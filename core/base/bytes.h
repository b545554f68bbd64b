/* Borrowed byte ranges, and integers loaded from them in either byte order. */
#ifndef PD_BASE_BYTES_H
#define PD_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PD_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PD_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PD_MAX(a, b) ((a) > (b) ? (a) : (b))
#define PD_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PD_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PD_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
/* For the few functions on every event's path, where a WebAssembly call costs more than they do. */
#define PD_HOT_INLINE static inline __attribute__((always_inline))
/* For functions that the path of an event seldom calls. Inlining them would slow that path down. */
#define PD_COLD static __attribute__((noinline))
/* For the work inside a long loop that runs only once. A WebAssembly engine uses a function's
 * optimized code only from its next call, so inlined work would stay unoptimized. */
#define PD_LOOP_BODY static __attribute__((noinline))

/* Buffers, arena text and event bytes are followed by this many accessible bytes, so that a
 * whole word or vector can be loaded at any offset inside them. */
enum { PD_PADDING = 64 };

typedef struct {
    const uint8_t *data;
    size_t size;
} pd_bytes;

#define PD_LITERAL(text) ((pd_bytes){(const uint8_t *)(text), sizeof(text) - 1})
/* The arguments of a "%.*s" conversion. */
#define PD_BYTES_ARGS(bytes) (int)(bytes).size, (const char *)(bytes).data

static inline pd_bytes pd_bytes_of(const char *text) {
    return (pd_bytes){(const uint8_t *)text, strlen(text)};
}

static inline bool pd_bytes_equal(pd_bytes a, pd_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* As memcmp() does, with a text before any longer one that starts with it. */
static inline int pd_bytes_compare(pd_bytes a, pd_bytes b) {
    int order = a.size && b.size ? memcmp(a.data, b.data, PD_MIN(a.size, b.size)) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool pd_bytes_start_with(pd_bytes bytes, pd_bytes prefix) {
    return bytes.size >= prefix.size && pd_bytes_equal((pd_bytes){bytes.data, prefix.size}, prefix);
}

/* A NULL among the prefixes ends the list early. */
bool pd_bytes_start_with_any(pd_bytes bytes, const char *const *prefixes, size_t count);

static inline pd_bytes pd_bytes_until_nul(pd_bytes bytes) {
    const uint8_t *nul = bytes.size ? (const uint8_t *)memchr(bytes.data, 0, bytes.size) : NULL;
    return (pd_bytes){bytes.data, nul ? (size_t)(nul - bytes.data) : bytes.size};
}

/* The core runs on little-endian hosts, as WebAssembly is; `swap` means big-endian input. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host must be little-endian");

PD_HOT_INLINE uint16_t pd_load_u16(const uint8_t *at, bool swap) {
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return PD_UNLIKELY(swap) ? __builtin_bswap16(value) : value;
}

/* WebAssembly has no byte-swap instruction. If these were inlined, the swap would be computed for
 * little-endian input too. */
uint32_t pd_swap_u32(uint32_t value);
uint64_t pd_swap_u64(uint64_t value);

PD_HOT_INLINE uint32_t pd_load_u32(const uint8_t *at, bool swap) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return PD_UNLIKELY(swap) ? pd_swap_u32(value) : value;
}

PD_HOT_INLINE uint64_t pd_load_u64(const uint8_t *at, bool swap) {
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return PD_UNLIKELY(swap) ? pd_swap_u64(value) : value;
}

/* An unsigned integer of 1, 2, 4 or 8 bytes. */
static inline uint64_t pd_load_uint(const uint8_t *at, size_t size, bool swap) {
    switch (size) {
    case 1:
        return *at;
    case 2:
        return pd_load_u16(at, swap);
    case 4:
        return pd_load_u32(at, swap);
    default:
        return pd_load_u64(at, swap);
    }
}

/* The low `size` bytes (1 to 8) of `value`, as a signed number. */
static inline int64_t pd_sign_extend(uint64_t value, size_t size) {
    unsigned unused_bits = 64 - 8 * (unsigned)size;
    return (int64_t)(value << unused_bits) >> unused_bits;
}

/* This is 2^64 divided by the golden ratio. Multiplying by it spreads any input over the high
 * bits. */
#define PD_HASH_MULTIPLIER 0x9e3779b97f4a7c15U

uint64_t pd_bytes_hash(pd_bytes bytes);

#endif
