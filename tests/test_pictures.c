/* Texture banks and TIM pictures. */
#include "support/support.h"
#include "writer/media.h"
#include "writer/models.h"

static struct picture picture_at(const char *path)
{
    return decode_png(read_at(path));
}

static void assert_page(const struct design *design, const char *path, int page)
{
    const struct picture picture = picture_at(path);
    assert_int_equal(picture.width, SIDE);
    for (int i = 0; i < design->art->material_count; i++) {
        const struct material_design *look = &design->art->materials[i];
        for (int texel = 0; look->page == page && texel < look->width * look->height; texel++) {
            const int x = (look->x + texel % look->width) % SIDE;
            const int y = (look->y + texel / look->width) % SIDE;
            assert_int_equal(picture.pixels[y * SIDE + x],
                             art_texel(design, i, texel % look->width, texel / look->width));
        }
    }
}

static struct design open_design(enum model_kind kind, unsigned rough, enum field_name erased,
                                 const char *options)
{
    const struct design design = design_random(kind, &(struct rng){1}, rough, 0);
    open_bytes("A.PAK", write_model_pak(&design, write_model(&design, 1, erased)), options);
    return design;
}

DEFINE_TEST(pc_pages_keep_their_pixels_stored_or_compressed)
{
    for (int i = 0; i < 4; i++) {
        const struct design design =
            open_design(i % 2 ? PC_CAR : PC_TRACK, 0, FIELD_NONE, i / 2 ? "compress" : NULL);
        assert_string_equal(names_at("000/01"),
                            "raw.bin info.json page_00.png page_01.png page_02.png page_03.png ");
        assert_int_equal(eden_size_is_known(node_at("000/01/page_03.png")), i < 2);
        assert_page(&design, "000/01/page_03.png", 3);
        assert_int_equal(read_at("000/01/page_03.png").size < 100000, i >= 2);
        assert_ptr_equal(node_at("000/01/page_03.png"), node_at("000/02/textures/page_03.png"));
    }
}

DEFINE_TEST(mips_are_listed_on_request)
{
    open_design(PC_CAR, 0, FIELD_NONE, "mips");
    const struct picture page = picture_at("000/01/page_01.png");
    const struct picture mip = picture_at("000/01/mips/page_01_2.png");
    assert_int_equal(mip.width, 64);
    assert_int_equal(mip.pixels[5 * 64 + 9], page.pixels[20 * SIDE + 36]);
    assert_int_equal(picture_at("000/01/mips/page_03_8.png").height, 1);
    assert_false(exists("000/01/mips/page_03_9.png"));
}

DEFINE_TEST(psx_pages_are_coloured_by_the_mappings_alone)
{
    static const enum model_kind kinds[] = {VR2_CAR, NFS5_CAR, VR2_TRACK, NFS5_TRACK};
    for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
        const struct design design =
            open_design(kinds[i], ROUGH_TWO_LAYERS | ROUGH_ANIMATED, MESH_DESCRIPTORS, NULL);
        const int last = design.art->page_count - 1;
        assert_page(&design, writer_format("000/01/page_%02d.png", last), last);
        assert_false(exists(writer_format("000/01/page_%02d.png", last + 1)));
        assert_int_equal(picture_at("000/01/page_00.png").pixels[250 * SIDE + 100],
                         0xFF000000 | 0x111111U * design.art->pages[0][250][100]);
    }
}

DEFINE_TEST(a_bank_names_the_damaged_model_that_would_have_coloured_it)
{
    open_design(VR2_CAR, 0, MESH_DESCRIPTORS, NULL);
    const struct bytes pak = load_file("A.PAK");
    pak.data[number_at("000/02/info.json", "offset") + 100] ^= 1;
    open_bytes("A.PAK", pak, NULL);
    assert_contains(text_at("000/01/info.json"), "sub-block 02 cannot be read");
    assert_false(exists("000/01/page_00.png"));
}

