#include "media/str_timing.h"

#include "base/limits.h"

#include <math.h>

enum { SINGLE_SPEED = SECTORS_A_SECOND, DOUBLE_SPEED = 2 * SECTORS_A_SECOND };
/* A frame starts this many sectors off its time at most, through rounding and sound in its way. */
enum { JITTER = 2 };
/* A rate that is no simple fraction is kept to this many parts, and within these bounds. */
enum { FINE_SCALE = 100000, SLOWEST_PERIOD = 60, FASTEST_RATE = 1000 };

struct drive {
    double speed; /* sectors a second */
    /* From one sector of sound to the next, if they come as a drive needs them; else 0. */
    uint32_t stride;
    bool is_assumed;
};

static struct drive find_drive(struct arena *scratch, const struct str_frames *frames,
                               const struct str_sound *sound)
{
    const struct drive assumed = {DOUBLE_SPEED, 0, true};
    if (sound->count < 2)
        return assumed;
    const size_t step_count = sound->count - 1;
    uint32_t *steps = ARENA_NEW(scratch, uint32_t, step_count);
    for (size_t i = 0; i < step_count; i++)
        steps[i] = sound->sectors[i + 1] - sound->sectors[i];
    const uint32_t stride = str_median(steps, step_count);
    const double speed = stride * sound->sectors_a_second;
    size_t in_step = 0;
    for (size_t i = 0; i < step_count; i++)
        in_step += steps[i] % stride == 0;
    if ((speed == SINGLE_SPEED || speed == DOUBLE_SPEED) && 4 * in_step >= 3 * step_count)
        return (struct drive){speed, stride, false};
    /* A copy without its blank sectors is still paced by its sound, if that runs through it. */
    const uint32_t first = sound->sectors[0];
    const uint32_t last = sound->sectors[step_count];
    if (last < frames->items[0].start || first > frames->items[frames->count - 1].start)
        return assumed;
    return (struct drive){(last - first) * sound->sectors_a_second / (double)step_count, 0, false};
}

static void set_rate(struct str_timing *timing, double frames_a_second)
{
    const double bounded = fmin(fmax(frames_a_second, 1.0 / SLOWEST_PERIOD), FASTEST_RATE);
    timing->rate = (uint32_t)lround(bounded * FINE_SCALE);
    timing->scale = FINE_SCALE;
}

static void reduce_rate(struct str_timing *timing)
{
    uint32_t divisor = timing->rate;
    for (uint32_t rest = timing->scale; rest;) {
        const uint32_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    timing->rate /= divisor;
    timing->scale /= divisor;
}

/* Takes a whole number of frames a second, or of sectors a frame, if that fits all the movie. */
static void find_rate(struct str_timing *timing, double speed, double sectors, double frame_count)
{
    const double exact = speed * frame_count / sectors;
    /* Every kind of XA sound has a whole number of sectors in 16 seconds. */
    const double candidates[][2] = {{round(exact), 1},
                                    {round(16 * speed), 16 * round(speed / exact)}};
    double least_error = JITTER + 0.5;
    set_rate(timing, exact);
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const double rate = candidates[i][0];
        const double scale = candidates[i][1];
        if (rate < 1 || scale < 1 || rate > FASTEST_RATE * scale || scale > SLOWEST_PERIOD * rate)
            continue;
        const double error = fabs(frame_count * speed * scale / rate - sectors);
        if (error < least_error) {
            least_error = error;
            timing->rate = (uint32_t)rate;
            timing->scale = (uint32_t)scale;
        }
    }
}

static double period_of(const struct str_timing *timing, const struct drive *drive)
{
    return drive->speed * timing->scale / timing->rate;
}

static bool is_steady(const struct str_frames *frames, double period)
{
    const struct str_frame *first = frames->items;
    for (const struct str_frame *frame = first; frame < first + frames->count; frame++)
        if (fabs((frame->start - first->start) - (frame->place - first->place) * period) >
            2 * period + JITTER)
            return false;
    return true;
}

