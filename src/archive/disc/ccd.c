/* CloneCD images: a sheet, with raw sectors in an IMG beside it and their subchannels in a SUB. */
#include "archive/disc/ccd_sheet.h"
#include "archive/disc/parts.h"
#include "archive/disc/ripped.h"
#include "archive/disc/wrapper.h"
#include "base/text.h"

enum {
    CONTROL_DATA = 4,
    Q_AT = 12, /* in a sector's subchannels: control and kind, track, index */
    Q_KIND_POSITION = 1,
    /* Some sectors of a gap give a catalogue number and no position, and some are misread. */
    MOST_SECTORS_UNMARKED = 8,
    LONGEST_GAP = 60 * SECTORS_A_SECOND,
};

/* A track's place, in sectors. Negative where it is not known. */
struct place {
    const struct ccd_track *stated;
    int32_t session;
    int64_t address, position, gap; /* `position` is in the IMG */
};

struct layout {
    struct ccd_sheet sheet;
    struct place places[MOST_TRACKS];
    uint32_t count;
};

static bool recognise(struct arena *arena, struct ends ends)
{
    return ripped_text_starts_with(ends.head, "[;") &&
           ccd_sheet_begins(text_decode_file(arena, ends.head, "CP1252"));
}

static const struct member *find_file(struct arena *arena, const struct placed *image,
                                      const char *extension, struct error *error)
{
    return part_find(arena, image, (struct part_name){.extension = extension, .count = 1}, error);
}

/* It is stated up to three times, so one bad row does no harm. Past the first session, writers
 * differ on where INDEX counts from. */
static int64_t address_of(const struct ccd_track *track, int32_t session)
{
    if (track->time_address >= 0 && (track->address < 0 || track->address != track->index1))
        return track->time_address;
    return track->address >= 0 || session > 1 ? track->address : track->index1;
}

static void list_tracks(struct arena *arena, struct layout *layout, struct tracks *tracks)
{
    int32_t session = 1;
    int64_t latest = -1;
    for (uint32_t number = 1; number <= MOST_TRACKS; number++) {
        const struct ccd_track *stated = &layout->sheet.tracks[number];
        if (!stated->is_listed)
            continue;
        session = stated->session > session ? stated->session : session;
        const int64_t address = address_of(stated, session);
        const int32_t lead_out = layout->sheet.lead_outs[session];
        const bool fits = address > latest && (lead_out <= latest || address < lead_out);
        latest = fits ? address : latest;
        layout->places[layout->count++] =
            (struct place){stated, session, fits ? address : -1, -1, -1};
        struct track *track = tracks_add(arena, tracks, number);
        track->is_audio = stated->control >= 0 ? !(stated->control & CONTROL_DATA)
                          : stated->mode >= 0  ? stated->mode == 0
                                               : number > 1;
        if (stated->control > 0)
            track->flags =
                stated->control & (TRACK_EMPHASIS | TRACK_MAY_BE_COPIED | TRACK_FOUR_CHANNELS);
        track->address = fits ? (uint32_t)address : ADDRESS_UNKNOWN;
    }
}

/* Leaves out what lies between sessions, but for `kept` sectors before each. Returns how many
 * sectors the IMG then holds, or -1. */
static int64_t place_sessions(struct layout *layout, int64_t kept)
{
    int64_t left_out = 0;
    bool is_lost = false;
    for (struct place *place = layout->places; place < layout->places + layout->count; place++) {
        if (place > layout->places && place->session != place[-1].session) {
            const int32_t lead_out = layout->sheet.lead_outs[place[-1].session];
            is_lost |= lead_out < 0 || place->address < lead_out;
            left_out += place->address - lead_out - kept;
        }
        place->position = is_lost || place->address < 0 ? -1 : place->address - left_out;
    }
    const int32_t end = layout->sheet.lead_outs[layout->places[layout->count - 1].session];
    return is_lost || end < 0 ? -1 : end - left_out;
}

/* CloneCD stores every sector of a session and none between them. Other writers store more, or
 * leave gaps out and count INDEX in the file, which the size of the IMG gives away. */
static void place_tracks(struct layout *layout, int64_t stored)
{
    const struct place *last = &layout->places[layout->count - 1];
    const int32_t end = layout->sheet.lead_outs[last->session];
    if (place_sessions(layout, 0) == stored || place_sessions(layout, RIPPED_PREGAP) == stored)
        return;
    place_sessions(layout, 0);
    const bool is_whole = stored == end;
    const bool is_by_index = last->address >= 0 && last->stated->index1 >= 0 &&
                             stored == last->stated->index1 + end - last->address;
    for (struct place *place = layout->places; place <= last && (is_whole || is_by_index); place++)
        if (place->address >= 0)
            place->position = is_whole ? place->address : place->stated->index1;
}

