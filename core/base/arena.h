/* Memory that is freed all at once; all zeros is an empty arena. Nothing in it ever moves. */
#ifndef PD_BASE_ARENA_H
#define PD_BASE_ARENA_H

#include "base/bytes.h"

typedef struct pd_arena_chunk pd_arena_chunk;

typedef struct {
    pd_arena_chunk *chunks;
    uint8_t *free_at;
    size_t free_size;
    bool failed; /* Sticky: an allocation returned NULL. */
} pd_arena;

void pd_arena_free(pd_arena *arena);

/* Zeroed, 8-aligned and followed by PD_PADDING readable bytes; NULL when out of memory. */
void *pd_arena_alloc(pd_arena *arena, size_t count, size_t item_size);
#define pd_arena_new(arena, type, count) ((type *)pd_arena_alloc(arena, count, sizeof(type)))

/* A copy with a NUL after it. Out of memory, it is an empty text and `failed` is set. */
pd_bytes pd_arena_copy(pd_arena *arena, pd_bytes bytes);
pd_bytes pd_arena_printf(pd_arena *arena, const char *format, ...) PD_PRINTF(2, 3);

#endif
