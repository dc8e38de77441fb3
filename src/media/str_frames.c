#include "media/str_frames.h"

#include "base/limits.h"

#include <stdlib.h>

enum { STR_FRAME = 8, STR_FRAME_BYTES = 0xC, STR_WIDTH = 0x10, STR_HEIGHT = 0x12 };
/* Where no sectors stand for them, a longer jump in the frame numbers starts another movie. */
enum { LONGEST_JUMP = 8 };

/* Sectors in a row that name one frame. */
struct run {
    const struct str_sector *first; /* part 0, if that is there */
    struct str_frame frame;
    bool is_whole;
};

struct str_sector str_describe(const struct sectors *sectors, const uint8_t *sector,
                               uint32_t number)
{
    const uint8_t *subheader = sectors_subheader(sectors, sector);
    const uint8_t *header = sectors_payload(sectors, sector);
    return (struct str_sector){
        .number = number,
        .type = load_u16(header + STR_TYPE),
        .part = load_u16(header + STR_PART),
        .parts = load_u16(header + STR_PARTS),
        .frame = load_u32(header + STR_FRAME),
        .frame_bytes = load_u32(header + STR_FRAME_BYTES),
        .width = load_u16(header + STR_WIDTH),
        .height = load_u16(header + STR_HEIGHT),
        .stream = subheader ? load_u16(subheader + SUBHEADER_FILE) : 0,
        .bitstream = mdec_read_header(header + STR_HEADER_BYTES),
        .is_video = content_is_video(sectors_content(sectors, sector)),
    };
}

