/* The parts that exporters are made of: deflated PNGs, spans, JSON trees and 4-bit pixels. */
#include "asset/nibbles.h"
#include "export/json_tree.h"
#include "export/png.h"
#include "export/spans.h"
#include "support/support.h"

#include <stdlib.h>

enum { COLOUR_TYPE_AT = 25, RGB = 2, RGBA = 6 };

/* Checks that it decodes to the pixels of the stored PNG. */
static struct bytes deflated(const struct image *image)
{
    struct buffer files[2] = {0};
    struct picture pictures[2];
    for (size_t i = 0; i < 2; i++) {
        png_append(&files[i], image, i);
        pictures[i] = decode_png((struct bytes){.data = files[i].data, .size = files[i].size});
    }
    assert_int_equal(pictures[1].width, image->width);
    assert_int_equal(pictures[1].height, image->height);
    assert_memory_equal(pictures[0].pixels, pictures[1].pixels,
                        (size_t)4 * image->width * image->height);
    const struct bytes copy = {
        .data = memcpy(NEW(uint8_t, files[1].size), files[1].data, files[1].size),
        .size = files[1].size};
    buffer_free(&files[0]);
    buffer_free(&files[1]);
    return copy;
}

DEFINE_TEST(deflating_keeps_the_pixels_of_every_format_and_shape)
{
    static const uint32_t sides[] = {1, 2, 3, 17, 255};
    struct rng rng = {1};
    const uint8_t *pixels = rng_bytes(&rng, (size_t)1024 * 255).data;
    for (enum pixel_format format = PIXELS_RGBA8; format <= PIXELS_INDEX8; format++)
        for (size_t i = 0; i < 2 * LENGTH_OF(sides) * LENGTH_OF(sides); i++)
            deflated(&(struct image){sides[i % 5], sides[i / 5 % 5], format, pixels, 1024,
                                     .palette = {pixels, i / 25 * 512}, .stp_alpha = HALF_CLEAR});
}

DEFINE_TEST(a_gradient_is_filtered_and_has_alpha_only_if_a_pixel_needs_it)
{
    enum { SIDE = 256, PIXELS = SIDE * SIDE };
    uint8_t *pixels = NEW(uint8_t, (size_t)4 * PIXELS);
    for (size_t i = 0; i < PIXELS; i++)
        store_u32(pixels + 4 * i, colour_pack(i % SIDE, (uint32_t)i / SIDE, 7, OPAQUE));
    const struct image image = {SIDE, SIDE, PIXELS_RGBA8, pixels, .stride = (size_t)4 * SIDE};
    assert_int_equal(deflated(&image).data[COLOUR_TYPE_AT], RGB);
    assert_true(deflated(&image).size < PIXELS / 10);
    pixels[4 * PIXELS - 1] = OPAQUE - 1;
    assert_int_equal(deflated(&image).data[COLOUR_TYPE_AT], RGBA);
}

DEFINE_TEST(a_few_recurring_colours_are_left_unfiltered)
{
    struct rng rng = {1};
    const struct image image = {
        256,           256,
        PIXELS_INDEX4, rng_bytes(&rng, (size_t)128 * 256).data,
        128,           .palette = {rng_bytes(&rng, PALETTE_BYTES).data, PALETTE_BYTES}};
    assert_true(deflated(&image).size < 256 * 256 * 3 / 2);
}

static float random_float(struct rng *rng)
{
    static const float edges[] = {0, 1, -1, -1e-9F, 1e30F, INFINITY, NAN};
    const size_t pick = (size_t)rng_range(rng, 0, 60);
    return pick < LENGTH_OF(edges) ? edges[pick] : (float)rng_range(rng, -3000, 3000) / 997;
}

static struct plane random_plane(struct rng *rng)
{
    return (struct plane){random_float(rng), random_float(rng) / 50, random_float(rng) / 50};
}

