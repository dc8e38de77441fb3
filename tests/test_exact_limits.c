/* The limits on archives, folders and media, each at its value and one past it. */
#include "support/support.h"
#include "writer/media.h"

#include <sys/stat.h>
#include <unistd.h>

enum { ENTRIES = 65536, TEXT_BYTES = 4 << 20, UNPACKED_BYTES = 64 << 20 };

static struct bytes padded(const char *text, size_t size)
{
    struct bytes bytes = bytes_of_text(text);
    put_zeros(&bytes, size - bytes.size);
    return bytes;
}

static size_t count_at(const char *path)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    assert_true(eden_list(node_at(path), &entries, &count, NULL));
    return count;
}

/* The file opens and decodes whole, or else `verify` names the limit and calls it no damage. */
static void assert_limit(struct bytes file, bool is_past, const char *says)
{
    bytes_save(file, "input");
    const struct command_result result = run("edentool verify input 2>&1");
    check_contains(result.out, says, is_past, __FILE__, __LINE__);
    assert_true(is_past ? result.status == 4 || result.status == 8 : result.status == 0);
}

/* Empty entries. The writer would keep a packer's tables for each of them. */
static struct bytes zap_of_entries(uint32_t count, bool has_names)
{
    struct bytes zap = bytes_of(write_zap(NULL, 0, 0).data, 12);
    put32(&zap, count);
    for (uint32_t i = 0; i <= count; i++)
        put32(&zap, 20 + 4 * (int64_t)(count + i));
    put_zeros(&zap, 4 * (size_t)count);
    put32(&zap, has_names ? 10 * count : 0);
    for (uint32_t i = 0; has_names && i < count; i++)
        put_text(&zap, writer_format("\11%05u.txt", i));
    return zap;
}

DEFINE_TEST(entries_in_a_zap)
{
    open_bytes("a.zap", zap_of_entries(ENTRIES, true), NULL);
    assert_int_equal(count_at(""), ENTRIES);
    assert_true(exists("65535.txt"));
    open_bytes("a.zap", zap_of_entries(ENTRIES, false), NULL);
    assert_true(exists("entry_65535.bin") && exists("names.error.txt"));
    assert_limit(zap_of_entries(ENTRIES + 1, true), true, "limit of 65536");
}

DEFINE_TEST(entries_in_a_folder_and_neighbours_of_a_source)
{
    const struct stored_file file = {"A.TXT", bytes_of_text("text"), false};
    bytes_save(write_disc(&file, 1, DISC_MODE1, false), "g/a.bin");
    bytes_save(bytes_of_text("FILE a.bin BINARY\nTRACK 01 MODE1/2352\nINDEX 01 0:0:0"), "g/a.cue");
    bytes_save(pak_of_blocks(1), "g/a.pak");
    bytes_save(bytes_of_text("CAR 0 \"Name\""), "g/a.scr");
    for (int i = 4; i < ENTRIES; i++)
        assert_int_equal(mknod(writer_format("g/%d", i), S_IFREG | 0644, 0), 0);
    open_path("g", NULL);
    assert_true(exists("65535"));
    bytes_save(file.bytes, "g/one more");
    open_path("g", NULL);
    assert_contains(text_at("error.txt"), "limit of 65536");
    open_path("g/a.cue", NULL);
    assert_string_equal(text_at("A.TXT"), "text");
    open_path("g/a.pak", NULL);
    assert_true(exists("000_Name"));
}

/* "top.txt", and "a.txt" under `depth` folders, each with a name of `length` letters. */
static struct bytes nested_zap(int depth, int length)
{
    const struct stored_file files[] = {{"", bytes_of_text("top"), false},
                                        {"", bytes_of_text("deep"), false}};
    struct bytes tree = bytes_of_text("\7top.txt");
    for (int i = 0; i < depth; i++) {
        put8(&tree, 256 - length);
        put8(&tree, 1);
        for (int k = 0; k < length; k++)
            put8(&tree, 'd');
    }
    put_text(&tree, "\xFC\1.txt\1a");
    put8(&tree, 0);
    return write_zap_with_tree(files, 2, tree);
}

DEFINE_TEST(folders_within_folders_and_paths_in_a_zap)
{
    struct bytes path = bytes_of_text("");
    for (int i = 0; i < 32; i++)
        put_text(&path, "d/");
    open_bytes("a.zap", nested_zap(32, 1), NULL);
    assert_string_equal(text_at(writer_format("%sa.txt", path.data)), "deep");
    open_bytes("a.zap", nested_zap(33, 1), NULL);
    assert_string_equal(text_at("top.txt"), "top");
    assert_contains(text_at(writer_format("%sd/error.txt", path.data)), "limit of 32 folders");
    assert_limit(nested_zap(16, 63), false, "limit of 1024 bytes");
    assert_limit(nested_zap(25, 40), true, "limit of 1024 bytes");
}

DEFINE_TEST(archives_within_archives)
{
    struct stored_file file = {"a.bin", bytes_of_text("text"), false};
    for (int depth = 1; depth <= 7; depth++) {
        file.bytes = write_zap(&file, 1, 0);
        assert_limit(file.bytes, depth == 7, "limit of 6 archives");
    }
}

DEFINE_TEST(bytes_of_a_sub_block)
{
    for (size_t past = 0; past < 2; past++) {
        const struct bytes payload = padded("data", UNPACKED_BYTES + past);
        assert_limit(write_simple_pak(&payload, 1, 20), past, "limit of 67108864");
        open_path("input", NULL);
        assert_string_equal(string_at("000/00/info.json", "status"), past ? "undecoded" : "raw");
        assert_true(json_is_true(json_at("000/00/info.json", "crc_matches")));
        assert_true(exists("000/00/stored.bin") == past);
    }
}