DEFINE_TEST(a_bank_with_no_model_has_indices_and_palettes_only)
{
    struct art *art = art_new(2);
    art->palette_count = 4;
    art->pages[1][3][1] = 2;
    memcpy(art->palettes[2], (const uint16_t[]){0, 0x8000, 0x001F, 0xFC00, 0x0200}, 10);
    for (int record_size = 16; record_size <= 20; record_size += 4) {
        const uint32_t stp = record_size == 16 ? 0x80000000 : 0xFF000000;
        open_bytes("A.PAK",
                   write_simple_pak((const struct bytes[]){write_psx_bank(art)}, 1, record_size),
                   NULL);
        assert_string_equal(names_at("000/00"),
                            "raw.bin info.json indices_00.png palettes_01.png ");
        assert_int_equal(picture_at("000/00/indices_00.png").pixels[3 * 512 + 257], 0xFF222222);
        assert_memory_equal(picture_at("000/00/palettes_01.png").pixels + 32,
                            ((const uint32_t[]){0, stp, 0xFF0000FF, stp | 0xFF0000, 0xFF008400}),
                            20);
    }
}

DEFINE_TEST(a_spoiled_bank_is_reported_and_keeps_its_raw_bytes)
{
    static const struct {
        size_t from_end;
        int width;
        uint32_t value;
        const char *says;
    } faults[] = {{8, 4, 0xFFFFFF, "outside its bank"},
                  {8, 4, 8, "overlaps"},
                  {16, 2, 0x77, "unknown format 0x77"},
                  {16, 2, 4, "mixes"}};
    const struct design design = design_random(PC_CAR, &(struct rng){1}, 0, 0);
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        struct bytes bank = write_pc_bank(&design, 0);
        set_number(&bank, bank.size - faults[i].from_end, faults[i].width, faults[i].value);
        open_bytes("bank.grp", bank, NULL);
        assert_contains(text_at("error.txt"), faults[i].says);
        assert_bytes(read_at("raw.bin"), bank);
        assert_int_equal(exists("page_02.png"), i == 2);
    }
}

enum { PLAIN_PAGE = 131072, MIPPED_PAGE = 174762, TRACK_PAGES = 3, RECORD = 20 };

static struct bytes bank_header(int pages, int page_bytes)
{
    struct bytes out = {0};
    put32(&out, 8 + pages * page_bytes);
    put16(&out, pages);
    put16(&out, 2);
    return out;
}

/* Page N is blank, but for a first pixel of blue N + 1. Offsets count from `lead` bytes before. */
static struct bytes bank_of(int pages, int side, int format, size_t lead)
{
    const int page_bytes = format == 0x103 ? MIPPED_PAGE : 2 * side * side;
    struct bytes out = bank_header(pages, page_bytes);
    for (int page = 0; page < pages; page++) {
        put16(&out, 0x8001 + page);
        put_zeros(&out, (size_t)page_bytes - 2);
    }
    put32(&out, 0);
    for (int page = 0; page < pages; page++) {
        const int fields[] = {side, side, format, 1, side, side};
        for (size_t i = 0; i < LENGTH_OF(fields); i++)
            put16(&out, fields[i]);
        put32(&out, (int64_t)lead + 8 + (int64_t)page * page_bytes);
        put32(&out, page);
    }
    return out;
}

static struct bytes padded(struct bytes bytes, size_t zeros)
{
    put_zeros(&bytes, zeros);
    return bytes;
}

static void open_group(struct bytes before, struct bytes bank, struct bytes after)
{
    struct bytes payload = {0};
    put_bytes(&payload, before);
    put_bytes(&payload, bank);
    put_bytes(&payload, after);
    open_bytes("bank.grp", write_envelope(1, 16, payload), NULL);
}

static void assert_track_pages(int count)
{
    assert_false(exists("error.txt"));
    assert_int_equal(number_at("info.json", "pages"), count);
    for (uint32_t page = 0; page < TRACK_PAGES; page++) {
        const struct picture picture = picture_at(writer_format("page_%02u.png", page));
        assert_int_equal(picture.width, SIDE);
        assert_int_equal(picture.pixels[0], 0xFF000000 | (page + 1) << 19);
    }
}

DEFINE_TEST(page_offsets_count_from_the_bank_or_from_the_envelope)
{
    const struct bytes none = {0};
    for (int format = 3; format <= 0x103; format += 0x100) {
        for (size_t lead = 0; lead <= 62; lead += 62) {
            open_group(padded(none, 62), bank_of(TRACK_PAGES, SIDE, format, lead), none);
            assert_track_pages(TRACK_PAGES);
        }
        open_group(padded(none, 62), bank_of(TRACK_PAGES, SIDE, format, 30), none);
        assert_contains(text_at("error.txt"), "first pixel");
    }
}

