#include "archive/host/bundle_unpack.h"

#include "archive/host/bundle_zip.h"

#include <libdeflate.h>
#include <stdlib.h>

/* What telling the kind of a file reads: as far as a disc's first volume descriptor. */
enum { GLANCE_BYTES = 17 * 2448 };

struct runs {
    struct run *items;
    size_t count;
};

void unpacker_init(struct unpacker *unpacker, bool checks_first)
{
    *unpacker =
        (struct unpacker){.idle.lock = PTHREAD_MUTEX_INITIALIZER, .checks_first = checks_first};
    spill_init(&unpacker->spill);
}

void unpacker_close(struct unpacker *unpacker)
{
    spill_close(&unpacker->spill);
}

static bool check_plain(const struct packed_file *file, struct error *error)
{
    uint8_t *piece = malloc(DECODER_STEP);
    if (!piece)
        return fail_memory(error);
    uint32_t crc = 0;
    bool done = true;
    for (uint64_t at = 0; done && at < file->source.size; at += DECODER_STEP) {
        const uint64_t rest = file->source.size - at;
        const size_t length = rest < DECODER_STEP ? (size_t)rest : DECODER_STEP;
        done = source_read(file->run->archive, file->place + at, piece, length, error);
        crc = done ? libdeflate_crc32(crc, piece, length) : 0;
    }
    free(piece);
    return done && (crc == file->entry->crc || bundle_fail_crc(error));
}

/* A plain file is read where it lies. Its last byte is held back until the CRC has been checked. */
static bool prepare_plain(struct packed_file *file, uint64_t end, struct error *error)
{
    if (file->ready >= end || file->problem)
        return packed_file_check(file, error);
    const bool is_whole = end == file->source.size;
    if ((!file->ready && !zip_find_data(file->run->archive, file->entry, &file->place, error)) ||
        (is_whole && !check_plain(file, error)))
        return packed_file_spoil(file, error) && packed_file_check(file, error);
    file->ready = file->source.size - !is_whole;
    return true;
}

static bool read_packed(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                        struct error *error)
{
    /* It changes only under the run's lock. */
    struct packed_file *file = (struct packed_file *)source;
    struct run *run = file->run;
    if (file->entry->is_encrypted)
        return bundle_fail_password(error);
    const bool can_wait = run->unpacker->checks_first || source->size <= LIMIT_UNPACKED_BYTES;
    const uint64_t end = can_wait && at + length > GLANCE_BYTES ? source->size : at + length;
    if (file->ready < end) {
        pthread_mutex_lock(&run->lock);
        const bool done =
            file->entry->is_plain ? prepare_plain(file, end, error) : run_unpack(file, end, error);
        pthread_mutex_unlock(&run->lock);
        if (!done)
            return false;
    }
    return packed_file_check(file, error) &&
           (file->entry->is_plain
                ? source_read(run->archive, file->place + at, out, length, error)
                : spill_read(&run->unpacker->spill, file->place + at, out, length, error));
}

static void release_runs(void *context)
{
    const struct runs *runs = context;
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++) {
        decoder_close(decoders_take(&run->unpacker->idle, run));
        for (const struct packed_file *file = run->files; file < run->files + run->count; file++) {
            if (file->ready && !file->entry->is_plain)
                spill_give_back(&run->unpacker->spill, file->place, file->source.size);
            free(file->problem);
        }
    }
}

const struct source **unpacker_add(struct arena *arena, struct unpacker *unpacker,
                                   const struct source *archive, const struct bundle_index *index)
{
    const struct source **sources = ARENA_NEW(arena, const struct source *, index->count);
    struct packed_file *file = ARENA_NEW(arena, struct packed_file, index->count);
    struct runs *runs = ARENA_NEW(arena, struct runs, 1);
    runs->items = ARENA_NEW(arena, struct run, index->count);
    arena_on_free(arena, release_runs, runs);
    uint64_t before = 0;
    for (size_t i = 0; i < index->count; i++) {
        const struct bundle_entry *entry = &index->entries[i];
        if (!entry->size || entry->type != ENTRY_FILE) {
            sources[i] = source_of_span(arena, (struct span){0});
            continue;
        }
        if (!runs->count || entry->kind != DECODER_7Z) {
            runs->items[runs->count++] =
                (struct run){PTHREAD_MUTEX_INITIALIZER, unpacker, archive, file, 0};
            before = 0;
        }
        struct run *run = &runs->items[runs->count - 1];
        *file = (struct packed_file){.source = {.size = entry->size, .read = read_packed},
                                     .entry = entry,
                                     .number = i,
                                     .before = before,
                                     .run = run};
        sources[i] = &file++->source;
        run->count++;
        before += entry->size;
    }
    return sources;
}
