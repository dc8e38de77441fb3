#include "archive/host/bundle_7z.h"

#include "archive/host/bundle_decoder.h"

#include <errno.h>
#include <locale.h>

enum { START_INDEX_AT = 12, START_INDEX_SIZE = 20, START_BYTES = 32 };

struct listing {
    struct bundle_index *index;
    struct decoder *decoder;
};

bool seven_zip_has_magic(struct span head)
{
    return span_matches(head, 0, "7z\xBC\xAF\x27\x1C", 6);
}

static bool check_whole(const struct source *file, struct error *error)
{
    uint8_t bytes[START_BYTES];
    struct span start;
    if (!source_peek(file, 0, bytes, sizeof bytes, &start, error))
        return false;
    const uint64_t at = span_u64(start, START_INDEX_AT);
    const uint64_t rest = file->size - start.size;
    return (start.size == START_BYTES && at <= rest &&
            span_u64(start, START_INDEX_SIZE) <= rest - at) ||
           fail(error, CAUSE_TRUNCATED,
                "the 7z is cut short, or is the first of several parts; join parts with: cat "
                "NAME.7z.0* > whole.7z");
}

static bool list_job(struct arena *arena, void *context, struct error *error)
{
    const struct listing *listing = context;
    struct archive_entry *stored = NULL;
    while (decoder_next(listing->decoder, &stored, error)) {
        if (!stored)
            return true;
        const char *path = libarchive.archive_entry_pathname(stored);
        const mode_t type = libarchive.archive_entry_filetype(stored);
        struct bundle_entry *entry = bundle_index_add(arena, listing->index);
        entry->path = arena_copy_text(arena, path ? path : "");
        entry->type = type == AE_IFDIR   ? ENTRY_FOLDER
                      : type == AE_IFLNK ? ENTRY_SPECIAL
                                         : ENTRY_FILE;
        entry->size = (uint64_t)libarchive.archive_entry_size(stored);
        entry->is_encrypted = libarchive.archive_entry_is_data_encrypted(stored);
        entry->kind = DECODER_7Z;
    }
    return false;
}

bool seven_zip_read_index(struct arena *arena, const struct source *file,
                          struct bundle_index *index, struct error *error)
{
    if (!check_whole(file, error))
        return false;
    /* libarchive spells names for the locale. This sets one for the calling thread alone. */
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8)
        return fail(error, CAUSE_SYSTEM, "cannot load the locale C.UTF-8: %s", strerror(errno));
    const locale_t usual = uselocale(utf8);
    struct listing listing = {index, decoder_open(file, NULL, error)};
    const bool done = listing.decoder && arena_run(arena, list_job, &listing, error);
    decoder_close(listing.decoder);
    uselocale(usual);
    freelocale(utf8);
    return done;
}
