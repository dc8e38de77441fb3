#include "archive/disc/volume.h"

#include <inttypes.h>

enum { MOST_DESCRIPTORS = 32, MOST_SECTORS_BEFORE_ROOT = 512 };
enum {
    VOLUME_TYPE = 0,
    VOLUME_MAGIC = 1,
    VOLUME_SECTORS = 80,
    VOLUME_ESCAPES = 88,
    VOLUME_ROOT = 156
};
enum { TYPE_PRIMARY = 1, TYPE_SUPPLEMENTARY = 2, TYPE_LAST = 255 };
/* In the high byte of the attributes in a record's CD-XA extension. */
enum {
    XA_ATTRIBUTES = 4,
    XA_MAGIC = 6,
    XA_FORM2 = 0x10,
    XA_INTERLEAVED = 0x20,
    XA_CD_AUDIO = 0x40
};
enum { USUAL_GAP = 2 * SECTORS_A_SECOND };

struct extent extent_of_record(struct span record)
{
    return (struct extent){(uint64_t)span_u32(record, RECORD_SECTOR) +
                               span_u8(record, RECORD_ATTRIBUTE_SECTORS),
                           span_u32(record, RECORD_SIZE)};
}

static bool is_joliet(struct span descriptor)
{
    const uint8_t level = span_u8(descriptor, VOLUME_ESCAPES + 2);
    return span_u8(descriptor, VOLUME_TYPE) == TYPE_SUPPLEMENTARY &&
           span_matches(descriptor, VOLUME_ESCAPES, "%/", 2) &&
           (level == '@' || level == 'C' || level == 'E');
}

/* A descriptor may be repeated. */
static void add_tree(struct volume *volume, struct volume_tree tree)
{
    for (uint32_t i = 0; i < volume->tree_count; i++)
        if (volume->trees[i].root.sector == tree.root.sector)
            return;
    if (volume->tree_count < MOST_TREES)
        volume->trees[volume->tree_count++] = tree;
}

static bool read_descriptors(const struct source *data, struct volume *volume, struct error *error)
{
    for (uint64_t i = 0; i < MOST_DESCRIPTORS; i++) {
        uint8_t bytes[SECTOR_DATA];
        struct span descriptor;
        if (!source_peek(data, (FIRST_VOLUME_SECTOR + i) * SECTOR_DATA, bytes, sizeof bytes,
                         &descriptor, error))
            return false;
        if (!span_matches(descriptor, VOLUME_MAGIC, "CD001", 5) || bytes[VOLUME_TYPE] == TYPE_LAST)
            break;
        const struct volume_tree tree = {extent_of_record(span_from(descriptor, VOLUME_ROOT)),
                                         is_joliet(descriptor)};
        const bool is_primary = bytes[VOLUME_TYPE] == TYPE_PRIMARY;
        if (is_primary || bytes[VOLUME_TYPE] == TYPE_SUPPLEMENTARY)
            add_tree(volume, tree);
        if (!volume->joliet && (tree.joliet || is_primary)) {
            volume->root = tree.root;
            volume->joliet = tree.joliet;
            volume->sectors = span_u32(descriptor, VOLUME_SECTORS);
        }
    }
    return true;
}

/* A directory opens with a record of itself. */
static bool holds_root(const struct source *data, uint64_t index, uint64_t root, bool *is_found,
                       struct error *error)
{
    uint8_t bytes[RECORD_NAME + 1];
    struct span record;
    if (!source_peek(data, index * SECTOR_DATA, bytes, sizeof bytes, &record, error))
        return false;
    *is_found = span_matches(record, RECORD_NAME_LENGTH, "\1", 2) &&
                extent_of_record(record).sector == root;
    return true;
}

/* A later session counts from the start of the disc, which a sheet or a lone image may not tell.
 * The place of the root directory in the track does. */
static bool find_address(struct laid_track *laid, struct volume *volume, struct error *error)
{
    const uint64_t root = volume->root.sector;
    uint64_t index = root >= laid->track.address ? root - laid->track.address : root;
    bool is_found = false;
    if (!holds_root(laid->data, index, root, &is_found, error))
        return false;
    for (uint64_t i = FIRST_VOLUME_SECTOR; !is_found && i <= root && i < MOST_SECTORS_BEFORE_ROOT;
         i++) {
        if (!holds_root(laid->data, i, root, &is_found, error))
            return false;
        index = is_found ? i : index;
    }
    if (index != root || laid->track.address == ADDRESS_UNKNOWN)
        laid->track.address = (uint32_t)(root - index);
    else
        volume->shift = laid->track.address;
    return true;
}

