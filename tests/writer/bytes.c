#include "writer/bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct allocation {
    struct allocation *next;
    _Alignas(max_align_t) uint8_t data[];
};

static struct allocation *allocations;

void *writer_alloc(size_t size)
{
    /* Not through calloc(), which a test makes fail. */
    struct allocation *allocation = reallocarray(NULL, 1, sizeof *allocation + size);
    if (!allocation)
        abort();
    memset(allocation->data, 0, size);
    allocation->next = allocations;
    allocations = allocation;
    return allocation->data;
}

char *writer_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = writer_alloc(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void writer_free_all(void)
{
    while (allocations) {
        struct allocation *next = allocations->next;
        free(allocations);
        allocations = next;
    }
}

uint32_t put_zeros(struct bytes *out, size_t length)
{
    const size_t at = out->size;
    /* One byte is spare, so that the contents also read as a string. */
    if (!out->data || at + length >= out->capacity) {
        out->capacity = at + length + at + 64;
        uint8_t *data = writer_alloc(out->capacity);
        out->data = out->data ? memcpy(data, out->data, at) : data;
    }
    memset(out->data + at, 0, length + 1);
    out->size += length;
    return (uint32_t)at;
}

uint32_t put_data(struct bytes *out, const void *data, size_t length)
{
    const uint32_t at = put_zeros(out, length);
    if (length)
        memcpy(out->data + at, data, length);
    return at;
}

uint32_t put_bytes(struct bytes *out, struct bytes more)
{
    return put_data(out, more.data, more.size);
}

uint32_t put_text(struct bytes *out, const char *text)
{
    return put_data(out, text, strlen(text));
}

void set_number(struct bytes *out, size_t at, int width, int64_t value)
{
    for (int i = 0; i < width; i++)
        out->data[at + (size_t)i] = (uint8_t)((uint64_t)value >> 8 * i);
}

static uint32_t put_number(struct bytes *out, int width, int64_t value)
{
    const uint32_t at = put_zeros(out, (size_t)width);
    set_number(out, at, width, value);
    return at;
}

uint32_t put8(struct bytes *out, int64_t value)
{
    return put_number(out, 1, value);
}

uint32_t put16(struct bytes *out, int64_t value)
{
    return put_number(out, 2, value);
}

uint32_t put32(struct bytes *out, int64_t value)
{
    return put_number(out, 4, value);
}

void set32(struct bytes *out, size_t at, int64_t value)
{
    set_number(out, at, 4, value);
}

void set_float(struct bytes *out, size_t at, double value)
{
    const float single = (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    set32(out, at, bits);
}

uint32_t put_float(struct bytes *out, double value)
{
    const uint32_t at = put_zeros(out, 4);
    set_float(out, at, value);
    return at;
}

uint32_t put_align(struct bytes *out, size_t step)
{
    put_zeros(out, (step - out->size % step) % step);
    return (uint32_t)out->size;
}

uint32_t get32(struct bytes bytes, size_t at)
{
    uint32_t value = 0;
    for (size_t i = 0; i < 4; i++)
        value |= (uint32_t)bytes.data[at + i] << 8 * i;
    return value;
}

void set_big(struct bytes *out, size_t at, size_t width, uint64_t value)
{
    for (; width--; value >>= 8)
        out->data[at + width] = (uint8_t)value;
}

void put_big(struct bytes *out, size_t width, uint64_t value)
{
    set_big(out, put_zeros(out, width), width, value);
}

struct bytes bytes_of(const void *data, size_t length)
{
    struct bytes out = {0};
    put_data(&out, data, length);
    return out;
}

struct bytes bytes_of_text(const char *text)
{
    return bytes_of(text, strlen(text));
}

void bytes_save(struct bytes bytes, const char *path)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(writer_format("%.*s", (int)(slash - path), path), 0777);
    FILE *file = fopen(path, "wb");
    if (!file || (bytes.size && fwrite(bytes.data, 1, bytes.size, file) != bytes.size) ||
        fclose(file) != 0) {
        perror(path);
        exit(1);
    }
}

uint32_t rng_next(struct rng *rng)
{
    rng->state += 0x9E3779B97F4A7C15U;
    uint64_t mixed = (rng->state ^ rng->state >> 31) * 0xD6E8FEB86659FD93U;
    mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93U;
    return (uint32_t)(mixed >> 32);
}

int rng_range(struct rng *rng, int low, int high)
{
    return low + (int)(rng_next(rng) % (uint32_t)(high - low + 1));
}

bool rng_chance(struct rng *rng, int percent)
{
    return rng_range(rng, 0, 99) < percent;
}

void rng_shuffle(struct rng *rng, int *items, int count)
{
    for (int i = count - 1; i > 0; i--) {
        const int other = rng_range(rng, 0, i);
        const int item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
}

struct bytes rng_bytes(struct rng *rng, size_t length)
{
    struct bytes out = {0};
    put_zeros(&out, length);
    for (size_t i = 0; i < length; i++)
        out.data[i] = (uint8_t)rng_next(rng);
    return out;
}
