/* CHD images. */
#include "archive/disc/chd_bits.h"
#include "archive/disc/wrapper.h"
#include "base/limits.h"
#include "support/support.h"
#include "writer/chd.h"
#include "writer/media.h"
#include "writer/sectors.h"

#define RAW ((size_t)2352)

enum { SIZE_AT = 32, MAP_AT = 40, METADATA_AT = 48, HUNK_SIZE_AT = 56, FIRST_ENTRY = 124 };

static struct bytes data_track(enum disc_form form)
{
    struct bytes voice = {0};
    for (int i = 0; i < 3; i++)
        put_xa_sector(&voice, &(struct rng){1}, 0, 0);
    const struct stored_file files[] = {{"one.dat", noise(1, 70001), false},
                                        {"voice.xa", voice, true},
                                        {"two.dat", noise(2, 50000), false}};
    const struct bytes track = write_disc(files, LENGTH_OF(files), form, false);
    if (form == DISC_MODE1 || form == DISC_MODE2)
        master_sectors(track);
    return track;
}

static struct chd_track music(size_t sectors)
{
    return (struct chd_track){"AUDIO", RAW, .sectors = noise(sectors, sectors * RAW)};
}

static struct bytes sample_chd(const char *codecs)
{
    const struct chd_track tracks[] = {{"MODE2_RAW", RAW, .sectors = data_track(DISC_MODE2)},
                                       music(5)};
    return write_chd(tracks, LENGTH_OF(tracks), (struct chd_design){codecs, 8, .tag = "CHT2"});
}

static size_t find(struct bytes chd, const void *part, size_t length)
{
    const uint8_t *found = memmem(chd.data, chd.size, part, length);
    assert_non_null(found);
    return (size_t)(found - chd.data);
}

static struct bytes with_text(struct bytes chd, const char *text, const char *replacement)
{
    const size_t length = strlen(text);
    memcpy(chd.data + find(chd, text, length), replacement, length);
    return chd;
}

static struct bytes with_field(size_t at, size_t width, uint64_t value)
{
    struct bytes chd = sample_chd("cdzl");
    set_big(&chd, at, width, value);
    return chd;
}

static void assert_refused(struct bytes chd, const char *reason)
{
    bytes_save(chd, "game.chd");
    assert_contains(refusal_of("game.chd", NULL).text, reason);
}

static struct bytes samples_at(const char *path)
{
    const struct bytes wav = read_at(path);
    return bytes_of(wav.data + 44, wav.size - 44);
}

struct opening {
    struct bytes chd;
    struct cache cache;
    struct tracks tracks;
};

static bool open_tracks(struct arena *arena, void *context, struct error *error)
{
    struct opening *opening = context;
    const struct placed placed = {
        .name = "game.chd",
        .file = source_of_span(arena, (struct span){opening->chd.data, opening->chd.size}),
        .cache = &opening->cache};
    return chd_wrapper.read_tracks(arena, &placed, &opening->tracks, error);
}

/* Every byte, with the error codes that the tree does not show, through a cache of two hunks. */
static void assert_restored(const struct chd_track *tracks, int count, struct chd_design design)
{
    struct opening opening = {.chd = write_chd(tracks, count, design)};
    struct arena arena = {0};
    struct error error = {0};
    cache_init(&opening.cache, 2 * design.hunk_frames * CHD_FRAME_BYTES + 100);
    assert_true(arena_run(&arena, open_tracks, &opening, &error));
    assert_int_equal(opening.tracks.count, count);
    for (int i = 0; i < count; i++) {
        const struct track *track = &opening.tracks.items[i];
        const size_t skipped = tracks[i].is_pregap_stored ? (size_t)tracks[i].pregap * RAW : 0;
        struct bytes got = {0};
        put_zeros(&got, (size_t)track->bytes->size);
        for (size_t at = 0; at < got.size; at += 7001)
            assert_true(source_read(track->bytes, at, got.data + at, min_size(7001, got.size - at),
                                    &error));
        if (track->is_big_endian)
            for (size_t at = 0; at < got.size; at += 2)
                store_u16(got.data + at, __builtin_bswap16(load_u16(got.data + at)));
        assert_bytes(got,
                     bytes_of(tracks[i].sectors.data + skipped, tracks[i].sectors.size - skipped));
        assert_int_equal(track->sector_size, tracks[i].sector_size);
        assert_int_equal(track->gap, tracks[i].pregap + (i ? tracks[i - 1].postgap : 0));
    }
    assert_in_range(opening.cache.used, 1, opening.cache.budget);
    arena_free(&arena);
    assert_int_equal(opening.cache.used, 0);
    cache_destroy(&opening.cache);
}

