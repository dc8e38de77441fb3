#include "repack/disc_sheet.h"

#include "archive/disc/ripped.h"

enum {
    /* A lead-out of 30 seconds and a lead-in of 60, which is the least between two sessions. */
    BETWEEN_SESSIONS = 90 * SECTORS_A_SECOND,
    /* A header has two digits for the minute. */
    MOST_SECTORS = 100 * 60 * SECTORS_A_SECOND - RIPPED_PREGAP,
};

struct gap {
    uint32_t unstored, stored; /* sectors, in that order */
};

static uint64_t end_before(const struct surface *surface, const struct laid_track *laid)
{
    return laid == surface->items ? 0 : (uint64_t)laid[-1].track.address + laid[-1].sectors;
}

/* Addresses rank above the gaps that a wrapper states. The first track's may lie before 0. */
static struct gap gap_of(const struct surface *surface, const struct laid_track *laid)
{
    const struct track *track = &laid->track;
    const uint32_t stored =
        track->stored_gap ? (uint32_t)(track->stored_gap->size / laid->form.size) : 0;
    const uint32_t all = laid == surface->items && !track->address
                             ? stored
                             : (uint32_t)(track->address - end_before(surface, laid));
    return stored < all ? (struct gap){all - stored, stored} : (struct gap){0, all};
}

static const char *find_obstacle(const struct surface *surface, const struct laid_track *laid)
{
    const struct track *track = &laid->track;
    const uint32_t size = laid->form.size;
    if (track->problem)
        return track->problem->text;
    if (!track->bytes || !laid->sectors)
        return "it has no sectors";
    if (size != SECTOR_RAW && size != SECTOR_MODE2 && size != SECTOR_DATA)
        return "its sectors have been cut to 2056 bytes; rip the disc in raw mode";
    if (track->address == ADDRESS_UNKNOWN)
        return "its address is unknown";
    if (track->address < end_before(surface, laid))
        return "it starts before the end of the track before it";
    if (gap_of(surface, laid).unstored >= BETWEEN_SESSIONS ||
        (laid == surface->items && track->address && !track->is_audio))
        return "it lies in a later session, which a cue sheet and bin cannot hold";
    if ((uint64_t)track->address + laid->sectors > MOST_SECTORS)
        return "it ends past the 100 minutes that a CD can address; make an ISO image of it";
    return NULL;
}

bool disc_sheet_check(const struct surface *surface, const char *image_name, struct error *error)
{
    for (const char *letter = image_name; *letter; letter++)
        if (*letter == '"' || (uint8_t)*letter < ' ')
            return fail(error, CAUSE_EDIT,
                        "a cue sheet cannot name a file with a quotation mark or a control "
                        "character; choose another name");
    for (uint32_t i = 0; i < surface->count; i++) {
        const char *obstacle = find_obstacle(surface, &surface->items[i]);
        if (obstacle)
            return fail(error, CAUSE_EDIT, "%s cannot be repacked, because of track %u: %s",
                        surface->name, surface->items[i].track.number, obstacle);
    }
    return true;
}

struct writing {
    struct arena *arena;
    const struct source *image, *sheet;
};

static void add_text(struct writing *writing, const char *text)
{
    const struct span bytes = {(const uint8_t *)text, strlen(text)};
    writing->sheet =
        source_join(writing->arena, writing->sheet, source_of_span(writing->arena, bytes));
}

static void add_sectors(struct writing *writing, const struct source *sectors)
{
    writing->image = source_join(writing->arena, writing->image, sectors);
}

static void add_time(struct writing *writing, const char *keyword, uint32_t sectors)
{
    const uint32_t seconds = sectors / SECTORS_A_SECOND;
    add_text(writing, arena_format(writing->arena, "    %s %02u:%02u:%02u\r\n", keyword,
                                   seconds / 60, seconds % 60, sectors % SECTORS_A_SECOND));
}

static void add_index(struct writing *writing, const char *keyword)
{
    add_time(writing, keyword, (uint32_t)(writing->image->size / SECTOR_RAW));
}

/* A cue sheet has no way to quote a quotation mark. */
static void add_tag(struct writing *writing, const char *keyword, const char *tag)
{
    if (!tag)
        return;
    char *text = arena_copy_text(writing->arena, tag);
    for (char *mark = strchr(text, '"'); mark; mark = strchr(mark, '"'))
        *mark = '\'';
    add_text(writing, arena_format(writing->arena, "%s \"%s\"\r\n", keyword, text));
}

static void add_track(struct writing *writing, const struct laid_track *laid,
                      const struct new_track *made, struct gap gap)
{
    struct arena *arena = writing->arena;
    const struct track *track = &laid->track;
    add_text(writing, arena_format(arena, "  TRACK %02u %s\r\n", track->number,
                                   track->is_audio                    ? "AUDIO"
                                   : sector_form_is_mode2(laid->form) ? "MODE2/2352"
                                                                      : "MODE1/2352"));
    if (track->flags)
        add_text(writing, arena_format(arena, "    FLAGS%s%s%s\r\n",
                                       track->flags & TRACK_MAY_BE_COPIED ? " DCP" : "",
                                       track->flags & TRACK_FOUR_CHANNELS ? " 4CH" : "",
                                       track->flags & TRACK_EMPHASIS ? " PRE" : ""));
    if (track->tags) {
        add_tag(writing, "    TITLE", track->tags->title);
        add_tag(writing, "    PERFORMER", track->tags->artist);
    }
    if (gap.unstored)
        add_time(writing, "PREGAP", gap.unstored);
    if (gap.stored) {
        const uint64_t length = (uint64_t)gap.stored * laid->form.size;
        const struct source *kept =
            source_slice(arena, track->stored_gap, track->stored_gap->size - length, length);
        add_index(writing, "INDEX 00");
        add_sectors(writing,
                    sectors_make_raw(arena, laid, kept, (int64_t)track->address - gap.stored));
    }
    add_index(writing, "INDEX 01");
    add_sectors(writing, &made->source);
    /* A music file may end within a sector. */
    const uint64_t size = made->source.size;
    if (size % SECTOR_RAW)
        add_sectors(writing, ripped_zeros(arena, align_up(size, SECTOR_RAW) - size));
}

void disc_sheet_write(struct arena *arena, const struct surface *surface,
                      const struct new_track *tracks, const char *image_name,
                      const struct source **image, const struct source **sheet)
{
    const struct source *empty = source_of_span(arena, (struct span){0});
    const struct tags *tags = surface->items[0].track.tags;
    struct writing writing = {arena, empty, empty};
    add_tag(&writing, "TITLE", tags ? tags->album : NULL);
    add_text(&writing, arena_format(arena, "FILE \"%s\" BINARY\r\n", image_name));
    for (uint32_t i = 0; i < surface->count; i++)
        add_track(&writing, &surface->items[i], &tracks[i], gap_of(surface, &surface->items[i]));
    *image = writing.image;
    *sheet = writing.sheet;
}
