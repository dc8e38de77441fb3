#include "repack/discs.h"

#include "repack/disc_files.h"
#include "repack/disc_sheet.h"

static void note_losses(const struct surface *surface, bool is_raw, struct report *report)
{
    bool has_subchannels = false;
    for (uint32_t i = 0; i < surface->count; i++) {
        const struct laid_track *laid = &surface->items[i];
        has_subchannels |= laid->track.has_subchannels;
        if (is_raw && laid->form.size == SECTOR_DATA)
            report_note(report,
                        "%s: track %u keeps 2048 bytes a sector, and is written as Mode 1; a "
                        "PlayStation disc needs a raw rip",
                        surface->name, laid->track.number);
    }
    if (has_subchannels)
        report_note(report,
                    "%s: its subchannels are left out; a game with LibCrypt then needs its SBI "
                    "file beside the new image",
                    surface->name);
}

/* An image with no sheet may be one track of several, or hold music at places that are unknown. */
static bool note_lost_tracks(const struct disc *disc, struct report *report, struct error *error)
{
    const struct laid_track *laid = &disc->surface.items[0];
    const uint64_t whole = laid->track.bytes->size / laid->form.size;
    uint8_t header[SECTOR_HEADER];
    if (laid->track.address + whole < disc->volumes[0].sectors)
        report_note(report,
                    "%s: it is shorter than its volume says, so it is cut or lacks its music "
                    "tracks, as the result will",
                    disc->surface.name);
    if (laid->form.size != SECTOR_RAW || !whole)
        return true;
    if (!source_read(laid->track.bytes, (whole - 1) * SECTOR_RAW, header, sizeof header, error))
        return false;
    if (!sector_has_sync((struct span){header, sizeof header}))
        report_note(report,
                    "%s: it seems to end in music, which will not play, since no sheet says "
                    "where the tracks start; repack from its cue sheet",
                    disc->surface.name);
    return true;
}

static bool replace_files(struct disc_editing *editing, const struct disc *disc,
                          const struct replacement *replacements, size_t count,
                          struct new_disc *out, struct error *error)
{
    if (!disc_records_read(editing->arena, disc, &editing->records, error))
        return false;
    editing->placed = ARENA_NEW(editing->arena, const struct replacement *, editing->records.count);
    out->files = ARENA_NEW(editing->arena, const struct source *, count);
    for (size_t i = 0; i < count; i++)
        if (!disc_file_replace(editing, &replacements[i], &out->files[i], error))
            return false;
    return true;
}

bool disc_rewrite(struct arena *arena, const struct catalog *root, const char *image_name,
                  const struct replacement *replacements, size_t count, struct new_disc *out,
                  struct report *report, struct error *error)
{
    const struct disc *disc = disc_of_root(root);
    const struct surface *surface = &disc->surface;
    const bool is_raw = surface->has_table || surface->items[0].form.size != SECTOR_DATA;
    struct disc_editing editing = {arena, report, surface,
                                   .tracks = ARENA_NEW(arena, struct new_track, surface->count)};
    *out = (struct new_disc){0};
    if (is_raw && !disc_sheet_check(surface, image_name, error))
        return false;
    for (uint32_t i = 0; i < surface->count; i++)
        new_track_start(arena, &surface->items[i], is_raw, &editing.tracks[i]);
    if (count && !replace_files(&editing, disc, replacements, count, out, error))
        return false;
    if (is_raw)
        disc_sheet_write(arena, surface, editing.tracks, image_name, &out->image, &out->sheet);
    /* With no track after it, a lone image need not end with a whole sector. */
    if (!surface->has_table)
        out->image = &editing.tracks[0].source;
    note_losses(surface, is_raw, report);
    return surface->has_table || note_lost_tracks(disc, report, error);
}
