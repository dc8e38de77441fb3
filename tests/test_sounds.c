/* Sound groups, VAG, XA, STR and executables. */
#include "support/support.h"
#include "writer/media.h"

enum { WAV_HEADER = 44 };
#define MODE2 ((size_t)2336)

static int sample_at(struct bytes wav, size_t number)
{
    return (int16_t)(wav.data[WAV_HEADER + 2 * number] | wav.data[WAV_HEADER + 2 * number + 1]
                                                             << 8);
}

static void put_frame(struct bytes *frames, int parameters, int flags, int first_codes)
{
    put8(frames, parameters);
    put8(frames, flags);
    put8(frames, first_codes);
    put_align(frames, 16);
}

DEFINE_TEST(vag_follows_the_stated_prediction)
{
    struct bytes frames = {0};
    put_frame(&frames, 0x24, 0, 0x87);
    put_frame(&frames, 0x0F, 0, 0x0F);
    put_frame(&frames, 0x40, 1, 0x77);
    put_frame(&frames, 0x00, 0, 0x11);
    open_bytes("a.vag", write_vag_frames(frames, 22050, false), NULL);
    const struct bytes wav = read_at("sample_000.wav");
    assert_int_equal(wav.size, WAV_HEADER + 3 * 56);
    assert_int_equal(get32(wav, 24), 22050);
    /* 7 << 8; then -2048 + (1792 * 115 + 32) / 64; then (1172 * 115 - 1792 * 52 + 32) / 64. */
    assert_int_equal(sample_at(wav, 0), 1792);
    assert_int_equal(sample_at(wav, 1), 1172);
    assert_int_equal(sample_at(wav, 2), 650);
    assert_int_equal(sample_at(wav, 28), -8);
    assert_int_equal(sample_at(wav, 57), 32767);
    frames.data[33] = 7;
    open_bytes("a.vag", write_vag_frames(frames, 22050, true), NULL);
    assert_int_equal(read_at("sample_000.wav").size, WAV_HEADER + 2 * 56);
}

DEFINE_TEST(groups_open_with_any_padding)
{
    struct bytes odd = write_riff(bytes_of_text("abcde"), 8000);
    set32(&odd, 4, (int64_t)odd.size - 4);
    const struct bytes samples[] = {odd, write_vag(make_tone(8000, 280, 440, 440), 11025, false),
                                    odd};
    for (size_t alignment = 1; alignment <= 4; alignment *= 2) {
        open_bytes("a.grp", write_sound_group(samples, 3, alignment), NULL);
        assert_string_equal(names_at(""),
                            "raw.bin info.json sample_000.wav sample_001.wav sample_002.wav ");
        assert_bytes(read_at("sample_002.wav"), odd);
        assert_int_equal(number_at("info.json", "sounds/1/frames"), 280);
        assert_int_equal(number_at("info.json", "sounds/1/sample"), 11);
        assert_contains(string_at("info.json", "notes/0"), "4 bytes too many");
    }
}

DEFINE_TEST(a_cut_last_sample_is_harmless_but_a_lost_one_is_not)
{
    const struct bytes vag = write_vag(make_tone(8000, 280, 440, 440), 11025, false);
    struct bytes group = write_sound_group((const struct bytes[]){vag, vag}, 2, 1);
    group.size -= 20;
    open_bytes("A.PAK", write_simple_pak(&group, 1, 16), NULL);
    assert_string_equal(names_at("000/00_sounds"),
                        "raw.bin info.json sample_000.wav sample_001.wav ");
    assert_int_equal(number_at("000/00/info.json", "sounds/1/frames"), 8 * 28);
    group =
        write_sound_group((const struct bytes[]){bytes_of_text("no header"), {0}, vag, vag}, 4, 1);
    group.size -= vag.size + 4;
    open_bytes("a.grp", group, NULL);
    assert_string_equal(names_at(""), "raw.bin info.json error.txt sample_002.wav ");
    assert_contains(text_at("error.txt"), "sample 0: it is neither");
    assert_contains(text_at("error.txt"), "after 3 of its 4");
}

DEFINE_TEST(xa_puts_each_code_in_its_channel)
{
    static const struct {
        int coding, rate, channels;
        size_t place; /* of the first sample of block 3 */
    } cases[] = {{0, 37800, 1, 84},
                 {XA_STEREO | XA_HALF_RATE, 18900, 2, 57},
                 {XA_8_BIT, 37800, 1, 84},
                 {XA_8_BIT | XA_STEREO, 37800, 2, 57}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        struct bytes sector = {0};
        put_xa_sector(&sector, &(struct rng){1}, 0, cases[i].coding);
        memset(sector.data + 8, 0, MODE2 - 8);
        sector.data[8 + 3] = sector.data[8 + 7] = 2;
        sector.data[8 + 16 + (cases[i].coding & XA_8_BIT ? 3 : 1)] = 0x50;
        open_bytes("a.xa", sector, NULL);
        const struct bytes wav = read_at("sample_000.wav");
        assert_int_equal(wav.size, WAV_HEADER + (cases[i].coding & XA_8_BIT ? 4032 : 8064));
        assert_int_equal(get32(wav, 24), cases[i].rate);
        assert_int_equal(wav.data[22], cases[i].channels);
        assert_int_equal(sample_at(wav, cases[i].place), 0x1400);
    }
}