DEFINE_TEST(the_crc_has_its_published_check_value)
{
    assert_int_equal(chd_crc(CHD_CRC_START, (struct span){(const uint8_t *)"123456789", 9}),
                     0x29B1);
}

DEFINE_TEST(every_codec_restores_every_byte_at_any_hunk_size)
{
    static const char *const codecs[] = {"cdlz", "cdzl", "cdzs", "cdfl",
                                         "lzma", "zlib", "zstd", "flac",
                                         "huff", "----", "",     "cdlzcdzlcdflcdzs"};
    static const size_t hunk_frames[] = {1, 8, 27};
    const struct chd_track tracks[] = {{"MODE2_RAW", RAW, .sectors = data_track(DISC_MODE2)},
                                       {"MODE1_RAW", RAW, .sectors = data_track(DISC_MODE1)},
                                       music(13)};
    /* A sector with wrong parity keeps it. */
    tracks[0].sectors.data[21 * RAW - 1] ^= 1;
    for (size_t i = 0; i < LENGTH_OF(codecs); i++)
        for (size_t k = 0; k < LENGTH_OF(hunk_frames); k++)
            assert_restored(
                tracks, LENGTH_OF(tracks),
                (struct chd_design){codecs[i], hunk_frames[k], "CHT2", .has_subcode = k == 1});
}

DEFINE_TEST(repeated_and_blank_hunks_are_restored)
{
    struct chd_track track = music(300);
    put_zeros(&track.sectors, 400 * RAW);
    put_bytes(&track.sectors, music(300).sectors);
    assert_restored(&track, 1, (struct chd_design){"cdzl", 1, .tag = "CHT2"});
    assert_restored(&track, 1, (struct chd_design){"", 8, .tag = "CHT2"});
}

DEFINE_TEST(a_pregap_is_no_part_of_a_track_whether_stored_or_not)
{
    struct chd_track tracks[] = {music(5), music(9), music(7), music(3)};
    tracks[0].postgap = 20;
    tracks[1].pregap = 2;
    tracks[1].is_pregap_stored = true;
    tracks[2].pregap = 150;
    assert_restored(tracks, LENGTH_OF(tracks), (struct chd_design){"cdfl", 8, .tag = "CHT2"});
}

DEFINE_TEST(every_type_of_track_gives_its_files_and_music)
{
    const struct chd_track kinds[] = {
        {"MODE1", 2048, .sectors = data_track(DISC_ISO)},
        {"MODE2_FORM1", 2048, .sectors = data_track(DISC_ISO)},
        {"MODE1_RAW", RAW, .sectors = data_track(DISC_MODE1)},
        {"MODE2", 2336, .sectors = data_track(DISC_MODE2_2336)},
        {"MODE2_FORM_MIX", 2336, .sectors = data_track(DISC_MODE2_2336)},
        {"MODE2_RAW", RAW, .sectors = data_track(DISC_MODE2)},
    };
    for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
        const struct chd_design design = {"cdlzcdzlcdfl", 8, .tag = i % 2 ? "CHTR" : "CHT2"};
        open_bytes("game.chd", write_chd((const struct chd_track[]){kinds[i], music(5)}, 2, design),
                   NULL);
        assert_bytes(read_at("TWO.DAT"), noise(2, 50000));
        assert_bytes(samples_at("cd_audio/track_02.wav"), music(5).sectors);
    }
}

