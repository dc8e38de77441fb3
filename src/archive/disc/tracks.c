#include "archive/disc/tracks.h"

#include "archive/disc/sector.h"

#include <inttypes.h>

struct track *tracks_add(struct arena *arena, struct tracks *tracks, uint32_t number)
{
    if (tracks->count == MOST_TRACKS)
        arena_over_limit(arena, "tracks on one disc", MOST_TRACKS);
    struct track *track = &tracks->items[tracks->count++];
    *track =
        (struct track){.number = number, .sector_size = SECTOR_RAW, .address = ADDRESS_UNKNOWN};
    return track;
}

void track_set_problem(struct arena *arena, struct track *track, const struct error *problem)
{
    track->problem = arena_copy_error(arena, problem);
}

void track_set_range(struct arena *arena, struct track *track, const struct source *file,
                     const char *file_name, uint64_t start, uint64_t length)
{
    const uint64_t present = file->size > start ? file->size - start : 0;
    track->bytes = source_slice(arena, file, start, present < length ? present : length);
    if (length <= present)
        return;
    struct error error;
    fail(&error, CAUSE_TRUNCATED,
         "\"%s\" is cut short: it has %" PRIu64 " bytes, and track %u needs %" PRIu64, file_name,
         file->size, track->number, start + length);
    track_set_problem(arena, track, &error);
}

void track_set_gap(struct arena *arena, struct track *track, const struct source *file,
                   uint64_t start, uint64_t sectors)
{
    const uint64_t length = sectors * track->sector_size;
    if (length && length <= start && start <= file->size)
        track->stored_gap = source_slice(arena, file, start - length, length);
}
