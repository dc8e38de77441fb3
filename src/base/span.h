/*
 * Borrowed bytes with checked reads.
 *
 * A parser proves with span_has() or span_holds() that a record is present, then reads its fields
 * straight down. A read that strays all the same gives zero and never touches other memory.
 */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct span {
    const uint8_t *data;
    size_t size;
};

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline uint64_t align_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

static inline bool span_has(struct span span, uint64_t at, uint64_t length)
{
    return at <= span.size && length <= span.size - at;
}

static inline bool span_holds(struct span span, uint64_t at, uint32_t count, uint32_t stride)
{
    return span_has(span, at, (uint64_t)count * stride);
}

/* The part of [at, at + length) that is present. */
static inline struct span span_slice(struct span span, uint64_t at, uint64_t length)
{
    if (at >= span.size)
        return (struct span){span.data, 0};
    const size_t rest = span.size - (size_t)at;
    return (struct span){span.data + at, length < rest ? (size_t)length : rest};
}

static inline struct span span_from(struct span span, uint64_t at)
{
    return span_slice(span, at, span.size);
}

static inline bool span_matches(struct span span, uint64_t at, const void *bytes, size_t length)
{
    return span_has(span, at, length) && memcmp(span.data + at, bytes, length) == 0;
}

/* Through memcpy, which compilers turn into one move and can vectorise. */
static inline uint16_t load_u16(const uint8_t *bytes)
{
    uint16_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return le16toh(value);
}

static inline uint32_t load_u32(const uint8_t *bytes)
{
    uint32_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}

static inline void store_u16(uint8_t *bytes, uint32_t value)
{
    const uint16_t stored = htole16((uint16_t)value);
    memcpy(bytes, &stored, sizeof stored);
}

static inline void store_u32(uint8_t *bytes, uint32_t value)
{
    const uint32_t stored = htole32(value);
    memcpy(bytes, &stored, sizeof stored);
}

static inline void store_u32_big(uint8_t *bytes, uint32_t value)
{
    store_u32(bytes, __builtin_bswap32(value));
}

static inline uint8_t span_u8(struct span span, uint64_t at)
{
    return at < span.size ? span.data[at] : 0;
}

static inline uint16_t span_u16(struct span span, uint64_t at)
{
    return span_has(span, at, 2) ? load_u16(span.data + at) : 0;
}

static inline uint32_t span_u32(struct span span, uint64_t at)
{
    return span_has(span, at, 4) ? load_u32(span.data + at) : 0;
}

static inline uint64_t span_u64(struct span span, uint64_t at)
{
    return span_has(span, at, 8) ? span_u32(span, at) | (uint64_t)span_u32(span, at + 4) << 32 : 0;
}

static inline int16_t span_s16(struct span span, uint64_t at)
{
    return (int16_t)span_u16(span, at);
}

static inline int32_t span_s32(struct span span, uint64_t at)
{
    return (int32_t)span_u32(span, at);
}

static inline uint32_t span_u32_big(struct span span, uint64_t at)
{
    return __builtin_bswap32(span_u32(span, at));
}

static inline float span_f32(struct span span, uint64_t at)
{
    const uint32_t bits = span_u32(span, at);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* An unsigned field of 1, 2 or 4 bytes. */
static inline uint32_t span_uint(struct span span, uint64_t at, uint32_t width)
{
    return width == 1 ? span_u8(span, at) : width == 2 ? span_u16(span, at) : span_u32(span, at);
}

#endif