DEFINE_TEST(bytes_of_a_zap_entry_and_of_its_name_tree)
{
    for (size_t past = 0; past < 2; past++) {
        const struct stored_file large = {"a.bin", padded("data", UNPACKED_BYTES + past), false};
        assert_limit(write_zap(&large, 1, 0), past, "limit of 67108864");
        const struct stored_file small = {"", bytes_of_text("data"), false};
        open_bytes("a.zap", write_zap_with_tree(&small, 1, padded("\5a.txt", TEXT_BYTES + past)),
                   NULL);
        assert_string_equal(names_at(""), past ? "entry_000.bin names.error.txt " : "a.txt ");
    }
}

DEFINE_TEST(sub_blocks_in_a_block)
{
    for (int past = 0; past < 2; past++) {
        /* A last block of 12 sectors, whose records are empty and so have the CRC of nothing. */
        struct bytes pak = pak_of_blocks(2);
        put_zeros(&pak, (size_t)11 * 2048);
        memset(pak.data + 4096, 0, 2048);
        set_number(&pak, 12, 2, 12);
        set32(&pak, 4096, 1024 + past);
        for (size_t i = 0; i < 1025; i++)
            set32(&pak, 4100 + 20 * i + 16, eden_crc(bytes_of_text("")));
        assert_limit(pak, past, "limit of 1024");
    }
}

DEFINE_TEST(bytes_of_a_cue_sheet)
{
    bytes_save(padded("", 2352), "a.bin");
    for (size_t past = 0; past < 2; past++)
        assert_limit(
            padded("FILE a.bin BINARY\nTRACK 01 AUDIO\nINDEX 01 0:0:0\n", TEXT_BYTES + past), past,
            "limit of 4194304");
}

static void assert_no_labels(const char *says)
{
    open_path("a.pak", NULL);
    assert_string_equal(names_at(""), "archive.json 000 001 ");
    assert_contains(string_at("archive.json", "label_problem"), says);
    const struct command_result result = run("edentool verify a.pak");
    assert_contains(result.out, says);
    assert_int_equal(result.status, 0);
}

DEFINE_TEST(a_script_that_is_rejected_says_why)
{
    open_bytes("a.pak", pak_of_blocks(2), NULL);
    assert_null(json_at("archive.json", "label_problem"));
    bytes_save(bytes_of_text("_TRACK1"), "a.scc");
    assert_no_labels("a.scc gives no labels: it has 1 names, and the occupied blocks need 2");
    bytes_save(bytes_of_text("CAR 7 \"Name\""), "a.scr");
    assert_no_labels("a.scr gives no labels: none of its rows");
    bytes_save(padded("CAR 0 \"Name\"", TEXT_BYTES + 1), "a.scr");
    assert_no_labels("a.scr gives no labels: it is past the limit of 4194304 bytes");
    bytes_save(padded("CAR 0 \"Name\"", TEXT_BYTES), "a.scr");
    open_path("a.pak", NULL);
    assert_true(exists("000_Name"));
    assert_null(json_at("archive.json", "label_problem"));
}

DEFINE_TEST(bytes_of_a_name_and_a_label)
{
    for (int past = 0; past < 2; past++) {
        bytes_save(bytes_of_text(writer_format("CAR 0 \"%0*d\"", 120 + past, 0)), "a.scr");
        open_bytes("a.pak", pak_of_blocks(1), NULL);
        assert_true(exists(writer_format("000_%0120d", 0)));
        bytes_save(pak_of_blocks(1), writer_format("g%d/%0*d", past, 253 + past, 0));
        open_path(writer_format("g%d", past), NULL);
        assert_true(exists(writer_format("%0253d.d", 0)));
    }
}

DEFINE_TEST(pictures)
{
    for (int past = 0; past < 2; past++) {
        const struct bytes none = {0};
        const int side = 8192 + past;
        assert_limit(write_tim(2, none, padded("", 2 * (size_t)side), side), past, "limit of 8192");
        assert_limit(write_tim(2, none, padded("", 2 * (size_t)side), 1), past, "limit of 8192");
        assert_limit(write_tim(2, none, padded("", (size_t)2 * 4096 * (4096 + (size_t)past)), 4096),
                     past, "limit of 8192");
        assert_limit(write_tim(0, padded("", 32 * (1024 + (size_t)past)), padded("", 2), 1), past,
                     "limit of 8192");
    }
}

DEFINE_TEST(sounds)
{
    struct bytes *samples = NEW(struct bytes, 8193);
    for (int i = 0; i < 8193; i++)
        samples[i] = write_vag_frames(padded("", 16), 8000, true);
    for (int past = 0; past < 2; past++) {
        assert_limit(write_sound_group(samples, 8192 + past, 1), past, "limit of 8192");
        assert_limit(write_vag_frames(padded("", 16), 192000 + past, true), past, "sample rate");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(entries_in_a_zap),
        TEST(entries_in_a_folder_and_neighbours_of_a_source),
        TEST(folders_within_folders_and_paths_in_a_zap),
        TEST(archives_within_archives),
        TEST(bytes_of_a_sub_block),
        TEST(bytes_of_a_zap_entry_and_of_its_name_tree),
        TEST(sub_blocks_in_a_block),
        TEST(bytes_of_a_cue_sheet),
        TEST(a_script_that_is_rejected_says_why),
        TEST(bytes_of_a_name_and_a_label),
        TEST(pictures),
        TEST(sounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
