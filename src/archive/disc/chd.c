/* The tracks of a CHD, from its metadata. Debian 12 has no libchdr. */
#include "archive/disc/chd_bits.h"
#include "archive/disc/chd_hunks.h"
#include "archive/disc/sector.h"
#include "archive/disc/wrapper.h"
#include "base/limits.h"
#include "base/text.h"

#include <stdlib.h>

enum { ENTRY_LENGTH = 5, ENTRY_NEXT = 8, ENTRY_BYTES = 16, LONGEST_ROW = 255 };
enum { TRACK_ALIGNMENT = 4 };

struct row {
    const char *type; /* NULL where the disc has no track of this number */
    uint32_t frames, pregap, postgap;
    bool is_pregap_stored; /* and so counted in `frames` */
    bool has_subchannels;
};

/* From the first byte after "KEY:", or NULL. */
static const char *find_value(const char *text, const char *key)
{
    const size_t length = strlen(key);
    for (const char *word = text; *word; word += strcspn(word, " "), word += strspn(word, " "))
        if (strncmp(word, key, length) == 0 && word[length] == ':')
            return word + length + 1;
    return NULL;
}

/* Leaves `number` as it is if the key is absent. */
static bool take_number(const char *text, const char *key, uint32_t *number)
{
    const char *value = find_value(text, key);
    if (!value)
        return true;
    char *end = NULL;
    const unsigned long found = strtoul(value, &end, 10);
    *number = (uint32_t)found;
    return end > value && (*end == ' ' || !*end) && found <= LIMIT_PACKED_SECTORS;
}

/* CHTR is CHT2 without the gaps. */
static bool parse_row(struct arena *arena, const char *text, struct row rows[MOST_TRACKS])
{
    const char *type = find_value(text, "TYPE"), *gap_type = find_value(text, "PGTYPE");
    const char *subchannels = find_value(text, "SUBTYPE");
    struct row row = {.is_pregap_stored = gap_type && *gap_type == 'V',
                      .has_subchannels = subchannels && text_starts_folded(subchannels, "RW")};
    uint32_t number = 0;
    if (!type || !find_value(text, "FRAMES") || !take_number(text, "TRACK", &number) ||
        !take_number(text, "FRAMES", &row.frames) || !take_number(text, "PREGAP", &row.pregap) ||
        !take_number(text, "POSTGAP", &row.postgap) || number < 1 || number > MOST_TRACKS ||
        rows[number - 1].type)
        return false;
    row.type = text_make_printable(arena_format(arena, "%.*s", (int)strcspn(type, " "), type));
    rows[number - 1] = row;
    return true;
}

