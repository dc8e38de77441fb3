/* Edited PC pages and TIMs, and PNGs as editors save them. */
#include "support/painting.h"
#include "writer/media.h"
#include "writer/models.h"

#include <png.h>
#include <stdlib.h>

#define RED 0xFF0000FFU
#define GREEN 0xFF00FF00U

enum { SEEDS = 4 };

static void open_pc_bank(enum model_kind kind, uint64_t seed)
{
    const struct design design = design_random(kind, &(struct rng){seed}, 0, 0);
    open_bytes("bank.grp", write_pc_bank(&design, 0), "mips");
}

static struct repack_result apply(struct sheet sheet)
{
    const struct repack_result result =
        repack("out.bin", (struct edited_file[]){sheet_saved(sheet)}, 1);
    open_path("out.bin", "mips");
    return result;
}

static void assert_near(uint32_t got, uint32_t wanted, int bound)
{
    assert_int_equal(got >> 24, wanted >> 24);
    for (int shift = 0; shift < 24; shift += 8)
        assert_in_range(abs((int)(got >> shift & 255) - (int)(wanted >> shift & 255)), 0, bound);
}

static void assert_refused(const struct edited_file *files, int count, const char *says)
{
    const struct repack_result result = try_repack("no.bin", files, count);
    assert_contains(result.error.text, says);
    for (int i = 0; i < count; i++)
        assert_contains(result.error.text, files[i].path);
}

DEFINE_TEST(a_pc_page_comes_back_and_no_other_byte_changes)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct rng rng = {seed};
        const size_t pixel_bytes = seed % 2 ? 4 : 2;
        open_pc_bank(seed % 2 ? PC_CAR : PC_TRACK, seed);
        const struct bytes old = load_file("bank.grp");
        const struct sheet before = sheet_at("page_01.png");
        const struct sheet page = sheet_at("page_01.png");
        for (int i = 0; i < 3000; i++)
            page.pixels[rng_range(&rng, 0, SIDE * SIDE - 1)] = rng_next(&rng) | 0xFF000000;
        assert_int_equal(strstr(apply(page).notes, "4 at most") != NULL, pixel_bytes == 2);
        const struct sheet shown = sheet_at("page_01.png");
        for (int i = 0; i < SIDE * SIDE; i++)
            assert_near(shown.pixels[i], page.pixels[i],
                        pixel_bytes == 2 && page.pixels[i] != before.pixels[i] ? 4 : 0);
        const struct bytes made = load_file("out.bin");
        const size_t chain = pixel_bytes * (4 * SIDE * SIDE / 3);
        const size_t start = old.size - (4 + 4 * 20) - 3 * chain;
        assert_int_equal(made.size, old.size);
        assert_memory_equal(made.data, old.data, start);
        assert_memory_equal(made.data + start + chain, old.data + start + chain,
                            old.size - start - chain);
    }
}

DEFINE_TEST(mips_are_weighted_by_alpha_and_an_edited_one_wins)
{
    for (int is_car = 0; is_car < 2; is_car++) {
        open_pc_bank(is_car ? PC_CAR : PC_TRACK, 1);
        const struct sheet page = sheet_at("page_00.png");
        const struct sheet mip = sheet_at("mips/page_00_2.png");
        for (int i = 0; i < SIDE * SIDE; i++)
            page.pixels[i] = i % 2 ? RED : 0x0000FF00;
        mip.pixels[5] = GREEN;
        repack("out.bin", (struct edited_file[]){sheet_saved(page), sheet_saved(mip)}, 2);
        open_path("out.bin", "mips");
        assert_sheet(mip);
        assert_int_equal(sheet_at("mips/page_00_1.png").pixels[777], is_car ? 0x800000FF : RED);
        assert_int_equal(sheet_at("mips/page_00_8.png").pixels[0], is_car ? 0x800000FF : RED);
    }
}

static const struct png_form forms[] = {
    {PNG_COLOR_TYPE_RGBA, 16, true},       {PNG_COLOR_TYPE_RGB, 8, false},
    {PNG_COLOR_TYPE_RGB, 16, false},       {PNG_COLOR_TYPE_PALETTE, 8, true},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 8, false}, {PNG_COLOR_TYPE_GRAY, 16, false},
    {PNG_COLOR_TYPE_GRAY, 4, true}};

