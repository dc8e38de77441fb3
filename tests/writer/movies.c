#include "writer/movies.h"

#include "writer/media.h"

#include <math.h>
#include <stdlib.h>

enum { MODE2 = 2336, PART = 2016 };

/* clang-format off */
/* The codes of MPEG-1, for each run and then each level from 1, as 0xLLCC: length and code. */
static const uint16_t codes[32][40] = {
    {0x203, 0x404, 0x505, 0x706, 0x826, 0x821, 0xA0A, 0xC1D, 0xC18, 0xC13, 0xC10, 0xD1A, 0xD19, 0xD18,
     0xD17, 0xE1F, 0xE1E, 0xE1D, 0xE1C, 0xE1B, 0xE1A, 0xE19, 0xE18, 0xE17, 0xE16, 0xE15, 0xE14, 0xE13,
     0xE12, 0xE11, 0xE10, 0xF18, 0xF17, 0xF16, 0xF15, 0xF14, 0xF13, 0xF12, 0xF11, 0xF10},
    {0x303, 0x606, 0x825, 0xA0C, 0xC1B, 0xD16, 0xD15, 0xF1F, 0xF1E, 0xF1D, 0xF1C, 0xF1B, 0xF1A, 0xF19,
     0x1013, 0x1012, 0x1011, 0x1010},
    {0x405, 0x704, 0xA0B, 0xC14, 0xD14}, {0x507, 0x824, 0xC1C, 0xD13}, {0x506, 0xA0F, 0xC12},
    {0x607, 0xA09, 0xD12}, {0x605, 0xC1E, 0x1014}, {0x604, 0xC15}, {0x707, 0xC11}, {0x705, 0xD11},
    {0x827, 0xD10}, {0x823, 0x101A}, {0x822, 0x1019}, {0x820, 0x1018}, {0xA0E, 0x1017},
    {0xA0D, 0x1016}, {0xA08, 0x1015}, {0xC1F}, {0xC1A}, {0xC19}, {0xC17}, {0xC16}, {0xD1F}, {0xD1E},
    {0xD1D}, {0xD1C}, {0xD1B}, {0x101F}, {0x101E}, {0x101D}, {0x101C}, {0x101B}};

/* Each coefficient's turn in the stream, by rows; and the step of each turn. */
static const int turns[64] = {
     0,  1,  5,  6, 14, 15, 27, 28,  2,  4,  7, 13, 16, 26, 29, 42,  3,  8, 12, 17, 25, 30, 41, 43,
     9, 11, 18, 24, 31, 40, 44, 53, 10, 19, 23, 32, 39, 45, 52, 54, 20, 22, 33, 38, 46, 51, 55, 60,
    21, 34, 37, 47, 50, 56, 59, 61, 35, 36, 48, 49, 57, 58, 62, 63};
static const int steps[64] = {
     2, 16, 16, 19, 16, 19, 22, 22, 22, 22, 22, 22, 26, 24, 26, 27, 27, 27, 26, 26, 26, 26, 27, 27,
    27, 29, 29, 29, 34, 34, 34, 29, 29, 29, 27, 27, 29, 29, 32, 32, 34, 34, 37, 38, 37, 35, 35, 34,
    35, 38, 38, 40, 40, 40, 48, 48, 46, 46, 56, 56, 58, 69, 69, 83};
/* clang-format on */

struct stream {
    struct bytes out;
    int used; /* bits of the last word */
};

static void put_bits(struct stream *stream, int count, int value)
{
    while (count--) {
        if (stream->used % 16 == 0)
            put16(&stream->out, 0);
        const int place = 15 - stream->used++ % 16;
        stream->out.data[stream->out.size - 2 + (size_t)place / 8] |=
            (uint8_t)(((unsigned)value >> count & 1) << place % 8);
    }
}

static void put_difference(struct stream *stream, int difference, bool is_luma)
{
    static const char *const prefixes[2][9] = {
        {"00", "01", "10", "110", "1110", "11110", "111110", "1111110", "11111110"},
        {"100", "00", "01", "101", "110", "1110", "11110", "111110", "1111110"}};
    int size = 0;
    while (abs(difference) >> size)
        size++;
    for (const char *bit = prefixes[is_luma][size]; *bit; bit++)
        put_bits(stream, 1, *bit - '0');
    put_bits(stream, size, difference < 0 ? difference - 1 : difference);
}

static void put_ac(struct stream *stream, const int levels[64], bool only_escapes)
{
    for (int turn = 1, run = 0; turn < 64; turn++, run++) {
        const int level = levels[turn];
        if (!level)
            continue;
        const int code =
            only_escapes || run > 31 || abs(level) > 40 ? 0 : codes[run][abs(level) - 1];
        if (code)
            put_bits(stream, (code >> 8) + 1, (code & 255) << 1 | (level < 0));
        else
            put_bits(stream, 22, 1 << 16 | run << 10 | (level & 1023));
        run = -1;
    }
    put_bits(stream, 2, 2);
}

