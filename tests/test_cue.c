/* Cue sheets as people have them, and the files that they name. */
#include "support/discs.h"

#include <sndfile.h>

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
        {"FILE a.bin BINARY\nTRACK 100 MODE1/2352\n", "line 2"},
        {"FILE \"\" BINARY\nTRACK 01 AUDIO\nINDEX 01 0:0:0\n", "line 1"},
        {"FILE a.bin BINARY\nTRACK 01 AUDIO\n", "no INDEX 01"},
        {"FILE a.bin MP3\nTRACK 01 AUDIO\nINDEX 01 0:0:0\n", "does not read as WAVE, AIFF or FLAC"},
    };
    bytes_save(music(10), "a.bin");
    for (size_t i = 0; i < LENGTH_OF(sheets); i++) {
        bytes_save(bytes_of_text(sheets[i][0]), "x.cue");
        assert_contains(refusal_of("x.cue", NULL).text, sheets[i][1]);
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

DEFINE_TEST(prose_and_stray_downloads_are_plain_files)
{
    bytes_save(bytes_of_text("File list follows\nTrack editor: press F1\nTrack 2 is Corsica\n"),
               "game/README");
    assert_int_equal(run("gzip -k game/README").status, 0);
    open_path("game", NULL);
    assert_string_equal(names_at(""), "README README.gz ");
}

/* The sample disc, then music(10) as two tracks of 4 and 3 sectors with a gap of 3. */
static struct bytes whole_disc(void)
{
    struct bytes bin = sample_disc(DISC_MODE2, false);
    put_bytes(&bin, music(10));
    return bin;
}

static const char *music_time(size_t sector)
{
    return sheet_time(whole_disc().size / RAW - 10 + sector);
}

static const char *sheet_of(const char *file_row)
{
    return writer_format("%s\n" DATA_ROWS "TRACK 02 AUDIO\nINDEX 01 %s\n"
                         "TRACK 03 AUDIO\nINDEX 00 %s\nINDEX 01 %s\n",
                         file_row, music_time(0), music_time(4), music_time(7));
}

static void assert_whole(const char *folder)
{
    assert_string_equal(names_at(folder), "CAFé.TXT MANY VOICE.XA VOICE.XA.d cd_audio ");
    assert_bytes(read_at(writer_format("%s/VOICE.XA", folder)), make_sectors_raw(voice()));
    assert_track(writer_format("%s/cd_audio/track_02.wav", folder), 0, 4);
    assert_track(writer_format("%s/cd_audio/track_03.wav", folder), 7, 3);
}

DEFINE_TEST(other_quote_marks_and_long_remarks_do_no_harm)
{
    static const char *const rows[] = {"FILE 'it's a.bin' BINARY",
                                       "FILE “it's a.bin” BINARY",
                                       "FILE \x93it's a.bin\x94 BINARY",
                                       "FILE \"it's a.bin BINARY",
                                       "\357\273\277FILE „it's a.bin“ BINARY",
                                       "FILE “it's a.bin”"};
    bytes_save(whole_disc(), "it's a.bin");
    for (size_t i = 0; i < LENGTH_OF(rows); i++) {
        open_sheet(sheet_of(rows[i]));
        assert_whole("");
    }
    open_sheet(sheet_of(writer_format("REM %020000d\nFILE \"it's a.bin\" BINARY", 1)));
    assert_whole("");
}

DEFINE_TEST(a_lost_name_is_sought_under_the_sheets_own)
{
    bytes_save(whole_disc(), "GAME.img");
    open_sheet(sheet_of("FILE \"\x83\x89\x83\x8A.BIN\" BINARY"));
    assert_whole("");
    bytes_save(whole_disc(), "game.mdf");
    assert_contains(refusal_of("game.cue", NULL).text, "could mean \"GAME.img\" or \"game.mdf\"");
    bytes_save(whole_disc(), "game.bin");
    open_path("game.cue", NULL);
    assert_whole("");
}

DEFINE_TEST(renamed_tracks_keep_their_numbers)
{
    bytes_save(sample_disc(DISC_MODE2, false), "game (Track 01).bin");
    bytes_save(music(10), "game (Track 02).bin");
    bytes_save(music(1), "game.bin");
    open_sheet("FILE \"Rally 2 (Track 1).bin\" BINARY\n" DATA_ROWS
               "FILE \"Rally 2 (Track 2).bin\" BINARY\nTRACK 02 AUDIO\nINDEX 01 0:0:0\n"
               "FILE \"Rally 2 (Track 12).bin\" BINARY\nTRACK 03 AUDIO\nINDEX 01 0:0:0\n"
               "FILE \"other 2.bin\" BINARY\nTRACK 04 AUDIO\nINDEX 01 0:0:0\n");
    assert_string_equal(text_at("MANY/FILE101"), "101");
    assert_string_equal(names_at("cd_audio"),
                        "track_02.wav track_03.wav.error.txt track_04.wav.error.txt ");
    assert_track("cd_audio/track_02.wav", 0, 10);
}

/* The sheet of the whole disc, with one piece of its text replaced. */
static void open_changed(const char *old, const char *new)
{
    const char *text = sheet_of("FILE game.bin BINARY");
    const char *at = strstr(text, old);
    open_sheet(writer_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)));
    assert_string_equal(text_at("MANY/FILE101"), "101");
}