DEFINE_TEST(every_form_of_png_gives_the_same_result)
{
    open_pc_bank(PC_CAR, 1);
    struct sheet page = sheet_at("page_00.png");
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        page.pixels[i] = i % 16 * 0x111111 | (i % 3 == 2 ? 255 : i % 3 * 128) << 24;
    apply(page);
    for (size_t i = 0; i < LENGTH_OF(forms); i++) {
        open_path("out.bin", NULL);
        page = sheet_at("page_00.png");
        const uint32_t hidden = page.pixels[3];
        page.pixels[3] = 0x00FFFFFF;
        assert_int_equal(
            repack("a.bin", (struct edited_file[]){sheet_saved_as(page, forms[i])}, 1).changed, 0);
        page.pixels[1] = 0x80EEEEEE;
        repack("a.bin", (struct edited_file[]){sheet_saved_as(page, forms[i])}, 1);
        open_path("a.bin", NULL);
        page.pixels[3] = hidden;
        assert_sheet(page);
    }
}

DEFINE_TEST(a_bad_file_is_refused_by_name)
{
    struct rng rng = {1};
    open_bytes("a.tim", write_tim(2, (struct bytes){0}, rng_bytes(&rng, 32), 4), NULL);
    struct sheet image = sheet_at("image.png");
    const struct edited_file whole = sheet_saved(image);
    for (size_t i = 8; i < whole.bytes.size; i++) {
        struct edited_file file = {"image.png", bytes_of(whole.bytes.data, i)};
        assert_refused(&file, 1, "cut short");
        file.bytes = bytes_of(whole.bytes.data, whole.bytes.size);
        file.bytes.data[i] ^= 0x10;
        assert_refused(&file, 1, "broken PNG");
    }
    assert_refused(&(struct edited_file){"image.png", bytes_of_text("\xFF\xD8\xFF\xE0 JFIF")}, 1,
                   "JPEG");
    assert_refused(&(struct edited_file){"image.png", {0}}, 1, "not a PNG");
    image.height--;
    assert_refused((struct edited_file[]){sheet_saved(image)}, 1,
                   "4 by 3 pixels, but must stay 4 by 4");
}

DEFINE_TEST(two_copies_of_a_page_apply_unless_they_disagree)
{
    const struct design design = design_random(PC_CAR, &(struct rng){1}, 0, 0);
    open_bytes("A.PAK", write_model_pak(&design, write_model(&design, 1, FIELD_NONE)), NULL);
    const struct sheet first = sheet_at("000/01/page_03.png");
    const struct sheet second = sheet_at("000/02/textures/page_03.png");
    first.pixels[0] = first.pixels[1] = second.pixels[2] = RED;
    second.pixels[1] = GREEN;
    assert_refused((struct edited_file[]){sheet_saved(first), sheet_saved(second)}, 2, "disagree");
    second.pixels[1] = RED;
    repack("B.PAK", (struct edited_file[]){sheet_saved(first), sheet_saved(second)}, 2);
    open_path("B.PAK", NULL);
    first.pixels[2] = RED;
    assert_sheet(first);
}

static size_t count_differences(struct bytes a, struct bytes b)
{
    size_t count = 0;
    assert_int_equal(a.size, b.size);
    for (size_t i = 0; i < a.size; i++)
        count += a.data[i] != b.data[i];
    return count;
}

DEFINE_TEST(a_tim_of_any_mode_takes_its_own_colours_exactly)
{
    static const size_t palette_bytes[] = {32, 512, 0, 0, 0, 0};
    for (uint64_t seed = 0; seed < SEEDS * LENGTH_OF(palette_bytes); seed++) {
        struct rng rng = {seed + 1};
        const size_t kind = seed % LENGTH_OF(palette_bytes);
        struct bytes file = write_tim(2, (struct bytes){0}, rng_bytes(&rng, 16), 4);
        put_bytes(&file, write_tim((int)kind % 4, rng_bytes(&rng, palette_bytes[kind]),
                                   rng_bytes(&rng, 2400), 300));
        open_bytes("a.tim", file, NULL);
        const struct sheet image = sheet_at("image_2.png");
        const int last = image.width * image.height - 1;
        for (int i = 0; i < 10; i++)
            image.pixels[last - i] = image.pixels[rng_range(&rng, 0, last)];
        assert_string_equal(apply(image).notes, "");
        assert_sheet(image);
        assert_in_range(count_differences(load_file("out.bin"), file), 1, 30);
        assert_memory_equal(load_file("out.bin").data, file.data, file.size - 30);
    }
}

