/* LZ77 and the PAK container. */
#include "archive/eden/lz77.h"
#include "fuzz/targets.h"
#include "support/support.h"

enum { SECTOR = 2048 };

static struct bytes filler(size_t length)
{
    struct bytes bytes = noise(length, length);
    for (size_t i = 0; i < length; i++)
        bytes.data[i] = (uint8_t)(0x80 | bytes.data[i] % 4);
    return bytes;
}

/* Block 0 is empty, block 1 starts at sector 1, and block 3 is last. */
static struct bytes sample_pak(int record_size, enum pak_form form)
{
    const struct block_design blocks[] = {
        {.count = 0},
        {{plain_payload(filler(17)), packed_payload(filler(9000)), plain_payload(filler(SECTOR))},
         3},
        {.count = 0},
        {{packed_payload(filler(300)), plain_payload(filler(5000))}, 2},
    };
    return write_pak(blocks, LENGTH_OF(blocks), record_size, form);
}

DEFINE_TEST(lz77_follows_the_reference)
{
    /* "ab", four from two back, then three from before the start, of which the size takes two. */
    const uint8_t stream[] = {0x03, 'a', 'b', 0x11, 0x00, 0x60, 0x00};
    uint8_t out[8];
    assert_int_equal(lz77_unpack((struct span){stream, sizeof stream}, out, sizeof out), 8);
    assert_memory_equal(out, "ababab\0a", 8);
    assert_int_equal(lz77_survey((struct span){stream, sizeof stream}, sizeof out).early_matches,
                     1);
    assert_int_equal(lz77_unpack((struct span){stream, sizeof stream - 1}, out, sizeof out), 6);
}

static void assert_every_path_agrees(struct bytes stream, size_t size)
{
    const struct span input = {stream.data, stream.size};
    const struct bytes expected = plain_lz77(stream, size);
    size_t (*const paths[])(struct span, uint8_t *, size_t) = {lz77_unpack, lz77_unpack_plain};
    for (size_t i = 0; i < LENGTH_OF(paths); i++) {
        struct bytes got = {NEW(uint8_t, size), 0, 0};
        got.size = paths[i](input, got.data, size);
        assert_bytes(got, expected);
    }
    assert_int_equal(lz77_survey(input, size).produced, expected.size);
}

DEFINE_TEST(the_fast_paths_agree_with_a_plain_decoder)
{
    struct rng rng = {1};
    for (int round = 0; round < 400; round++) {
        const struct bytes stream = rng_bytes(&rng, (size_t)rng_range(&rng, 0, 6000));
        /* Short distances make copies overlap. */
        for (size_t i = 0; round % 2 && i < stream.size; i++)
            stream.data[i] &= rng_chance(&rng, 50) ? 0 : 0x7F;
        assert_every_path_agrees(stream, (size_t)rng_range(&rng, 0, 30000));
    }
}

DEFINE_TEST(repeated_tokens_of_every_near_distance_and_length_unpack)
{
    enum { GROUPS = 1200, NOISE_GROUPS = 520, GROUP_BYTES = 17, NEAR_TOKENS = 40 << 4 };
    struct rng rng = {2};
    for (unsigned token = 0; token < NEAR_TOKENS; token++) {
        struct bytes stream = rng_bytes(&rng, (size_t)GROUPS * GROUP_BYTES);
        uint8_t *at = stream.data;
        for (int group = 0; group < GROUPS; group++) {
            const bool is_noise = group < NOISE_GROUPS || rng_chance(&rng, 20);
            const uint8_t control = is_noise ? 0xFF : rng_chance(&rng, 70) ? 0 : *at;
            *at++ = control;
            for (int item = 0; item < 8; item++, at++) {
                if (control >> item & 1)
                    continue;
                *at++ = (uint8_t)token;
                *at = (uint8_t)(token >> 8);
            }
        }
        stream.size = (size_t)(at - stream.data);
        assert_every_path_agrees(stream, (size_t)rng_range(&rng, 10000, 40000));
    }
}

DEFINE_TEST(every_form_and_record_size_opens)
{
    assert_int_equal(eden_crc(bytes_of_text("123456789")), 0x340BC6D9);
    for (enum pak_form form = MULTIBLOC; form <= PRELOADED_APART; form++) {
        for (int record_size = 16; record_size <= 20; record_size += 4) {
            open_bytes("any name", sample_pak(record_size, form), NULL);
            assert_string_equal(names_at(""), "archive.json 001 003 ");
            assert_int_equal(number_at("archive.json", "record_size"), record_size);
            assert_string_equal(names_at("001"), "00_data 01_data 02_data ");
            assert_string_equal(names_at("001/00"), "raw.bin info.json ");
            assert_string_equal(names_at("001/01"), "raw.bin stored.bin info.json ");
            assert_bytes(read_at("001/00/raw.bin"), filler(17));
            assert_bytes(read_at("001/01/raw.bin"), filler(9000));
            assert_bytes(read_at("001/01/stored.bin"), lz77_pack(filler(9000)));
            assert_bytes(read_at("003/00/raw.bin"), filler(300));
            assert_bytes(read_at("003/01_DATA/RAW.BIN"), filler(5000));
        }
    }
}

