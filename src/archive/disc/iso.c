/* libcdio opens images only by path; these are read through descriptors, or inside archives. */
#include "archive/disc/iso.h"

#include "base/limits.h"
#include "base/text.h"

#include <inttypes.h>

struct iso_folder {
    struct catalog catalog;
    const struct volume *volume;
    struct extent records;
    const struct iso_folder *parent;
    bool is_surveyed; /* only for its claims, which reads no file */
};

static bool describe_folder(struct arena *arena, const struct iso_folder *parent,
                            struct span record, struct member *member, struct error *error)
{
    struct iso_folder *folder = ARENA_NEW(arena, struct iso_folder, 1);
    *folder = *parent;
    folder->records = extent_of_record(record);
    folder->parent = parent;
    if (folder->records.size > LIMIT_DIRECTORY_BYTES)
        return fail(error, CAUSE_MALFORMED,
                    "this folder of the disc claims a directory of %" PRIu64 " bytes",
                    folder->records.size);
    for (const struct iso_folder *outer = parent; outer; outer = outer->parent)
        if (outer->records.sector == folder->records.sector)
            return fail(error, CAUSE_MALFORMED, "this folder of the disc contains itself");
    member->folder = &folder->catalog;
    return true;
}

static const char *read_name(struct arena *arena, const struct volume *volume, struct span bytes)
{
    char *name = text_decode(arena, bytes, volume->joliet ? "UTF-16BE" : "CP1252", '_');
    char *version = strrchr(name, ';');
    if (version && version[1 + strspn(version + 1, "0123456789")] == '\0')
        *version = '\0';
    const size_t length = strlen(name);
    if (length > 1 && name[length - 1] == '.')
        name[length - 1] = '\0';
    return name;
}

/* Every directory opens with a record of itself, and only its last sectors may be unused. */
static bool has_blank_sector(struct span directory)
{
    for (size_t at = SECTOR_DATA; at < directory.size; at += SECTOR_DATA)
        if (directory.data[at] && !directory.data[at - SECTOR_DATA])
            return true;
    return !span_u8(directory, 0);
}

static struct member describe(struct arena *arena, const struct iso_folder *folder,
                              struct span record, struct span name)
{
    struct member member = {.name = read_name(arena, folder->volume, name)};
    const uint8_t flags = span_u8(record, RECORD_FLAGS);
    struct error error;
    bool done = true;
    /* A Mac's resource fork has the name of its file, and comes first. */
    if (flags & FLAG_ASSOCIATED)
        member.name = arena_format(arena, "%s.rsrc", member.name);
    if (flags & FLAG_FOLDER)
        done = describe_folder(arena, folder, record, &member, &error);
    else if (folder->is_surveyed)
        member.file = volume_data(arena, folder->volume, extent_of_record(record), &error);
    else
        done = volume_file(arena, folder->volume, record, &member, &error);
    if (!done)
        member_set_problem(arena, &member, &error);
    return member;
}

/* A file in several extents has a record for each, and all but the last are marked. */
struct listing {
    struct members *members;
    uint32_t open_extents; /* of the last member, while more are to come */
};

static void end_extents(struct arena *arena, struct listing *listing)
{
    struct error error;
    fail(&error, CAUSE_MALFORMED, "the directory lacks the last of its extents");
    if (listing->open_extents)
        member_set_problem(arena, &listing->members->items[listing->members->count - 1], &error);
    listing->open_extents = 0;
}

static void add_record(struct arena *arena, struct listing *listing, struct member member,
                       bool is_continued)
{
    struct members *members = listing->members;
    struct member *last = listing->open_extents ? &members->items[members->count - 1] : NULL;
    struct error error;
    if (!last || !member.file || strcmp(last->name, member.name) != 0) {
        end_extents(arena, listing);
        *members_add(arena, members, NULL) = member;
    } else if (listing->open_extents >= LIMIT_EXTENTS) {
        fail(&error, CAUSE_LIMIT, "it is past the limit of %d extents", LIMIT_EXTENTS);
        member_set_problem(arena, last, &error);
    } else {
        last->file = source_join(arena, last->file, member.file);
        last->problem = last->problem ? last->problem : member.problem;
        last->loss = last->loss ? last->loss : member.loss;
    }
    listing->open_extents = is_continued && member.file ? listing->open_extents + 1 : 0;
}

