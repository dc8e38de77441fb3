/* Envelopes and texture banks. */
#include "writer/models.h"

#include <string.h>

struct bytes write_envelope(int first, int type, struct bytes payload)
{
    struct bytes out = {0};
    const int64_t words[] = {first, type, 1, 0, (int64_t)payload.size - 4};
    for (size_t i = 0; i < LENGTH_OF(words); i++)
        put32(&out, words[i]);
    put_bytes(&out, payload);
    return out;
}

struct bytes write_group(int first, const char *build_path, struct bytes payload)
{
    struct bytes inner = bytes_of(build_path, strlen(build_path) + 1);
    put_align(&inner, 4);
    put_bytes(&inner, payload);
    return write_envelope(first, 16, inner);
}

struct bank_writer {
    struct bytes pixels, table;
    int count;
};

static void begin_upload(struct bank_writer *bank, int width, int height, int format, int levels)
{
    const int fields[] = {width, height, format, levels, width, height};
    put_zeros(&bank->pixels, bank->count++ ? 0 : 8);
    for (size_t i = 0; i < LENGTH_OF(fields); i++)
        put16(&bank->table, fields[i]);
    put32(&bank->table, (int64_t)bank->pixels.size);
    put32(&bank->table, bank->count - 1);
}

static struct bytes finish_bank(struct bank_writer *bank)
{
    set32(&bank->pixels, 0, (int64_t)bank->pixels.size);
    set32(&bank->pixels, 4, bank->count | 1 << 16);
    put32(&bank->pixels, 0);
    put_bytes(&bank->pixels, bank->table);
    return bank->pixels;
}

static const uint32_t *paint_page(const struct design *design, int page, int grain)
{
    uint32_t *colours = NEW(uint32_t, SIDE * SIDE);
    struct rng rng = {design->art->palettes[1][1] + (uint64_t)page};
    for (int i = 0; i < SIDE * SIDE; i++)
        colours[i] = 0xFF000000 | 0x0B0905U * design->art->pages[page][i / SIDE][i % SIDE];
    for (int i = 0; i < design->art->material_count; i++) {
        const struct material_design *look = &design->art->materials[i];
        for (int texel = 0; look->page == page && texel < look->width * look->height; texel++)
            colours[(look->y + texel / look->width) * SIDE + look->x + texel % look->width] =
                art_texel(design, i, texel % look->width, texel / look->width);
    }
    for (int i = 0; grain && i < SIDE * SIDE; i++)
        if (rng_chance(&rng, grain))
            colours[i] ^= rng_next(&rng) & 0x1F1F1F;
    return colours;
}

struct bytes write_pc_bank(const struct design *design, int grain)
{
    struct bank_writer bank = {0};
    for (int page = 0; page < design->art->page_count; page++) {
        const uint32_t *colours = paint_page(design, page, grain);
        begin_upload(&bank, SIDE, SIDE, design->kind == PC_CAR ? 0x106 : 0x103, 9);
        for (int step = 1; step <= SIDE; step *= 2) {
            for (int y = 0; y < SIDE; y += step) {
                for (int x = 0; x < SIDE; x += step) {
                    const uint32_t c = colours[y * SIDE + x];
                    if (design->kind == PC_CAR)
                        put32(&bank.pixels, c);
                    else
                        put16(&bank.pixels, c >> 31 << 15 | (c >> 3 & 31) << 10 |
                                                (c >> 11 & 31) << 5 | (c >> 19 & 31));
                }
            }
        }
    }
    return design->kind == PC_CAR
               ? write_envelope(1, 1, finish_bank(&bank))
               : write_group(1, "GRP\\Track\\special\\isle\\day\\SS01tex.grp", finish_bank(&bank));
}

struct bytes write_psx_bank(const struct art *art)
{
    struct bank_writer bank = {0};
    for (int layer = 0; layer <= (art->upper_layer != NULL); layer++) {
        page_indices *pages = layer ? art->upper_layer : art->pages;
        begin_upload(&bank, art->page_count * SIDE / 4, SIDE, 4, 0);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < art->page_count * SIDE; x += 2)
                put8(&bank.pixels,
                     pages[x / SIDE][y][x % SIDE] | pages[x / SIDE][y][x % SIDE + 1] << 4);
    }
    begin_upload(&bank, 64, art->palette_count / 4, 16, 0);
    for (int i = 0; i < 16 * art->palette_count; i++)
        put16(&bank.pixels, art->palettes[i / 16][i % 16]);
    return write_envelope(1, 1, finish_bank(&bank));
}

struct bytes write_support(enum support_kind kind)
{
    enum { WORDS = 16, ROWS = 32 };
    static const char path[] = "GRP\\Track\\support.grp";
    struct rng rng = {1};
    if (kind == SUPPORT_TAGGED_0)
        return write_group(0, path, rng_bytes(&rng, 600));
    struct bank_writer bank = {0};
    begin_upload(&bank, WORDS, ROWS, 4, 0);
    put_bytes(&bank.pixels, rng_bytes(&rng, sizeof(uint16_t[ROWS][WORDS])));
    begin_upload(&bank, WORDS, 1, 16, 0);
    put_bytes(&bank.pixels, rng_bytes(&rng, sizeof(uint16_t[WORDS])));
    return write_group(1, path, finish_bank(&bank));
}
