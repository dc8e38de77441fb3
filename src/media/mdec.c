#include "media/mdec.h"

#include "media/mdec_block.h"

#include <pthread.h>

enum { ID_16_BIT = 0x3800, ID_24_BIT = 0x3000, MOST_QUANTIZER = 63, MACROBLOCK_SIDE = 16 };
/* A macroblock has Cr, Cb, and four blocks of luma. */
enum { CHROMA_BLOCKS = 2, MACROBLOCK_BLOCKS = 6 };
enum { LEVEL_BITS = 10, RUN_BITS = 6, END_OF_VERSION_2 = 0x1FF, END_OF_VERSION_3 = 0x3FF };
/* An AC code has up to 17 bits with its sign. Those of more than 11 start with seven zeros. */
enum { SHORT_BITS = 11, LONG_BITS = 17, LONG_ZEROS = 7, DC_BITS = 8 };
/* In place of a step, and past the end of any block. */
enum { STEP_END = 128, STEP_ESCAPE, STEP_INVALID };

struct ac_code {
    int16_t level;
    uint8_t step; /* to the coefficient's place, from that of the one before */
    uint8_t length;
};

struct dc_code {
    uint8_t length, value_bits;
};

/* Codes that share their first bits. The bits after those pick a run and a level from the lists. */
struct code_group {
    uint8_t prefix, prefix_length, index_bits;
    uint8_t runs[16], levels[16];
};

static const struct code_group groups[] = {
    {3, 2, 0, {0}, {1}},
    {3, 3, 0, {1}, {1}},
    {2, 3, 1, {0, 2}, {2, 1}},
    {3, 4, 1, {4, 3}, {1, 1}},
    {5, 5, 0, {0}, {3}},
    {4, 5, 3, {13, 0, 12, 11, 3, 1, 0, 10}, {1, 6, 1, 1, 2, 3, 5, 1}},
    {1, 4, 2, {7, 6, 1, 5}, {1, 1, 2, 1}},
    {1, 5, 2, {2, 9, 0, 8}, {2, 1, 4, 1}},
    {1, 7, 3, {16, 5, 0, 2, 1, 15, 14, 4}, {1, 2, 7, 3, 4, 1, 1, 2}},
    {1,
     8,
     4,
     {0, 8, 4, 0, 2, 7, 21, 20, 0, 19, 18, 1, 3, 0, 6, 17},
     {11, 2, 3, 10, 4, 2, 1, 1, 9, 1, 1, 5, 3, 8, 2, 1}},
    {1,
     9,
     4,
     {10, 9, 5, 3, 2, 1, 1, 0, 0, 0, 0, 26, 25, 24, 23, 22},
     {2, 2, 3, 4, 5, 7, 6, 15, 14, 13, 12, 1, 1, 1, 1, 1}},
    {1, 10, 4, {0}, {31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16}},
    {1,
     11,
     4,
     {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1},
     {40, 39, 38, 37, 36, 35, 34, 33, 32, 14, 13, 12, 11, 10, 9, 8}},
    {1,
     12,
     4,
     {1, 1, 1, 1, 6, 16, 15, 14, 13, 12, 11, 31, 30, 29, 28, 27},
     {18, 17, 16, 15, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1}},
};

/* Sony's quantization table, by rows of one vertical frequency. */
static const uint8_t coarseness[BLOCK_SIDE][BLOCK_SIDE] = {
    {2, 16, 19, 22, 26, 27, 29, 34},  {16, 16, 22, 24, 27, 29, 34, 37},
    {19, 22, 26, 27, 29, 34, 34, 38}, {22, 22, 26, 27, 29, 34, 37, 40},
    {22, 26, 27, 29, 32, 35, 40, 48}, {26, 27, 29, 32, 35, 40, 48, 58},
    {26, 27, 29, 34, 38, 46, 56, 69}, {27, 29, 35, 38, 46, 56, 69, 83}};