static int compare_values(const void *a, const void *b)
{
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

uint32_t str_median(uint32_t *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
    return values[(count - 1) / 2];
}

/* Subtitles and sound may have the same header, under another type. */
static size_t keep_video(struct arena *scratch, struct str_sector *sectors, size_t count)
{
    uint32_t *types = ARENA_NEW(scratch, uint32_t, count);
    size_t known = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (sectors[i].is_video)
            types[known++] = sectors[i].type;
    const uint32_t type = str_median(types, known);
    for (size_t i = 0; i < count; i++)
        if (sectors[i].type == type)
            sectors[kept++] = sectors[i];
    return kept;
}

/* Subheaders may be junk, so channels count only where frames start over and over in two. */
static size_t keep_first_stream(struct report *report, struct str_sector *sectors, size_t count)
{
    const struct str_sector *last = NULL;
    size_t rivals = 0;
    for (const struct str_sector *sector = sectors; sector < sectors + count; sector++) {
        if (sector->part)
            continue;
        rivals += last && last->stream != sector->stream && sector->frame <= last->frame &&
                  (sector->stream == sectors[0].stream || last->stream == sectors[0].stream);
        last = sector;
    }
    if (rivals < 2)
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (sectors[i].stream == sectors[0].stream)
            sectors[kept++] = sectors[i];
    report_problem(report, CAUSE_VERSION,
                   "several videos are interleaved; only the first is decoded");
    return kept;
}

/* Returns how many sectors the run takes. */
static size_t read_run(struct arena *arena, const struct str_sector *sectors, size_t count,
                       struct run *run)
{
    const struct str_sector *parts[LIMIT_FRAME_SECTORS] = {0};
    size_t taken = 0;
    for (; taken < count && sectors[taken].frame == sectors[0].frame; taken++) {
        const struct str_sector *sector = &sectors[taken];
        if (sector->part == 0 && parts[0])
            break;
        if (sector->part < LIMIT_FRAME_SECTORS && !parts[sector->part])
            parts[sector->part] = sector;
    }
    uint32_t present = 0;
    while (present < LIMIT_FRAME_SECTORS && parts[present])
        present++;
    uint32_t *numbers = ARENA_NEW(arena, uint32_t, present);
    for (size_t i = 0; i < present; i++)
        numbers[i] = parts[i]->number;
    const struct str_sector *first = parts[0] ? parts[0] : sectors;
    /* The last sectors of a frame are often padding, which is no loss. */
    const bool is_whole =
        present && (present >= first->parts ||
                    (first->frame_bytes && first->frame_bytes <= present * STR_PART_BYTES));
    *run = (struct run){first, {sectors[0].number, 0, numbers, is_whole ? present : 0}, is_whole};
    return taken;
}

static uint32_t size_of(const struct run *run)
{
    return (uint32_t)run->first->width << 16 | run->first->height;
}

static bool check_run(const struct run *run, struct error *error)
{
    const struct str_sector *first = run->first;
    if (first->parts > LIMIT_FRAME_SECTORS && !run->is_whole)
        return fail(error, CAUSE_LIMIT, "a frame of %u sectors is past the limit of %d",
                    first->parts, LIMIT_FRAME_SECTORS);
    if (!run->is_whole)
        return fail(error, CAUSE_TRUNCATED, "no frame has all its sectors");
    if (!mdec_check_header(first->bitstream, first->width, first->height, error))
        return false;
    if (first->width > LIMIT_FRAME_SIDE || first->height > LIMIT_FRAME_SIDE)
        return fail(error, CAUSE_LIMIT, "frames of %u by %u are past the limit of %d a side",
                    first->width, first->height, LIMIT_FRAME_SIDE);
    return (first->width && first->height) ||
           fail(error, CAUSE_VERSION, "its sectors do not state the size of a frame");
}

/* The movie has the size of most frames. Those of another size or kind cannot be shown. */
static bool choose_format(struct decode *decode, struct run *runs, size_t count,
                          struct str_frames *frames, struct error *error)
{
    uint32_t *sizes = ARENA_NEW(decode->scratch, uint32_t, count);
    size_t usable = 0;
    bool has_reason = false;
    for (struct run *run = runs; run < runs + count; run++) {
        struct error reason;
        if (check_run(run, &reason)) {
            sizes[usable++] = size_of(run);
            continue;
        }
        if (!has_reason)
            *error = reason;
        has_reason |= run->is_whole;
        run->frame.part_count = 0;
    }
    if (!usable)
        return false;
    if (has_reason)
        report_problem(&decode->asset->report, error->cause, "part of the video is black: %s",
                       error->text);
    const uint32_t size = str_median(sizes, usable);
    frames->width = size >> 16;
    frames->height = size & 0xFFFF;
    for (struct run *run = runs; run < runs + count; run++) {
        if (size_of(run) != size)
            run->frame.part_count = 0;
        if (run->frame.part_count && !frames->version)
            frames->version = run->first->bitstream.version;
    }
    if (sizes[0] != sizes[usable - 1])
        report_problem(&decode->asset->report, CAUSE_VERSION,
                       "the video changes its size; frames that are not %u by %u are black",
                       frames->width, frames->height);
    return true;
}

/* How many frames on `later` is, or 0 if its number does not follow. */
static uint32_t frames_between(const struct run *earlier, const struct run *later)
{
    const uint32_t step = later->first->frame - earlier->first->frame;
    return step <= LONGEST_JUMP || step <= later->frame.start - earlier->frame.start ? step : 0;
}

/* A spoiled header makes a run of its own, whose number fits nowhere. */
static bool is_stray(const struct run *before, const struct run *run, const struct run *next_whole)
{
    if (run->is_whole)
        return false;
    if (!before)
        return !next_whole || !frames_between(run, next_whole);
    return !frames_between(before, run) ||
           (next_whole && frames_between(before, next_whole) && !frames_between(run, next_whole));
}

/* Frames count from 1. Earlier ones are missing only if the file has room for them. */
static uint32_t first_place(const struct run *run)
{
    const uint64_t earlier = run->first->frame ? run->first->frame - 1 : 0;
    return earlier * max_size(run->first->parts, 2) <= run->frame.start + earlier
               ? (uint32_t)earlier
               : 0;
}

static void place_frames(struct arena *arena, const struct run *runs, size_t count,
                         struct str_frames *frames)
{
    const struct run *const end = runs + count;
    const struct run *before = NULL;
    const struct run *next = runs;
    uint32_t place = 0;
    frames->items = ARENA_NEW(arena, struct str_frame, count);
    for (const struct run *run = runs; run < end; run++) {
        while (next < end && (next <= run || !next->is_whole))
            next++;
        if (is_stray(before, run, next < end ? next : NULL))
            continue;
        place += before ? (uint32_t)max_size(frames_between(before, run), 1) : first_place(run);
        frames->items[frames->count] = run->frame;
        frames->items[frames->count++].place = place;
        before = run;
    }
}

bool str_frames_gather(struct decode *decode, struct str_sector *sectors, size_t count,
                       struct str_frames *frames, struct error *error)
{
    count = keep_video(decode->scratch, sectors, count);
    count = keep_first_stream(&decode->asset->report, sectors, count);
    struct run *runs = ARENA_NEW(decode->scratch, struct run, count);
    size_t run_count = 0;
    for (size_t i = 0; i < count;)
        i += read_run(decode->arena, sectors + i, count - i, &runs[run_count++]);
    *frames = (struct str_frames){.stream = sectors[0].stream};
    if (!choose_format(decode, runs, run_count, frames, error))
        return false;
    place_frames(decode->arena, runs, run_count, frames);
    return true;
}
