/* A growing output buffer whose failure sticks, so that a writer checks once, at the end. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/error.h"
#include "base/span.h"

/* All zero is an empty buffer. */
struct buffer {
    uint8_t *data;
    size_t size, capacity;
    enum cause failure;
};

/* Room for `length` bytes after the contents, or NULL. The caller adds what it used to `size`. */
uint8_t *buffer_reserve(struct buffer *buffer, size_t length);
/* The same, with all of it counted as contents. */
uint8_t *buffer_extend(struct buffer *buffer, size_t length);

void buffer_append(struct buffer *buffer, const void *bytes, size_t length);
void buffer_print(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_align(struct buffer *buffer, size_t step, uint8_t filler);

/* For a writer's own failures: CAUSE_MEMORY or CAUSE_LIMIT. The first one stands. */
void buffer_fail(struct buffer *buffer, enum cause cause);

/* Gives back unused capacity. False if any earlier call failed. */
bool buffer_finish(struct buffer *buffer, struct error *error);
void buffer_free(struct buffer *buffer);

static inline struct span buffer_span(const struct buffer *buffer)
{
    return (struct span){buffer->data, buffer->size};
}

#endif
