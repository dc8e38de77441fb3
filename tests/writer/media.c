#include "writer/media.h"

#include <math.h>

enum { FRAME_SAMPLES = 28, MODE2 = 2336 };

struct bytes make_tone(int rate, int samples, double from_hertz, double to_hertz)
{
    struct bytes pcm = {0};
    double phase = 0;
    for (int i = 0; i < samples; i++) {
        const double along = (double)i / samples;
        phase += 2 * M_PI * (from_hertz + (to_hertz - from_hertz) * along) / rate;
        put16(&pcm, lround(11000 * fmin(1, 20 * fmin(along, 1 - along)) *
                           (sin(phase) + sin(2 * phase) / 2 + sin(3 * phase) / 3)));
    }
    return pcm;
}

struct bytes write_riff(struct bytes pcm, int rate)
{
    struct bytes out = bytes_of_text("RIFF");
    put32(&out, 36 + (int64_t)pcm.size);
    put_text(&out, "WAVEfmt ");
    put32(&out, 16);
    put32(&out, 0x10001);
    put32(&out, rate);
    put32(&out, 2 * (int64_t)rate);
    put32(&out, 0x100002);
    put_text(&out, "data");
    put32(&out, (int64_t)pcm.size);
    put_bytes(&out, pcm);
    return out;
}

struct bytes write_vag_frames(struct bytes frames, int rate, bool with_magic)
{
    struct bytes out = bytes_of(with_magic ? "VAGp" : "\0\0\0", 4);
    put_zeros(&out, 8);
    put32(&out, __builtin_bswap32((uint32_t)frames.size));
    put32(&out, __builtin_bswap32((uint32_t)rate));
    put_align(&out, 48);
    put_bytes(&out, frames);
    return out;
}

struct bytes write_vag(struct bytes pcm, int rate, bool with_magic)
{
    struct bytes frames = {0};
    for (size_t first = 0; 2 * (first + FRAME_SAMPLES) <= pcm.size; first += FRAME_SAMPLES) {
        put16(&frames, 0);
        for (size_t i = first; i < first + FRAME_SAMPLES; i += 2)
            put8(&frames, pcm.data[2 * i + 1] >> 4 | (pcm.data[2 * i + 3] & 0xF0));
    }
    return write_vag_frames(frames, rate, with_magic);
}

struct bytes write_stereo_vag(const struct bytes sides[2], size_t block, bool has_two_headers,
                              bool is_padded)
{
    struct bytes out = {0};
    if (!has_two_headers) {
        put_data(&out, sides[0].data, 48);
        out.data[3] = 'i';
        set32(&out, 8, (int64_t)block);
        put_align(&out, 2048);
    }
    for (size_t at = has_two_headers ? 0 : 48; at < sides[0].size; at += block) {
        const size_t length = sides[0].size - at < block ? sides[0].size - at : block;
        for (int side = 0; side < 2; side++) {
            put_data(&out, sides[side].data + at, length);
            put_zeros(&out, is_padded ? block - length : 0);
        }
    }
    return out;
}

struct bytes write_sound_group(const struct bytes *samples, int count, size_t alignment)
{
    struct bytes out = {0};
    put32(&out, 1);
    put32(&out, 6);
    put32(&out, count);
    for (int i = 0; i < count; i++) {
        put_align(&out, alignment);
        put32(&out, 3 << 16 | (10 + i));
        put32(&out, (int64_t)samples[i].size);
        put_bytes(&out, samples[i]);
    }
    return out;
}

static void put_subheader(struct bytes *out, int channel, int submode, int coding)
{
    for (int copy = 0; copy < 2; copy++)
        put32(out, 1 | channel << 8 | submode << 16 | coding << 24);
}

void put_xa_sector(struct bytes *out, struct rng *rng, int channel, int coding)
{
    put_subheader(out, channel, 0x64, coding);
    for (int group = 0; group < 18; group++) {
        for (int half = 0; half < 2; half++) {
            int64_t parameters = 0;
            for (int i = 0; i < 4; i++)
                parameters = parameters << 8 | rng_range(rng, 0, 3) << 4 | rng_range(rng, 3, 8);
            put32(out, parameters);
            put32(out, parameters);
        }
        for (int i = 0; i < FRAME_SAMPLES; i++)
            put32(out, rng_next(rng));
    }
    put_align(out, MODE2);
}

void put_video_sector(struct bytes *out, int frame)
{
    /* Six blocks, each a DC of zero in ten bits and the end code 10; then the end of the frame. */
    static const uint16_t header[] = {32, 0x3800, 1, 2};
    static const uint16_t bits[] = {0x0020, 0x0200, 0x2002, 0x0020, 0x027F, 0xC000};
    put_subheader(out, 0, 0x48, 0);
    put32(out, 0x80010160);
    put32(out, 1 << 16);
    put32(out, frame + 1);
    put32(out, sizeof header + sizeof bits);
    put32(out, 16 | 16 << 16);
    for (int copy = 0; copy < 2; copy++) {
        for (size_t i = 0; i < LENGTH_OF(header); i++)
            put16(out, header[i]);
        put_zeros(out, copy ? 0 : 4);
    }
    for (size_t i = 0; i < LENGTH_OF(bits); i++)
        put16(out, bits[i]);
    put_align(out, MODE2);
}

static void put_tim_block(struct bytes *out, struct bytes data, size_t words)
{
    put32(out, 12 + (int64_t)data.size);
    put32(out, 0);
    put16(out, (int64_t)words);
    put16(out, (int64_t)(data.size / 2 / words));
    put_bytes(out, data);
}

struct bytes write_tim(int mode, struct bytes clut, struct bytes pixels, int words)
{
    struct bytes out = {0};
    put32(&out, 0x10);
    put32(&out, mode | (clut.size ? 8 : 0));
    if (clut.size)
        put_tim_block(&out, clut, mode == 0 ? 16 : 256);
    put_tim_block(&out, pixels, (size_t)words);
    return out;
}
