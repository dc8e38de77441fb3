#include "tree/edits/apply.h"

#include "repack/pictures.h"
#include "repack/sounds.h"

struct application {
    struct eden_edits *edits;
    struct change **derived; /* the pictures or sounds */
    size_t count;
    struct content stored;
    struct resource **acquired;
    size_t acquired_count;
    struct span result;
    struct arena scratch;
};

static const struct decoded *acquire(struct application *job, struct resource *resource,
                                     struct error *error)
{
    /* Grown before pinning, so that running out of memory leaks no pin. */
    job->acquired =
        arena_grow(&job->scratch, job->acquired, job->acquired_count, sizeof(struct resource *));
    const struct decoded *decoded = resource_acquire(resource, error);
    if (!decoded)
        arena_abandon(&job->scratch, error);
    job->acquired[job->acquired_count++] = resource;
    return decoded;
}

static bool apply_pictures(struct application *job, struct error *error)
{
    struct resource *home = job->derived[0]->home;
    const struct block *block = home->block;
    const struct asset **assets = ARENA_NEW(&job->scratch, const struct asset *, block->count);
    for (uint32_t i = 0; i < block->count; i++)
        if (&block->resources[i] == home || kind_is_model(block->resources[i].probe.kind))
            assets[i] = &acquire(job, &block->resources[i], error)->asset;
    struct picture_edit *pictures = ARENA_NEW(&job->scratch, struct picture_edit, job->count);
    for (size_t i = 0; i < job->count; i++) {
        const struct change *change = job->derived[i];
        const struct derived file = {change->type, change->index, change->resource,
                                     acquire(job, change->resource, error), .options = NULL};
        pictures[i] = (struct picture_edit){change->file, change->type->image(&file), false};
    }
    const struct picture_store store = {job->stored.bytes, assets[resource_index(home)], assets,
                                        block->count};
    if (!pictures_apply(&job->scratch, &store, pictures, job->count, &job->result,
                        &job->edits->report, error))
        return false;
    for (size_t i = 0; i < job->count; i++)
        job->derived[i]->is_exact = pictures[i].is_exact;
    return true;
}

static bool apply_sounds(struct application *job, struct error *error)
{
    struct resource *home = job->derived[0]->home;
    struct sound_edit *sounds = ARENA_NEW(&job->scratch, struct sound_edit, job->count);
    for (size_t i = 0; i < job->count; i++)
        sounds[i] = (struct sound_edit){job->derived[i]->file, job->derived[i]->index, false};
    const struct sound_store store = {home->format->name, job->stored.bytes,
                                      &acquire(job, home, error)->asset};
    if (!sounds_apply(&job->scratch, &store, sounds, job->count, &job->result, &job->edits->report,
                      error))
        return false;
    for (size_t i = 0; i < job->count; i++)
        job->derived[i]->is_exact = sounds[i].is_exact;
    return true;
}

static bool disagree(const char *first, const char *second, struct error *error)
{
    return fail(error, CAUSE_EDIT, "%s and %s disagree: both change the same bytes; remove one",
                first, second);
}

static bool is_same(struct span a, struct span b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

/* Edits of the stored bytes and of what decodes from them can both stand, if they touch other
 * bytes. */
static bool merge(struct application *job, const struct change *raw, uint8_t *out,
                  struct error *error)
{
    const struct span old = job->stored.bytes;
    const struct span edited = raw->file.bytes;
    if (is_same(edited, job->result))
        return true;
    if (edited.size != old.size || job->result.size != old.size)
        return disagree(raw->file.name, job->derived[0]->file.name, error);
    for (size_t i = 0; i < old.size; i++) {
        if (edited.data[i] == old.data[i])
            continue;
        if (out[i] != old.data[i] && out[i] != edited.data[i])
            return disagree(raw->file.name, job->derived[0]->file.name, error);
        out[i] = edited.data[i];
    }
    for (size_t i = 0; i < job->count; i++)
        job->derived[i]->is_exact = false;
    return true;
}

struct sorting {
    struct application job;
    struct change *const *changes;
    size_t count;
    struct span bytes;
};

/* The same file may have been offered twice, under a label and under a number. */
static bool is_same_file(const struct change *a, const struct change *b)
{
    return a->type ? b->type && a->type->item == ITEM_SOUND && a->index == b->index : !b->type;
}

static bool apply_job(struct arena *scratch, void *context, struct error *error)
{
    struct sorting *sorting = context;
    struct application *job = &sorting->job;
    struct arena *arena = &job->edits->shelf.arena;
    const struct change *raw = NULL;
    /* The report grows in that arena while this job holds pins. */
    arena_join_run(arena, scratch);
    job->derived = ARENA_NEW(scratch, struct change *, sorting->count);
    for (size_t i = 0; i < sorting->count; i++) {
        struct change *change = sorting->changes[i];
        size_t earlier = 0;
        while (earlier < i && !is_same_file(sorting->changes[earlier], change))
            earlier++;
        if (!is_same(sorting->changes[earlier]->file.bytes, change->file.bytes))
            return disagree(sorting->changes[earlier]->file.name, change->file.name, error);
        if (!change->type)
            raw = change;
        else if (earlier == i)
            job->derived[job->count++] = change;
    }
    if (!job->count) {
        sorting->bytes = sorting->changes[0]->file.bytes;
        return true;
    }
    if (!stored_hold(job->derived[0]->stored, &job->stored, error) ||
        !(job->derived[0]->type->image ? apply_pictures : apply_sounds)(job, error))
        return false;
    /* In the change's own arena, so that only the limit on all edits bounds their sum. */
    struct arena *own = &job->derived[0]->arena;
    arena_join_run(own, scratch);
    uint8_t *out = ARENA_COPY(own, job->result.data, job->result.size);
    sorting->bytes = (struct span){out, job->result.size};
    return !raw || merge(job, raw, out, error);
}

bool changes_apply(struct eden_edits *edits, struct change *const *changes, size_t count,
                   struct span *bytes, struct error *error)
{
    struct sorting sorting = {.job.edits = edits, .changes = changes, .count = count};
    struct application *job = &sorting.job;
    const struct arena own_run = edits->shelf.arena;
    const bool done = arena_run(&job->scratch, apply_job, &sorting, error);
    arena_join_run(&edits->shelf.arena, &own_run);
    while (job->acquired_count)
        resource_release(job->acquired[--job->acquired_count]);
    if (job->stored.pin)
        cache_release(&edits->tree->cache, job->stored.pin);
    arena_free(&job->scratch);
    *bytes = sorting.bytes;
    return done;
}