bool volume_find(struct surface *surface, struct volume *volume, struct error *error)
{
    struct laid_track *laid = &surface->items[surface->count - 1];
    *volume = (struct volume){.surface = surface};
    if (laid->form.has_volume && !read_descriptors(laid->data, volume, error))
        return false;
    if (!volume->root.sector)
        return fail(error, CAUSE_FOREIGN, "%s holds no ISO 9660 volume; it may be cut short",
                    surface->name);
    return find_address(laid, volume, error);
}

static uint64_t sectors_of(struct extent extent)
{
    return align_up(extent.size, SECTOR_DATA) / SECTOR_DATA;
}

/* For an extent that starts at or in `laid`, or after it, and is not all there. */
static bool explain_absence(const struct surface *surface, const struct laid_track *laid,
                            struct extent extent, struct error *error)
{
    const struct laid_track *last = &surface->items[surface->count - 1];
    const bool runs_off = laid && laid->data && extent.sector >= laid->track.address &&
                          extent.sector <= (uint64_t)laid->track.address + laid->sectors;
    /* The track that it would be in has no known address if that one, or one before, is missing. */
    for (const struct laid_track *next = laid; next && !runs_off && next <= last; next++) {
        if (next->track.problem && next > surface->items)
            return fail(error, next->track.problem->cause,
                        "%s is cut short, or this lies in track %u: %s", surface->name,
                        next->track.number, next->track.problem->text);
        if (next->track.problem)
            return fail(error, next->track.problem->cause, "%s", next->track.problem->text);
        if (next > laid && next->track.address != ADDRESS_UNKNOWN)
            break;
    }
    if (!laid || (laid != last && !runs_off))
        return fail(error, CAUSE_MISSING, "its sectors, from %" PRIu64 " on, are in no track of %s",
                    extent.sector, surface->name);
    return fail(error, CAUSE_TRUNCATED,
                "the image %s is cut short: its data ends at sector %" PRIu64
                ", and this needs %" PRIu64,
                surface->name, laid->track.address + laid->track.bytes->size / laid->form.size,
                extent.sector + sectors_of(extent));
}

const struct source *volume_data(struct arena *arena, const struct volume *volume,
                                 struct extent extent, struct error *error)
{
    if (!extent.size)
        return source_of_span(arena, (struct span){0});
    extent.sector += volume->shift;
    const struct laid_track *laid = surface_track_at(volume->surface, extent.sector);
    if (laid && laid->data && extent.sector >= laid->track.address) {
        const uint64_t at = (extent.sector - laid->track.address) * SECTOR_DATA;
        if (at + extent.size <= laid->data->size)
            return source_slice(arena, laid->data, at, extent.size);
    }
    explain_absence(volume->surface, laid, extent, error);
    return NULL;
}

/* Discs count the gap before or after a music track into its file, or neither; it is left out.
 * Any other misfit means that the addresses are off, and the samples would be the wrong ones. */
static bool open_music(struct arena *arena, const struct surface *surface, struct extent extent,
                       bool is_marked, struct member *member, struct error *error)
{
    const struct laid_track *laid = surface_track_at(surface, extent.sector);
    const struct track *track = &laid->track;
    const uint64_t end = extent.sector + sectors_of(extent);
    const uint64_t count = end > track->address ? end - track->address : 0;
    if (track->problem) {
        *error = *track->problem;
        return false;
    }
    if (extent.sector > track->address || !count || count > laid->sectors + 2 * USUAL_GAP ||
        (!is_marked && count + USUAL_GAP < laid->sectors))
        return fail(error, CAUSE_MISSING,
                    "it lies past the data, and does not line up with music track %u; %s is cut "
                    "short, or the sheet has lost a gap",
                    track->number, surface->name);
    member->file =
        source_slice(arena, track->bytes, 0, min_size(count * SECTOR_RAW, track->bytes->size));
    return true;
}

static bool refuse_music(const struct surface *surface, struct error *error)
{
    return fail(error, CAUSE_MISSING,
                surface->has_table ? "it points at music, but %s has no music track there"
                                   : "it points at a music track, and no sheet says where %s has "
                                     "that; open the cue sheet, or put it beside the image",
                surface->name);
}