DEFINE_TEST(data_that_resembles_a_bank_never_costs_the_true_one)
{
    const struct bytes none = {0};
    struct bytes spoiled = bank_of(1, SIDE, 3, 0);
    set32(&spoiled, spoiled.size - 8, 99);
    struct bytes size_word = {0};
    put32(&size_word, 4 + 8 + TRACK_PAGES * PLAIN_PAGE);
    const struct bytes decoys[] = {
        bank_header(40, PLAIN_PAGE),                              /* its table lies past the end */
        bank_header(1, PLAIN_PAGE),                               /* or in blank pixels */
        padded(bank_header(TRACK_PAGES, PLAIN_PAGE), RECORD - 8), /* or over the true table */
        size_word,
        spoiled,
        bank_of(1, 16, 4, 0), /* sound, but for the PlayStation */
    };
    for (size_t i = 0; i < LENGTH_OF(decoys); i++) {
        open_group(none, bank_of(TRACK_PAGES, SIDE, 3, 0), decoys[i]);
        assert_track_pages(TRACK_PAGES);
        for (size_t lead = 0; lead <= decoys[i].size; lead += decoys[i].size) {
            open_group(decoys[i], bank_of(TRACK_PAGES, SIDE, 3, lead), padded(none, 300));
            assert_track_pages(TRACK_PAGES);
        }
    }
    open_group(bank_of(1, 16, 3, 0), bank_of(TRACK_PAGES, SIDE, 3, 0), none);
    assert_track_pages(TRACK_PAGES + 1);
    open_group(decoys[0], bank_of(1, 64, 4, 0), decoys[0]);
    assert_string_equal(names_at(""), "raw.bin info.json indices_00.png ");
}

DEFINE_TEST(a_damaged_bank_in_a_group_is_an_error_whatever_stands_beside_it)
{
    const struct bytes none = {0};
    const struct bytes neighbours[] = {none, bank_of(1, 16, 3, 0), bank_of(1, 16, 4, 0),
                                       bank_of(1, SIDE, 3, 0)};
    for (size_t i = 0; i < LENGTH_OF(neighbours); i++) {
        for (size_t record = 0; record < TRACK_PAGES; record++) {
            struct bytes bank = bank_of(TRACK_PAGES, SIDE, 3, 0);
            set32(&bank, bank.size - record * RECORD - 8, 0xFFFFFF);
            open_group(neighbours[i], bank, neighbours[i]);
            assert_string_equal(names_at(""), "raw.bin info.json error.txt ");
        }
    }
    struct bytes cut = bank_of(TRACK_PAGES, SIDE, 3, 0);
    cut.size -= 100;
    open_group(neighbours[1], cut, none);
    assert_contains(text_at("error.txt"), "lies outside the resource");
}

DEFINE_TEST(tim_decodes_in_all_four_modes)
{
    struct bytes clut = {0};
    for (int i = 0; i < 256; i++)
        put16(&clut, i == 0x21 ? 0x83E0 : i);
    const struct bytes pixels = bytes_of("\x21\x00\x1F\x80\x05\x06", 6);
    const struct {
        int mode;
        bool has_clut;
        uint32_t width, first[2];
    } cases[] = {
        {0, true, 12, {0xFF000008, 0xFF000010}},  {1, true, 6, {0xFF00FF00, 0}},
        {2, false, 3, {0xFF000808, 0xFF0000FF}},  {3, false, 2, {0xFF1F0021, 0xFF060580}},
        {0, false, 12, {0xFF111111, 0xFF222222}}, {1, false, 6, {0xFF212121, 0xFF000000}},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        struct bytes tim =
            write_tim(cases[i].mode, cases[i].has_clut ? clut : (struct bytes){0}, pixels, 3);
        /* Real files have junk in the flags, and wrong lengths. */
        tim.data[5] = 0xF6;
        set32(&tim, tim.size - 18, 7);
        open_bytes("a.tim", tim, NULL);
        assert_int_equal(picture_at("image.png").width, cases[i].width);
        assert_memory_equal(picture_at("image.png").pixels, cases[i].first, 8);
    }
}