/* How many sectors before `position` are marked as the gap of that track. */
static int64_t gap_in_subchannels(struct arena *arena, const struct source *sub, uint32_t number,
                                  int64_t position)
{
    int64_t gap = 0;
    const int64_t most = position < LONGEST_GAP ? position : LONGEST_GAP;
    for (int64_t back = 1; back <= most && back <= gap + MOST_SECTORS_UNMARKED; back++) {
        uint8_t q[3];
        struct error error;
        if (!source_read(sub, (uint64_t)(position - back) * SECTOR_SUBCHANNELS + Q_AT, q, sizeof q,
                         &error)) {
            if (error_is_transient(&error))
                arena_abandon(arena, &error);
            break;
        }
        if ((q[0] & 15) == Q_KIND_POSITION && ripped_from_bcd(q[1]) == number && q[2] == 0)
            gap = back;
    }
    return gap;
}

/* Many sheets have no INDEX 0, and then only the SUB knows the gaps. */
static void find_gaps(struct arena *arena, const struct placed *image, struct layout *layout,
                      struct tracks *tracks)
{
    struct error error;
    const struct member *sub = find_file(arena, image, ".sub", &error);
    tracks->items[0].has_subchannels = sub && sub->file && sub->file->size;
    for (uint32_t i = 1; i < layout->count; i++) {
        struct place *place = &layout->places[i];
        const int64_t index0 = place->stated->index0;
        const int64_t index1 = place->stated->index1 >= 0 && place->position != place->address
                                   ? place->stated->index1
                                   : place->address;
        if (index0 >= 0 && index0 <= index1 && index1 - index0 < place->address - place[-1].address)
            place->gap = index1 - index0;
        else if (tracks->items[0].has_subchannels)
            place->gap =
                gap_in_subchannels(arena, sub->file, tracks->items[i].number, place->position);
        else if (index0 == CCD_ABSENT)
            place->gap = 0;
        tracks->items[i].gap = place->gap > 0 ? (uint32_t)place->gap : 0;
    }
}

/* In sectors. Not above 0 where the sheet does not say. */
static int64_t length_of(const struct layout *layout, uint32_t index, int64_t stored)
{
    const struct place *place = &layout->places[index];
    const struct place *next = place + 1;
    const bool is_last = index + 1 == layout->count;
    if (!is_last && next->session == place->session)
        return next->position < 0 || next->gap < 0 ? 0
                                                   : next->position - next->gap - place->position;
    const int32_t lead_out = layout->sheet.lead_outs[place->session];
    return is_last && lead_out <= place->address ? stored - place->position
                                                 : lead_out - place->address;
}

static void set_bytes(struct arena *arena, const struct layout *layout, uint32_t index,
                      const struct source *img, const char *name, struct track *track)
{
    const struct place *place = &layout->places[index];
    const int64_t stored = (int64_t)(align_up(img->size, SECTOR_RAW) / SECTOR_RAW);
    const int64_t length = length_of(layout, index, stored);
    const uint64_t start = (uint64_t)place->position * SECTOR_RAW;
    if (!track->is_audio && layout->sheet.is_scrambled) {
        ripped_spoil(arena, track, CAUSE_VERSION,
                     "the data of this CloneCD image is scrambled, which is not read; rip the disc "
                     "again as a cue sheet and bin");
    } else if (place->position < 0) {
        ripped_spoil(arena, track, CAUSE_MALFORMED,
                     "the CCD sheet does not say where track %u starts; check its PLBA row",
                     track->number);
    } else if (length > 0) {
        track_set_range(arena, track, img, name, start, (uint64_t)length * SECTOR_RAW);
        track_set_gap(arena, track, img, start, track->gap);
    } else {
        ripped_spoil(arena, track, CAUSE_MALFORMED,
                     "the CCD sheet does not say where track %u ends; check the PLBA and INDEX "
                     "rows of what follows it",
                     track->number);
        /* A file system says itself where its files end. */
        if (index == 0 && !track->is_audio && start < img->size)
            track->bytes = source_slice(arena, img, start, img->size - start);
    }
}

static bool read_tracks(struct arena *arena, const struct placed *image, struct tracks *tracks,
                        struct error *error)
{
    struct layout *layout = ARENA_NEW(arena, struct layout, 1);
    char *text = NULL;
    if (!sheet_read_text(arena, image, &text, error))
        return false;
    ccd_sheet_parse(text, &layout->sheet);
    list_tracks(arena, layout, tracks);
    if (!layout->count)
        return fail(error, CAUSE_MALFORMED,
                    "the CCD sheet lists no track; it is damaged or cut short");
    const struct member *part = find_file(arena, image, ".img", error);
    const struct source *img = NULL;
    if (!part || !part_open(arena, image, part, &img, error))
        return false;
    tracks->data_name = part->name;
    place_tracks(layout, (int64_t)(img->size / SECTOR_RAW));
    find_gaps(arena, image, layout, tracks);
    for (uint32_t i = 0; i < layout->count; i++)
        set_bytes(arena, layout, i, img, part->name, &tracks->items[i]);
    return true;
}

static bool find_parts(struct arena *arena, const struct placed *image, struct members *parts,
                       struct error *error)
{
    ripped_add_part(arena, parts, find_file(arena, image, ".img", error));
    ripped_add_part(arena, parts, find_file(arena, image, ".sub", error));
    return true;
}

const struct wrapper ccd_wrapper = {recognise, read_tracks, find_parts};
