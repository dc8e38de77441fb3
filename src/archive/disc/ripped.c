#include "archive/disc/ripped.h"

#include "base/limits.h"

#include <stdarg.h>
#include <stdio.h>

bool ripped_text_starts_with(struct span head, const char *letters)
{
    /* Blanks, the bytes of byte-order marks, and the zeros of UTF-16. */
    static const char skipped[] = " \t\r\n\xEF\xBB\xBF\xFE\xFF";
    for (size_t i = 0; i < head.size; i++)
        if (!memchr(skipped, head.data[i], sizeof skipped))
            return strchr(letters, head.data[i]) != NULL;
    return false;
}

void ripped_spoil(struct arena *arena, struct track *track, enum cause cause, const char *format,
                  ...)
{
    if (track->problem)
        return;
    struct error error = {.cause = cause};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.text, sizeof error.text, format, arguments);
    va_end(arguments);
    track_set_problem(arena, track, &error);
}

bool ripped_set_sector_size(struct arena *arena, struct track *track, uint32_t size)
{
    static const uint32_t sizes[] = {SECTOR_RAW, SECTOR_MODE2, SECTOR_DATA};
    for (size_t i = 0; i < (track->is_audio ? 1 : COUNT_OF(sizes)); i++)
        if (size == sizes[i] || size == sizes[i] + SECTOR_SUBCHANNELS) {
            track->sector_size = size;
            return true;
        }
    ripped_spoil(arena, track, CAUSE_VERSION,
                 "track %u has sectors of %u bytes, which are not read; rip the disc in raw mode",
                 track->number, size);
    return false;
}

bool ripped_load_table(struct arena *arena, const struct source *file, uint64_t at,
                       struct span *table, struct error *error)
{
    if (file->size - at > LIMIT_TEXT_BYTES)
        return fail(error, CAUSE_LIMIT, "the table of tracks is past the limit of %d bytes",
                    LIMIT_TEXT_BYTES);
    return source_load(arena, file, at, (size_t)(file->size - at), table, error);
}

static bool read_zeros(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                       struct error *error)
{
    (void)source, (void)at, (void)error;
    memset(out, 0, length);
    return true;
}

const struct source *ripped_zeros(struct arena *arena, uint64_t length)
{
    struct source *zeros = ARENA_NEW(arena, struct source, 1);
    *zeros = (struct source){.size = length, .read = read_zeros};
    return zeros;
}

void ripped_add_part(struct arena *arena, struct members *parts, const struct member *part)
{
    if (part)
        *members_add(arena, parts, NULL) = *part;
}