DEFINE_TEST(interleaved_streams_keep_their_own_history_and_can_be_read_backwards)
{
    struct bytes alone = {0};
    struct bytes mixed = {0};
    for (uint64_t i = 0; i < 20; i++) {
        put_xa_sector(&mixed, &(struct rng){100 + i}, 5, XA_STEREO);
        put_xa_sector(&mixed, &(struct rng){i}, 2, 0);
        put_zeros(&mixed, MODE2);
        put_xa_sector(&alone, &(struct rng){i}, 2, 0);
    }
    open_bytes("a.xa", alone, NULL);
    const struct bytes wanted = read_at("sample_000.wav");
    struct bytes copied = bytes_of("RIFF....CDXAfmt ", 16);
    put_align(&copied, 44);
    put_bytes(&copied, make_sectors_raw(mixed));
    const struct bytes forms[] = {mixed, make_sectors_raw(mixed), copied};
    for (size_t i = 0; i < LENGTH_OF(forms); i++) {
        open_bytes("a.xa", forms[i], "cache=0");
        assert_string_equal(names_at(""), "raw.bin info.json sample_000.wav sample_001.wav ");
        struct eden_file *file = eden_file_open(node_at("sample_001.wav"), NULL);
        uint8_t piece[5001];
        size_t got = 0;
        assert_null(eden_file_view(file, 0, 1, &got));
        for (size_t at = wanted.size - sizeof piece; at < wanted.size; at -= sizeof piece) {
            assert_true(eden_file_read(file, at, piece, sizeof piece, &got, NULL));
            assert_memory_equal(piece, wanted.data + at, sizeof piece);
        }
    }
}

DEFINE_TEST(movies_are_rewrapped_as_raw_sectors)
{
    struct bytes movie = {0};
    put_xa_sector(&movie, &(struct rng){1}, 0, XA_STEREO);
    put_video_sector(&movie, 0);
    open_bytes("a.str", movie, NULL);
    assert_string_equal(names_at(""), "raw.bin info.json movie.str sample_000.wav ");
    struct bytes wanted = make_sectors_raw(movie);
    wanted.data[2352 + 14] = 1;
    assert_bytes(read_at("movie.str"), wanted);
    open_bytes("a.str", wanted, NULL);
    assert_bytes(read_at("movie.str"), wanted);
    open_bytes("a.str", bytes_of(movie.data + MODE2 + 8, 2048), NULL);
    assert_memory_equal(read_at("movie.str").data + 15, "\2\0\0\x48\0\0\0\x48\0\x60\1\1\x80", 13);
}

DEFINE_TEST(executable_headers_become_json)
{
    struct bytes executable = bytes_of_text("PS-X EXE");
    struct bytes overlay = bytes_of_text("MWo1");
    put_align(&executable, 0x4C);
    put_text(&executable, "Made for \"Europe\"\n");
    set32(&executable, 0x10, 0x80010000);
    put_align(&overlay, 0x20);
    put_text(&overlay, "menu.bin");
    set32(&overlay, 0x10, 77);
    bytes_save(executable, "game/SLUS_010.03");
    bytes_save(overlay, "game/MENU.BIN");
    bytes_save(bytes_of_text("PS-X EXE"), "game/CUT.EXE");
    open_path("game", NULL);
    assert_int_equal(number_at("SLUS_010.03.json", "entry"), 0x80010000);
    assert_string_equal(string_at("SLUS_010.03.json", "marker"), "Made for \"Europe\"_");
    assert_int_equal(number_at("MENU.BIN.json", "data_size"), 77);
    assert_string_equal(string_at("MENU.BIN.json", "name"), "menu.bin");
    assert_contains(text_at("CUT.EXE.error.txt"), "cut short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(vag_follows_the_stated_prediction),
        TEST(groups_open_with_any_padding),
        TEST(a_cut_last_sample_is_harmless_but_a_lost_one_is_not),
        TEST(xa_puts_each_code_in_its_channel),
        TEST(interleaved_streams_keep_their_own_history_and_can_be_read_backwards),
        TEST(movies_are_rewrapped_as_raw_sectors),
        TEST(executable_headers_become_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
