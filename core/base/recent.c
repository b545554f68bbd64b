#include "base/recent.h"

#include <stdlib.h>

void pd_recent_free(pd_recent *recent) {
    free(recent->tags);
    pd_buffer_free(&recent->items);
}

bool pd_recent_clear(pd_recent *recent) {
    size_t size = sizeof *recent->tags << PD_RECENT_TAG_BITS;
    if (!recent->tags) recent->tags = malloc(size);
    if (recent->tags) memset(recent->tags, 0, size);
    recent->items.size = 0;
    return recent->tags;
}

void *pd_recent_add(pd_recent *recent, uint64_t hash, size_t size, size_t most) {
    pd_buffer *items = &recent->items;
    if (items->size > most) pd_recent_clear(recent);
    if (!pd_buffer_reserve(items, PD_RECENT_UNIT + size)) return NULL;
    size_t place = (items->size + PD_RECENT_UNIT - 1) / PD_RECENT_UNIT;
    items->size = place * PD_RECENT_UNIT + size;
    *pd_recent_tag(recent, hash) = pd_recent_check(hash) | (uint32_t)place;
    return items->data + place * PD_RECENT_UNIT;
}
