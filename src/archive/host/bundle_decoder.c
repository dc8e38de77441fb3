#include "archive/host/bundle_decoder.h"

#include "archive/host/bundle_zip.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

bool bundle_fail_password(struct error *error)
{
    return fail(error, CAUSE_VERSION, "it needs a password; unpack it first, with 7z x");
}

bool bundle_fail_crc(struct error *error)
{
    return fail(error, CAUSE_CRC, "the archive is damaged: a file in it does not match its CRC");
}

/* libarchive tells these causes apart only in words. */
static bool explain(const struct decoder *decoder, struct error *error)
{
    const char *text = libarchive.archive_error_string(decoder->archive);
    text = text ? text : "its data ends early";
    if (decoder->input_error.cause) {
        *error = decoder->input_error;
        return false;
    }
    if (libarchive.archive_errno(decoder->archive) == ENOMEM || strcasestr(text, "allocate memory"))
        return fail_memory(error);
    if (strcasestr(text, "encrypted"))
        return bundle_fail_password(error);
    if (strstr(text, "bad CRC"))
        return bundle_fail_crc(error);
    if (strstr(text, "codec") || strcasestr(text, "unsupported") || strstr(text, "not supported"))
        return fail(error, CAUSE_VERSION,
                    "it is packed by a method that is not read (%s); unpack it first, with 7z x",
                    text);
    return fail(error, CAUSE_MALFORMED, "the archive is damaged: %s", text);
}

static la_ssize_t on_read(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct decoder *decoder = context;
    struct span got;
    if (decoder->refuses_input) {
        decoder->refused_at = decoder->refused_at ? decoder->refused_at : decoder->at;
        return ARCHIVE_FATAL;
    }
    if (!source_peek(decoder->file, decoder->at, decoder->input, sizeof decoder->input, &got,
                     &decoder->input_error))
        return ARCHIVE_FATAL;
    if (decoder->kind == DECODER_ZIP_OTHER && decoder->at == decoder->start)
        zip_complete_header(decoder->entry, decoder->input, got.size);
    decoder->at += got.size;
    *bytes = got.data;
    return (la_ssize_t)got.size;
}

static la_int64_t on_seek(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    struct decoder *decoder = context;
    const uint64_t base = whence == SEEK_SET   ? decoder->start
                          : whence == SEEK_CUR ? decoder->at
                                               : decoder->file->size;
    const uint64_t at = base + (uint64_t)offset;
    if (at < decoder->start || at > decoder->file->size)
        return ARCHIVE_FATAL;
    decoder->at = at;
    return (la_int64_t)(at - decoder->start);
}

static int choose_format(struct archive *archive, enum decoder_kind kind)
{
    if (kind == DECODER_7Z)
        return libarchive.archive_read_support_format_7zip(archive);
    /* The caller checks against the central directory's CRC instead. */
    const int status = libarchive.archive_read_support_format_zip_streamable(archive);
    return status ? status
                  : libarchive.archive_read_set_format_option(archive, "zip", "ignorecrc32", "1");
}

struct decoder *decoder_open(const struct source *file, const struct bundle_entry *entry,
                             struct error *error)
{
    if (!libarchive_load(error))
        return NULL;
    struct decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder || !(decoder->archive = libarchive.archive_read_new())) {
        free(decoder);
        fail_memory(error);
        return NULL;
    }
    decoder->kind = entry ? entry->kind : DECODER_7Z;
    decoder->file = file;
    decoder->entry = entry;
    decoder->start = decoder->at = entry ? entry->header_at : 0;
    if (choose_format(decoder->archive, decoder->kind) == ARCHIVE_OK &&
        libarchive.archive_read_set_seek_callback(decoder->archive, on_seek) == ARCHIVE_OK &&
        libarchive.archive_read_open(decoder->archive, decoder, NULL, on_read, NULL) == ARCHIVE_OK)
        return decoder;
    explain(decoder, error);
    decoder_close(decoder);
    return NULL;
}

void decoder_close(struct decoder *decoder)
{
    if (decoder)
        libarchive.archive_read_free(decoder->archive);
    free(decoder);
}

bool decoder_next(struct decoder *decoder, struct archive_entry **entry, struct error *error)
{
    const int status = libarchive.archive_read_next_header(decoder->archive, entry);
    decoder->headers_read++;
    if (status == ARCHIVE_EOF)
        *entry = NULL;
    /* A warning is about a name that the locale cannot spell. */
    if (status < ARCHIVE_WARN || decoder->input_error.cause)
        return explain(decoder, error);
    libarchive.archive_clear_error(decoder->archive);
    return true;
}

bool decoder_go_to(struct decoder *decoder, size_t number, struct error *error)
{
    while (decoder->headers_read <= number) {
        struct archive_entry *entry = NULL;
        if (!decoder_next(decoder, &entry, error))
            return false;
        if (!entry)
            return explain(decoder, error);
    }
    return true;
}

bool decoder_read(struct decoder *decoder, size_t length, struct error *error)
{
    return libarchive.archive_read_data(decoder->archive, decoder->output, length) ==
               (la_ssize_t)length ||
           explain(decoder, error);
}

static struct decoder *remove_at(struct idle_decoders *idle, size_t index)
{
    struct decoder *removed = idle->items[index];
    for (idle->count--; index < idle->count; index++)
        idle->items[index] = idle->items[index + 1];
    return removed;
}

struct decoder *decoders_take(struct idle_decoders *idle, const void *owner)
{
    struct decoder *found = NULL;
    pthread_mutex_lock(&idle->lock);
    for (size_t i = 0; i < idle->count && !found; i++)
        if (idle->items[i]->owner == owner)
            found = remove_at(idle, i);
    pthread_mutex_unlock(&idle->lock);
    return found;
}

/* Deflate has a dictionary of 32 KiB. Any other may have a large one, so only one is kept. */
static void close_rival(struct idle_decoders *idle, enum decoder_kind kind)
{
    for (size_t i = idle->count; kind != DECODER_ZIP_DEFLATE && i-- > 0;)
        if (idle->items[i]->kind != DECODER_ZIP_DEFLATE)
            decoder_close(remove_at(idle, i));
}

void decoders_make_way(struct idle_decoders *idle, enum decoder_kind kind)
{
    pthread_mutex_lock(&idle->lock);
    close_rival(idle, kind);
    pthread_mutex_unlock(&idle->lock);
}

void decoders_leave(struct idle_decoders *idle, const void *owner, struct decoder *decoder)
{
    decoder->owner = owner;
    pthread_mutex_lock(&idle->lock);
    close_rival(idle, decoder->kind);
    if (idle->count == LIMIT_IDLE_DECODERS)
        decoder_close(remove_at(idle, 0));
    idle->items[idle->count++] = decoder;
    pthread_mutex_unlock(&idle->lock);
}
