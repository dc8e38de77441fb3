#include "archive/disc/surface.h"

#include "archive/disc/ripped.h"

enum { LAST_ADDRESS = 1 << 24 };

struct swapped {
    struct source source;
    const struct source *samples;
};

static bool read_swapped(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                         struct error *error)
{
    const struct source *samples = ((const struct swapped *)source)->samples;
    /* A range may start or end inside a sample. */
    const size_t first = at % 2;
    const size_t end = length - (length - first) % 2;
    if ((first && !source_read(samples, at - 1, out, 1, error)) ||
        !source_read(samples, at + first, out + first, end - first, error) ||
        (end < length && !source_read(samples, at + length, out + end, 1, error)))
        return false;
    for (size_t i = first; i < end; i += 2)
        store_u16(out + i, __builtin_bswap16(load_u16(out + i)));
    return true;
}

static const struct source *swap_bytes(struct arena *arena, const struct source *samples)
{
    struct swapped *made = ARENA_NEW(arena, struct swapped, 1);
    *made = (struct swapped){{.size = samples->size / 2 * 2, .read = read_swapped}, samples};
    return &made->source;
}

uint32_t surface_stated_address(struct span header)
{
    const uint32_t address =
        ripped_sectors(ripped_from_bcd(span_u8(header, SECTOR_ADDRESS_AT)),
                       ripped_from_bcd(span_u8(header, SECTOR_ADDRESS_AT + 1)),
                       ripped_from_bcd(span_u8(header, SECTOR_ADDRESS_AT + 2)));
    return sector_has_sync(header) && address >= RIPPED_PREGAP ? address - RIPPED_PREGAP
                                                               : ADDRESS_UNKNOWN;
}

/* A sheet may leave a gap out, so a data track's own header ranks above arithmetic. */
static bool find_address(struct laid_track *laid, const struct laid_track *before,
                         struct error *error)
{
    struct track *track = &laid->track;
    const bool follows = before->track.address != ADDRESS_UNKNOWN && !before->track.problem;
    const uint64_t end = (uint64_t)before->track.address + before->sectors;
    uint8_t bytes[SECTOR_HEADER];
    struct span header = {0};
    if (laid->data && !source_peek(track->bytes, 0, bytes, sizeof bytes, &header, error))
        return false;
    track->address = surface_stated_address(header);
    if (track->address == ADDRESS_UNKNOWN || !track->address || (follows && track->address < end))
        track->address = follows && end + track->gap < LAST_ADDRESS ? (uint32_t)end + track->gap
                                                                    : ADDRESS_UNKNOWN;
    return true;
}

static const struct source *make_bare(struct arena *arena, const struct laid_track *laid,
                                      const struct source *stored)
{
    const uint32_t size = laid->form.size;
    const struct source *bare = sectors_select(arena, stored, size, 0, sector_form_bare_size(size));
    return laid->track.is_audio && laid->track.is_big_endian ? swap_bytes(arena, bare) : bare;
}

static bool find_form(struct arena *arena, struct laid_track *laid, struct error *error)
{
    struct track *track = &laid->track;
    const uint32_t least = track->is_audio ? SECTOR_RAW : SECTOR_DATA;
    laid->form.size = track->sector_size;
    if (track->sector_size > SECTOR_WITH_SUBCHANNELS ||
        sector_form_bare_size(track->sector_size) < least)
        return fail(error, CAUSE_MALFORMED, "track %u claims sectors of %u bytes", track->number,
                    track->sector_size);
    if (!track->is_audio &&
        !sector_form_find(track->bytes, 0, track->sector_size, &laid->form, error))
        return false;
    const uint32_t size = sector_form_bare_size(laid->form.size);
    const struct source *gap = track->stored_gap;
    track->bytes = make_bare(arena, laid, track->bytes);
    track->stored_gap =
        gap && gap->size % laid->form.size == 0 ? make_bare(arena, laid, gap) : NULL;
    track->has_subchannels |= size != laid->form.size;
    track->sector_size = laid->form.size = size;
    laid->sectors = (uint32_t)min_size(align_up(track->bytes->size, size) / size, LAST_ADDRESS);
    if (!track->is_audio)
        laid->data = sectors_select(arena, track->bytes, size, laid->form.data_at, SECTOR_DATA);
    return true;
}

bool surface_add(struct arena *arena, struct surface *surface, const struct track *track,
                 struct error *error)
{
    struct laid_track *laid = ARENA_PUSH(arena, surface->items, surface->count);
    laid->track = *track;
    const bool needs_address = track->address == ADDRESS_UNKNOWN;
    if (needs_address && surface->count == 1)
        laid->track.address = 0;
    if ((!track->bytes || find_form(arena, laid, error)) &&
        (!needs_address || surface->count == 1 || find_address(laid, laid - 1, error)))
        return true;
    *laid = (struct laid_track){.track = *track};
    laid->track.bytes = NULL;
    track_set_problem(arena, &laid->track, error);
    return !error_is_transient(error);
}

const struct laid_track *surface_track_at(const struct surface *surface, uint64_t address)
{
    const struct laid_track *found = NULL;
    for (uint32_t i = 0; i < surface->count; i++) {
        const struct laid_track *laid = &surface->items[i];
        const bool is_past_found =
            !found || address >= (uint64_t)found->track.address + found->sectors;
        if (!is_past_found)
            break;
        /* Where it is unknown how long a track is, all that follows may be in it. */
        if (laid->track.address == ADDRESS_UNKNOWN)
            continue;
        if (address + (found ? laid->track.gap : 0) >= laid->track.address)
            found = laid;
    }
    return found;
}
