#include "fuzz/targets_chd.h"

#include "writer/chd.h"
#include "writer/media.h"
#include "writer/sectors.h"

enum { RAW = 2352, HUNK_FRAMES = 4 };

static const char *const hunk_codecs[] = {"cdlz", "cdfl", "cdzs", "huff", "cdzl",
                                          "flac", "lzma", "zlib", "zstd"};

static struct bytes small_disc(enum disc_form form)
{
    struct bytes voice = {0};
    put_xa_sector(&voice, &(struct rng){1}, 0, 0);
    const struct bytes picture =
        write_tim(2, (struct bytes){0}, rng_bytes(&(struct rng){1}, 48), 6);
    const struct stored_file files[] = {{"a.tim", picture, false}, {"b.xa", voice, true}};
    const struct bytes disc = write_disc(files, LENGTH_OF(files), form, false);
    if (form == DISC_MODE1 || form == DISC_MODE2)
        master_sectors(disc);
    return disc;
}

static struct chd_track music_track(void)
{
    struct chd_track track = {.type = "AUDIO", .sector_size = RAW};
    track.sectors = make_tone(44100, 200, 440, 880);
    put_align(&track.sectors, HUNK_FRAMES * (size_t)RAW);
    return track;
}

struct bytes seed_chd(const struct target *target, int number)
{
    static const char *const codecs[SEEDS_A_TARGET] = {"cdlzcdzlcdflcdzs", "zliblzmazstdflac",
                                                       "cdzl----huff", ""};
    struct chd_track tracks[] = {
        number % 2 ? (struct chd_track){"MODE1", 2048, .sectors = small_disc(DISC_ISO)}
                   : (struct chd_track){"MODE2_RAW", RAW, .sectors = small_disc(DISC_MODE2)},
        music_track()};
    (void)target;
    tracks[1].pregap = 1;
    tracks[1].is_pregap_stored = number == 2;
    return write_chd(tracks, LENGTH_OF(tracks),
                     (struct chd_design){codecs[number], 2, .tag = number == 1 ? "CHTR" : "CHT2"});
}

struct bytes seed_chd_hunk(const struct target *target, int number)
{
    const struct bytes samples = music_track().sectors;
    struct bytes frames = {0}, out = {0};
    (void)target;
    for (size_t i = 0; i < RAW; i++)
        put8(&frames, samples.data[i ^ 1]);
    put_align(&frames, HUNK_FRAMES * (size_t)CHD_FRAME_BYTES);
    put8(&out, number);
    put_bytes(&out, pack_hunk(hunk_codecs[number], frames));
    return out;
}

int stage_chd_hunk(const struct target *target, struct bytes input, struct stored_file *files)
{
    const struct chd_track track = music_track();
    struct chd_design design = {hunk_codecs[0], HUNK_FRAMES, .tag = "CHT2"};
    if (input.size) {
        design.codecs = hunk_codecs[input.data[0] % LENGTH_OF(hunk_codecs)];
        design.first_hunk = bytes_of(input.data + 1, input.size - 1);
    }
    files[0] = (struct stored_file){target->name, write_chd(&track, 1, design), false};
    return 1;
}

/* One lacks its end, and so has no checksum to turn a changed copy away. */
struct bytes seed_ecm(const struct target *target, int number)
{
    static const enum disc_form forms[SEEDS_A_TARGET] = {DISC_MODE2, DISC_MODE1, DISC_MODE2_2336,
                                                         DISC_MODE2};
    struct bytes packed = write_ecm(small_disc(forms[number]));
    (void)target;
    packed.size -= number == 3 ? 9 : 0;
    return packed;
}