/* Each is indexed by the next bits of the stream. */
static struct ac_code short_codes[1 << SHORT_BITS], long_codes[1 << (LONG_BITS - LONG_ZEROS)];
static struct dc_code dc_codes[2][1 << DC_BITS]; /* for luma, and for chroma */

struct bits {
    const uint8_t *next;
    uint64_t held; /* from the top bit down */
    unsigned count;
};

/* What to do with the coefficient that comes at one place in a block's order. */
struct slot {
    float weight;
    uint16_t factor, place;
};

struct reader {
    struct bits bits;
    uint32_t version;
    int32_t last_dc[3]; /* of Cr, Cb and luma */
    struct slot slots[2][BLOCK_VALUES];
};

static void add_ac_code(uint32_t code, struct ac_code meaning)
{
    const bool is_long = meaning.length > SHORT_BITS;
    const unsigned spare = (unsigned)(is_long ? LONG_BITS : SHORT_BITS) - meaning.length;
    for (uint32_t i = code << spare; i < (code + 1) << spare; i++)
        (is_long ? long_codes : short_codes)[i] = meaning;
}

static void make_tables(void)
{
    /* The codes, and their lengths, that announce a difference of 0 to 8 bits. */
    static const uint8_t sizes[2][9][2] = {
        {{4, 3}, {0, 2}, {1, 2}, {5, 3}, {6, 3}, {14, 4}, {30, 5}, {62, 6}, {126, 7}},
        {{0, 2}, {1, 2}, {2, 2}, {6, 3}, {14, 4}, {30, 5}, {62, 6}, {126, 7}, {254, 8}}};
    for (size_t is_chroma = 0; is_chroma < 2; is_chroma++) {
        for (size_t size = 0; size < COUNT_OF(sizes[0]); size++) {
            const uint8_t *code = sizes[is_chroma][size];
            for (size_t i = 0; i < COUNT_OF(dc_codes[0]); i++)
                if (i >> (DC_BITS - code[1]) == code[0])
                    dc_codes[is_chroma][i] = (struct dc_code){code[1], (uint8_t)size};
        }
    }
    add_ac_code(2, (struct ac_code){0, STEP_END, 2});
    add_ac_code(1, (struct ac_code){0, STEP_ESCAPE, 6});
    add_ac_code(0, (struct ac_code){0, STEP_INVALID, 12});
    for (const struct code_group *group = groups; group < groups + COUNT_OF(groups); group++) {
        const unsigned rest = group->index_bits + 1U;
        for (uint32_t i = 0; i < 1U << rest; i++)
            add_ac_code((uint32_t)group->prefix << rest | i,
                        (struct ac_code){(int16_t)(group->levels[i / 2] * (i % 2 ? -1 : 1)),
                                         (uint8_t)(group->runs[i / 2] + 1),
                                         (uint8_t)(group->prefix_length + rest)});
    }
}

/* Coefficients come in a zigzag. With a quantizer of 0 they come by rows, and are only doubled. */
static void make_slots(struct reader *reader, uint32_t quantizer)
{
    size_t order = 0;
    for (size_t diagonal = 0; diagonal < 2 * BLOCK_SIDE - 1; diagonal++) {
        for (size_t i = 0; i <= diagonal; i++) {
            if (i >= BLOCK_SIDE || diagonal - i >= BLOCK_SIDE)
                continue;
            const size_t y = !quantizer ? order / BLOCK_SIDE : diagonal % 2 ? i : diagonal - i;
            const size_t x = !quantizer ? order % BLOCK_SIDE : diagonal - y;
            const size_t place = x * BLOCK_SIDE + y;
            for (size_t is_chroma = 0; is_chroma < 2; is_chroma++)
                reader->slots[is_chroma][order] = (struct slot){
                    mdec_block_weight(place, is_chroma),
                    (uint16_t)(quantizer ? quantizer * coarseness[y][x] : 16), (uint16_t)place};
            order++;
        }
    }
}

