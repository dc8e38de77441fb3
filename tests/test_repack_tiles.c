/* Edited PlayStation pages, atlases, indices and palettes. */
#include "support/painting.h"
#include "writer/models.h"

#define RED 0xFF0000FFU
#define GREEN 0xFF00FF00U
#define PAGE "000/01/page_00.png"
#define ATLAS "000/02/textures/atlas.png"
#define INDICES "000/01/indices_00.png"
#define PALETTES "000/01/palettes_01.png"

/* Each material has a palette of its own. */
static struct design design_apart(enum model_kind kind, uint64_t seed, uint64_t rough)
{
    struct rng rng = {seed};
    const struct design design = design_random(kind, &rng, rough, 0);
    struct art *art = design.art;
    art->palette_count = (art->material_count + 3) / 4 * 4;
    assert_in_range(art->palette_count, 4, MOST_PALETTES);
    for (int i = 0; i < art->material_count; i++)
        art->materials[i].palette = i;
    for (int i = 0; i < 16 * art->palette_count; i++)
        art->palettes[i / 16][i % 16] = (uint16_t)(i % 16 ? 0x4000 | i << 4 | 5 : 0);
    return design;
}

static void open_design(const struct design *design)
{
    open_bytes("A.PAK", write_model_pak(design, write_model(design, 1, FIELD_NONE)), NULL);
}

static const char *apply(const struct sheet *sheets, int count)
{
    struct edited_file files[4];
    for (int i = 0; i < count; i++)
        files[i] = sheet_saved(sheets[i]);
    const char *notes = repack("B.PAK", files, count).notes;
    open_path("B.PAK", NULL);
    return notes;
}

static void assert_disagree(struct sheet first, struct sheet second)
{
    const struct repack_result result =
        try_repack("B.PAK", (struct edited_file[]){sheet_saved(first), sheet_saved(second)}, 2);
    assert_contains(result.error.text,
                    writer_format("%s and %s disagree", first.path, second.path));
}

static uint32_t *texel_of(struct sheet page, const struct material_design *look, int texel)
{
    return sheet_pixel(page, look->x + texel % look->width, look->y + texel / look->width);
}

static void fill(struct sheet page, const struct material_design *look, uint32_t colour)
{
    for (int i = 0; i < look->width * look->height; i++)
        *texel_of(page, look, i) = colour;
}

static void replace(struct sheet sheet, uint32_t old, uint32_t colour)
{
    for (int i = 0; i < sheet.width * sheet.height; i++)
        sheet.pixels[i] = sheet.pixels[i] == old ? colour : sheet.pixels[i];
}

static uint32_t random_colour(struct rng *rng, uint32_t alpha)
{
    const uint32_t fives = (rng_next(rng) & 0x0F1F1F) | 1;
    return fives << 3 | (fives >> 2 & 0x070707) | alpha << 24;
}

DEFINE_TEST(a_rectangle_with_its_own_palette_takes_16_colours_exactly)
{
    static const enum model_kind kinds[] = {VR2_CAR, NFS5_CAR, VR2_TRACK, NFS5_TRACK, VR2_CAR};
    for (uint64_t seed = 0; seed < 2 * LENGTH_OF(kinds); seed++) {
        struct rng rng = {seed + 1};
        const enum model_kind kind = kinds[seed % LENGTH_OF(kinds)];
        const struct design design =
            design_apart(kind, seed + 1, ROUGH_WRAPPING | (seed % 5 == 4 ? ROUGH_TWO_LAYERS : 0));
        const struct material_design *look = &design.art->materials[0];
        open_design(&design);
        const struct sheet page = sheet_at(PAGE);
        const struct bytes model = read_at("000/02/raw.bin");
        uint32_t colours[16] = {0};
        for (int i = 1; i < 16; i++)
            colours[i] = random_colour(&rng, i < 4 && record_size_of(kind) == 16 ? 128 : 255);
        for (int i = 0; i < look->width * look->height; i++)
            *texel_of(page, look, i) = colours[rng_range(&rng, 0, 15)];
        assert_lacks(apply(&page, 1), "colour error");
        assert_sheet(page);
        assert_bytes(read_at("000/02/raw.bin"), model);
    }
}

DEFINE_TEST(untouched_texels_keep_their_index_and_their_word)
{
    const struct design design = design_apart(NFS5_CAR, 1, 0);
    struct art *art = design.art;
    const struct material_design *look = &art->materials[0];
    for (int i = 0; i < look->width * look->height; i++)
        art->pages[0][look->y + i / look->width][look->x + i % look->width] = (uint8_t)(i % 15);
    art->palettes[0][3] = art->palettes[0][2] | 0x8000;
    open_design(&design);
    const struct sheet page = sheet_at(PAGE);
    *texel_of(page, look, 1) = 0xFF000000;
    apply(&page, 1);
    art->pages[0][look->y][look->x + 1] = 15;
    art->palettes[0][15] = 0x8000;
    assert_bytes(read_at("000/01/raw.bin"), write_psx_bank(art));
}