DEFINE_TEST(a_damaged_hunk_costs_only_the_files_that_touch_it)
{
    static const char *const codecs[] = {"cdzl", "cdzs", "----"};
    for (size_t i = 0; i < LENGTH_OF(codecs); i++) {
        const struct bytes chd = sample_chd(codecs[i]);
        /* Once the blank sectors are packed, a third of the way in is inside ONE.DAT. */
        chd.data[i < 2 ? chd.size / 3 : find(chd, noise(1, 70001).data + 40960, 64)] ^= 0x10;
        open_bytes("game.chd", chd, NULL);
        assert_contains(read_failure("ONE.DAT").text, "\"game.chd\" is damaged: hunk");
        assert_bytes(read_at("TWO.DAT"), noise(2, 50000));
        assert_bytes(samples_at("cd_audio/track_02.wav"), music(5).sectors);
    }
}

DEFINE_TEST(a_faulty_track_costs_only_itself)
{
    open_bytes("game.chd", with_text(sample_chd("cdzl"), "FRAMES:5", "FRAMES:9"), NULL);
    assert_contains(text_at("cd_audio/track_02.wav.error.txt"), "track 2 does not fit");
    assert_bytes(read_at("TWO.DAT"), noise(2, 50000));
}

DEFINE_TEST(what_is_not_read_is_refused_by_name_with_the_way_out)
{
    assert_refused(with_text(sample_chd("cdzl"), "CHT2", "GDDD"), "a hard disk");
    assert_refused(with_text(sample_chd("cdzl"), "CHT2", "DVD "), "chdman extractdvd");
    assert_refused(with_text(sample_chd("cdzl"), "CHT2", "CHGD"), "GD-ROM");
    assert_refused(with_text(sample_chd("cdzl"), "cdzl", "cdxx"), "the codec \"cdxx\"");
    assert_refused(with_field(12, 4, 4), "version 4, and only version 5 is read; convert it");
    assert_refused(with_field(123, 1, 1), "parent");
    assert_refused(with_field(METADATA_AT, 8, 0), "lists no tracks");
}

DEFINE_TEST(damage_to_the_whole_is_named)
{
    struct bytes chd = sample_chd("cdzl");
    assert_refused(bytes_of(chd.data, chd.size - 1), "is cut short");
    assert_refused(bytes_of(chd.data, 100), "is cut short");
    chd.data[chd.size - 3] ^= 1;
    assert_refused(chd, "its map of hunks");
    assert_refused(with_field(MAP_AT, 8, 0), "did not finish");
    assert_refused(with_field(HUNK_SIZE_AT, 4, 0), "not whole frames");
    assert_refused(with_text(sample_chd("cdzl"), "TRACK:2", "TRACK:1"), "describes a track as");
    assert_refused(with_text(sample_chd("cdzl"), "TRACK:2", "TRACK:3"), "does not list track 2");
    assert_refused(with_text(sample_chd("cdzl"), "FRAMES:5", "FRAMES:x"), "FRAMES:x");
}

DEFINE_TEST(the_limits_hold)
{
    const uint64_t largest = (uint64_t)LIMIT_PACKED_SECTORS * CHD_FRAME_BYTES;
    const size_t most_frames = LIMIT_HUNK_BYTES / CHD_FRAME_BYTES;
    const struct chd_track track = music(5);
    assert_refused(with_field(SIZE_AT, 8, largest + 1), "limit of 500000 sectors");
    assert_refused(with_field(SIZE_AT, 8, largest), "its map of hunks");
    assert_refused(with_field(HUNK_SIZE_AT, 4, (most_frames + 1) * CHD_FRAME_BYTES),
                   "limit of 1048576 bytes");
    assert_restored(&track, 1, (struct chd_design){"cdlz", most_frames, .tag = "CHT2"});
    assert_refused(with_text(with_field(FIRST_ENTRY + 8, 8, FIRST_ENTRY), "CHT2", "NOTE"), "loops");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_crc_has_its_published_check_value),
        TEST(every_codec_restores_every_byte_at_any_hunk_size),
        TEST(repeated_and_blank_hunks_are_restored),
        TEST(a_pregap_is_no_part_of_a_track_whether_stored_or_not),
        TEST(every_type_of_track_gives_its_files_and_music),
        TEST(a_damaged_hunk_costs_only_the_files_that_touch_it),
        TEST(a_faulty_track_costs_only_itself),
        TEST(what_is_not_read_is_refused_by_name_with_the_way_out),
        TEST(damage_to_the_whole_is_named),
        TEST(the_limits_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