/* Leaves at least 56 bits. Zeros are no AC code, so reading stops within the spare bytes. */
static inline void refill(struct bits *bits)
{
    uint64_t more = 0;
    memcpy(&more, bits->next, sizeof more);
    bits->held |= be64toh(more) >> bits->count;
    bits->next += (63 - bits->count) / 8;
    bits->count |= 56;
}

static inline uint32_t peek(const struct bits *bits, unsigned count)
{
    return (uint32_t)(bits->held >> (64 - count));
}

static inline void skip(struct bits *bits, unsigned count)
{
    bits->held <<= count;
    bits->count -= count;
}

static inline uint32_t take(struct bits *bits, unsigned count)
{
    const uint32_t value = peek(bits, count);
    skip(bits, count);
    return value;
}

static inline int32_t signed_level(uint32_t value)
{
    return (int32_t)((value & 0x3FF) ^ 0x200) - 0x200;
}

/* Version 3 stores a quarter of the difference from the last block, and lets the sum wrap. */
static inline bool read_dc(struct reader *reader, struct bits *bits, size_t component, int32_t *dc)
{
    if (reader->version == 2) {
        *dc = signed_level(take(bits, LEVEL_BITS));
        return true;
    }
    const struct dc_code code = dc_codes[component < CHROMA_BLOCKS][peek(bits, DC_BITS)];
    int32_t difference = 0;
    skip(bits, code.length);
    if (code.value_bits) {
        difference = (int32_t)take(bits, code.value_bits);
        if (!(difference >> (code.value_bits - 1)))
            difference -= (1 << code.value_bits) - 1;
    }
    *dc = reader->last_dc[component] =
        signed_level((uint32_t)(reader->last_dc[component] + 4 * difference));
    return code.length != 0;
}

/* `number` is the block's place in its macroblock. */
static bool read_block(struct reader *reader, size_t number, struct mdec_block *block)
{
    static const struct mdec_block empty;
    const struct slot *slots = reader->slots[number < CHROMA_BLOCKS];
    struct bits bits = reader->bits;
    int32_t dc = 0;
    refill(&bits);
    if (!read_dc(reader, &bits, min_size(number, CHROMA_BLOCKS), &dc))
        return false;
    *block = empty;
    block->values[0] = (float)(dc * coarseness[0][0]) * slots[0].weight;
    for (size_t order = 0;;) {
        const struct ac_code *code = peek(&bits, LONG_ZEROS) ? &short_codes[peek(&bits, SHORT_BITS)]
                                                             : &long_codes[peek(&bits, LONG_BITS)];
        int32_t level = code->level;
        skip(&bits, code->length);
        order += code->step;
        if (order >= BLOCK_VALUES) {
            if (code->step != STEP_ESCAPE) {
                block->is_flat = order == STEP_END;
                reader->bits = bits;
                return code->step == STEP_END;
            }
            order = order - STEP_ESCAPE + take(&bits, RUN_BITS) + 1;
            level = signed_level(take(&bits, LEVEL_BITS));
            if (order >= BLOCK_VALUES)
                return false;
        }
        refill(&bits);
        const struct slot *slot = &slots[order];
        int32_t value = (level * slot->factor + 4) >> 3;
        if (__builtin_expect((uint32_t)(value + 0x400) >= 0x800, false))
            value = value < 0 ? -0x400 : 0x3FF;
        block->values[slot->place] = (float)value * slot->weight;
    }
}

/* Some encoders write no end code, so its absence proves nothing. Blocks before it do. */
static bool has_blocks_left(struct reader *reader)
{
    const uint32_t end = reader->version == 2 ? END_OF_VERSION_2 : END_OF_VERSION_3;
    struct mdec_block block;
    for (size_t count = 0;; count++) {
        refill(&reader->bits);
        if (peek(&reader->bits, LEVEL_BITS) == end)
            return count != 0;
        if (!read_block(reader, count % MACROBLOCK_BLOCKS, &block))
            return false;
    }
}

struct plane {
    uint8_t *samples;
    size_t width, height;
    bool is_chroma;
};

