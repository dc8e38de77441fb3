/* ISO 9660 images and cue sheets. */
#include "support/support.h"
#include "writer/media.h"

#define RAW ((size_t)2352)

static struct bytes voice(void)
{
    struct bytes sectors = {0};
    for (int i = 0; i < 3; i++)
        put_xa_sector(&sectors, &(struct rng){1}, 0, 0);
    return sectors;
}

static struct bytes sample_disc(enum disc_form form, bool joliet)
{
    struct stored_file files[102] = {{"Caf\xE9.txt", rng_bytes(&(struct rng){1}, 70001), false},
                                     {"voice.xa", voice(), true}};
    for (int i = 2; i < 102; i++)
        files[i] = (struct stored_file){writer_format("many/file%03d.", i),
                                        bytes_of_text(writer_format("%d", i)), false};
    return write_disc(files, LENGTH_OF(files), form, joliet);
}

static struct bytes music(size_t sectors)
{
    return rng_bytes(&(struct rng){2}, sectors * RAW);
}

static void assert_track(const char *path, size_t first_sector, size_t sectors)
{
    const struct bytes wav = read_at(path);
    assert_memory_equal(wav.data + 20, "\1\0\2\0\x44\xAC\0\0\x10\xB1\2\0\4\0\x10\0data", 20);
    assert_int_equal(get32(wav, 4), wav.size - 8);
    assert_bytes(bytes_of(wav.data + 44, wav.size - 44),
                 bytes_of(music(10).data + first_sector * RAW, sectors * RAW));
}

DEFINE_TEST(every_sector_size_opens_with_no_cue_sheet)
{
    for (enum disc_form form = DISC_ISO; form <= DISC_MODE2_2336; form++) {
        open_bytes("image", sample_disc(form, false), NULL);
        assert_bytes(read_at("CAFé.TXT"), rng_bytes(&(struct rng){1}, 70001));
        assert_string_equal(text_at("many/FILE101"), "101");
    }
}

DEFINE_TEST(joliet_names_win)
{
    open_bytes("image", sample_disc(DISC_ISO, true), NULL);
    assert_string_equal(names_at(""), "Café.txt many voice.xa ");
}

DEFINE_TEST(form_2_files_come_as_raw_sectors)
{
    open_bytes("image", sample_disc(DISC_MODE2, false), NULL);
    assert_bytes(read_at("VOICE.XA"), make_sectors_raw(voice()));
    assert_int_equal(read_at("VOICE.XA.d/sample_000.wav").size, 44 + 3 * 8064);
}

DEFINE_TEST(a_sheet_reads_the_same_however_it_is_typed)
{
    static const char *const sheets[] = {
        "FILE \"Piste é 1.bin\" BINARY\n  TRACK 01 MODE2/2352\n    INDEX 01 00:00:00\nFILE "
        "\"two.bin\" BINARY\n  TRACK 02 AUDIO\n    INDEX 00 00:00:00\n    INDEX 01 00:00:02\n",
        "\r\nrem x\r\nfile\t\"PISTE \xE9 1.BIN\"\tbinary \r\n\r\n\ttrack 1 mode2/2352\r\n\tindex 1 "
        "0:0:0\r\nfile TWO.BIN binary\r\ntrack 2 audio\r\nflags dcp\r\nindex 1 0:0:2",
        "\357\273\277FILE C:\\Rips\\Piste é 1.bin BINARY\rTRACK 01 MODE2/2352\rINDEX 01 "
        "00:00:00\rFILE \"./two.bin\"\rTRACK 02 AUDIO\rPREGAP 00:02:00\rINDEX 01 00:00:02\r\x1A",
    };
    bytes_save(sample_disc(DISC_MODE2, false), "disc/Piste é 1.bin");
    bytes_save(music(10), "disc/two.bin");
    for (size_t i = 0; i < LENGTH_OF(sheets); i++) {
        open_bytes("disc/game.cue", bytes_of_text(sheets[i]), NULL);
        assert_string_equal(names_at(""), "CAFé.TXT MANY VOICE.XA VOICE.XA.d cd_audio ");
        assert_track("cd_audio/track_02.wav", 2, 8);
    }
    open_path("disc", NULL);
    assert_track("game.cue.d/cd_audio/track_02.wav", 2, 8);
}

