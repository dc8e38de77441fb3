/* ECM images, and the error codes of sectors. */
#include "archive/disc/ecm.h"
#include "archive/disc/sector_codes.h"
#include "base/limits.h"
#include "support/support.h"
#include "writer/media.h"
#include "writer/sectors.h"

#define RAW ((size_t)2352)

static struct bytes disc_of(enum disc_form form)
{
    struct bytes voice = {0};
    for (int i = 0; i < 20; i++)
        put_xa_sector(&voice, &(struct rng){1}, 0, 0);
    const struct stored_file files[] = {{"first.dat", noise(1, 9000), false},
                                        {"voice.xa", voice, true},
                                        {"last.dat", noise(2, 200000), false}};
    const struct bytes disc = write_disc(files, LENGTH_OF(files), form, false);
    master_sectors(disc);
    return disc;
}

struct opening {
    struct source packed;
    struct bytes bytes;
    const struct source *image;
};

static bool read_packed(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                        struct error *error)
{
    (void)error;
    memcpy(out, ((const struct opening *)source)->bytes.data + at, length);
    return true;
}

static bool open_image(struct arena *arena, void *context, struct error *error)
{
    struct opening *opening = context;
    return ecm_open(arena, &(struct placed){.name = "a.ecm", .file = &opening->packed},
                    &opening->image, error);
}

static void assert_refused(struct bytes packed, const char *reason)
{
    bytes_save(packed, "game.bin.ecm");
    assert_contains(refusal_of("game.bin.ecm", NULL).text, reason);
}

DEFINE_TEST(the_edc_has_its_published_check_value)
{
    assert_int_equal(sector_edc(0, (struct span){(const uint8_t *)"123456789", 9}), 0x6EC2EDC4);
}

DEFINE_TEST(every_form_of_sector_is_completed)
{
    for (enum sector_kind form = SECTOR_MODE1; form <= SECTOR_FORM2; form++) {
        const struct bytes wanted = noise(form + 1, RAW);
        wanted.data[15] = form == SECTOR_MODE1 ? 1 : 2;
        wanted.data[18] = form == SECTOR_FORM2 ? SUBMODE_FORM2 : SUBMODE_DATA;
        const struct bytes got = bytes_of(wanted.data, RAW);
        master_sectors(wanted);
        memcpy(got.data + 12, wanted.data + 12, 3);
        got.data[15] = 0;
        sector_complete(got.data, form);
        assert_bytes(got, wanted);
    }
}

DEFINE_TEST(any_range_of_a_mixed_image_is_restored)
{
    struct bytes image = disc_of(DISC_MODE2);
    put_bytes(&image, noise(3, 150001));
    put_bytes(&image, disc_of(DISC_MODE1));
    put_zeros(&image, 9 * RAW + 5);
    image.data[40 * RAW - 1] ^= 1;
    const struct bytes packed = write_ecm(image);
    assert_in_range(packed.size, 1, image.size * 93 / 100);
    struct opening opening = {{.size = packed.size, .read = read_packed}, .bytes = packed};
    struct arena arena = {0};
    struct error error = {0};
    assert_true(arena_run(&arena, open_image, &opening, &error));
    assert_int_equal(opening.image->size, image.size);
    uint8_t *got = NEW(uint8_t, image.size);
    struct rng rng = {1};
    for (int i = 0; i < 500; i++) {
        const size_t at = i % 2 ? rng_next(&rng) % image.size : (size_t)i * 4096 % image.size;
        const size_t length = min_size(image.size - at, i ? rng_next(&rng) % 9000 : image.size);
        assert_true(source_read(opening.image, at, got, length, &error));
        assert_memory_equal(got, image.data + at, length);
    }
    arena_free(&arena);
}

DEFINE_TEST(an_image_opens_alone_and_with_padding_after_it)
{
    struct bytes packed = write_ecm(disc_of(DISC_MODE2));
    put_zeros(&packed, 500);
    open_bytes("game.bin.ecm", packed, NULL);
    assert_bytes(read_at("LAST.DAT"), noise(2, 200000));
}

DEFINE_TEST(a_cut_file_gives_what_it_has_and_no_short_track)
{
    struct bytes image = disc_of(DISC_MODE2);
    const size_t end = image.size / RAW;
    put_bytes(&image, noise(3, 10 * RAW));
    const struct bytes packed = write_ecm(image);
    bytes_save(bytes_of(packed.data, packed.size - 9 - 3 * RAW), "game.bin.ecm");
    open_bytes("game.cue",
               bytes_of_text(writer_format("FILE game.bin BINARY\nTRACK 01 MODE2/2352\nINDEX 01 "
                                           "0:0:0\nTRACK 02 AUDIO\nINDEX 01 0:%zu:%zu\n",
                                           end / 75, end % 75)),
               NULL);
    assert_bytes(read_at("LAST.DAT"), noise(2, 200000));
    assert_contains(read_failure("cd_audio/track_02.wav").text, "\"game.bin.ecm\" is cut short");
    assert_refused(bytes_of(packed.data, 4), "is cut short");
    assert_refused(bytes_of(packed.data, 5000), "cut short");
}

DEFINE_TEST(damage_is_named)
{
    struct bytes packed = write_ecm(disc_of(DISC_MODE1));
    packed.data[packed.size - 5000] ^= 1;
    assert_refused(packed, "differs from its checksum");
    packed.data[5] |= 0x7F;
    assert_refused(packed, "do not lead to its end mark");
    assert_refused(bytes_of("ECM\0\xFF\xFF\xFF\xFF\xFF\xFF", 10), "is damaged");
}

DEFINE_TEST(a_file_past_the_limit_is_not_read)
{
    struct opening opening = {.packed.size = (uint64_t)LIMIT_PACKED_SECTORS * 2448 + 1};
    struct arena arena = {0};
    struct error error = {0};
    assert_false(arena_run(&arena, open_image, &opening, &error));
    assert_contains(error.text, "limit of 500000 sectors");
}

DEFINE_TEST(an_image_that_is_opened_alone_finds_its_sheet)
{
    bytes_save(noise(3, 2 * RAW), "two.bin");
    bytes_save(bytes_of_text("FILE one.bin BINARY\nTRACK 01 MODE2/2352\nINDEX 01 0:0:0\n"
                             "FILE two.bin BINARY\nTRACK 02 AUDIO\nINDEX 01 0:0:0\n"),
               "game.cue");
    open_bytes("one.bin.ecm", write_ecm(disc_of(DISC_MODE2)), NULL);
    assert_bytes(read_at("LAST.DAT"), noise(2, 200000));
    assert_int_equal(read_at("cd_audio/track_02.wav").size, 44 + 2 * RAW);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_edc_has_its_published_check_value),
        TEST(every_form_of_sector_is_completed),
        TEST(any_range_of_a_mixed_image_is_restored),
        TEST(an_image_opens_alone_and_with_padding_after_it),
        TEST(a_cut_file_gives_what_it_has_and_no_short_track),
        TEST(damage_is_named),
        TEST(a_file_past_the_limit_is_not_read),
        TEST(an_image_that_is_opened_alone_finds_its_sheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