DEFINE_TEST(a_tim_stands_beside_its_file_with_every_palette)
{
    struct bytes clut = {0};
    for (int i = 0; i < 32; i++)
        put16(&clut, i);
    struct bytes tim = write_tim(0, clut, bytes_of("\1\0", 2), 1);
    bytes_save(tim, "game/LOGO.TIM");
    tim.size--;
    bytes_save(tim, "game/CUT.TIM");
    open_path("game", NULL);
    assert_string_equal(names_at(""),
                        "CUT.TIM CUT.TIM.error.txt LOGO.TIM LOGO.TIM.d LOGO.TIM.png ");
    assert_true(eden_size_is_known(node_at("LOGO.TIM.png")));
    assert_string_equal(names_at("LOGO.TIM.d"), "palette_00.png palette_01.png ");
    assert_int_equal(picture_at("LOGO.TIM.png").pixels[0], 0xFF000008);
    assert_int_equal(picture_at("LOGO.TIM.d/palette_01.png").pixels[0], 0xFF00008C);
    assert_contains(text_at("CUT.TIM.error.txt"), "cut short");
}

DEFINE_TEST(every_tim_of_a_file_is_shown)
{
    struct rng rng = {1};
    const struct bytes tims[] = {write_tim(2, (struct bytes){0}, rng_bytes(&rng, 18), 3),
                                 write_tim(0, rng_bytes(&rng, 64), rng_bytes(&rng, 20), 2),
                                 write_tim(1, rng_bytes(&rng, 512), rng_bytes(&rng, 8), 4)};
    open_bytes("a.tim", tims[1], NULL);
    const struct bytes variant = read_at("palette_01.png");
    open_bytes("a.tim", tims[2], NULL);
    const struct bytes last = read_at("image.png");
    static const size_t alignments[] = {1, 4, 16, 2048};
    for (size_t i = 0; i < LENGTH_OF(alignments); i++) {
        struct bytes file = {0};
        for (size_t k = 0; k < LENGTH_OF(tims); k++) {
            while (file.size % alignments[i])
                put8(&file, alignments[i] == 16 ? 0 : 0xCD);
            put_bytes(&file, tims[k]);
        }
        bytes_save(file, "game/ALL.TIM");
        file.size--;
        bytes_save(file, "game/CUT.TIM");
        open_path("game", NULL);
        assert_string_equal(names_at("ALL.TIM.d"), "image.png image_2.png image_2_palette_00.png "
                                                   "image_2_palette_01.png image_3.png ");
        assert_bytes(read_at("ALL.TIM.png"), read_at("ALL.TIM.d/image.png"));
        assert_bytes(read_at("ALL.TIM.d/image_2_palette_01.png"), variant);
        assert_bytes(read_at("ALL.TIM.d/image_3.png"), last);
        assert_true(exists("CUT.TIM.d/image_2.png"));
        assert_contains(text_at("CUT.TIM.d/error.txt"), "picture 3: the TIM is cut short");
    }
}

DEFINE_TEST(tims_past_the_limit_are_reported)
{
    struct bytes file = {0};
    for (int i = 0; i < 1025; i++)
        put_bytes(&file, write_tim(2, (struct bytes){0}, bytes_of("ab", 2), 1));
    open_bytes("a.tim", file, NULL);
    assert_true(exists("image_1024.png"));
    assert_false(exists("image_1025.png"));
    assert_contains(text_at("error.txt"), "limit of 1024");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(pc_pages_keep_their_pixels_stored_or_compressed),
        TEST(mips_are_listed_on_request),
        TEST(psx_pages_are_coloured_by_the_mappings_alone),
        TEST(a_bank_names_the_damaged_model_that_would_have_coloured_it),
        TEST(a_bank_with_no_model_has_indices_and_palettes_only),
        TEST(a_spoiled_bank_is_reported_and_keeps_its_raw_bytes),
        TEST(page_offsets_count_from_the_bank_or_from_the_envelope),
        TEST(data_that_resembles_a_bank_never_costs_the_true_one),
        TEST(a_damaged_bank_in_a_group_is_an_error_whatever_stands_beside_it),
        TEST(tim_decodes_in_all_four_modes),
        TEST(a_tim_stands_beside_its_file_with_every_palette),
        TEST(every_tim_of_a_file_is_shown),
        TEST(tims_past_the_limit_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
