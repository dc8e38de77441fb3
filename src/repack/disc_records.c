#include "repack/disc_records.h"

#include "archive/disc/iso.h"
#include "base/limits.h"
#include "base/text.h"

struct walk {
    struct arena *arena;
    struct disc_records *out;
    const struct volume *volume;
    bool is_shown;
};

static struct disc_record *add(const struct walk *walk, const char *path, struct extent extent)
{
    struct disc_record *record = ARENA_PUSH(walk->arena, walk->out->items, walk->out->count);
    extent.sector += walk->volume->shift;
    *record = (struct disc_record){
        .path = path, .volume = walk->volume, .extent = extent, .is_shown = walk->is_shown};
    return record;
}

/* Moves on to the next sector if the rest of this one is unused. */
static bool load_record(const struct walk *walk, uint64_t *place, struct span *bytes,
                        struct error *error)
{
    const struct laid_track *laid = surface_track_at(walk->volume->surface, *place / SECTOR_DATA);
    uint8_t length = 0;
    if (!laid || !laid->data)
        return fail(error, CAUSE_MALFORMED, "a directory runs off its track");
    const uint64_t start = (uint64_t)laid->track.address * SECTOR_DATA;
    if (!source_read(laid->data, *place - start, &length, 1, error))
        return false;
    *place = length ? *place : align_up(*place + 1, SECTOR_DATA);
    return source_read(laid->data, *place - start, &length, 1, error) &&
           source_load(walk->arena, laid->data, *place - start, length, bytes, error);
}

static bool add_extents(const struct walk *walk, const char *path, const struct member *member,
                        struct error *error)
{
    uint64_t place = member->place;
    for (int count = 1;; count++) {
        struct span bytes = {0};
        if (!load_record(walk, &place, &bytes, error))
            return false;
        const uint8_t flags = span_u8(bytes, RECORD_FLAGS);
        struct disc_record *record = add(walk, path, extent_of_record(bytes));
        record->place = place;
        record->bytes = bytes;
        record->is_folder = flags & FLAG_FOLDER;
        record->is_continued =
            flags & FLAG_CONTINUED && member->file && !member->problem && count < LIMIT_EXTENTS;
        if (!record->is_continued)
            return true;
        place += bytes.size;
    }
}

static bool add_folder(const struct walk *walk, const struct catalog *folder, const char *prefix,
                       unsigned depth, struct error *error)
{
    struct members members = {.is_unbounded = true};
    if (!folder->list(folder, walk->arena, &members, error))
        return !error_is_transient(error);
    for (size_t i = 0; i < members.count; i++) {
        const struct member *member = &members.items[i];
        const char *path =
            text_make_printable(arena_format(walk->arena, "%s/%s", prefix, member->name));
        if ((member->place && !add_extents(walk, path + 1, member, error)) ||
            (member->folder && depth < LIMIT_FOLDER_DEPTH &&
             !add_folder(walk, member->folder, path, depth + 1, error)))
            return false;
    }
    return true;
}

static bool add_tree(const struct walk *walk, struct volume_tree tree, struct error *error)
{
    struct volume volume = *walk->volume;
    const struct catalog *root = NULL;
    volume.root = tree.root;
    volume.joliet = tree.joliet;
    if (!iso_survey(walk->arena, &volume, &root, error))
        return !error_is_transient(error);
    add(walk, "the root directory", tree.root)->is_folder = true;
    return add_folder(walk, root, "", 0, error);
}

bool disc_records_read(struct arena *arena, const struct disc *disc, struct disc_records *out,
                       struct error *error)
{
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < disc->surface.count; i++) {
            const struct volume *volume = &disc->volumes[i];
            const struct walk walk = {arena, out, volume, pass == 0};
            for (uint32_t k = 0; volume->root.sector && k < volume->tree_count; k++)
                if ((volume->trees[k].root.sector == volume->root.sector) == walk.is_shown &&
                    !add_tree(&walk, volume->trees[k], error))
                    return false;
        }
    }
    return true;
}
