/* ZIP and 7z archives: what they show, and what they refuse. */
#include "support/support.h"
#include "writer/bundles.h"

#include <locale.h>

#define TEXT(name, text)                                                                           \
    {                                                                                              \
        .path = (name), .bytes = bytes_of_text(text)                                               \
    }

typedef struct bytes writer(const struct bundled *files, int count);
static writer *const writers[] = {write_zip, write_streamed_zip64, write_7z};

static struct bytes disc(void)
{
    return write_disc(&(struct stored_file){"a.dat", noise(1, 200000), false}, 1, DISC_MODE2,
                      false);
}

static const char sheet[] = "FILE \"one.bin\" BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\n"
                            "FILE \"two.bin\" BINARY\nTRACK 02 AUDIO\nINDEX 01 00:00:00\n";

static void assert_refused(struct bytes archive, const char *says)
{
    bytes_save(archive, "input");
    assert_contains(refusal_of("input", NULL).text, says);
}

DEFINE_TEST(one_disc_among_extras_is_that_disc)
{
    const struct bundled files[] = {
        TEXT("__MACOSX/Game/._game.cue", sheet),
        {.path = "Game/one.bin", .bytes = disc()},
        {.path = "Game/two.bin", .bytes = noise(2, 23520), .method = UNPACKED},
        TEXT("Game/game.cue", sheet),
        TEXT("Game/copy of game.cue", sheet),
        TEXT("Game/scans/front.jpg", "JFIF"),
        TEXT("readme.nfo", "hello"),
    };
    for (size_t kind = 0; kind < LENGTH_OF(writers); kind++) {
        open_bytes("game", writers[kind](files, LENGTH_OF(files)), NULL);
        assert_string_equal(names_at(""), "A.DAT cd_audio ");
        assert_bytes(read_at("A.DAT"), noise(1, 200000));
        assert_memory_equal(read_at("cd_audio/track_02.wav").data + 44, noise(2, 23520).data,
                            23520);
        open_bytes("game", writers[kind](files + 1, 1), NULL);
        assert_string_equal(names_at(""), "A.DAT ");
    }
}

DEFINE_TEST(a_disc_beside_another_disc_or_an_archive_is_a_folder)
{
    const struct bundled inner = TEXT("inner.txt", "inside");
    const struct bytes others[] = {disc(), pak_of_blocks(2), write_7z(&inner, 1)};
    for (size_t i = 0; i < LENGTH_OF(others); i++) {
        const struct bundled files[] = {{.path = "a", .bytes = disc()},
                                        {.path = "more/b", .bytes = others[i]}};
        open_bytes("shelf/set.zip", write_zip(files, 2), NULL);
        assert_string_equal(names_at(""), "a a.d more ");
        assert_string_equal(names_at("more"), "b b.d ");
    }
    open_path("shelf", NULL);
    assert_string_equal(names_at(""), "set.zip set.zip.d ");
    assert_string_equal(text_at("set.zip.d/more/b.d/inner.txt"), "inside");
}

DEFINE_TEST(a_damaged_sheet_is_shown_and_not_passed_over)
{
    const struct bundled files[] = {
        {.path = "one.bin", .bytes = disc()},
        {.path = "game.cue", .bytes = bytes_of_text(sheet), .has_wrong_crc = true}};
    open_bytes("game", write_zip(files, 2), NULL);
    assert_contains(text_at("game.cue.error.txt"), "does not match its CRC");
}

DEFINE_TEST(names_stay_inside_and_none_is_lost)
{
    const struct bundled files[] = {
        TEXT("/top//./a", "1"), TEXT("top\\b", "2"),    TEXT("top/b", "3"),
        TEXT("../../c", "4"),   TEXT("top/\033d", "5"), TEXT("top", "6"),
    };
    for (size_t kind = 0; kind < LENGTH_OF(writers); kind++) {
        open_bytes("input", writers[kind](files, LENGTH_OF(files)), NULL);
        assert_string_equal(names_at(""), "__ top top (2) ");
        assert_string_equal(names_at("top (2)"), "_d a b b (2) ");
        assert_string_equal(text_at("top (2)/b (2)"), "3");
        assert_string_equal(text_at("__/__/c"), "4");
    }
}

