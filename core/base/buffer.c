#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void pd_buffer_free(pd_buffer *buffer) {
    free(buffer->data);
    *buffer = (pd_buffer){0};
}

uint8_t *pd_buffer_grow(pd_buffer *buffer, size_t room) {
    uint8_t *data = NULL;
    size_t capacity = 0;
    if (room < SIZE_MAX / 2 - buffer->size && buffer->size < SIZE_MAX / 2) {
        capacity = PD_MAX(buffer->size + room + 64, buffer->capacity + buffer->capacity / 2);
        data = realloc(buffer->data, capacity + PD_PADDING);
    }
    if (!data) {
        buffer->failed = true;
        return NULL;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return data + buffer->size;
}

void pd_buffer_add(pd_buffer *buffer, const void *data, size_t size) {
    uint8_t *end = pd_buffer_reserve(buffer, size);
    if (!end || size == 0) return;
    memcpy(end, data, size);
    buffer->size += size;
}

void pd_buffer_add_bytes(pd_buffer *buffer, pd_bytes bytes) {
    pd_buffer_add(buffer, bytes.data, bytes.size);
}

void pd_buffer_add_text(pd_buffer *buffer, const char *text) {
    pd_buffer_add(buffer, text, strlen(text));
}

void pd_buffer_fill(pd_buffer *buffer, uint8_t byte, size_t count) {
    uint8_t *end = pd_buffer_reserve(buffer, count);
    if (!end) return;
    memset(end, byte, count);
    buffer->size += count;
}

void pd_buffer_printf(pd_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    uint8_t *end = size < 0 ? NULL : pd_buffer_reserve(buffer, (size_t)size);
    if (!end) return;
    va_start(arguments, format);
    buffer->size += (size_t)vsnprintf((char *)end, (size_t)size + 1, format, arguments);
    va_end(arguments);
}
