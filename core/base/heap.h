/* A binary min-heap in a PD_ARRAY. PD_DEFINE_HEAP(name, type, is_before) defines, for
 * `bool is_before(const type *, const type *)`:
 *
 *   name_rise(items, count)    after a push
 *   name_sink(items, count)    after the first item grew
 *   name_pop(items, &count)    removes the first item
 */
#ifndef PD_BASE_HEAP_H
#define PD_BASE_HEAP_H

#include "base/bytes.h"

#define PD_DEFINE_HEAP(name, type, is_before)                                                      \
    static inline void name##_rise(type items[], size_t count) {                                   \
        size_t at = count - 1;                                                                     \
        type moved = items[at];                                                                    \
        for (; at > 0 && is_before(&moved, &items[(at - 1) / 2]); at = (at - 1) / 2) {             \
            items[at] = items[(at - 1) / 2];                                                       \
        }                                                                                          \
        items[at] = moved;                                                                         \
    }                                                                                              \
    static inline void name##_sink(type items[], size_t count) {                                   \
        size_t at = 0;                                                                             \
        type moved = items[0];                                                                     \
        for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {                    \
            child += child + 1 < count && is_before(&items[child + 1], &items[child]);             \
            if (!is_before(&items[child], &moved)) break;                                          \
            items[at] = items[child];                                                              \
        }                                                                                          \
        items[at] = moved;                                                                         \
    }                                                                                              \
    static inline void name##_pop(type items[], size_t *count) {                                   \
        items[0] = items[--*count];                                                                \
        name##_sink(items, *count);                                                                \
    }

#endif
