#include "base/buffer.h"

#include "base/heap.h"
#include "base/limits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

void buffer_fail(struct buffer *buffer, enum cause cause)
{
    buffer->failure = buffer->failure ? buffer->failure : cause;
}

uint8_t *buffer_reserve(struct buffer *buffer, size_t length)
{
    if (length > LIMIT_DECODE_BYTES - buffer->size)
        buffer_fail(buffer, CAUSE_LIMIT);
    if (buffer->failure)
        return NULL;
    if (!buffer->data || length > buffer->capacity - buffer->size) {
        const size_t capacity =
            max_size(buffer->size + length, max_size(2 * buffer->capacity, FIRST_CAPACITY));
        uint8_t *data = realloc(buffer->data, capacity);
        if (!data) {
            buffer->failure = CAUSE_MEMORY;
            return NULL;
        }
        heap_note_allocated(data, capacity);
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return buffer->data + buffer->size;
}

uint8_t *buffer_extend(struct buffer *buffer, size_t length)
{
    uint8_t *room = buffer_reserve(buffer, length);
    if (room)
        buffer->size += length;
    return room;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t length)
{
    uint8_t *room = buffer_extend(buffer, length);
    if (room && length)
        memcpy(room, bytes, length);
}

void buffer_print(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = (char *)buffer_reserve(buffer, length + 1);
    if (!room)
        return;
    va_start(arguments, format);
    vsnprintf(room, length + 1, format, arguments);
    va_end(arguments);
    buffer->size += length;
}

void buffer_align(struct buffer *buffer, size_t step, uint8_t filler)
{
    const size_t length = (size_t)align_up(buffer->size, step) - buffer->size;
    uint8_t *room = buffer_extend(buffer, length);
    if (room)
        memset(room, filler, length);
}

bool buffer_finish(struct buffer *buffer, struct error *error)
{
    if (buffer->failure == CAUSE_LIMIT)
        return fail(error, CAUSE_LIMIT,
                    "past the limit on the size or the work of one generated file");
    if (buffer->failure)
        return fail_memory(error);
    if (buffer->size && buffer->size < buffer->capacity) {
        uint8_t *data = realloc(buffer->data, buffer->size);
        if (!data)
            return fail_memory(error);
        buffer->data = data;
        buffer->capacity = buffer->size;
    }
    return true;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
