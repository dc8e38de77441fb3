#include "archive/disc/cue.h"

#include "archive/disc/cue_sheet.h"
#include "archive/disc/iso.h"
#include "archive/disc/sector.h"
#include "base/limits.h"
#include "base/text.h"

#include <inttypes.h>

/* The file system of the data track, if there is one, with the audio tracks added. */
struct disc {
    struct catalog catalog;
    const struct catalog *files;
    struct members music;
    struct members unread; /* later data tracks */
};

bool cue_is_sheet(struct arena *arena, struct span head)
{
    return cue_sheet_begins(text_decode_file(arena, head, "CP1252"));
}

static const char *base_name(const char *path)
{
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\')
            path = c + 1;
    return path;
}

/* A sheet with no byte-order mark is CP1252 or the host's UTF-8, so both spellings are sought. */
static const struct member *find_member(struct arena *arena, const struct members *members,
                                        const char *name)
{
    const struct member *found = members_find(members, name);
    bool is_ascii = true;
    for (const char *c = name; *c; c++)
        is_ascii &= (uint8_t)*c < 0x80;
    for (size_t i = 0; !found && !is_ascii && i < members->count; i++) {
        const struct member *member = &members->items[i];
        const struct span bytes = {(const uint8_t *)member->name, strlen(member->name)};
        if (text_compare_folded(text_decode(arena, bytes, "CP1252", ' '), name) == 0)
            found = member;
    }
    return found;
}

/* By its path below the sheet; else by its name alone,
 * since sheets carry their writer's folders. */
static const struct member *find_file(struct arena *arena, const struct members *beside,
                                      const char *path)
{
    const struct member *found = NULL;
    struct members members = *beside;
    const char *rest = path;
    for (unsigned depth = 0; depth < LIMIT_FOLDER_DEPTH && *rest; depth++) {
        const size_t length = strcspn(rest, "/\\");
        const char *name = arena_format(arena, "%.*s", (int)length, rest);
        rest += length + (rest[length] != '\0');
        if (strcmp(name, ".") == 0)
            continue;
        const struct member *member = find_member(arena, &members, name);
        struct error error;
        members = (struct members){0};
        if (!*rest)
            found = member;
        else if (!member || !member->folder)
            break;
        else if (!catalog_search(member->folder, arena, &members, &error)) {
            if (error_is_transient(&error))
                arena_abandon(arena, &error);
            break;
        }
    }
    found = found && !found->folder ? found : find_member(arena, beside, base_name(path));
    if (found && found->problem && error_is_transient(found->problem))
        arena_abandon(arena, found->problem);
    return found;
}

/* Where the track's INDEX 01 is in its file. Earlier tracks there may have other sector sizes. */
static uint64_t start_of(const struct cue_sheet *sheet, uint32_t index)
{
    const struct cue_track *track = &sheet->tracks[index];
    uint64_t at = 0;
    uint32_t end = track->start_sector;
    for (; track > sheet->tracks && track[-1].file == track->file; track--) {
        at += (uint64_t)(end - track->first_sector) * track->sector_size;
        end = track->first_sector;
    }
    return at + (uint64_t)end * track->sector_size;
}

/* Sets `out` to as much of the track as its file holds, and fails if that is not all. */
static bool open_track(struct arena *arena, const struct cue_sheet *sheet, uint32_t index,
                       const struct member *member, const struct source **out, struct error *error)
{
    const struct cue_track *track = &sheet->tracks[index];
    const char *name = base_name(track->file);
    if (member && member->problem)
        return fail(error, CAUSE_MISSING, "the cue sheet names \"%s\", but %s", name,
                    member->problem->text);
    if (!member || !member->file)
        return fail(error, CAUSE_MISSING,
                    "the cue sheet names \"%s\", which is not beside it; put it there, or correct "
                    "the FILE row",
                    name);

    if (text_compare_folded(track->file_type, "BINARY") != 0)
        return fail(error, CAUSE_VERSION,
                    "\"%s\" is a %s file, and only BINARY tracks are read; open that file itself",
                    name, track->file_type);
    const uint64_t size = member->file->size;
    const uint64_t start = start_of(sheet, index);
    const bool followed = index + 1 < sheet->count && track[1].file == track->file;
    const uint64_t length =
        followed ? (uint64_t)(track[1].first_sector - track->start_sector) * track->sector_size
                 : align_up(size > start ? size - start : 1, track->sector_size);
    const uint64_t present = size > start ? size - start : 0;
    *out = source_slice(arena, member->file, start, present < length ? present : length);
    return length <= present ||
           fail(error, CAUSE_TRUNCATED,
                "\"%s\" is cut short: it has %" PRIu64 " bytes, and track %u needs %" PRIu64, name,
                size, track->number, start + length);
}

