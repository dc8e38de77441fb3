#include "base/source.h"

#include "base/limits.h"

#include <inttypes.h>

bool source_read(const struct source *source, uint64_t at, void *out, size_t length,
                 struct error *error)
{
    if (at > source->size || length > source->size - at)
        return fail(error, CAUSE_TRUNCATED,
                    "cut short: %zu bytes are needed at offset %" PRIu64
                    ", but the data ends at %" PRIu64,
                    length, at, source->size);
    return length == 0 || source->read(source, at, out, length, error);
}

bool source_peek(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                 struct span *got, struct error *error)
{
    const uint64_t rest = at < source->size ? source->size - at : 0;
    *got = (struct span){out, rest < length ? (size_t)rest : length};
    return got->size == 0 || source->read(source, at, out, got->size, error);
}

bool source_check_size(const struct source *source, struct error *error)
{
    return source->size <= LIMIT_UNPACKED_BYTES ||
           fail(error, CAUSE_LIMIT,
                "its %" PRIu64 " bytes are past the limit of %d for one resource", source->size,
                LIMIT_UNPACKED_BYTES);
}

bool source_read_all(const struct source *source, uint8_t *out, struct error *error)
{
    if (source->unpack)
        return source->unpack(source, out, error);
    return source_read(source, 0, out, (size_t)source->size, error);
}

bool source_load(struct arena *arena, const struct source *source, uint64_t at, size_t length,
                 struct span *out, struct error *error)
{
    /* A range that is not there is refused by source_read(), without allocating for it. */
    const bool present = at <= source->size && length <= source->size - at;
    uint8_t *bytes = ARENA_NEW(arena, uint8_t, present ? length : 0);
    *out = (struct span){bytes, present ? length : 0};
    return source_read(source, at, bytes, length, error);
}

struct span_source {
    struct source source;
    const uint8_t *data;
};

static bool read_span(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                      struct error *error)
{
    (void)error;
    memcpy(out, ((const struct span_source *)source)->data + at, length);
    return true;
}

const struct source *source_of_span(struct arena *arena, struct span bytes)
{
    struct span_source *made = ARENA_NEW(arena, struct span_source, 1);
    *made = (struct span_source){{.size = bytes.size, .read = read_span}, bytes.data};
    return &made->source;
}

struct slice {
    struct source source;
    const struct source *whole;
    uint64_t start;
};

static bool read_slice(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                       struct error *error)
{
    const struct slice *slice = (const struct slice *)source;
    return source_read(slice->whole, slice->start + at, out, length, error);
}

const struct source *source_slice(struct arena *arena, const struct source *whole, uint64_t at,
                                  uint64_t length)
{
    struct slice *made = ARENA_NEW(arena, struct slice, 1);
    *made = (struct slice){{.size = length, .read = read_slice}, whole, at};
    return &made->source;
}

struct join {
    struct source source;
    const struct source *first, *second;
};

static bool read_join(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                      struct error *error)
{
    const struct join *join = (const struct join *)source;
    struct span head;
    if (!source_peek(join->first, at, out, length, &head, error))
        return false;
    return head.size == length || source_read(join->second, at + head.size - join->first->size,
                                              out + head.size, length - head.size, error);
}

const struct source *source_join(struct arena *arena, const struct source *first,
                                 const struct source *second)
{
    struct join *made = ARENA_NEW(arena, struct join, 1);
    *made = (struct join){{.size = first->size + second->size, .read = read_join}, first, second};
    return &made->source;
}

struct piece {
    const struct source *source; /* NULL for zeros */
    uint64_t from, start;        /* in that source, and among the pieces */
};

struct pieces {
    struct source source;
    struct piece *items;
    size_t count;
};

static bool read_pieces(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                        struct error *error)
{
    const struct pieces *pieces = (const struct pieces *)source;
    size_t index = 0;
    for (size_t after = pieces->count; after - index > 1;) {
        const size_t middle = (index + after) / 2;
        *(pieces->items[middle].start <= at ? &index : &after) = middle;
    }
    for (; length; index++) {
        const struct piece *piece = &pieces->items[index];
        const uint64_t end = index + 1 < pieces->count ? piece[1].start : source->size;
        const size_t part = end - at < length ? (size_t)(end - at) : length;
        if (!piece->source)
            memset(out, 0, part);
        else if (!source_read(piece->source, piece->from + at - piece->start, out, part, error))
            return false;
        at += part;
        out += part;
        length -= part;
    }
    return true;
}

static void add_piece(struct pieces *pieces, const struct source *source, uint64_t from,
                      uint64_t to)
{
    if (from >= to)
        return;
    pieces->items[pieces->count++] = (struct piece){source, from, pieces->source.size};
    pieces->source.size += to - from;
}

const struct source *source_splice(struct arena *arena, const struct source *whole,
                                   const struct splice *splices, size_t count)
{
    struct pieces *made = ARENA_NEW(arena, struct pieces, 1);
    *made =
        (struct pieces){{.read = read_pieces}, ARENA_NEW(arena, struct piece, 3 * count + 1), 0};
    uint64_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const struct splice *splice = &splices[i];
        add_piece(made, whole, kept, splice->at < whole->size ? splice->at : whole->size);
        add_piece(made, splice->bytes, 0, splice->bytes ? splice->bytes->size : 0);
        add_piece(made, NULL, 0, splice->zeros);
        kept = splice->at + splice->length;
    }
    add_piece(made, whole, kept, whole->size);
    return &made->source;
}

bool source_read_units(unit_maker *make, void *context, uint8_t *scratch, size_t unit_size,
                       uint64_t at, uint8_t *out, size_t length, struct error *error)
{
    for (size_t done = 0; done < length;) {
        const size_t skipped = (size_t)((at + done) % unit_size);
        const size_t part = min_size(unit_size - skipped, length - done);
        if (!make(context, (at + done) / unit_size, scratch, error))
            return false;
        memcpy(out + done, scratch + skipped, part);
        done += part;
    }
    return true;
}