DEFINE_TEST(one_bin_holds_tracks_of_different_sector_sizes)
{
    struct bytes bin = sample_disc(DISC_ISO, false);
    const int end = (int)(bin.size / 2048);
    put_bytes(&bin, music(10));
    bytes_save(bin, "all.bin");
    open_bytes("a.cue",
               bytes_of_text(writer_format("FILE all.bin BINARY\nTRACK 03 MODE1/2048\nINDEX 01 "
                                           "0:0:0\nTRACK 04 AUDIO\nINDEX 01 0:%d:%d\n"
                                           "TRACK 05 AUDIO\nINDEX 00 0:%d:%d\nINDEX 01 0:%d:%d\n",
                                           end / 75, end % 75, (end + 4) / 75, (end + 4) % 75,
                                           (end + 7) / 75, (end + 7) % 75)),
               NULL);
    assert_string_equal(text_at("MANY/FILE101"), "101");
    assert_track("cd_audio/track_04.wav", 0, 4);
    assert_track("cd_audio/track_05.wav", 7, 3);
}

DEFINE_TEST(a_faulty_sheet_is_refused_by_name)
{
    static const char *const sheets[][2] = {
        {"FILE gone.bin BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\n",
         "\"gone.bin\", which is not beside it"},
        {"FILE a.bin BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\n", "a.bin holds no ISO 9660"},
        {"FILE a.bin BINARY\r\n\r\nTRACK 01 AUDIO\r\nINDEX 01 00:99:00\r\n", "line 4"},
        {"FILE a.bin BINARY\nTRACK 01 MODE9\n", "line 2"},
        {"FILE \"a.bin BINARY\nTRACK 01 AUDIO\n", "line 1"},
        {"FILE a.bin BINARY\nTRACK 01 AUDIO\n", "no INDEX 01"},
        {"FILE a.bin BINARY\nTRACK 01 AUDIO\nINDEX 01 0:0:5\nTRACK 02 AUDIO\nINDEX 01 0:0:1\n",
         "go backwards"},
        {"FILE a.bin MP3\nTRACK 01 AUDIO\nINDEX 01 0:0:0\n", "only BINARY"},
    };
    bytes_save(music(10), "a.bin");
    for (size_t i = 0; i < LENGTH_OF(sheets); i++) {
        bytes_save(bytes_of_text(sheets[i][0]), "a.cue");
        assert_contains(refusal_of("a.cue", NULL).text, sheets[i][1]);
    }
}

DEFINE_TEST(a_cut_image_or_a_missing_track_is_named_and_spoils_nothing_else)
{
    struct bytes disc = sample_disc(DISC_MODE2, false);
    disc.size -= RAW;
    bytes_save(disc, "cut.bin");
    bytes_save(bytes_of(music(10).data, 5 * RAW + 9), "short.bin");
    open_bytes("a.cue",
               bytes_of_text("FILE cut.bin BINARY\nTRACK 01 MODE2/2352\nINDEX 01 0:0:0\nFILE "
                             "gone.bin BINARY\nTRACK 02 AUDIO\nINDEX 01 0:0:0\n"
                             "FILE short.bin BINARY\nTRACK 03 AUDIO\nINDEX 01 0:0:0\nTRACK 04 "
                             "AUDIO\nINDEX 01 0:0:3\n"),
               NULL);
    assert_contains(read_failure("MANY/FILE101").text, "cut.bin is cut short");
    assert_contains(text_at("MANY/FILE101.error.txt"), "cut.bin is cut short");
    assert_string_equal(text_at("MANY/FILE100"), "100");
    assert_contains(text_at("cd_audio/track_02.wav.error.txt"), "gone.bin");
    assert_track("cd_audio/track_03.wav", 0, 3);
    assert_contains(read_failure("cd_audio/track_04.wav").text, "\"short.bin\" is cut short");
}

DEFINE_TEST(a_folder_that_contains_itself_or_a_bad_record_is_reported)
{
    struct bytes disc = sample_disc(DISC_ISO, false);
    const uint32_t root = get32(disc, 16 * 2048 + 158);
    uint8_t *name = memmem(disc.data + (size_t)root * 2048, 2048, "MANY", 4);
    set32(&disc, (size_t)(name - disc.data) - 31, root);
    open_bytes("image", disc, NULL);
    assert_contains(text_at("MANY.error.txt"), "contains itself");
    name[-1] = 200;
    open_bytes("image", disc, NULL);
    assert_string_equal(names_at(""), "CAFé.TXT VOICE.XA directory.error.txt ");
}

DEFINE_TEST(a_blank_directory_sector_is_no_empty_folder)
{
    for (size_t sector = 0; sector < 2; sector++) {
        const struct bytes disc = sample_disc(DISC_ISO, false);
        const uint8_t *name =
            memmem(disc.data + (size_t)get32(disc, 16 * 2048 + 158) * 2048, 2048, "MANY", 4);
        const size_t start = get32(disc, (size_t)(name - disc.data) - 31);
        assert_in_range(get32(disc, (size_t)(name - disc.data) - 23), 2 * 2048 + 1, 9 * 2048);
        memset(disc.data + (start + sector) * 2048, 0, 2048);
        open_bytes("image", disc, NULL);
        assert_contains(text_at("MANY/directory.error.txt"), "files may be missing");
        assert_string_equal(text_at("MANY/FILE101"), "101");
    }
}