static int count_blocks(struct frame_design design)
{
    return (design.width + 15) / 16 * ((design.height + 15) / 16) * 6;
}

struct bytes write_mdec_levels(struct frame_design design, const int *levels)
{
    struct stream stream = {0};
    int last[3] = {0};
    put32(&stream.out, 0x38000020);
    put16(&stream.out, design.quantizer);
    put16(&stream.out, design.version);
    for (int block = 0; block < count_blocks(design); block++, levels += 64) {
        const int component = block % 6 < 2 ? block % 6 : 2;
        const int quarter = (int)fmin(127, round(levels[0] / 4.0));
        if (design.version == 3)
            put_difference(&stream, quarter - last[component], component == 2);
        else
            put_bits(&stream, 10, levels[0]);
        last[component] = quarter;
        put_ac(&stream, levels, design.only_escapes);
    }
    put_bits(&stream, 10, design.version == 3 ? 0x3FF : 0x1FF);
    put_align(&stream.out, 4);
    return stream.out;
}

/* A black corner, a white one, and waves that move. */
int scene_sample(int frame, int plane, int x, int y)
{
    if (plane)
        return (int)lround(128 + 60 * sin(plane == 1 ? 0.3 * x + frame : 0.2 * y - frame));
    if (x < 16 && y < 8)
        return x < 8 ? 0 : 255;
    return (int)lround(128 + 70 * sin(0.4 * x + 0.1 * y + frame) + 30 * sin(0.05 * x * y));
}

static void transform(int frame, int plane, int left, int top, int quantizer, int levels[64])
{
    double samples[64];
    double waves[8][8];
    for (int i = 0; i < 64; i++) {
        const int row = i / 8;
        samples[i] = scene_sample(frame, plane, left + i % 8, top + row) - 128;
        waves[row][i % 8] = cos((2 * (i % 8) + 1) * row * M_PI / 16) * (row ? 0.5 : sqrt(0.125));
    }
    for (int k = 0; k < 64; k++) {
        double sum = 0;
        for (int i = 0; i < 64; i++)
            sum += samples[i] * waves[k % 8][i % 8] * waves[k / 8][i / 8];
        levels[turns[k]] = (int)lround(sum / steps[turns[k]] * (k ? 8.0 / quantizer : 1));
    }
}

struct bytes write_mdec_scene(struct frame_design design, int frame)
{
    int *const levels = NEW(int, 64 * count_blocks(design));
    int *block = levels;
    for (int x = 0; x < design.width; x += 16) {
        for (int y = 0; y < design.height; y += 16) {
            for (int plane = 2; plane; plane--, block += 64)
                transform(frame, plane, x / 2, y / 2, design.quantizer, block);
            for (int i = 0; i < 4; i++, block += 64)
                transform(frame, 0, x + i % 2 * 8, y + i / 2 * 8, design.quantizer, block);
        }
    }
    return write_mdec_levels(design, levels);
}

static void put_part(struct bytes *out, struct frame_design design, struct bytes frame, int number,
                     size_t part)
{
    const size_t rest = frame.size - part * PART;
    put32(out, 0x480001);
    put32(out, 0x480001);
    put32(out, 0x80010160);
    put16(out, (int64_t)part);
    put16(out, (int64_t)((frame.size + PART - 1) / PART));
    put32(out, number);
    put32(out, (int64_t)frame.size);
    put16(out, design.width);
    put16(out, design.height);
    put_data(out, frame.data, 8);
    put32(out, 0);
    put_data(out, frame.data + part * PART, rest < PART ? rest : PART);
    put_align(out, MODE2);
}

struct bytes write_str(struct str_design design, const struct bytes *frames)
{
    struct bytes out = {0};
    struct rng rng = {1};
    double end = 0;
    for (int i = 0, sector = 0; i < design.frame_count; i++) {
        const struct bytes frame = frames ? frames[i] : write_mdec_scene(design.frame, i);
        end += design.period * (design.slows_at && i >= design.slows_at ? 2 : 1);
        for (size_t part = 0; part * PART < frame.size || sector < end - 0.01; sector++) {
            if (design.stride && sector >= design.first_sound &&
                (sector - design.first_sound) % design.stride == 0)
                put_xa_sector(&out, &rng, 0, design.coding);
            else if (part * PART < frame.size)
                put_part(&out, design.frame, frame, i + 1, part++);
            else
                put_zeros(&out, MODE2);
        }
    }
    return out;
}
