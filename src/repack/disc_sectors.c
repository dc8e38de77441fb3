#include "repack/disc_sectors.h"

#include "archive/disc/ripped.h"
#include "archive/disc/sector_codes.h"

static uint8_t to_bcd(int64_t number)
{
    return (uint8_t)(number / 10 << 4 | number % 10);
}

static void set_address(uint8_t *sector, int64_t address)
{
    const int64_t time = address > -RIPPED_PREGAP ? address + RIPPED_PREGAP : 0;
    sector[SECTOR_ADDRESS_AT] = to_bcd(time / SECTORS_A_SECOND / 60);
    sector[SECTOR_ADDRESS_AT + 1] = to_bcd(time / SECTORS_A_SECOND % 60);
    sector[SECTOR_ADDRESS_AT + 2] = to_bcd(time % SECTORS_A_SECOND);
}

struct raw_sectors {
    struct source source;
    const struct source *stored;
    uint32_t stored_size;
    int64_t address;
};

static bool make_raw(void *context, uint64_t index, uint8_t *sector, struct error *error)
{
    const struct raw_sectors *self = context;
    if (!source_read(self->stored, index * self->stored_size, sector + SECTOR_HEADER,
                     self->stored_size, error))
        return false;
    set_address(sector, self->address + (int64_t)index);
    memcpy(sector, SECTOR_SYNC, sizeof SECTOR_SYNC - 1);
    sector[SECTOR_MODE_AT] = 2;
    if (self->stored_size == SECTOR_DATA)
        sector_complete(sector, SECTOR_MODE1);
    return true;
}

static bool read_raw(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                     struct error *error)
{
    struct raw_sectors self = *(const struct raw_sectors *)source;
    uint8_t sector[SECTOR_RAW];
    return source_read_units(make_raw, &self, sector, sizeof sector, at, out, length, error);
}

const struct source *sectors_make_raw(struct arena *arena, const struct laid_track *laid,
                                      const struct source *sectors, int64_t address)
{
    const uint32_t size = laid->form.size;
    if (size == SECTOR_RAW)
        return sectors;
    struct raw_sectors *made = ARENA_NEW(arena, struct raw_sectors, 1);
    *made = (struct raw_sectors){
        {.size = sectors->size / size * SECTOR_RAW, .read = read_raw}, sectors, size, address};
    return &made->source;
}

static bool read_track(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                       struct error *error)
{
    const struct new_track *track = (const struct new_track *)source;
    const uint32_t size = track->form.size;
    if (!source_read(track->old, at, out, length, error))
        return false;
    for (size_t done = 0; track->changed && done < length;) {
        const uint8_t *changed = track->changed[(at + done) / size];
        const size_t skipped = (size_t)((at + done) % size);
        const size_t part = min_size(size - skipped, length - done);
        if (changed)
            memcpy(out + done, changed + skipped, part);
        done += part;
    }
    return true;
}

void new_track_start(struct arena *arena, const struct laid_track *laid, bool is_raw,
                     struct new_track *track)
{
    *track = (struct new_track){
        .old = laid->track.bytes, .form = laid->form, .address = laid->track.address};
    if (is_raw && laid->form.size != SECTOR_RAW) {
        track->old = sectors_make_raw(arena, laid, track->old, track->address);
        track->form.size = SECTOR_RAW;
        track->form.data_at += SECTOR_HEADER;
    }
    track->source = (struct source){.size = track->old->size, .read = read_track};
}

bool new_track_get(const struct new_track *track, uint64_t index, uint8_t sector[SECTOR_RAW],
                   struct error *error)
{
    struct span got;
    memset(sector, 0, SECTOR_RAW);
    return source_peek(&track->source, index * track->form.size, sector, track->form.size, &got,
                       error);
}

static enum sector_kind kind_of(const struct new_track *track, const uint8_t *sector)
{
    if (!sector_form_is_mode2(track->form))
        return SECTOR_MODE1;
    return sector[SECTOR_HEADER + SECTOR_SUBMODE_AT] & SUBMODE_FORM2 ? SECTOR_FORM2 : SECTOR_FORM1;
}

bool new_track_put(struct arena *arena, struct new_track *track, uint64_t index,
                   const uint8_t sector[SECTOR_RAW], struct error *error)
{
    const uint32_t size = track->form.size;
    const enum sector_kind kind = kind_of(track, sector);
    const size_t start = size == SECTOR_RAW ? SECTOR_HEADER : 0;
    const size_t end =
        track->form.data_at + (kind == SECTOR_FORM2 ? SECTOR_FORM2_DATA : SECTOR_DATA);
    uint8_t old[SECTOR_RAW];
    if (!new_track_get(track, index, old, error))
        return false;
    if (memcmp(old + start, sector + start, end - start) == 0)
        return true;
    if (!track->changed)
        track->changed = ARENA_NEW(arena, uint8_t *, track->source.size / size + 1);
    if (!track->changed[index])
        track->changed[index] = ARENA_NEW(arena, uint8_t, size);
    uint8_t *kept = memcpy(track->changed[index], sector, size);
    if (size == SECTOR_RAW) {
        set_address(kept, (int64_t)(track->address + index));
        sector_complete(kept, kind);
    }
    return true;
}
