/* Loop points, names and titles in WAV files. */
#include "support/support.h"
#include "writer/media.h"

/* A frame for each digit, which is its flags. From 'a' on, the frame is silent. */
static struct bytes vag_of(const char *flags)
{
    struct bytes frames = {0};
    for (; *flags; flags++) {
        put8(&frames, 4);
        put8(&frames, *flags - (*flags < 'a' ? '0' : 'a'));
        put8(&frames, *flags < 'a' ? 0x21 : 0);
        put_align(&frames, 16);
    }
    return write_vag_frames(frames, 22050, true);
}

/* What follows the samples. */
static struct bytes trailer_of(const char *path)
{
    const struct bytes wav = read_at(path);
    assert_int_equal(get32(wav, 4), wav.size - 8);
    assert_memory_equal(wav.data + 36, "data", 4);
    return bytes_of(wav.data + 44 + get32(wav, 40), wav.size - 44 - get32(wav, 40));
}

static void assert_loop(struct bytes vag, int start, int end)
{
    open_bytes("a.vag", vag, NULL);
    const struct bytes trailer = trailer_of("sample_000.wav");
    assert_int_equal(trailer.size, end ? 68 : 0);
    assert_int_equal(json_at("info.json", "sounds/0/loop_end") != NULL, end != 0);
    if (!end)
        return;
    assert_memory_equal(trailer.data, "smpl\x3C\0\0", 8);
    assert_int_equal(get32(trailer, 36), 1);
    assert_int_equal(get32(trailer, 52), 28 * start);
    assert_int_equal(get32(trailer, 56), 28 * end - 1);
    assert_int_equal(number_at("info.json", "sounds/0/loop_start"), 28 * start);
    assert_int_equal(number_at("info.json", "sounds/0/loop_end"), 28 * end);
}

DEFINE_TEST(flags_give_the_loop)
{
    static const struct {
        const char *flags;
        int start, end;
    } cases[] = {{"a26223", 2, 6}, {"6223h", 0, 4}, {"42623", 2, 5}, {"4001h", 0, 0},
                 {"000h", 0, 0},   {"00gd", 0, 0},  {"0003", 0, 0},  {"6222", 0, 0}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        const struct bytes sides[] = {vag_of(cases[i].flags), vag_of(cases[i].flags)};
        assert_loop(sides[0], cases[i].start, cases[i].end);
        assert_loop(write_stereo_vag(sides, 64, false, true), cases[i].start, cases[i].end);
    }
    const struct bytes streamed[] = {vag_of("62236223"), vag_of("62236223")};
    assert_loop(write_stereo_vag(streamed, 64, false, true), 0, 0);
    const struct bytes unlike[] = {vag_of("62223"), vag_of("26223")};
    assert_loop(write_stereo_vag(unlike, 64, false, true), 0, 0);
}

DEFINE_TEST(a_stored_riff_keeps_its_bytes_and_shows_its_loop)
{
    struct bytes riff = write_riff(make_tone(8000, 100, 440, 440), 8000);
    const uint32_t at = put_text(&riff, "smpl");
    put32(&riff, 60);
    put_zeros(&riff, 60);
    set32(&riff, at + 36, 1);
    set32(&riff, at + 52, 10);
    set32(&riff, at + 56, 89);
    set32(&riff, 4, (int64_t)riff.size - 8);
    open_bytes("a.grp", write_sound_group((const struct bytes[]){riff, vag_of("063")}, 2, 1), NULL);
    assert_bytes(read_at("sample_000.wav"), riff);
    assert_int_equal(number_at("info.json", "sounds/0/loop_start"), 10);
    assert_int_equal(number_at("info.json", "sounds/0/loop_end"), 90);
    assert_int_equal(number_at("info.json", "sounds/1/loop_start"), 28);
}

static void assert_tags(const char *path, const char *title, const char *artist, const char *album)
{
    const char *const tags[][2] = {{"INAM", title}, {"IART", artist}, {"IPRD", album}};
    struct bytes wanted = bytes_of_text("LIST....INFO");
    for (size_t i = 0; i < LENGTH_OF(tags); i++) {
        if (!tags[i][1])
            continue;
        put_text(&wanted, tags[i][0]);
        put32(&wanted, (int64_t)strlen(tags[i][1]) + 1);
        put_data(&wanted, tags[i][1], strlen(tags[i][1]) + 1);
        put_align(&wanted, 2);
    }
    set32(&wanted, 4, (int64_t)wanted.size - 8);
    assert_bytes(trailer_of(path), wanted);
}

DEFINE_TEST(a_vag_has_its_name_unless_that_is_junk)
{
    const struct bytes vag = vag_of("001");
    memcpy(vag.data + 32, "sixteen letters\xE9", 16);
    open_bytes("a.vag", vag, NULL);
    assert_tags("sample_000.wav", "sixteen lettersé", NULL, NULL);
    assert_string_equal(string_at("info.json", "sounds/0/name"), "sixteen lettersé");
    vag.data[34] = 3;
    open_bytes("a.vag", vag, NULL);
    assert_int_equal(trailer_of("sample_000.wav").size, 0);
}

DEFINE_TEST(a_cue_sheet_names_its_tracks_in_any_encoding)
{
    static const char *const forms[][3] = {
        {"", "Été", "Ía"}, {"\xEF\xBB\xBF", "Été", "Ía"}, {"", "\xC9t\xE9", "\xCD\x61"}};
    bytes_save(noise(1, (size_t)3 * 2352), "a.bin");
    for (size_t i = 0; i < LENGTH_OF(forms); i++) {
        const char *sheet = writer_format(
            "%sTITLE \"%s\"\r\nperformer %s \r\nFILE \"a.bin\" BINARY\r\n"
            "TRACK 01 AUDIO\r\n TITLE \"A \"B\"\x1B\"\r\n INDEX 01 00:00:00\r\n"
            "TRACK 02 AUDIO\r\n TITLE Rollin'\r\n PERFORMER \"Guest\"\r\n INDEX 01 00:00:01\r\n"
            "TRACK 03 AUDIO\r\n TITLE \"\"\r\n INDEX 01 00:00:02\r\n",
            forms[i][0], forms[i][1], forms[i][2]);
        open_bytes("a.cue", bytes_of_text(sheet), NULL);
        assert_tags("cd_audio/track_01.wav", "A \"B\"_", "Ía", "Été");
        assert_tags("cd_audio/track_02.wav", "Rollin'", "Guest", "Été");
        assert_tags("cd_audio/track_03.wav", NULL, "Ía", "Été");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(flags_give_the_loop),
        TEST(a_stored_riff_keeps_its_bytes_and_shows_its_loop),
        TEST(a_vag_has_its_name_unless_that_is_junk),
        TEST(a_cue_sheet_names_its_tracks_in_any_encoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
