#include "tree/edits/offer.h"

#include "base/limits.h"
#include "repack/pictures.h"
#include "repack/sounds.h"
#include "tree/api_error.h"
#include "tree/edits/models.h"
#include "tree/edits/places.h"
#include "tree/file.h"
#include "tree/folders/derived_node.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct offer {
    struct source source; /* the offered file */
    struct eden_edits *edits;
    const char *path;
    int descriptor;
    enum eden_verdict verdict;
    struct change *change;
    struct eden_file *served; /* NULL where the tree's own file is damaged */
};

static bool read_offered(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                         struct error *error)
{
    const struct offer *offer = (const struct offer *)source;
    for (size_t done = 0; done < length;) {
        const ssize_t got = pread(offer->descriptor, out + done, length - done, (off_t)(at + done));
        if (got <= 0 && (!got || errno != EINTR))
            return fail(error, CAUSE_SYSTEM, "%s cannot be read: %s", offer->path,
                        got ? strerror(errno) : "it has become shorter");
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

static bool load(struct arena *arena, struct offer *offer, struct error *error)
{
    struct edit *file = &offer->change->file;
    if (offer->source.size > LIMIT_EDIT_BYTES)
        return fail(error, CAUSE_EDIT, "%s: its %" PRIu64 " bytes are past the limit of %d",
                    offer->path, offer->source.size, LIMIT_EDIT_BYTES);
    file->name = arena_copy_text(arena, offer->path);
    return source_load(arena, &offer->source, 0, (size_t)offer->source.size, &file->bytes, error);
}

/* A model's atlas shows the bytes of another sub-block, which its decode has pinned. */
static struct resource *find_home(struct resource *resource, const struct image *image)
{
    const uint8_t *shown = picture_home(image);
    for (uint32_t i = 0; i < resource->block->count; i++)
        if (stored_contains(resource->block->resources[i].raw, shown))
            return &resource->block->resources[i];
    return resource;
}

struct comparison {
    struct derived served;
    struct edit file;
    bool differs;
};

static bool compare_job(struct arena *scratch, void *context, struct error *error)
{
    struct comparison *job = context;
    const struct derived *served = &job->served;
    return served->type->image
               ? picture_differs(scratch, served->type->image(served), job->file, &job->differs,
                                 error)
               : sound_differs(scratch, &served->decoded->asset.sounds[served->index], job->file,
                               &job->differs, error);
}

bool offer_compare(struct eden_node *node, struct edit file, bool *differs, struct resource **home,
                   struct error *error)
{
    struct comparison job = {.file = file};
    struct resource *resource = NULL;
    struct arena scratch = {0};
    if (!derived_node_origin(node, &resource, &job.served.type, &job.served.index))
        return fail(error, CAUSE_EDIT, "%s is no picture or sound there", file.name);
    if (!derived_node_acquire(node, &job.served, error))
        return false;
    const bool done = arena_run(&scratch, compare_job, &job, error);
    arena_free(&scratch);
    if (home)
        *home = job.served.type->image ? find_home(resource, job.served.type->image(&job.served))
                                       : resource;
    resource_release(resource);
    *differs = job.differs;
    return done;
}

static bool judge_derived(struct arena *arena, struct offer *offer, struct error *error)
{
    const struct derived_type *type = offer->change->type;
    if (!offer->served)
        return fail(error, CAUSE_EDIT, "%s: the source's own does not decode", offer->path);
    if (type->image || type->item == ITEM_SOUND) {
        struct change *change = offer->change;
        bool differs = false;
        if (!load(arena, offer, error) || !offer_compare(&offer->served->node->node, change->file,
                                                         &differs, &change->home, error))
            return false;
        change->stored = change->home->raw;
        offer->verdict = differs ? EDEN_CHANGED : EDEN_UNCHANGED;
        return true;
    }
    if (type->is_info || strcmp(type->extension, ".png") == 0)
        return true;
    if (type->item != ITEM_MODEL)
        return fail(error, CAUSE_EDIT,
                    "%s has changed, but a movie cannot be put back; replace the STR file itself",
                    offer->path);
    offer->verdict = EDEN_UNCHANGED;
    return load(arena, offer, error) &&
           (model_files_agree(offer->change->file.bytes, offer->served->content.bytes) ||
            fail(error, CAUSE_EDIT,
                 "%s has changed, but a model cannot be put back; remove it, or if it is as "
                 "extracted, give the same -o options",
                 offer->path));
}

static bool judge(struct arena *arena, struct offer *offer, struct eden_node *node,
                  struct error *error)
{
    struct change *change = offer->change;
    offer->verdict = EDEN_IGNORED;
    if (derived_node_origin(node, &change->resource, &change->type, &change->index))
        return judge_derived(arena, offer, error);
    change->stored = stored_of_node(node);
    if (node->type == EDEN_STORED && change->stored->is_editable) {
        offer->verdict = EDEN_CHANGED;
        return load(arena, offer, error);
    }
    if (node->type == EDEN_STORED)
        return fail(error, CAUSE_EDIT, "%s has changed, but only raw.bin can be put back",
                    offer->path);
    /* Of the other files that the tree decodes, only music is served as if stored. */
    return !change->stored || node->type != EDEN_DECODED ||
           fail(error, CAUSE_EDIT, "%s has changed, but a music track cannot be put back",
                offer->path);
}

static bool offer_job(struct arena *arena, void *context, struct error *error)
{
    struct offer *offer = context;
    struct eden_node *node = NULL;
    struct stat status;
    bool is_same = false;
    offer->change = ARENA_NEW(arena, struct change, 1);
    if (!place_find(arena, offer->edits->tree, offer->path, &node, &offer->change->path, error))
        return false;
    if (!node || node->type == EDEN_FOLDER)
        return true;
    if (fstat(offer->descriptor, &status) != 0)
        return fail(error, CAUSE_SYSTEM, "%s cannot be read: %s", offer->path, strerror(errno));
    offer->source = (struct source){.size = (uint64_t)status.st_size, .read = read_offered};
    offer->served = file_open((struct file *)node, error);
    if ((!offer->served || !file_matches(offer->served, &offer->source, &is_same, error)) &&
        error_is_transient(error))
        return false;
    offer->verdict = EDEN_UNCHANGED;
    return is_same || judge(arena, offer, node, error);
}

static bool keep(struct eden_edits *edits, struct change *change, struct arena arena,
                 struct error *error)
{
    pthread_mutex_lock(&edits->lock);
    const bool has_room = edits->offered_bytes + arena.bytes <= (uint64_t)LIMIT_EDITS_GIB << 30;
    if (has_room) {
        change->arena = arena;
        change->next = edits->offered;
        edits->offered = change;
        edits->offered_bytes += arena.bytes;
    }
    pthread_mutex_unlock(&edits->lock);
    return has_room || fail(error, CAUSE_LIMIT, "the edited files are past the limit of %d GiB",
                            LIMIT_EDITS_GIB);
}

bool eden_edits_offer(struct eden_edits *edits, const char *path, int descriptor,
                      enum eden_verdict *verdict, struct eden_error *error)
{
    struct offer offer = {
        .edits = edits, .path = path, .descriptor = descriptor, .verdict = EDEN_STRAY};
    struct arena arena = {0};
    struct error inner;
    bool done = arena_run(&arena, offer_job, &offer, &inner);
    if (offer.served)
        file_discard(offer.served);
    const bool is_kept =
        done && offer.verdict == EDEN_CHANGED && (done = keep(edits, offer.change, arena, &inner));
    if (!is_kept)
        arena_free(&arena);
    *verdict = offer.verdict;
    return done || api_fail(error, &inner);
}