DEFINE_TEST(names_are_the_same_in_any_locale)
{
    const struct bundled files[] = {
        TEXT("1\xE9", "x"),
        TEXT("2é", "x"),
        {.path = "3é\xFF", .is_utf8 = true},
        {.path = "4?", .unicode_path = "4я"},
        {.path = "empty/"},
        {.path = "link", .bytes = bytes_of_text("2é"), .is_link = true},
    };
    for (int i = 0; i < 2; i++) {
        assert_non_null(setlocale(LC_ALL, i ? "C" : "C.UTF-8"));
        open_bytes("input", write_zip(files, LENGTH_OF(files)), NULL);
        assert_string_equal(names_at(""), "1Θ 2é 3é_ 4я empty link.error.txt ");
        open_bytes("input", write_7z(files, 1), NULL);
        assert_string_equal(names_at(""), "1é ");
    }
}

DEFINE_TEST(a_bad_file_says_why_and_spoils_no_other)
{
    const struct bundled files[] = {
        {.path = "crc", .bytes = noise(1, 200000), .has_wrong_crc = true},
        TEXT("a", "1"),
        {.path = "plain", noise(1, 200000), UNPACKED, .has_wrong_crc = true, .starts_block = true},
        {.path = "locked", .bytes = noise(1, 99), .method = ENCRYPTED, .starts_block = true},
        {.path = "b", .bytes = bytes_of_text("2"), .starts_block = true},
        {.path = "odd", .bytes = noise(1, 99), .method = UNKNOWN_METHOD, .starts_block = true},
        {.path = "short", .bytes = noise(1, 99), .claimed_size = 100, .starts_block = true},
        {.path = "c", .bytes = bytes_of_text("3"), .starts_block = true},
    };
    for (size_t kind = 0; kind < LENGTH_OF(writers); kind++) {
        open_bytes("input", writers[kind](files, LENGTH_OF(files)), NULL);
        assert_string_equal(text_at("c"), "3");
        assert_contains(read_failure("crc").text, "does not match its CRC");
        assert_contains(read_failure("plain").text, "does not match its CRC");
        assert_contains(read_failure("locked").text, "needs a password");
        assert_contains(read_failure("odd").text, "method that is not read");
        assert_contains(read_failure("short").text, "damaged");
        assert_string_equal(text_at("a"), "1");
        assert_string_equal(text_at("b"), "2");
    }
}

DEFINE_TEST(a_disc_with_a_wrong_crc_is_not_extracted_however_large)
{
    struct bundled file = {.path = "a.bin", .bytes = disc(), .has_wrong_crc = true};
    put_zeros(&file.bytes, 64 << 20);
    for (int i = 0; i < 3; i++) {
        file.method = i == 1 ? UNPACKED : DEFLATED;
        bytes_save(writers[i](&file, 1), "input");
        const struct command_result result = run("edentool extract input out");
        assert_contains(result.err, "does not match its CRC");
        assert_int_not_equal(result.status, 0);
        assert_int_not_equal(run("test -e out/A.DAT").status, 0);
        assert_int_not_equal(run("edentool verify input").status, 0);
    }
}

DEFINE_TEST(a_locked_cut_or_split_archive_is_refused_by_name)
{
    for (size_t kind = 0; kind < LENGTH_OF(writers); kind++) {
        struct bytes archive =
            writers[kind](&(struct bundled){"a", noise(1, 99), .method = ENCRYPTED}, 1);
        assert_refused(archive, "needs a password");
        assert_refused(bytes_of(archive.data, archive.size - 1), "cut short, or is the first of");
    }
    struct bytes first = {0};
    put_text(&first, "PK\7\10PK\3\4");
    put_zeros(&first, 99);
    assert_refused(first, "split ZIP");
    struct bytes last = write_zip(&(struct bundled)TEXT("a", "1"), 1);
    last.data[last.size - 18] = 1;
    last.data[0] = 0;
    assert_refused(last, "split ZIP");
}