DEFINE_TEST(opaque_black_stays_opaque_in_v_rally_2)
{
    const struct design design = design_apart(VR2_CAR, 1, 0);
    open_design(&design);
    const struct sheet page = sheet_at(PAGE);
    fill(page, design.art->materials, 0xFF000000);
    assert_contains(apply(&page, 1), "8 at most");
    fill(page, design.art->materials, 0xFF080000);
    assert_sheet(page);
}

DEFINE_TEST(a_shared_palette_stays_and_gives_its_nearest_colours)
{
    const struct design design = design_apart(VR2_CAR, 1, 0);
    design.art->materials[1].palette = 0;
    design.art->palettes[0][9] = 0x001D;
    open_design(&design);
    const struct sheet page = sheet_at(PAGE);
    const struct sheet palettes = sheet_at(PALETTES);
    fill(page, design.art->materials, RED);
    const char *notes = apply(&page, 1);
    assert_contains(notes, "other rectangles share a palette");
    assert_contains(notes, "16 at most");
    fill(page, design.art->materials, 0xFF0000EF);
    assert_sheet(page);
    assert_sheet(palettes);
}

DEFINE_TEST(a_material_on_the_same_texels_is_named)
{
    const struct design design = design_apart(VR2_CAR, 1, ROUGH_SHARED_RECTANGLES);
    const struct material_design *look = &design.art->materials[1];
    open_design(&design);
    const struct sheet page = sheet_at(PAGE);
    for (int i = 0; i < look->width * look->height; i++)
        *texel_of(page, look, i) = i % 2 ? RED : GREEN;
    assert_contains(apply(&page, 1),
                    PAGE ": its changed pixels are shared with material 2 of sub-block 02\n");
    assert_sheet(page);
}

DEFINE_TEST(a_later_frame_counts_as_sharing)
{
    /* Material 0 has the rectangles of materials 1 and 2 as later frames. Both get palette 1. */
    enum { ENVELOPE = 20 };
    const struct design design = design_apart(VR2_CAR, 1, ROUGH_ANIMATED);
    const struct material_design *look = &design.art->materials[1];
    struct written_model model = write_model(&design, 1, FIELD_NONE);
    size_t at = 0;
    while (get32(model.model, at + 4) != 3 || get32(model.model, at + 12) != 3 ||
           get32(model.model, at + 8) != get32(model.model, at) + 12)
        at += 4;
    const uint32_t cluts = ENVELOPE + get32(model.model, at + 8);
    set32(&model.model, cluts + 8, get32(model.model, cluts + 4));
    open_bytes("A.PAK", write_model_pak(&design, model), NULL);
    const struct sheet page = sheet_at(PAGE);
    const struct sheet palettes = sheet_at(PALETTES);
    fill(page, look, RED);
    assert_contains(apply(&page, 1), "other rectangles share a palette");
    assert_sheet(palettes);
}

DEFINE_TEST(an_atlas_repaints_the_page_with_or_without_it)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        const struct design design =
            design_apart(seed % 2 ? VR2_CAR : NFS5_CAR, seed, seed == 3 ? ROUGH_TWO_LAYERS : 0);
        open_design(&design);
        const struct sheet sheets[] = {sheet_at(ATLAS), sheet_at(PAGE)};
        const struct sheet palettes =
            sheet_at(design.art->upper_layer ? "000/01/palettes_02.png" : PALETTES);
        int row = 0;
        int shown = 0;
        while (!shown && ++row)
            for (int i = 0; i < sheets[0].width * sheets[0].height; i++)
                shown += sheets[0].pixels[i] == *sheet_pixel(palettes, 7, row);
        for (int i = 0; i < 2; i++)
            replace(sheets[i], *sheet_pixel(palettes, 7, row), RED);
        apply(sheets, seed > 4 ? 2 : 1);
        assert_sheet(sheets[0]);
        assert_sheet(sheets[1]);
        open_path("A.PAK", NULL);
        replace(sheets[1], RED, GREEN);
        assert_disagree(sheets[1], sheets[0]);
    }
}

DEFINE_TEST(swatches_and_spilt_paint_are_reported_and_change_nothing)
{
    const struct design design = design_apart(NFS5_CAR, 1, 0);
    open_design(&design);
    const struct sheet sheets[] = {sheet_at(ATLAS), sheet_at(PAGE)};
    const struct bytes bank = read_at("000/01/raw.bin");
    for (int i = 0; i < sheets[0].width * sheets[0].height; i++)
        if (sheets[0].pixels[i] && (sheets[0].pixels[i] >> 16 & 255) / 32 != 4)
            sheets[0].pixels[i] = RED;
    *sheet_pixel(sheets[1], 100, 250) = RED;
    const char *notes = apply(sheets, 2);
    assert_contains(notes, ATLAS ": its swatches");
    assert_contains(notes, PAGE ": 1 changed pixels lie outside");
    assert_bytes(read_at("000/01/raw.bin"), bank);
}

