#include "archive/disc/sound_file.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

static sf_count_t on_length(void *context)
{
    return (sf_count_t)((const struct sound_file *)context)->source->size;
}

static sf_count_t on_tell(void *context)
{
    return ((const struct sound_file *)context)->at;
}

static sf_count_t on_seek(sf_count_t offset, int whence, void *context)
{
    struct sound_file *file = context;
    const sf_count_t from = whence == SEEK_CUR   ? file->at
                            : whence == SEEK_END ? on_length(context)
                                                 : 0;
    sf_count_t at = 0;
    return __builtin_add_overflow(from, offset, &at) || at < 0 ? -1 : (file->at = at);
}

static sf_count_t on_read(void *out, sf_count_t length, void *context)
{
    struct sound_file *file = context;
    struct span got;
    if (!source_peek(file->source, (uint64_t)file->at, out, (size_t)length, &got, &file->failure))
        return 0;
    file->at += (sf_count_t)got.size;
    return (sf_count_t)got.size;
}

bool sound_file_open(struct sound_file *file, const struct source *source)
{
    /* Opening writes to libsndfile's globals. */
    static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
    SF_VIRTUAL_IO access = {on_length, on_seek, on_read, NULL, on_tell};
    *file = (struct sound_file){.source = source};
    if (!libsndfile_load(&file->failure))
        return false;
    pthread_mutex_lock(&opening);
    file->sound = libsndfile.sf_open_virtual(&access, SFM_READ, &file->info, file);
    pthread_mutex_unlock(&opening);
    return file->sound && !file->failure.cause;
}

void sound_file_close(struct sound_file *file)
{
    if (file->sound)
        libsndfile.sf_close(file->sound);
    file->sound = NULL;
}

/* A writer to a pipe leaves a size of 2 GiB or more. */
bool sound_file_check_whole(const struct source *source, const char *name, struct error *error)
{
    uint8_t bytes[8];
    struct span head;
    if (!source_peek(source, 0, bytes, sizeof bytes, &head, error))
        return false;
    const uint32_t size = span_matches(head, 0, "RIFF", 4)   ? span_u32(head, 4)
                          : span_matches(head, 0, "FORM", 4) ? span_u32_big(head, 4)
                                                             : 0;
    return size <= source->size || size >= INT32_MAX - UINT16_MAX ||
           fail(error, CAUSE_TRUNCATED, "\"%s\" is cut short: it has %" PRIu64 " bytes of %u", name,
                source->size, size + 8);
}
