#include "archive/disc/disc.h"

#include "archive/disc/iso.h"
#include "archive/disc/parts.h"

static bool list_disc(const struct catalog *catalog, struct arena *arena, struct members *out,
                      struct error *error)
{
    const struct catalog *all = disc_of_root(catalog)->all;
    return all->list(all, arena, out, error);
}

static bool lay_tracks(struct arena *arena, struct disc *disc, const struct tracks *tracks,
                       struct error *error)
{
    for (uint32_t i = 0; i < tracks->count; i++) {
        if (!surface_add(arena, &disc->surface, &tracks->items[i], error))
            return false;
        struct laid_track *laid = &disc->surface.items[i];
        if (!laid->form.has_volume || volume_find(&disc->surface, &disc->volumes[i], error))
            continue;
        if (error_is_transient(error))
            return false;
        disc->volumes[i].root.sector = 0;
        track_set_problem(arena, &laid->track, error);
    }
    return true;
}

static struct member *add_track(struct arena *arena, struct members *members,
                                const struct track *track, const char *extension)
{
    struct member *member =
        members_add(arena, members, arena_format(arena, "track_%02u%s", track->number, extension));
    member->file = track->bytes;
    member->problem = track->problem;
    member->tags = track->tags;
    member->is_cd_audio = track->is_audio;
    return member;
}

/* A cut data track still opens: the files that it lacks say so themselves. */
static bool add_volume(struct arena *arena, struct disc *disc, uint32_t index, struct error *error)
{
    if (!disc->files)
        return iso_open(arena, &disc->volumes[index], &disc->files, error);
    struct member *member = add_track(arena, &disc->others, &disc->surface.items[index].track, "");
    *member = (struct member){.name = member->name};
    if (iso_open(arena, &disc->volumes[index], &member->folder, error))
        return true;
    member->folder = NULL;
    member_set_problem(arena, member, error);
    return !error_is_transient(error);
}

/* Music alone is a disc only if it has no data track. */
static bool check_content(const struct disc *disc, struct error *error)
{
    const struct members *members = disc->others.count ? &disc->others : &disc->music;
    for (size_t i = 0; !disc->others.count && i < disc->music.count; i++)
        if (disc->music.items[i].file)
            return true;
    if (members->count && members->items[0].problem) {
        *error = *members->items[0].problem;
        return false;
    }
    return fail(error, CAUSE_MALFORMED,
                members->count ? "%s holds no ISO 9660 volume; it may be cut short"
                               : "%s has no track",
                disc->surface.name);
}

static bool open_tracks(struct arena *arena, const struct tracks *tracks, struct surface surface,
                        const struct catalog **root, struct error *error)
{
    struct disc *disc = ARENA_NEW(arena, struct disc, 1);
    disc->surface = surface;
    if (!lay_tracks(arena, disc, tracks, error))
        return false;
    for (uint32_t i = 0; i < tracks->count; i++) {
        const struct track *track = &disc->surface.items[i].track;
        if (track->is_audio)
            add_track(arena, &disc->music, track, ".wav");
        else if (!disc->volumes[i].root.sector)
            add_track(arena, &disc->others, track, track->bytes ? ".bin" : "");
        else if (!add_volume(arena, disc, i, error))
            return false;
    }
    if (!disc->files && !check_content(disc, error))
        return false;
    if (disc->music.count)
        members_add(arena, &disc->others, "cd_audio")->folder =
            catalog_of_members(arena, disc->music);
    disc->all = catalog_of_members(arena, disc->others);
    if (disc->files)
        disc->all = catalog_join(arena, disc->files, disc->all);
    disc->root.list = list_disc;
    *root = &disc->root;
    return true;
}

bool disc_open(struct arena *arena, const struct wrapper *wrapper, const struct placed *image,
               const struct catalog **root, struct error *error)
{
    struct tracks tracks = {.data_name = image->name};
    return wrapper->read_tracks(arena, image, &tracks, error) &&
           open_tracks(arena, &tracks,
                       (struct surface){.name = tracks.data_name, .has_table = true}, root, error);
}

bool disc_open_alone(struct arena *arena, const struct placed *image, const struct catalog **root,
                     struct error *error)
{
    struct tracks tracks = {0};
    const struct member whole = {.name = image->name, .file = image->file};
    return part_open(arena, image, &whole, &tracks_add(arena, &tracks, 1)->bytes, error) &&
           open_tracks(arena, &tracks, (struct surface){.name = image->name}, root, error);
}

bool disc_has_volume(const struct source *file, bool *has_volume, struct error *error)
{
    struct sector_form form = {0};
    const bool done = file->size <= (uint64_t)FIRST_VOLUME_SECTOR * SECTOR_DATA ||
                      sector_form_find(file, 0, SECTOR_RAW, &form, error);
    *has_volume = done && form.has_volume;
    return done;
}
