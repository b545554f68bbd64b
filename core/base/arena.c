#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNK_SIZE = 16 << 10 };

struct pd_arena_chunk {
    pd_arena_chunk *next;
    _Alignas(8) uint8_t data[];
};

static const uint8_t no_text[PD_PADDING + 1];

void pd_arena_free(pd_arena *arena) {
    for (pd_arena_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (pd_arena){0};
}

static uint8_t *add_chunk(pd_arena *arena, size_t size) {
    pd_arena_chunk *chunk = calloc(1, sizeof *chunk + size + PD_PADDING);
    if (!chunk) {
        arena->failed = true;
        return NULL;
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->data;
}

void *pd_arena_alloc(pd_arena *arena, size_t count, size_t item_size) {
    if (item_size && count > SIZE_MAX / 2 / item_size) {
        arena->failed = true;
        return NULL;
    }
    size_t size = (count * item_size + 7) & ~(size_t)7;
    if (size > CHUNK_SIZE / 4) return add_chunk(arena, size);
    if (size >= arena->free_size) {
        uint8_t *data = add_chunk(arena, CHUNK_SIZE);
        if (!data) return NULL;
        arena->free_at = data;
        arena->free_size = CHUNK_SIZE;
    }
    void *item = arena->free_at;
    arena->free_at += size;
    arena->free_size -= size;
    return item;
}

pd_bytes pd_arena_copy(pd_arena *arena, pd_bytes bytes) {
    uint8_t *copy = bytes.size ? pd_arena_alloc(arena, bytes.size + 1, 1) : NULL;
    if (!copy) return (pd_bytes){no_text, 0};
    memcpy(copy, bytes.data, bytes.size);
    return (pd_bytes){copy, bytes.size};
}

pd_bytes pd_arena_printf(pd_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = size < 0 ? NULL : pd_arena_alloc(arena, (size_t)size + 1, 1);
    if (!text) return (pd_bytes){no_text, 0};
    va_start(arguments, format);
    size = vsnprintf(text, (size_t)size + 1, format, arguments);
    va_end(arguments);
    return (pd_bytes){(const uint8_t *)text, (size_t)size};
}