static uint8_t xa_attributes(struct span record)
{
    const uint64_t at = align_up(RECORD_NAME + (uint64_t)span_u8(record, RECORD_NAME_LENGTH), 2);
    return span_matches(record, at + XA_MAGIC, "XA", 2) ? span_u8(record, at + XA_ATTRIBUTES) : 0;
}

static void note_lost_form2(struct arena *arena, const struct surface *surface,
                            struct member *member)
{
    struct error *loss = ARENA_NEW(arena, struct error, 1);
    fail(loss, CAUSE_TRUNCATED,
         "%s keeps 2048 bytes of each sector, which has cut the Form 2 sectors of this file and so "
         "its sound; a BIN/CUE or CHD image keeps them",
         surface->name);
    member->loss = loss;
}

/* An image that leaves out its gaps has later sectors too early. Patched discs have wrong headers
 * as well, so the proof is that the wanted sector lies where the difference says. */
static bool check_in_place(const struct laid_track *laid, uint64_t wanted, struct span header,
                           struct error *error)
{
    const uint64_t stated = surface_stated_address(header);
    const uint64_t index = wanted - laid->track.address;
    uint8_t bytes[SECTOR_HEADER];
    if (stated == ADDRESS_UNKNOWN || stated <= wanted || stated - wanted > index)
        return true;
    if (!source_read(laid->track.bytes, (index - (stated - wanted)) * SECTOR_RAW, bytes,
                     sizeof bytes, error))
        return false;
    return surface_stated_address((struct span){bytes, sizeof bytes}) != wanted ||
           fail(error, CAUSE_MISSING,
                "it lies in a later track, and the image has lost the table that says where that "
                "starts; open the whole image or its sheet");
}

/* The directory counts 2048 bytes a sector, which would cut Form 2 audio. Some mastering tools set
 * no attribute, so the first sector's own submode counts too. */
static bool widen_form2(struct arena *arena, const struct surface *surface, struct extent extent,
                        bool is_marked, struct member *member, struct error *error)
{
    const struct laid_track *laid = surface_track_at(surface, extent.sector);
    const struct sector_form form = laid->form;
    const uint64_t at = (extent.sector - laid->track.address) * form.size;
    uint8_t bytes[SECTOR_HEADER + SECTOR_SUBHEADER];
    const struct span header = {bytes, form.data_at};
    if (!source_read(laid->track.bytes, at, bytes, header.size, error))
        return false;
    /* Without a table, only the missing sync pattern shows that the data track has ended. */
    if (!surface->has_table && form.size == SECTOR_RAW && !sector_has_sync(header))
        return refuse_music(surface, error);
    if (!check_in_place(laid, extent.sector, header, error))
        return false;
    const uint8_t submode =
        sector_form_is_mode2(form) ? bytes[form.data_at - SECTOR_SUBHEADER + SECTOR_SUBMODE_AT] : 0;
    const bool is_form2 = is_marked || submode & (SUBMODE_FORM2 | SUBMODE_REAL_TIME);
    if (is_form2 && sector_form_is_mode2(form) && form.size >= SECTOR_MODE2)
        member->file = source_slice(arena, laid->track.bytes, at, sectors_of(extent) * form.size);
    else if (is_form2)
        note_lost_form2(arena, surface, member);
    return true;
}

bool volume_file(struct arena *arena, const struct volume *volume, struct span record,
                 struct member *member, struct error *error)
{
    const struct surface *surface = volume->surface;
    const uint8_t attributes = xa_attributes(record);
    const struct extent stated = extent_of_record(record);
    const struct extent extent = {stated.sector + volume->shift, stated.size};
    const struct laid_track *laid = surface_track_at(surface, extent.sector);
    /* A file that cannot be read still shows its size. */
    member->file = source_slice(arena, source_of_span(arena, (struct span){0}), 0, extent.size);
    if (!extent.size)
        return true;
    if (laid && laid->track.is_audio &&
        extent.sector < (uint64_t)laid->track.address + laid->sectors)
        return open_music(arena, surface, extent, attributes & XA_CD_AUDIO, member, error);
    const struct source *data = volume_data(arena, volume, stated, error);
    if (attributes & XA_CD_AUDIO && (data || !surface->has_table))
        return refuse_music(surface, error);
    if (!data)
        return false;
    member->file = data;
    return widen_form2(arena, surface, extent, attributes & (XA_FORM2 | XA_INTERLEAVED), member,
                       error);
}