DEFINE_TEST(a_bad_row_costs_only_the_tracks_that_need_it)
{
    bytes_save(whole_disc(), "game.bin");
    open_changed("TRACK 03 AUDIO", "TRACK 03 AUDIO\nTRACK 03 AUDIO");
    assert_whole("");
    open_changed("MODE2/2352", "MODE2/2325");
    assert_whole("");
    const char *const bad_thirds[][2] = {
        {music_time(7), "0:0:104"}, {"03 AUDIO", "03 AUDOI"}, {"TRACK 03", "TRAK 03"}};
    for (size_t i = 0; i < LENGTH_OF(bad_thirds); i++) {
        open_changed(bad_thirds[i][0], bad_thirds[i][1]);
        assert_string_equal(names_at("cd_audio"), "track_02.wav track_03.wav.error.txt ");
        assert_track("cd_audio/track_02.wav", 0, 4);
        assert_contains(text_at("cd_audio/track_03.wav.error.txt"), "line ");
    }
    open_changed(music_time(4), "x");
    assert_contains(text_at("cd_audio/track_02.wav.error.txt"), "end of track 2 is unknown");
    assert_track("cd_audio/track_03.wav", 7, 3);
    open_changed(music_time(0), "0:0:0");
    assert_contains(text_at("cd_audio/track_02.wav.error.txt"), "go backwards");
    assert_track("cd_audio/track_03.wav", 7, 3);
}

DEFINE_TEST(the_sectors_show_their_size_whatever_the_sheet_says)
{
    bytes_save(with_subchannels(whole_disc()), "game.bin");
    open_changed("MODE2/2352", "MODE2/2352");
    assert_whole("");
    open_changed("MODE2/2352", "MODE2/2448");
    assert_whole("");
    bytes_save(whole_disc(), "game.bin");
    open_changed("MODE2/2352", "MODE1/2048");
    assert_whole("");
}

DEFINE_TEST(motorola_samples_are_swapped_at_any_offset)
{
    struct bytes swapped = music(10);
    for (size_t i = 0; i < swapped.size; i += 2)
        set_number(&swapped, i, 2, swapped.data[i] << 8 | swapped.data[i + 1]);
    bytes_save(swapped, "a.bin");
    open_sheet("FILE a.bin MOTOROLA\nTRACK 01 AUDIO\nINDEX 01 0:0:0\n");
    assert_track("cd_audio/track_01.wav", 0, 10);
    struct eden_error error;
    struct eden_file *file = eden_file_open(node_at("cd_audio/track_01.wav"), &error);
    for (size_t length = 1; length < 5; length++) {
        uint8_t bytes[4];
        size_t got = 0;
        assert_true(eden_file_read(file, 44 + 7, bytes, length, &got, &error));
        assert_memory_equal(bytes, music(10).data + 7, length);
    }
}

DEFINE_TEST(music_files_give_the_tracks_of_a_bin)
{
    static const int formats[] = {SF_FORMAT_WAV, SF_FORMAT_AIFF, SF_FORMAT_FLAC};
    for (size_t i = 0; i < LENGTH_OF(formats); i++) {
        save_music("song.flac", formats[i], 44100);
        open_sheet("FILE song.wav BINARY\nTRACK 01 AUDIO\nINDEX 01 0:0:0\n"
                   "TRACK 02 AUDIO\nINDEX 00 0:0:4\nINDEX 01 0:0:7\n");
        assert_track("cd_audio/track_02.wav", 7, 3);
        assert_track("cd_audio/track_01.wav", 0, 4);
        close_tree();
        assert_int_equal(run("truncate -s -3000 song.flac").status, 0);
        if (formats[i] == SF_FORMAT_FLAC)
            open_path("game.cue", NULL);
        assert_contains(formats[i] == SF_FORMAT_FLAC ? read_failure("cd_audio/track_02.wav").text
                                                     : refusal_of("game.cue", NULL).text,
                        "cut short");
    }
    save_music("song.flac", SF_FORMAT_FLAC, 48000);
    assert_contains(refusal_of("game.cue", NULL).text, "not the disc's track");
}