static void draw(const struct mdec_block *block, const struct plane *plane, size_t x, size_t y)
{
    if (x + BLOCK_SIDE <= plane->width && y + BLOCK_SIDE <= plane->height) {
        mdec_block_draw(block, plane->is_chroma, plane->samples + y * plane->width + x,
                        plane->width);
        return;
    }
    uint8_t samples[BLOCK_VALUES];
    mdec_block_draw(block, plane->is_chroma, samples, BLOCK_SIDE);
    for (size_t row = 0; x < plane->width && row < BLOCK_SIDE && y + row < plane->height; row++)
        memcpy(plane->samples + (y + row) * plane->width + x, samples + row * BLOCK_SIDE,
               min_size(BLOCK_SIDE, plane->width - x));
}

/* `planes` are Cr, Cb and luma. */
static bool read_macroblock(struct reader *reader, const struct plane planes[3], size_t x, size_t y)
{
    for (size_t number = 0; number < MACROBLOCK_BLOCKS; number++) {
        struct mdec_block block;
        if (!read_block(reader, number, &block))
            return false;
        if (!planes[0].samples)
            continue;
        if (number < CHROMA_BLOCKS)
            draw(&block, &planes[number], x / 2, y / 2);
        else
            draw(&block, &planes[CHROMA_BLOCKS], x + number % 2 * BLOCK_SIDE,
                 y + (number - CHROMA_BLOCKS) / 2 * BLOCK_SIDE);
    }
    return true;
}

struct mdec_header mdec_read_header(const uint8_t bytes[MDEC_HEADER_BYTES])
{
    return (struct mdec_header){load_u16(bytes + 2), load_u16(bytes + 4), load_u16(bytes + 6)};
}

bool mdec_check_header(struct mdec_header header, uint32_t width, uint32_t height,
                       struct error *error)
{
    if (header.id != ID_16_BIT && header.id != ID_24_BIT)
        return fail(error, CAUSE_VERSION, "its frames do not start with an MDEC bitstream header");
    if (header.version != 2 && header.version != 3)
        return header.quantizer == width && header.version == height
                   ? fail(error, CAUSE_VERSION, "it has the iki bitstream, not version 2 or 3")
                   : fail(error, CAUSE_VERSION, "it has bitstream version %u, not 2 or 3",
                          header.version);
    return header.quantizer <= MOST_QUANTIZER ||
           fail(error, CAUSE_VERSION, "its bitstream has a quantizer of 0x%X, which is past %d",
                header.quantizer, MOST_QUANTIZER);
}

bool mdec_decode(uint8_t *bytes, size_t size, uint32_t width, uint32_t height, uint8_t *out)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_tables);
    const struct mdec_header header = mdec_read_header(bytes);
    struct error ignored;
    if (!mdec_check_header(header, width, height, &ignored))
        return false;
    /* The bits are stored in little-endian words, from the top of each down. */
    for (size_t at = 0; at < size; at += 2)
        store_u16(bytes + at, __builtin_bswap16(load_u16(bytes + at)));
    memset(bytes + size, 0, MDEC_SPARE_BYTES);
    struct reader reader = {.bits.next = bytes + MDEC_HEADER_BYTES, .version = header.version};
    make_slots(&reader, header.quantizer);
    const size_t area = (size_t)width * height;
    const struct plane planes[] = {
        {out ? out + area + area / 4 : NULL, width / 2, height / 2, true},
        {out ? out + area : NULL, width / 2, height / 2, true},
        {out, width, height, false}};
    for (size_t x = 0; x < width; x += MACROBLOCK_SIDE)
        for (size_t y = 0; y < height; y += MACROBLOCK_SIDE)
            if (!read_macroblock(&reader, planes, x, y))
                return false;
    return !has_blocks_left(&reader);
}

void mdec_fill_black(uint32_t width, uint32_t height, uint8_t *out)
{
    const size_t area = (size_t)width * height;
    memset(out, BLACK_LUMA, area);
    memset(out + area, NO_CHROMA, area / 2);
}