static bool list_folder(const struct catalog *catalog, struct arena *arena, struct members *out,
                        struct error *error)
{
    const struct iso_folder *folder = (const struct iso_folder *)catalog;
    const struct source *records = volume_data(arena, folder->volume, folder->records, error);
    struct listing listing = {out, 0};
    struct span bytes;
    if (!records || !source_load(arena, records, 0, (size_t)records->size, &bytes, error))
        return false;
    bool is_damaged = has_blank_sector(bytes);
    for (size_t at = 0; at < bytes.size;) {
        const struct span record = span_slice(bytes, at, bytes.data[at]);
        const uint64_t place = (folder->records.sector + folder->volume->shift) * SECTOR_DATA + at;
        /* No record crosses a sector: a zero length means that the rest of this one is unused. */
        at = record.size ? at + record.size : (size_t)align_up(at + 1, SECTOR_DATA);
        if (!record.size)
            continue;
        const struct span name =
            span_slice(record, RECORD_NAME, span_u8(record, RECORD_NAME_LENGTH));
        if (!name.size || name.size != span_u8(record, RECORD_NAME_LENGTH)) {
            is_damaged = true;
            at = (size_t)align_up(at, SECTOR_DATA);
            continue;
        }
        const bool is_dot_or_dot_dot = name.size == 1 && name.data[0] <= 1;
        if (is_dot_or_dot_dot)
            continue;
        struct member member = describe(arena, folder, record, name);
        member.place = place;
        add_record(arena, &listing, member, span_u8(record, RECORD_FLAGS) & FLAG_CONTINUED);
    }
    end_extents(arena, &listing);
    if (is_damaged) {
        fail(error, CAUSE_MALFORMED, "a directory of %s is damaged, so files may be missing here",
             folder->volume->surface->name);
        member_set_problem(arena, members_add(arena, out, "directory"), error);
    }
    return true;
}

/* Records may share sectors, so that a small image can claim any number of folders and bytes. */
struct claims {
    const struct iso_folder *root;
    uint64_t directory_bytes, all_bytes, disc_bytes;
};

static bool add_claims(struct arena *scratch, const struct iso_folder *folder, unsigned depth,
                       struct claims *claims, struct error *error)
{
    const char *name = folder->volume->surface->name;
    struct members members = {0};
    if (depth > LIMIT_FOLDER_DEPTH || !volume_data(scratch, folder->volume, folder->records, error))
        return true;
    claims->directory_bytes += folder->records.size;
    claims->all_bytes += folder->records.size;
    if (claims->directory_bytes > LIMIT_DIRECTORY_BYTES)
        return fail(error, CAUSE_LIMIT, "the directories of %s are past the limit of %d bytes",
                    name, LIMIT_DIRECTORY_BYTES);
    if (!list_folder(&folder->catalog, scratch, &members, error))
        return !error_is_transient(error);
    for (size_t i = 0; i < members.count; i++) {
        const struct member *member = &members.items[i];
        if (member->folder && !add_claims(scratch, (const struct iso_folder *)member->folder,
                                          depth + 1, claims, error))
            return false;
        claims->all_bytes += member->file ? member->file->size : 0;
    }
    return claims->all_bytes <= LIMIT_DISC_REUSE * claims->disc_bytes ||
           fail(error, CAUSE_LIMIT, "the files of %s are past the limit of %d times its size", name,
                LIMIT_DISC_REUSE);
}

static bool claims_job(struct arena *scratch, void *context, struct error *error)
{
    struct claims *claims = context;
    return add_claims(scratch, claims->root, 0, claims, error);
}

static bool check_claims(struct iso_folder root, struct error *error)
{
    const struct surface *surface = root.volume->surface;
    struct claims claims = {.root = &root};
    struct arena scratch = {0};
    root.is_surveyed = true;
    for (uint32_t i = 0; i < surface->count; i++)
        claims.disc_bytes += surface->items[i].data ? surface->items[i].track.bytes->size : 0;
    const bool done = arena_run(&scratch, claims_job, &claims, error);
    arena_free(&scratch);
    return done;
}

static bool open_root(struct arena *arena, const struct volume *volume, bool is_surveyed,
                      const struct catalog **root, struct error *error)
{
    struct iso_folder *folder = ARENA_NEW(arena, struct iso_folder, 1);
    *folder = (struct iso_folder){{list_folder}, volume, volume->root, NULL, is_surveyed};
    *root = &folder->catalog;
    return volume_data(arena, volume, volume->root, error) && check_claims(*folder, error);
}

bool iso_open(struct arena *arena, const struct volume *volume, const struct catalog **root,
              struct error *error)
{
    return open_root(arena, volume, false, root, error);
}

bool iso_survey(struct arena *arena, const struct volume *volume, const struct catalog **root,
                struct error *error)
{
    return open_root(arena, volume, true, root, error);
}