DEFINE_TEST(info_gives_the_record)
{
    open_bytes("A.PAK", sample_pak(20, MULTIBLOC), NULL);
    assert_int_equal(number_at("001/01/info.json", "offset"), 2 * SECTOR);
    assert_int_equal(number_at("001/01/info.json", "size"), 9000);
    assert_int_equal(number_at("001/01/info.json", "crc"), eden_crc(lz77_pack(filler(9000))));
    assert_string_equal(string_at("001/01/info.json", "status"), "raw");
    assert_true(json_is_null(json_at("archive.json", "game")));
    assert_int_equal(number_at("archive.json", "blocks/3/sub_blocks"), 2);
}

DEFINE_TEST(a_wrong_crc_costs_only_its_sub_block)
{
    const struct bytes pak = sample_pak(20, MULTIBLOC);
    pak.data[SECTOR + 64] ^= 1;
    open_bytes("A.PAK", pak, NULL);
    assert_string_equal(names_at("001/00"), "raw.bin stored.bin info.json error.txt ");
    assert_int_equal(read_failure("001/00/raw.bin").status, EDEN_DAMAGED);
    assert_contains(text_at("001/00/error.txt"),
                    "Place: A.PAK, block 001, sub-block 00\nCause: crc\n");
    assert_true(json_is_false(json_at("001/00/info.json", "crc_matches")));
    assert_bytes(read_at("001/01/raw.bin"), filler(9000));

    open_path("A.PAK", "ignore_crc");
    assert_bytes(read_at("001/00/raw.bin"), bytes_of(pak.data + SECTOR + 64, 17));
    assert_true(json_is_false(json_at("001/00/info.json", "crc_matches")));
    assert_false(exists("001/00/error.txt"));
}

DEFINE_TEST(a_bad_record_costs_only_its_sub_block)
{
    static const struct {
        size_t field;
        uint32_t value;
        const char *says;
    } faults[] = {{0, 0x81, "unknown flags"},
                  {0, 0, "two sizes"},
                  {8, 9001, "ends after 9000 of 9001"},
                  {8, 0xFFFFFFFF, "cannot give"}};
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        struct bytes pak = sample_pak(20, MULTIBLOC);
        set32(&pak, SECTOR + 24 + faults[i].field, faults[i].value);
        open_bytes("A.PAK", pak, NULL);
        assert_contains(read_failure("001/01/raw.bin").text, faults[i].says);
        assert_contains(text_at("001/01/error.txt"), faults[i].says);
        assert_bytes(read_at("001/02/raw.bin"), filler(SECTOR));
    }
}

DEFINE_TEST(an_unreadable_table_leaves_only_error_txt)
{
    struct bytes pak = sample_pak(16, MULTIBLOC);
    set32(&pak, SECTOR, 0x7FFFFFFF);
    open_bytes("A.PAK", pak, NULL);
    assert_string_equal(names_at("001"), "error.txt ");
    assert_contains(string_at("archive.json", "blocks/1/problem"), "does not fit");
    assert_bytes(read_at("003/01/raw.bin"), filler(5000));
    set32(&pak, SECTOR, 0);
    open_bytes("A.PAK", pak, NULL);
    assert_string_equal(names_at(""), "archive.json 003 ");
}

DEFINE_TEST(a_cut_archive_keeps_what_it_has)
{
    for (enum pak_form form = MULTIBLOC; form <= MONOBLOC; form++) {
        struct bytes pak = sample_pak(20, form);
        pak.size -= 3000;
        open_bytes("A.PAK", pak, NULL);
        assert_contains(text_at("003/01/error.txt"), "cut short");
        assert_int_equal(read_at("003/01/stored.bin").size, 3 * SECTOR - 3000);
        assert_bytes(read_at("003/00/raw.bin"), filler(300));
        pak.size = 2 * SECTOR + 5;
        open_bytes("A.PAK", pak, NULL);
        assert_contains(text_at("003/error.txt"), "cut short");
    }
}

DEFINE_TEST(what_is_no_archive_is_refused)
{
    struct bytes zeros = {0};
    struct bytes twos = {0};
    put_zeros(&zeros, 9000);
    for (int i = 0; i < 9000; i++)
        put32(&twos, 2);
    const struct bytes files[] = {
        {0}, zeros, twos, noise(1, 90000), bytes_of_text("PACK of another game")};
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        bytes_save(files[i], "A.PAK");
        assert_int_equal(refusal_of("A.PAK", NULL).status, EDEN_UNSUPPORTED);
    }
    assert_int_equal(refusal_of("missing", NULL).status, EDEN_SYSTEM);
    assert_int_equal(run("mkfifo pipe").status, 0);
    assert_contains(refusal_of("pipe", NULL).text, "neither a file nor a folder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(lz77_follows_the_reference),
        TEST(the_fast_paths_agree_with_a_plain_decoder),
        TEST(repeated_tokens_of_every_near_distance_and_length_unpack),
        TEST(every_form_and_record_size_opens),
        TEST(info_gives_the_record),
        TEST(a_wrong_crc_costs_only_its_sub_block),
        TEST(a_bad_record_costs_only_its_sub_block),
        TEST(an_unreadable_table_leaves_only_error_txt),
        TEST(a_cut_archive_keeps_what_it_has),
        TEST(what_is_no_archive_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