DEFINE_TEST(a_folder_lists_a_disc_once_and_a_bin_finds_its_sheet)
{
    bytes_save(whole_disc(), "rip/a.bin");
    bytes_save(bytes_of_text(sheet_of("FILE a.bin BINARY")), "rip/z.cue");
    bytes_save(sample_disc(DISC_MODE2, false), "rip/other.bin");
    open_path("rip", NULL);
    assert_string_equal(names_at(""), "a.bin other.bin other.bin.d z.cue z.cue.d ");
    assert_whole("z.cue.d");
    assert_whole("A.bin.d");
    open_path("rip/a.bin", NULL);
    assert_whole("");
    open_path("rip/other.bin", NULL);
    assert_false(exists("cd_audio"));
    bytes_save(bytes_of_text("FILE a.bin BINARY\nTRACK 01 MODE2/2352\nINDEX 01 x\n"), "rip/z.cue");
    open_path("rip", NULL);
    assert_string_equal(names_at(""), "a.bin a.bin.d other.bin other.bin.d z.cue z.cue.d ");
}

DEFINE_TEST(a_disc_has_99_tracks_at_most)
{
    const char *text = "FILE a.bin BINARY\n";
    bytes_save(music(100), "a.bin");
    for (size_t i = 0; i < 99; i++)
        text = writer_format("%sTRACK %zu AUDIO\nINDEX 01 %s\n", text, i + 1, sheet_time(i));
    open_sheet(text);
    assert_true(exists("cd_audio/track_99.wav"));
    bytes_save(bytes_of_text(writer_format("%sTRACK 100 AUDIO\n", text)), "game.cue");
    assert_contains(refusal_of("game.cue", NULL).text, "limit of 99 tracks");
}

DEFINE_TEST(a_name_in_utf8_is_found_though_cp1252_lacks_its_bytes)
{
    bytes_save(music(10), "Ралли с яА .bin");
    bytes_save(music(3), "Ралли я сА .bin");
    open_sheet("FILE \"Ралли с яА .BIN\" BINARY\nTRACK 01 AUDIO\nINDEX 01 0:0:0\n");
    assert_track("cd_audio/track_01.wav", 0, 10);
}

DEFINE_TEST(a_sequel_is_not_taken_for_a_missing_track)
{
    static const char rows[] =
        "FILE game.bin BINARY\n" DATA_ROWS "FILE \"%s\" BINARY\nTRACK 02 AUDIO\nINDEX 01 0:0:0\n";
    bytes_save(sample_disc(DISC_MODE2, false), "game.bin");
    bytes_save(music(10), "game 2.bin");
    open_sheet(writer_format(rows, "old 2.bin"));
    assert_track("cd_audio/track_02.wav", 0, 10);
    open_sheet(writer_format(rows, "game Track 2.bin"));
    assert_contains(text_at("cd_audio/track_02.wav.error.txt"), "game Track 2.bin");
    bytes_save(bytes_of_text("FILE \"game 2.bin\" BINARY\n" DATA_ROWS), "game 2.cue");
    open_sheet(writer_format(rows, "old 2.bin"));
    assert_contains(text_at("cd_audio/track_02.wav.error.txt"), "old 2.bin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_sheet_reads_the_same_however_it_is_typed),
        TEST(one_bin_holds_tracks_of_different_sector_sizes),
        TEST(a_faulty_sheet_is_refused_by_name),
        TEST(a_cut_image_or_a_missing_track_is_named_and_spoils_nothing_else),
        TEST(a_bin_is_found_below_its_sheet_and_beside_the_target_of_a_link),
        TEST(prose_and_stray_downloads_are_plain_files),
        TEST(other_quote_marks_and_long_remarks_do_no_harm),
        TEST(a_lost_name_is_sought_under_the_sheets_own),
        TEST(renamed_tracks_keep_their_numbers),
        TEST(a_bad_row_costs_only_the_tracks_that_need_it),
        TEST(the_sectors_show_their_size_whatever_the_sheet_says),
        TEST(motorola_samples_are_swapped_at_any_offset),
        TEST(music_files_give_the_tracks_of_a_bin),
        TEST(a_folder_lists_a_disc_once_and_a_bin_finds_its_sheet),
        TEST(a_disc_has_99_tracks_at_most),
        TEST(a_name_in_utf8_is_found_though_cp1252_lacks_its_bytes),
        TEST(a_sequel_is_not_taken_for_a_missing_track),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