DEFINE_TEST(black_is_not_clear_and_paint_keeps_stp)
{
    const uint16_t words[] = {0x1234, 0x1234, 0x9234, 0x1234, 0x8000, 0x9234};
    open_bytes("a.tim", write_tim(2, (struct bytes){0}, bytes_of(words, sizeof words), 6), NULL);
    const struct sheet image = sheet_at("image.png");
    memcpy(image.pixels, (const uint32_t[]){0xFF010101, 0x00FFFFFF, RED, RED, RED}, 20);
    apply(image);
    assert_memory_equal(load_file("out.bin").data + 20,
                        ((const uint16_t[]){0x8000, 0, 0x801F, 0x1F, 0x1F, 0x9234}), sizeof words);
}

DEFINE_TEST(a_gradient_is_quantised_within_bounds)
{
    for (int mode = 0; mode < 2; mode++) {
        struct rng rng = {1};
        open_bytes("a.tim",
                   write_tim(mode, rng_bytes(&rng, mode ? 512 : 32),
                             rng_bytes(&rng, mode ? 4096 : 2048), mode ? 32 : 16),
                   NULL);
        const struct sheet image = sheet_at("image.png");
        for (uint32_t i = 0; i < 64 * 64; i++)
            image.pixels[i] = i ? 0xFF100000 | i / 64 * 4 << 8 | i % 64 * 4 : 0;
        assert_contains(apply(image).notes, "image.png: the colour error");
        const struct sheet shown = sheet_at("image.png");
        for (int i = 0; i < 64 * 64; i++)
            assert_near(shown.pixels[i], image.pixels[i], mode ? 16 : 56);
    }
}

DEFINE_TEST(variants_are_recoloured_apart_and_share_their_indices)
{
    struct rng rng = {1};
    const struct bytes tim = write_tim(0, rng_bytes(&rng, 96), rng_bytes(&rng, 512), 8);
    open_bytes("a.tim", tim, NULL);
    const struct sheet sheets[] = {sheet_at("palette_00.png"), sheet_at("palette_01.png"),
                                   sheet_at("palette_02.png")};
    for (int i = 0; i < 32 * 32; i++) {
        sheets[0].pixels[i] ^= 0xFFFFFF;
        sheets[1].pixels[i] = RED;
    }
    assert_string_equal(
        repack("out.bin", (struct edited_file[]){sheet_saved(sheets[0]), sheet_saved(sheets[1])}, 2)
            .notes,
        "");
    open_path("out.bin", NULL);
    for (int i = 0; i < 3; i++)
        assert_sheet(sheets[i]);

    open_path("a.tim", NULL);
    const struct sheet first = sheet_at("image.png");
    const struct sheet second = sheet_at("palette_01.png");
    assert_true(first.pixels[0] != first.pixels[1] && first.pixels[0] != first.pixels[2] &&
                first.pixels[1] != first.pixels[2]);
    first.pixels[0] = first.pixels[1];
    second.pixels[0] = second.pixels[2];
    assert_refused((struct edited_file[]){sheet_saved(first), sheet_saved(second)}, 2, "disagree");
    const struct sheet negative = sheet_at("palette_01.png");
    for (int i = 0; i < 32 * 32; i++)
        negative.pixels[i] ^= 0xFFFFFF;
    assert_contains(
        repack("out.bin", (struct edited_file[]){sheet_saved(first), sheet_saved(negative)}, 2)
            .notes,
        "palette_01.png: the colour error");
    assert_contains(apply(first).notes, "shared with palette 01, palette 02");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_pc_page_comes_back_and_no_other_byte_changes),
        TEST(mips_are_weighted_by_alpha_and_an_edited_one_wins),
        TEST(every_form_of_png_gives_the_same_result),
        TEST(a_bad_file_is_refused_by_name),
        TEST(two_copies_of_a_page_apply_unless_they_disagree),
        TEST(a_tim_of_any_mode_takes_its_own_colours_exactly),
        TEST(black_is_not_clear_and_paint_keeps_stp),
        TEST(a_gradient_is_quantised_within_bounds),
        TEST(variants_are_recoloured_apart_and_share_their_indices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
