/* ISO 9660 volumes, and the tracks that their files lie in. */
#include "support/discs.h"

DEFINE_TEST(every_sector_size_opens_with_no_cue_sheet)
{
    for (enum disc_form form = DISC_ISO; form <= DISC_MODE2_2336; form++) {
        open_bytes("image", sample_disc(form, false), NULL);
        assert_bytes(read_at("CAFé.TXT"), noise(1, 70001));
        assert_string_equal(text_at("many/FILE101"), "101");
    }
}

DEFINE_TEST(joliet_names_win)
{
    open_bytes("image", sample_disc(DISC_ISO, true), NULL);
    assert_string_equal(names_at(""), "Café.txt many voice.xa voice.xa.error.txt ");
}

DEFINE_TEST(form_2_files_come_as_raw_sectors)
{
    open_bytes("image", sample_disc(DISC_MODE2, false), NULL);
    assert_bytes(read_at("VOICE.XA"), make_sectors_raw(voice()));
    assert_int_equal(read_at("VOICE.XA.d/sample_000.wav").size, 44 + 3 * 8064);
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
    assert_string_equal(names_at(""), "CAFé.TXT VOICE.XA VOICE.XA.error.txt directory.error.txt ");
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

/* The directory record with this name in the root of an image. */
static uint8_t *record_of(struct bytes disc, const char *name)
{
    return (uint8_t *)memmem(disc.data, disc.size, name, strlen(name)) - 33;
}

static void point_at(struct bytes disc, const char *name, size_t sector, size_t size)
{
    const size_t at = (size_t)(record_of(disc, name) - disc.data);
    set32(&disc, at + 2, (int64_t)sector);
    set32(&disc, at + 10, (int64_t)size);
}

static struct bytes disc_with(const char *name, enum disc_form form)
{
    const struct stored_file files[] = {{name, bytes_of_text("first"), false},
                                        {"z.txt", bytes_of_text("last"), false}};
    return write_disc(files, LENGTH_OF(files), form, false);
}

DEFINE_TEST(a_2048_byte_copy_says_that_it_has_cut_its_xa)
{
    for (enum disc_form form = DISC_ISO; form <= DISC_MODE2_2336; form++) {
        open_bytes("image", sample_disc(form, false), NULL);
        assert_int_equal(exists("VOICE.XA.error.txt"), form < DISC_MODE2);
    }
    open_bytes("image", sample_disc(DISC_ISO, false), NULL);
    assert_contains(text_at("VOICE.XA.error.txt"), "has cut the Form 2 sectors");
    assert_int_equal(read_at("VOICE.XA").size, 3 * 2048);
}

DEFINE_TEST(subchannels_are_left_out_of_every_file)
{
    open_bytes("image", with_subchannels(sample_disc(DISC_MODE2, false)), NULL);
    assert_bytes(read_at("VOICE.XA"), make_sectors_raw(voice()));
    assert_bytes(read_at("CAFé.TXT"), noise(1, 70001));
}

DEFINE_TEST(a_file_that_points_at_music_has_its_samples)
{
    const struct bytes disc = disc_with("song.da", DISC_MODE2);
    const size_t start = disc.size / RAW + 150 + 2;
    /* Whole; with the gap before it; with a gap after it. */
    const size_t cases[][4] = {{start, 8, 2, 8}, {start - 152, 160, 2, 8}, {start, 158, 2, 8}};
    bytes_save(music(10), "b.bin");
    for (size_t i = 0; i <= LENGTH_OF(cases); i++) {
        const size_t *row = i < LENGTH_OF(cases) ? cases[i] : (const size_t[]){start + 1, 3};
        point_at(disc, "SONG.DA", row[0], row[1] * 2048);
        bytes_save(disc, "a.bin");
        open_sheet("FILE a.bin BINARY\n" DATA_ROWS "FILE b.bin BINARY\nTRACK 02 AUDIO\n"
                   "PREGAP 0:2:0\nINDEX 00 0:0:0\nINDEX 01 0:0:2\n");
        if (i < LENGTH_OF(cases))
            assert_bytes(read_at("SONG.DA"), bytes_of(music(10).data + row[2] * RAW, row[3] * RAW));
    }
    assert_contains(read_failure("SONG.DA").text, "does not line up with music track 2");
}

DEFINE_TEST(music_in_an_image_with_no_sheet_is_not_served_as_data)
{
    struct bytes disc = disc_with("song.da", DISC_MODE2);
    point_at(disc, "SONG.DA", disc.size / RAW + 2, 4096);
    put_bytes(&disc, music(10));
    open_bytes("image", disc, NULL);
    assert_contains(read_failure("SONG.DA").text, "no sheet says where");
    assert_string_equal(text_at("Z.TXT"), "last");
}

DEFINE_TEST(a_file_lies_in_a_later_data_track_whatever_gap_the_sheet_omits)
{
    const struct bytes disc = disc_with("far.dat", DISC_MODE2);
    struct bytes later = {0};
    put_data(&later, "\0\0\x08\0\0\0\x08\0far away", 16);
    put_align(&later, 2336);
    later = make_sectors_raw(later);
    memcpy(later.data + 12, "\x01\x02\x10", 3);
    point_at(disc, "FAR.DAT", 4510, 8);
    bytes_save(disc, "a.bin");
    bytes_save(later, "b.bin");
    open_sheet("FILE a.bin BINARY\n" DATA_ROWS
               "FILE b.bin BINARY\nTRACK 02 MODE2/2352\nINDEX 01 0:0:0\n");
    assert_string_equal(text_at("FAR.DAT"), "far away");
    assert_bytes(read_at("track_02.bin"), later);
    open_sheet("FILE a.bin BINARY\n" DATA_ROWS
               "FILE gone.bin BINARY\nTRACK 02 MODE2/2352\nINDEX 01 0:0:0\n");
    assert_contains(read_failure("FAR.DAT").text, "gone.bin");
    assert_contains(text_at("track_02.error.txt"), "gone.bin");
}

DEFINE_TEST(an_image_that_has_lost_a_gap_serves_no_other_sectors)
{
    struct bytes disc = disc_with("far.dat", DISC_MODE2);
    const size_t end = disc.size / RAW;
    assert_in_range(end, 20, 39);
    for (uint8_t i = 0; i < 9; i++) {
        put_bytes(&disc, bytes_of(disc.data + (end - 1) * RAW, RAW));
        disc.data[(end + i) * RAW + 14] = (uint8_t)((end + 3 + i) / 10 * 16 + (end + 3 + i) % 10);
    }
    point_at(disc, "FAR.DAT", end + 3, 4);
    open_bytes("image", disc, NULL);
    assert_contains(read_failure("FAR.DAT").text, "lies in a later track");
}

DEFINE_TEST(a_second_session_counts_from_the_start_of_the_disc)
{
    enum { SESSION = 11420 };
    struct bytes disc = disc_with("a.txt", DISC_ISO);
    const size_t root = get32(disc, 16 * 2048 + 158);
    set32(&disc, 16 * 2048 + 158, (int64_t)root + SESSION);
    set32(&disc, root * 2048 + 2, (int64_t)root + SESSION);
    point_at(disc, "A.TXT", disc.size / 2048 - 2 + SESSION, 5);
    open_bytes("b.iso", disc, NULL);
    assert_string_equal(text_at("A.TXT"), "first");
    bytes_save(music(10), "a.bin");
    open_sheet("FILE a.bin BINARY\nTRACK 01 AUDIO\nINDEX 01 0:0:0\n"
               "FILE b.iso BINARY\nTRACK 02 MODE1/2048\nINDEX 01 0:0:0\n");
    assert_string_equal(text_at("A.TXT"), "first");
    assert_track("cd_audio/track_01.wav", 0, 10);
}

DEFINE_TEST(a_later_volume_is_a_folder)
{
    bytes_save(sample_disc(DISC_MODE2, false), "a.bin");
    bytes_save(disc_with("b.txt", DISC_MODE2), "b.bin");
    open_sheet("FILE a.bin BINARY\n" DATA_ROWS
               "FILE b.bin BINARY\nTRACK 02 MODE2/2352\nINDEX 01 0:0:0\n");
    assert_string_equal(text_at("MANY/FILE101"), "101");
    assert_string_equal(text_at("track_02/B.TXT"), "first");
}

/* Records of one name, of which all but the last have this flag. */
static struct bytes disc_of_records(int count, uint8_t flag)
{
    struct stored_file *files = NEW(struct stored_file, count);
    for (int i = 0; i < count; i++)
        files[i] = (struct stored_file){"A", bytes_of_text(writer_format("%d,", i)), false};
    const struct bytes disc = write_disc(files, count, DISC_ISO, false);
    uint8_t *name = disc.data;
    for (int i = 0; i < count - 1; i++) {
        name = memmem(name + 1, disc.size - (size_t)(name + 1 - disc.data), "A;1", 3);
        name[25 - 33] = flag;
    }
    return disc;
}

DEFINE_TEST(extents_are_joined_up_to_their_limit)
{
    open_bytes("image", disc_of_records(3, 0x80), NULL);
    assert_string_equal(names_at(""), "A ");
    assert_string_equal(text_at("A"), "0,1,2,");
    open_bytes("image", disc_of_records(128, 0x80), NULL);
    assert_contains(text_at("A"), "126,127,");
    open_bytes("image", disc_of_records(129, 0x80), NULL);
    assert_contains(read_failure("A").text, "limit of 128 extents");
    const struct bytes disc = disc_with("a.txt", DISC_ISO);
    record_of(disc, "A.TXT")[25] = 0x80;
    open_bytes("image", disc, NULL);
    assert_contains(read_failure("A.TXT").text, "lacks the last of its extents");
    assert_string_equal(text_at("Z.TXT"), "last");
}

DEFINE_TEST(a_mac_fork_does_not_take_the_name_of_its_file)
{
    open_bytes("image", disc_of_records(2, 4), NULL);
    assert_string_equal(text_at("A"), "1,");
    assert_string_equal(text_at("A.rsrc"), "0,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_sector_size_opens_with_no_cue_sheet),
        TEST(joliet_names_win),
        TEST(form_2_files_come_as_raw_sectors),
        TEST(a_folder_that_contains_itself_or_a_bad_record_is_reported),
        TEST(a_blank_directory_sector_is_no_empty_folder),
        TEST(records_that_share_sectors_without_end_are_refused),
        TEST(a_2048_byte_copy_says_that_it_has_cut_its_xa),
        TEST(subchannels_are_left_out_of_every_file),
        TEST(a_file_that_points_at_music_has_its_samples),
        TEST(music_in_an_image_with_no_sheet_is_not_served_as_data),
        TEST(a_file_lies_in_a_later_data_track_whatever_gap_the_sheet_omits),
        TEST(an_image_that_has_lost_a_gap_serves_no_other_sectors),
        TEST(a_second_session_counts_from_the_start_of_the_disc),
        TEST(a_later_volume_is_a_folder),
        TEST(extents_are_joined_up_to_their_limit),
        TEST(a_mac_fork_does_not_take_the_name_of_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
