/*
 * The archive writer, for the tests, the demo, the fuzzers' seeds and the benchmark. It shares no
 * code with the decoders. All that it allocates stays until writer_free_all().
 */
#ifndef WRITER_BYTES_H
#define WRITER_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))
#define NEW(type, count) ((type *)writer_alloc(sizeof(type) * (size_t)(count)))

void *writer_alloc(size_t size);
char *writer_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
void writer_free_all(void);

/* All zero is empty. */
struct bytes {
    uint8_t *data;
    size_t size, capacity;
};

/* Each returns the offset of what it appended. */
uint32_t put_zeros(struct bytes *out, size_t length);
uint32_t put_data(struct bytes *out, const void *data, size_t length);
uint32_t put_bytes(struct bytes *out, struct bytes more);
uint32_t put_text(struct bytes *out, const char *text);
uint32_t put8(struct bytes *out, int64_t value);
uint32_t put16(struct bytes *out, int64_t value);
uint32_t put32(struct bytes *out, int64_t value);
uint32_t put_float(struct bytes *out, double value);

/* Pads with zeros, and returns the new size. */
uint32_t put_align(struct bytes *out, size_t step);

void set_number(struct bytes *out, size_t at, int width, int64_t value);
void set32(struct bytes *out, size_t at, int64_t value);
void set_float(struct bytes *out, size_t at, double value);
uint32_t get32(struct bytes bytes, size_t at);

/* Big-endian. */
void set_big(struct bytes *out, size_t at, size_t width, uint64_t value);
void put_big(struct bytes *out, size_t width, uint64_t value);

struct bytes bytes_of(const void *data, size_t length);
struct bytes bytes_of_text(const char *text);

/* Makes the folders of the path too. The program ends if that fails. */
void bytes_save(struct bytes bytes, const char *path);

struct rng {
    uint64_t state;
};

uint32_t rng_next(struct rng *rng);
/* From `low` to `high`, both included. */
int rng_range(struct rng *rng, int low, int high);
bool rng_chance(struct rng *rng, int percent);
void rng_shuffle(struct rng *rng, int *items, int count);
struct bytes rng_bytes(struct rng *rng, size_t length);

#endif