static bool list_disc(const struct catalog *catalog, struct arena *arena, struct members *out,
                      struct error *error)
{
    const struct disc *disc = (const struct disc *)catalog;
    if (disc->files && !disc->files->list(disc->files, arena, out, error))
        return false;
    for (size_t i = 0; i < disc->unread.count; i++)
        *members_add(arena, out, NULL) = disc->unread.items[i];
    if (disc->music.count)
        members_add(arena, out, "cd_audio")->folder = catalog_of_members(arena, disc->music);
    return true;
}

static bool read_sheet(struct arena *arena, const struct source *source, struct cue_sheet *sheet,
                       struct error *error)
{
    struct span bytes;
    if (source->size > LIMIT_TEXT_BYTES)
        return fail(error, CAUSE_LIMIT, "the cue sheet is past the limit of %d bytes",
                    LIMIT_TEXT_BYTES);
    return source_load(arena, source, 0, (size_t)source->size, &bytes, error) &&
           cue_sheet_parse(text_decode_file(arena, bytes, "CP1252"), sheet, error);
}

bool cue_find_parts(struct arena *arena, const struct source *sheet_source,
                    const struct catalog *beside, struct members *parts, struct error *error)
{
    struct cue_sheet sheet = {0};
    struct members neighbours;
    if (!read_sheet(arena, sheet_source, &sheet, error) ||
        !catalog_search(beside, arena, &neighbours, error))
        return false;
    for (uint32_t i = 0; i < sheet.count; i++) {
        const struct member *bin = find_file(arena, &neighbours, sheet.tracks[i].file);
        if (bin && bin->file)
            *members_add(arena, parts, NULL) = *bin;
    }
    return true;
}

bool cue_open(struct arena *arena, const struct source *sheet_source, const struct catalog *beside,
              const struct catalog **root, struct error *error)
{
    struct cue_sheet sheet = {0};
    struct members neighbours;
    if (!read_sheet(arena, sheet_source, &sheet, error) ||
        !catalog_search(beside, arena, &neighbours, error))
        return false;
    struct disc *disc = ARENA_NEW(arena, struct disc, 1);
    disc->catalog.list = list_disc;
    bool has_content = false;
    const struct member *bin = NULL;
    for (uint32_t i = 0; i < sheet.count; i++) {
        const struct cue_track *track = &sheet.tracks[i];
        const struct source *bytes = NULL;
        if (!i || track[-1].file != track->file)
            bin = find_file(arena, &neighbours, track->file);
        const bool whole = open_track(arena, &sheet, i, bin, &bytes, error);
        has_content |= bytes != NULL;
        if (track->is_audio) {
            struct member *member = members_add(
                arena, &disc->music, arena_format(arena, "track_%02u.wav", track->number));
            member->file = bytes;
            member->is_cd_audio = true;
            if (!whole)
                member_set_problem(arena, member, error);
        } else if (disc->files) {
            if (whole)
                fail(error, CAUSE_VERSION, "only the first data track of a disc is read");
            member_set_problem(
                arena,
                members_add(arena, &disc->unread, arena_format(arena, "track_%02u", track->number)),
                error);
        } else if (!bytes || !iso_open(arena, bytes, base_name(track->file), &disc->files, error)) {
            /* A cut data track still opens: the files that it lacks say so themselves. */
            if (error->cause == CAUSE_FOREIGN)
                error->cause = CAUSE_MALFORMED;
            return false;
        }
    }
    *root = &disc->catalog;
    return has_content;
}