static bool check_medium(const struct chd_header *header, struct span entry, struct error *error)
{
    static const struct {
        const char *tag, *medium, *way_out;
    } others[] = {
        {"GDDD", "a hard disk", "`chdman extracthd` unpacks it"},
        {"DVD ", "a DVD", "`chdman extractdvd` makes an ISO image of it"},
        {"CHGD", "a Dreamcast GD-ROM", "`chdman extractcd` unpacks it"},
        {"CHGT", "a Dreamcast GD-ROM", "`chdman extractcd` unpacks it"},
        {"AVAV", "a LaserDisc", "`chdman extractld` unpacks it"},
        {"CHCD", "a CD with an outdated table of tracks", "convert it with `chdman copy`"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (span_matches(entry, 0, others[i].tag, CHD_TAG))
            return fail(error, CAUSE_VERSION, "\"%s\" is a CHD of %s, which is not read; %s",
                        header->name, others[i].medium, others[i].way_out);
    return true;
}

static bool read_rows(struct arena *arena, const struct chd_header *header,
                      struct row rows[MOST_TRACKS], struct error *error)
{
    bool has_tracks = false;
    uint64_t at = header->metadata_at;
    for (int count = 0; at; count++) {
        uint8_t room[ENTRY_BYTES];
        const struct span entry = {room, sizeof room};
        if (count == LIMIT_CHD_METADATA)
            return fail(error, CAUSE_LIMIT,
                        "the metadata of the CHD \"%s\" loops, or is past the limit of %d entries",
                        header->name, LIMIT_CHD_METADATA);
        if (!chd_read(header, at, room, sizeof room, "its metadata", error) ||
            !check_medium(header, entry, error))
            return false;
        if (span_matches(entry, 0, "CHT2", CHD_TAG) || span_matches(entry, 0, "CHTR", CHD_TAG)) {
            char text[LONGEST_ROW + 1] = "";
            const size_t length = min_size((size_t)chd_number(entry, ENTRY_LENGTH, 3), LONGEST_ROW);
            if (!chd_read(header, at + ENTRY_BYTES, text, length, "its metadata", error))
                return false;
            if (!parse_row(arena, text, rows))
                return chd_fail_damaged(header,
                                        arena_format(arena, "it describes a track as \"%s\"",
                                                     text_make_printable(text)),
                                        error);
            has_tracks = true;
        }
        at = chd_number(entry, ENTRY_NEXT, 8);
    }
    return has_tracks || fail(error, CAUSE_VERSION,
                              "the CHD \"%s\" lists no tracks, so it is not of a CD; `chdman "
                              "extractraw` unpacks it",
                              header->name);
}

/* 0 for a type that is not read. MODE2_FORM2 is one: its 2324 bytes hold no file system, and lack
 * the subheader that tells what they are. */
static uint32_t sector_size_of(const char *type)
{
    static const struct {
        const char *type;
        uint32_t size;
    } sizes[] = {
        {"AUDIO", SECTOR_RAW},
        {"MODE1_RAW", SECTOR_RAW},
        {"MODE2_RAW", SECTOR_RAW},
        {"MODE1", SECTOR_DATA},
        {"MODE2", SECTOR_MODE2},
        {"MODE2_FORM1", SECTOR_DATA},
        {"MODE2_FORM_MIX", SECTOR_MODE2},
    };
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (strcmp(sizes[i].type, type) == 0)
            return sizes[i].size;
    return 0;
}

static bool place_track(struct arena *arena, const struct chd_header *header,
                        const struct chd_hunks *hunks, const struct row *row, uint32_t first_frame,
                        struct track *track, struct error *error)
{
    const uint32_t skipped = row->is_pregap_stored ? row->pregap : 0;
    const uint32_t sector_size = sector_size_of(row->type);
    track->is_audio = track->is_big_endian = strcmp(row->type, "AUDIO") == 0;
    if (!sector_size)
        return fail(error, CAUSE_VERSION,
                    "track %u of the CHD \"%s\" is of the type %s, in which no files can be found",
                    track->number, header->name, row->type);
    track->sector_size = sector_size;
    if (skipped > row->frames || first_frame + row->frames > header->size / CHD_FRAME)
        return chd_fail_damaged(
            header, arena_format(arena, "track %u does not fit the frames it has", track->number),
            error);
    track->bytes =
        chd_sectors(arena, hunks, first_frame + skipped, row->frames - skipped, sector_size);
    if (skipped)
        track->stored_gap = chd_sectors(arena, hunks, first_frame, skipped, sector_size);
    track->has_subchannels = row->has_subchannels;
    return true;
}

static bool read_tracks(struct arena *arena, const struct placed *image, struct tracks *tracks,
                        struct error *error)
{
    struct chd_header header = {.file = image->file, .name = arena_copy_text(arena, image->name)};
    struct row rows[MOST_TRACKS] = {0};
    const struct chd_hunks *hunks = NULL;
    if (!chd_read_header(&header, error) || !read_rows(arena, &header, rows, error) ||
        !chd_check_sizes(&header, error) ||
        !chd_open_hunks(arena, &header, image->cache, &hunks, error))
        return false;
    uint32_t frame = 0, postgap = 0;
    for (uint32_t i = 0; i < MOST_TRACKS; i++) {
        if (!rows[i].type)
            continue;
        /* Where a track starts follows from the lengths of all those before it. */
        if (i > 0 && !rows[i - 1].type)
            return chd_fail_damaged(&header, arena_format(arena, "it does not list track %u", i),
                                    error);
        struct track *track = tracks_add(arena, tracks, i + 1);
        struct error problem;
        track->gap = postgap + rows[i].pregap;
        if (!place_track(arena, &header, hunks, &rows[i], frame, track, &problem))
            track_set_problem(arena, track, &problem);
        frame += (uint32_t)align_up(rows[i].frames, TRACK_ALIGNMENT);
        postgap = rows[i].postgap;
    }
    return true;
}

static bool recognise(struct arena *arena, struct ends ends)
{
    (void)arena;
    return chd_has_magic(ends.head);
}

const struct wrapper chd_wrapper = {recognise, read_tracks, NULL};