/* The rate of the fastest stretch of a few frames, at which no frame need be dropped. */
static void find_peak_rate(struct str_timing *timing, const struct str_frames *frames, double speed)
{
    const size_t length = min_size(frames->count - 1, 8);
    double least = INFINITY;
    for (const struct str_frame *frame = frames->items;
         frame + length < frames->items + frames->count; frame++)
        least = fmin(least, (double)(frame[length].start - frame->start) /
                                (frame[length].place - frame->place));
    find_rate(timing, speed, fmax(least, 1) * (double)length, (double)length);
}

/* Repeats `item` until the schedule has `count` steps, or is past the limit. */
static void fill_to(struct arena *arena, struct str_schedule *schedule, double count, uint32_t item)
{
    while ((double)schedule->count < count && schedule->count <= LIMIT_MOVIE_FRAMES)
        *ARENA_PUSH(arena, schedule->items, schedule->count) = item;
}

static void append(struct arena *arena, struct str_schedule *schedule, size_t count, uint32_t item)
{
    fill_to(arena, schedule, (double)(schedule->count + count), item);
}

/* `origin` is the sector at which the movie starts. With a `period`, frames wait for their time. */
static void schedule_picture(struct arena *arena, struct str_schedule *schedule,
                             const struct str_frames *frames, double origin, double period)
{
    uint32_t next_place = 0;
    for (uint32_t i = 0; i < frames->count; i++) {
        const struct str_frame *frame = &frames->items[i];
        append(arena, schedule, frame->place - next_place, STR_MISSING);
        if (period > 0 && i && schedule->count)
            fill_to(arena, schedule, round((frame->start - origin) / period),
                    schedule->items[schedule->count - 1]);
        append(arena, schedule, 1, frame->part_count ? i : STR_MISSING);
        next_place = frame->place + 1;
    }
}

/* Silence stands for sectors that come late or are lost, so that the rest stays in step. */
static void schedule_sound(struct arena *arena, struct str_schedule *schedule,
                           const struct str_sound *sound, double origin, uint32_t stride)
{
    for (uint32_t i = 0; i < sound->count; i++) {
        const double gap =
            i ? sound->sectors[i] - sound->sectors[i - 1] : sound->sectors[0] - origin;
        const double steps = !stride ? 0 : i ? round(gap / stride) - 1 : floor(gap / stride);
        append(arena, schedule, (size_t)fmax(steps, 0), STR_NOTHING);
        append(arena, schedule, 1, i);
    }
}

struct str_timing str_timing_find(struct decode *decode, const struct str_frames *frames,
                                  const struct str_sound *sound)
{
    struct report *report = &decode->asset->report;
    const struct drive drive = find_drive(decode->scratch, frames, sound);
    const struct str_frame *first = frames->items;
    const struct str_frame *last = first + frames->count - 1;
    struct str_timing timing = {.is_assumed = drive.is_assumed};
    if (first == last)
        find_rate(&timing, drive.speed, first->part_count, 1);
    else
        find_rate(&timing, drive.speed, last->start - first->start, last->place - first->place);
    const bool varies = !drive.is_assumed && !is_steady(frames, period_of(&timing, &drive));
    if (varies) {
        find_peak_rate(&timing, frames, drive.speed);
        report_note(report,
                    "The frame rate varies; frames are repeated to keep step with the sound.");
    }
    if (drive.is_assumed)
        report_note(report, "No sound shows how fast the disc turns, so the frame rate assumes "
                            "double speed. At single speed it is half as high.");
    reduce_rate(&timing);
    const double period = period_of(&timing, &drive);
    double origin = first->start - first->place * period;
    if (drive.stride && origin > sound->sectors[0] + drive.stride) {
        const double lead = floor((origin - sound->sectors[0]) / period);
        fill_to(decode->arena, &timing.picture, lead, STR_NOTHING);
        origin -= lead * period;
    }
    schedule_picture(decode->arena, &timing.picture, frames, origin, varies ? period : 0);
    schedule_sound(decode->arena, &timing.sound, sound, fmax(origin, 0), drive.stride);
    return timing;
}