DEFINE_TEST(records_that_share_sectors_without_end_are_refused)
{
    enum { LEVELS = 30, RECORD = 34 };
    struct bytes disc = write_disc(NULL, 0, DISC_ISO, false);
    const uint32_t first = (uint32_t)(disc.size / 2048);
    set32(&disc, 16 * 2048 + 158, first);
    put_zeros(&disc, (size_t)LEVELS * 2048);
    for (size_t i = 0; i < 2 * (size_t)(LEVELS - 1); i++) {
        const size_t at = (first + i / 2) * 2048 + i % 2 * RECORD;
        disc.data[at] = RECORD;
        set32(&disc, at + 2, (int64_t)(first + i / 2 + 1));
        set32(&disc, at + 10, 2048);
        disc.data[at + 25] = 2;
        disc.data[at + 32] = 1;
        disc.data[at + 33] = i % 2 ? 'A' : 'B';
    }
    bytes_save(disc, "image");
    assert_contains(refusal_of("image", NULL).text, "limit of 32 times its size");
    put_zeros(&disc, 1 << 20);
    bytes_save(disc, "image");
    assert_contains(refusal_of("image", NULL).text, "limit of 16777216 bytes");
}

DEFINE_TEST(a_later_data_track_is_not_passed_over_in_silence)
{
    bytes_save(sample_disc(DISC_MODE2, false), "a.bin");
    open_bytes("a.cue",
               bytes_of_text("FILE a.bin BINARY\nTRACK 01 MODE2/2352\nINDEX 01 0:0:0\n"
                             "FILE a.bin BINARY\nTRACK 02 MODE2/2352\nINDEX 01 0:0:0\n"
                             "FILE gone.bin BINARY\nTRACK 03 MODE2/2352\nINDEX 01 0:0:0\n"),
               NULL);
    assert_contains(text_at("track_02.error.txt"), "only the first data track");
    assert_contains(text_at("track_03.error.txt"), "gone.bin");
}

DEFINE_TEST(a_bin_is_found_below_its_sheet_and_beside_the_target_of_a_link)
{
    bytes_save(music(10), "rip/Bins/a.bin");
    bytes_save(music(1), "rip/a.bin");
    open_bytes("rip/a.cue",
               bytes_of_text("FILE .\\bins\\A.BIN BINARY\nTRACK 01 AUDIO\nINDEX 01 0:0:0"), NULL);
    assert_track("cd_audio/track_01.wav", 0, 10);
    assert_int_equal(run("ln -s rip/a.cue link.cue").status, 0);
    open_path("link.cue", NULL);
    assert_track("cd_audio/track_01.wav", 0, 10);
    assert_int_equal(run("ln -sf nowhere rip/Bins/a.bin").status, 0);
    assert_contains(refusal_of("rip/a.cue", NULL).text, "\"A.BIN\", but it cannot be reached");
}

DEFINE_TEST(prose_is_no_cue_sheet)
{
    bytes_save(bytes_of_text("File list follows\nTrack editor: press F1\nTrack 2 is Corsica\n"),
               "game/README");
    open_path("game", NULL);
    assert_string_equal(names_at(""), "README ");
}

DEFINE_TEST(a_chd_is_refused_with_the_command_that_converts_it)
{
    bytes_save(bytes_of_text("MComprHD and the rest"), "it's.chd");
    assert_contains(refusal_of("it's.chd", NULL).text,
                    "chdman extractcd -i 'it'\\''s.chd' -o disc.cue");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_sector_size_opens_with_no_cue_sheet),
        TEST(joliet_names_win),
        TEST(form_2_files_come_as_raw_sectors),
        TEST(a_sheet_reads_the_same_however_it_is_typed),
        TEST(one_bin_holds_tracks_of_different_sector_sizes),
        TEST(a_faulty_sheet_is_refused_by_name),
        TEST(a_cut_image_or_a_missing_track_is_named_and_spoils_nothing_else),
        TEST(a_folder_that_contains_itself_or_a_bad_record_is_reported),
        TEST(a_blank_directory_sector_is_no_empty_folder),
        TEST(records_that_share_sectors_without_end_are_refused),
        TEST(a_later_data_track_is_not_passed_over_in_silence),
        TEST(a_bin_is_found_below_its_sheet_and_beside_the_target_of_a_link),
        TEST(prose_is_no_cue_sheet),
        TEST(a_chd_is_refused_with_the_command_that_converts_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