DEFINE_TEST(indices_and_palettes_apply_beside_a_page_unless_they_disagree)
{
    const struct design design = design_apart(VR2_CAR, 1, 0);
    struct art *art = design.art;
    const struct material_design *look = &art->materials[0];
    uint8_t *row = &art->pages[0][look->y][look->x];
    memcpy(row, (const uint8_t[]){1, 2, 3}, 3);
    open_design(&design);
    const struct sheet sheets[] = {sheet_at(PAGE), sheet_at(INDICES), sheet_at(PALETTES)};
    const uint32_t *colours = sheets[2].pixels;
    *texel_of(sheets[1], look, 0) = 0xFF555555;
    *texel_of(sheets[0], look, 0) = colours[6];
    assert_disagree(sheets[1], sheets[0]);
    *texel_of(sheets[0], look, 0) = colours[5];
    sheets[2].pixels[2] = GREEN;
    *texel_of(sheets[0], look, 1) = RED;
    assert_disagree(sheets[0], sheets[2]);
    *texel_of(sheets[0], look, 1) = *texel_of(sheets[0], look, 2) = GREEN;
    apply(sheets, 3);
    memcpy(row, (const uint8_t[]){5, 2, 2}, 3);
    art->palettes[0][2] = 0x03E0;
    assert_bytes(read_at("000/01/raw.bin"), write_psx_bank(art));
}

DEFINE_TEST(an_edit_that_would_unsettle_a_bank_is_refused)
{
    const struct design design = design_apart(NFS5_TRACK, 1, 0);
    struct art *art = design.art;
    struct written_model model = write_model(&design, 1, FIELD_NONE);
    const int used = art->palette_count;
    /* Only its being blank says that the spare row is the last and not the first. */
    art->palette_count += 4;
    assert_in_range(art->palette_count, 8, MOST_PALETTES);
    memset(art->palettes[used], 0, 4 * sizeof art->palettes[0]);
    model.bank = write_psx_bank(art);
    open_bytes("A.PAK", write_model_pak(&design, model), NULL);
    const struct sheet palettes = sheet_at(PALETTES);
    for (int row = used; row < art->palette_count; row++)
        *sheet_pixel(palettes, 1, row) = RED;
    const struct edited_file file = sheet_saved(palettes);
    assert_contains(try_repack("B.PAK", &file, 1).error.text,
                    "sub-block 02 would lose its colours");
    assert_int_equal(run("edentool layout A.PAK >pins.json").status, 0);
    bytes_save(file.bytes, "work/" PALETTES);
    assert_contains(run("edentool repack -o layout=pins.json A.PAK work C.PAK 2>&1").out,
                    "with 1 edit.");
}

DEFINE_TEST(a_model_that_cannot_be_read_may_share_any_palette)
{
    const struct design design = design_apart(VR2_CAR, 1, 0);
    struct block_design block = plain_block(write_model(&design, 1, FIELD_NONE));
    struct written_model broken = write_model(&design, 1, FIELD_NONE);
    memset(broken.model.data + 64, 0xFF, broken.model.size - 64);
    block.payloads[block.count++] = plain_payload(broken.model);
    open_bytes("A.PAK", write_pak(&block, 1, record_size_of(VR2_CAR), MULTIBLOC), NULL);
    const struct sheet page = sheet_at(PAGE);
    const struct sheet palettes = sheet_at(PALETTES);
    fill(page, design.art->materials, RED);
    assert_contains(apply(&page, 1), "a model that cannot be read may share a palette");
    assert_sheet(palettes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_rectangle_with_its_own_palette_takes_16_colours_exactly),
        TEST(untouched_texels_keep_their_index_and_their_word),
        TEST(opaque_black_stays_opaque_in_v_rally_2),
        TEST(a_shared_palette_stays_and_gives_its_nearest_colours),
        TEST(a_material_on_the_same_texels_is_named),
        TEST(a_later_frame_counts_as_sharing),
        TEST(an_atlas_repaints_the_page_with_or_without_it),
        TEST(swatches_and_spilt_paint_are_reported_and_change_nothing),
        TEST(indices_and_palettes_apply_beside_a_page_unless_they_disagree),
        TEST(an_edit_that_would_unsettle_a_bank_is_refused),
        TEST(a_model_that_cannot_be_read_may_share_any_palette),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
