/* Sixteen bytes at a time. Comparisons of vectors give 0xff in each byte where they hold. */
#ifndef PD_BASE_SIMD_H
#define PD_BASE_SIMD_H

#include "base/bytes.h"

typedef uint8_t pd_vector __attribute__((vector_size(16)));

PD_HOT_INLINE pd_vector pd_vector_load(const uint8_t *at) {
    pd_vector vector;
    memcpy(&vector, at, sizeof vector);
    return vector;
}

PD_HOT_INLINE void pd_vector_store(uint8_t *at, pd_vector vector) {
    memcpy(at, &vector, sizeof vector);
}

/* Bit n is the top bit of byte n. */
PD_HOT_INLINE uint32_t pd_vector_mask(pd_vector vector) {
#ifdef __wasm_simd128__
    typedef signed char signed_vector __attribute__((vector_size(16)));
    return (uint32_t)__builtin_wasm_bitmask_i8x16((signed_vector)vector);
#elif defined(__SSE2__)
    typedef char plain_vector __attribute__((vector_size(16)));
    return (uint32_t)__builtin_ia32_pmovmskb128((plain_vector)vector);
#else
    uint32_t mask = 0;
    for (unsigned i = 0; i < 16; i++) mask |= (uint32_t)(vector[i] >> 7) << i;
    return mask;
#endif
}

/* Bit n says whether the four-byte words n of the two are equal. */
PD_HOT_INLINE uint32_t pd_vector_equal_words(pd_vector a, pd_vector b) {
    typedef int32_t words __attribute__((vector_size(16)));
    words equal = (words)a == (words)b;
#ifdef __wasm_simd128__
    return (uint32_t)__builtin_wasm_bitmask_i32x4(equal);
#else
    return (uint32_t)((equal[0] & 1) | (equal[1] & 2) | (equal[2] & 4) | (equal[3] & 8));
#endif
}

/* memcpy for short runs, where WebAssembly's memory.copy is a slow call. Both sides need
 * PD_PADDING: it reads and writes up to that many bytes too many. Returns `to + size`. */
PD_HOT_INLINE uint8_t *pd_copy_padded(uint8_t *to, const uint8_t *from, size_t size) {
    size_t done = 0;
    do {
        pd_vector_store(to + done, pd_vector_load(from + done));
        pd_vector_store(to + done + 16, pd_vector_load(from + done + 16));
        done += 32;
    } while (done < size);
    return to + size;
}

/* The same in longer strides, for runs of about a hundred bytes. The loop then nearly always runs
 * the same number of times, which the processor predicts. */
PD_HOT_INLINE void pd_copy_padded_long(uint8_t *to, const uint8_t *from, size_t size) {
    const uint8_t *end = from + size;
    do {
        pd_vector_store(to, pd_vector_load(from));
        pd_vector_store(to + 16, pd_vector_load(from + 16));
        pd_vector_store(to + 32, pd_vector_load(from + 32));
        pd_vector_store(to + 48, pd_vector_load(from + 48));
        to += 64;
        from += 64;
    } while (from < end);
}

/* pd_bytes_until_nul for bytes that are followed by PD_PADDING. */
PD_HOT_INLINE pd_bytes pd_padded_until_nul(pd_bytes bytes) {
    for (size_t at = 0; at < bytes.size; at += 16) {
        uint32_t nuls = pd_vector_mask((pd_vector)(pd_vector_load(bytes.data + at) == 0));
        if (nuls) {
            size_t length = at + (size_t)__builtin_ctz(nuls);
            return (pd_bytes){bytes.data, PD_MIN(length, bytes.size)};
        }
    }
    return bytes;
}

/* pd_bytes_equal for bytes that are followed by PD_PADDING. */
PD_HOT_INLINE bool pd_padded_equal(pd_bytes a, pd_bytes b) {
    if (a.size != b.size) return false;
    for (size_t at = 0; at < a.size; at += 16) {
        uint32_t differing =
            pd_vector_mask((pd_vector)(pd_vector_load(a.data + at) != pd_vector_load(b.data + at)));
        if (differing) return at + (size_t)__builtin_ctz(differing) >= a.size;
    }
    return true;
}

/* A hash of bytes that are followed by PD_PADDING, with no branch for the last word. */
PD_HOT_INLINE uint64_t pd_padded_hash(pd_bytes bytes) {
    uint64_t hash = bytes.size;
    size_t at = 0;
    for (; at + 8 <= bytes.size; at += 8) {
        hash = (hash ^ hash >> 29 ^ pd_load_u64(bytes.data + at, false)) * PD_HASH_MULTIPLIER;
    }
    uint64_t mask = ((uint64_t)1 << 8 * (bytes.size - at)) - 1;
    return (hash ^ hash >> 29 ^ (pd_load_u64(bytes.data + at, false) & mask)) * PD_HASH_MULTIPLIER;
}

#endif