DEFINE_TEST(limits_hold_at_their_value_and_refuse_one_past)
{
    struct bundled *files = NEW(struct bundled, 65537);
    for (int i = 0; i < 65537; i++)
        files[i] = (struct bundled){writer_format("%d/%d", i / 256, i), bytes_of_text("x"),
                                    .method = UNPACKED};
    for (size_t i = 1; i < LENGTH_OF(writers); i++) {
        open_bytes("input", writers[i](files, 65536), NULL);
        assert_string_equal(text_at("255/65535"), "x");
        assert_refused(writers[i](files, 65537), "limit of 65536 entries");

        struct bundled two[] = {TEXT(writer_format("a/%01022d", 0), "x"), TEXT("b/huge", "x")};
        two[1].claimed_size = (16ULL << 30) - 1;
        two[1].starts_block = true;
        open_bytes("input", writers[i](two, 2), NULL);
        assert_string_equal(names_at(""), "a b ");
        two[1].claimed_size++;
        assert_refused(writers[i](two, 2), "limit of 16 GiB");
        two[0].path = writer_format("a/%01023d", 0);
        assert_refused(writers[i](two, 1), "limit of 1024 bytes");
    }
}

DEFINE_TEST(so_do_those_on_a_directory_and_on_the_search_for_a_disc)
{
    enum { COUNT = 16384, NAME_BYTES = 1024 - 46 };
    struct bundled *files = NEW(struct bundled, COUNT);
    for (int i = 0; i < COUNT; i++)
        files[i] = (struct bundled){writer_format("a/%0*d", NAME_BYTES - 2, i), .method = UNPACKED};
    open_bytes("input", write_zip(files, COUNT), NULL);
    assert_string_equal(names_at(""), "a ");
    files[0].path = writer_format("%s0", files[0].path);
    assert_refused(write_zip(files, COUNT), "limit of 16777216 bytes");

    /* The folder "a" is an entry too. */
    files[0] = (struct bundled){.path = "disc", .bytes = disc()};
    open_bytes("input", write_zip(files, 999), NULL);
    assert_string_equal(names_at(""), "A.DAT ");
    open_bytes("input", write_zip(files, 1000), NULL);
    assert_string_equal(names_at(""), "a disc disc.d ");
}

DEFINE_TEST(only_packed_files_need_room_and_a_lack_of_it_is_named)
{
    struct bundled file = {.path = "a.bin", .bytes = disc()};
    bytes_save(write_zip(&file, 1), "shelf/packed.zip");
    assert_contains(run("trap '' XFSZ; ulimit -f 100; TMPDIR=. edentool ls shelf/packed.zip").err,
                    "too little room to unpack the archive in .");
    assert_contains(run("TMPDIR=absent edentool ls shelf/packed.zip").err, "set TMPDIR");
    assert_string_equal(run("mkdir t; TMPDIR=t edentool ls shelf/packed.zip; ls -A t").out,
                        "A.DAT\nindex.html\n");
    file.method = UNPACKED;
    bytes_save(write_zip(&file, 1), "shelf/plain.zip");
    assert_int_equal(run("TMPDIR=absent edentool extract shelf/plain.zip out").status, 0);
    assert_int_equal(run("TMPDIR=absent edentool ls shelf").status, 0);
}

DEFINE_TEST(a_zip_written_to_a_pipe_is_read_whatever_its_method)
{
    const struct bundled file = {"a.dat", noise(1, 200000), .method = XZ_IN_ZIP};
    open_bytes("a.zip", write_streamed_zip64(&file, 1), NULL);
    assert_bytes(read_at("a.dat"), file.bytes);
}

DEFINE_TEST(verify_finds_no_game_in_a_bundle_of_other_files)
{
    bytes_save(write_zip(&(struct bundled)TEXT("a.txt", "text"), 1), "shelf/a.zip");
    assert_int_equal(run("edentool verify shelf/a.zip").status, 8);
    assert_int_equal(run("edentool verify shelf").status, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_disc_among_extras_is_that_disc),
        TEST(a_disc_beside_another_disc_or_an_archive_is_a_folder),
        TEST(a_damaged_sheet_is_shown_and_not_passed_over),
        TEST(names_stay_inside_and_none_is_lost),
        TEST(names_are_the_same_in_any_locale),
        TEST(a_bad_file_says_why_and_spoils_no_other),
        TEST(a_disc_with_a_wrong_crc_is_not_extracted_however_large),
        TEST(a_locked_cut_or_split_archive_is_refused_by_name),
        TEST(limits_hold_at_their_value_and_refuse_one_past),
        TEST(so_do_those_on_a_directory_and_on_the_search_for_a_disc),
        TEST(only_packed_files_need_room_and_a_lack_of_it_is_named),
        TEST(a_zip_written_to_a_pipe_is_read_whatever_its_method),
        TEST(verify_finds_no_game_in_a_bundle_of_other_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
