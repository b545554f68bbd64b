/* A cache of items of any size, found by their hashes. Items lie in the order in which they came,
 * so those that are used together stay together in the processor's caches, and a miss touches only
 * the small table of tags. When it is full it starts again. All zeros is an empty one. */
#ifndef PD_BASE_RECENT_H
#define PD_BASE_RECENT_H

#include "base/buffer.h"

enum { PD_RECENT_TAG_BITS = 16, PD_RECENT_PLACE_BITS = 20, PD_RECENT_UNIT = 8 };

typedef struct {
    /* The low bits are an item's place, in units. The rest are more bits of its hash. */
    uint32_t *tags;
    pd_buffer items;
} pd_recent;

void pd_recent_free(pd_recent *recent);
/* To be called before any other function. False when out of memory. */
bool pd_recent_clear(pd_recent *recent);

/* Starts an item with `size` bytes that are not set. More of it may be appended to `items`. All
 * others are dropped if they hold over `most` bytes, which must be under 8 MB. NULL when out of
 * memory. */
void *pd_recent_add(pd_recent *recent, uint64_t hash, size_t size, size_t most);

PD_HOT_INLINE uint32_t *pd_recent_tag(const pd_recent *recent, uint64_t hash) {
    return &recent->tags[hash >> (64 - PD_RECENT_TAG_BITS)];
}

/* Never 0, which marks an unused tag. */
PD_HOT_INLINE uint32_t pd_recent_check(uint64_t hash) {
    return ((uint32_t)(hash >> 32) | 1) << PD_RECENT_PLACE_BITS;
}

/* The item that may be the wanted one, or NULL. It is valid until another is added. */
PD_HOT_INLINE void *pd_recent_find(const pd_recent *recent, uint64_t hash) {
    uint32_t place = *pd_recent_tag(recent, hash) ^ pd_recent_check(hash);
    return place >> PD_RECENT_PLACE_BITS ? NULL
                                         : recent->items.data + (size_t)place * PD_RECENT_UNIT;
}

#endif