DEFINE_TEST(spans_are_drawn_alike_with_and_without_vector_instructions)
{
    struct rng rng = {1};
    struct canvas *canvases = NEW(struct canvas, 2);
    size_t drawn = 0;
    for (int round = 0; round < 600; round++) {
        const bool is_16_bit = round % 2;
        const uint32_t width = (uint32_t)rng_range(&rng, 1 + is_16_bit, 40);
        const uint32_t height = (uint32_t)rng_range(&rng, 1, 40);
        const size_t stride = (size_t)width * (is_16_bit ? 2 : 4);
        const struct sheet sheet = {rng_bytes(&rng, stride * height).data, stride, width, height,
                                    is_16_bit};
        const struct shading shading = {{random_float(&rng), random_float(&rng), 0},
                                        random_plane(&rng),
                                        random_plane(&rng),
                                        random_plane(&rng),
                                        round % 5 ? &sheet : NULL,
                                        (uint32_t)rng_next(&rng),
                                        (uint32_t)rng_range(&rng, 0, 256)};
        struct spans spans = {.top = rng_range(&rng, 0, PREVIEW_HEIGHT - 1)};
        spans.count = PREVIEW_HEIGHT - spans.top;
        for (int i = 0; i < spans.count; i++) {
            spans.rights[i] = rng_range(&rng, 0, PREVIEW_WIDTH);
            spans.lefts[i] = rng_range(&rng, 0, spans.rights[i]);
        }
        if (round % 3 == 0)
            memset(canvases, 0, 2 * sizeof *canvases);
        spans_draw(&canvases[0], &shading, &spans);
        spans_draw_plainly(&canvases[1], &shading, &spans);
        assert_true(memcmp((uint8_t *)&canvases[0], (uint8_t *)&canvases[1], sizeof *canvases) ==
                    0);
        drawn += canvases[0].pixels[4 * (CANVAS_PIXELS - PREVIEW_WIDTH / 2) + 3] == OPAQUE;
    }
    assert_true(drawn > 50);
}

#define ODD_TEXT                                                                                   \
    "\"\\\n\x01 \xC3\xA9, and longer than the room that is first reserved for its node, as "       \
    "problems are"

static bool print_tree(struct arena *arena, void *out, struct error *error)
{
    (void)error;
    struct json_tree tree = {.arena = arena};
    cJSON *root = tree_add_object(&tree, NULL, NULL);
    cJSON *shared = tree_add_array(&tree, NULL, NULL);
    tree_add_string(&tree, shared, NULL, ODD_TEXT);
    tree_add_whole(&tree, shared, NULL, 12345678901);
    tree_add_shared(&tree, root, "a", shared);
    tree_add_shared(&tree, root, "b", shared);
    tree_append(out, &tree, root);
    return true;
}

DEFINE_TEST(a_tree_is_printed_whole_however_long_its_strings_are)
{
    struct buffer out = {0};
    run_job(print_tree, &out);
    json_t *printed = json_loadb((const char *)out.data, out.size, 0, NULL);
    json_t *wanted = json_pack("{s[sI] s[sI]}", "a", ODD_TEXT, (json_int_t)12345678901, "b",
                               ODD_TEXT, (json_int_t)12345678901);
    assert_true(json_equal(printed, wanted));
    json_decref(printed);
    json_decref(wanted);
    buffer_free(&out);
}

DEFINE_TEST(nibbles_are_coloured_alike_with_and_without_vector_instructions)
{
    enum { MOST = 70 };
    struct rng rng = {1};
    uint32_t colours[16];
    for (size_t i = 0; i < LENGTH_OF(colours); i++)
        colours[i] = rng_next(&rng);
    for (size_t x = 0; x < 4; x++) {
        for (size_t count = 1; count < MOST; count++) {
            /* No longer than it must be, so that AddressSanitizer sees a read past it. */
            const size_t length = (x + count + 1) / 2;
            uint8_t *row = malloc(length);
            uint8_t texels[2][4 * MOST] = {0};
            assert_non_null(row);
            for (size_t i = 0; i < length; i++)
                row[i] = (uint8_t)rng_next(&rng);
            nibbles_colour(row, x, count, colours, texels[0]);
            nibbles_colour_plainly(row, x, count, colours, texels[1]);
            assert_memory_equal(texels[0], texels[1], sizeof *texels);
            assert_int_equal(load_u32(texels[0]), colours[nibble_at(row, x)]);
            free(row);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(deflating_keeps_the_pixels_of_every_format_and_shape),
        TEST(a_gradient_is_filtered_and_has_alpha_only_if_a_pixel_needs_it),
        TEST(a_few_recurring_colours_are_left_unfiltered),
        TEST(spans_are_drawn_alike_with_and_without_vector_instructions),
        TEST(nibbles_are_coloured_alike_with_and_without_vector_instructions),
        TEST(a_tree_is_printed_whole_however_long_its_strings_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
