/* Splices new entries into a ZAP, and moves the offsets after them. */
#include "archive/eden/zap.h"
#include "repack/archives.h"
#include "repack/lz77_pack.h"

#include <stdlib.h>

struct new_entry {
    const struct replacement *replacement;
    uint32_t start, end; /* in the old file */
    int64_t shift;       /* of what follows it */
};

struct rewriting {
    const char *name;
    const struct source *file;
    struct span header; /* with the offsets */
    struct new_entry *entries;
    size_t count;
};

static uint32_t offset_of(const struct rewriting *job, uint64_t number)
{
    return span_u32(job->header, ZAP_OFFSETS + 4 * number);
}

static int compare_starts(const void *a, const void *b)
{
    const struct new_entry *first = a;
    const struct new_entry *second = b;
    if (first->start != second->start)
        return first->start > second->start ? 1 : -1;
    return first->replacement->place > second->replacement->place ? 1 : -1;
}

static bool refuse_damaged(const struct rewriting *job, const struct new_entry *entry,
                           struct error *error)
{
    return fail(error, CAUSE_EDIT,
                "%s cannot be replaced: the offsets of %s are damaged, and leave it no room of its "
                "own",
                entry->replacement->name, job->name);
}

static bool splice_entries(struct arena *arena, const struct rewriting *job, struct splice *splices,
                           struct error *error)
{
    int64_t shift = 0;
    uint64_t free_from = job->header.size;
    for (struct new_entry *entry = job->entries; entry < job->entries + job->count; entry++) {
        if (entry->start < free_from || entry->end <= entry->start || entry->end > job->file->size)
            return refuse_damaged(job, entry, error);
        struct packed packed;
        if (!replacement_pack(arena, entry->replacement, &packed, error))
            return false;
        uint8_t *size = ARENA_NEW(arena, uint8_t, ZAP_ENTRY_HEADER);
        store_u32(size, (uint32_t)entry->replacement->bytes->size);
        const struct source *bytes =
            source_join(arena, source_of_span(arena, (struct span){size, ZAP_ENTRY_HEADER}),
                        source_of_span(arena, packed.stream));
        *splices++ = (struct splice){entry->start, entry->end - entry->start, bytes, 0};
        shift += (int64_t)bytes->size - (entry->end - entry->start);
        if ((int64_t)job->file->size + shift > UINT32_MAX)
            return fail(error, CAUSE_EDIT, "%s makes %s larger than the 4 GiB that a ZAP can hold",
                        entry->replacement->name, job->name);
        entry->shift = shift;
        free_from = entry->end;
    }
    return true;
}

/* How many of the new entries end at or before this offset. */
static size_t count_before(const struct rewriting *job, uint32_t offset)
{
    size_t low = 0;
    for (size_t high = job->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (job->entries[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A damaged offset that would overflow lies past the end either way. */
static uint32_t moved(const struct rewriting *job, uint32_t offset)
{
    const size_t before = count_before(job, offset);
    const int64_t result = offset + (before ? job->entries[before - 1].shift : 0);
    return result > UINT32_MAX ? UINT32_MAX : (uint32_t)result;
}

static bool move_offsets(const struct rewriting *job, uint8_t *header, struct error *error)
{
    for (size_t i = 0; ZAP_OFFSETS + 4 * i < job->header.size; i++) {
        const uint32_t offset = offset_of(job, i);
        const size_t before = count_before(job, offset);
        const struct new_entry *next = before < job->count ? &job->entries[before] : NULL;
        /* Only an entry with no bytes can share the start of a new one. */
        if (next && offset >= next->start && i + 1 != next->replacement->place &&
            (offset > next->start || offset_of(job, i + 1) > offset))
            return refuse_damaged(job, next, error);
        store_u32(header + ZAP_OFFSETS + 4 * i, moved(job, offset));
    }
    store_u32(header + ZAP_SIZE, moved(job, span_u32(job->header, ZAP_SIZE)));
    return true;
}

bool zap_rewrite(struct arena *arena, const char *name, const struct catalog *root,
                 const struct replacement *replacements, size_t count, const struct source **out,
                 struct error *error)
{
    struct rewriting job = {
        name, zap_source(root), {0}, ARENA_NEW(arena, struct new_entry, count), count};
    if (!source_load(arena, job.file, 0, ZAP_OFFSETS + 4 * (zap_count(root) + 1), &job.header,
                     error))
        return false;
    for (size_t i = 0; i < count; i++)
        job.entries[i] =
            (struct new_entry){&replacements[i], offset_of(&job, replacements[i].place - 1),
                               offset_of(&job, replacements[i].place), 0};
    qsort(job.entries, count, sizeof *job.entries, compare_starts);
    struct splice *splices = ARENA_NEW(arena, struct splice, count + 1);
    const size_t size = job.header.size;
    uint8_t *header = ARENA_COPY(arena, job.header.data, size);
    splices[0] = (struct splice){0, size, source_of_span(arena, (struct span){header, size}), 0};
    if (!splice_entries(arena, &job, splices + 1, error) || !move_offsets(&job, header, error))
        return false;
    *out = source_splice(arena, job.file, splices, count + 1);
    return true;
}
