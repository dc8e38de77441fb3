#include "writer/chd.h"
#include "writer/sectors.h"

#include <FLAC/stream_encoder.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { RAW = 2352, PARITY_AT = 0x81C };

void put_bits(struct bit_stream *out, size_t width, uint64_t value)
{
    for (; width--; out->count++) {
        if (out->count % 8 == 0)
            put8(&out->bytes, 0);
        out->bytes.data[out->count / 8] |= (uint8_t)((value >> width & 1) << (7 - out->count % 8));
    }
}

static void insist(bool holds)
{
    if (!holds)
        abort();
}

static struct bytes room_for(struct bytes plain)
{
    struct bytes out = {0};
    put_zeros(&out, 2 * plain.size + 1024);
    return out;
}

/* A zlib stream without its header and its checksum. */
static struct bytes deflated(struct bytes plain)
{
    const struct bytes out = room_for(plain);
    uLongf size = out.size;
    insist(compress(out.data, &size, plain.data, plain.size) == Z_OK);
    return bytes_of(out.data + 2, size - 6);
}

static struct bytes as_lzma(struct bytes plain)
{
    const struct bytes out = room_for(plain);
    lzma_options_lzma options;
    lzma_lzma_preset(&options, 0);
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    size_t size = 0;
    insist(lzma_raw_buffer_encode(filters, NULL, plain.data, plain.size, out.data, &size,
                                  out.size) == LZMA_OK);
    return bytes_of(out.data, size);
}

static struct bytes as_zstd(struct bytes plain)
{
    const struct bytes out = room_for(plain);
    const size_t size = ZSTD_compress(out.data, out.size, plain.data, plain.size, 1);
    insist(!ZSTD_isError(size));
    return bytes_of(out.data, size);
}

static FLAC__StreamEncoderWriteStatus keep_frames(const FLAC__StreamEncoder *encoder,
                                                  const FLAC__byte *data, size_t size,
                                                  uint32_t samples, uint32_t frame, void *out)
{
    (void)encoder;
    (void)frame;
    put_data(out, data, samples ? size : 0);
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

static struct bytes as_flac(struct bytes plain, bool is_big_endian)
{
    struct bytes out = {0};
    FLAC__int32 *samples = NEW(FLAC__int32, plain.size / 2);
    for (size_t i = 0; i < plain.size / 2; i++)
        samples[i] =
            (int16_t)(plain.data[2 * i + !is_big_endian] << 8 | plain.data[2 * i + is_big_endian]);
    uint32_t block = (uint32_t)plain.size / 4;
    while (block > RAW)
        block /= 2;
    FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
    insist(encoder && FLAC__stream_encoder_set_blocksize(encoder, block) &&
           FLAC__stream_encoder_init_stream(encoder, keep_frames, NULL, NULL, NULL, &out) ==
               FLAC__STREAM_ENCODER_INIT_STATUS_OK &&
           FLAC__stream_encoder_process_interleaved(encoder, samples, (uint32_t)plain.size / 4) &&
           FLAC__stream_encoder_finish(encoder));
    FLAC__stream_encoder_delete(encoder);
    return out;
}

/* Byte 0 gets 7 bits, the next two get 9, and the rest 8. */
static struct bytes as_huffman(struct bytes plain)
{
    /* Two bits each for a repeat and for the lengths 7, 8 and 9. Then those lengths, where the
     * repeat stands for 9 + 243 more. */
    static const uint8_t fields[][2] = {{3, 2}, {3, 7}, {3, 2}, {3, 2}, {3, 2}, {3, 7},  {2, 1},
                                        {2, 3}, {2, 3}, {2, 2}, {2, 0}, {3, 7}, {8, 243}};
    struct bit_stream out = {0};
    for (size_t i = 0; i < LENGTH_OF(fields); i++)
        put_bits(&out, fields[i][0], fields[i][1]);
    for (size_t i = 0; i < plain.size; i++) {
        const unsigned byte = plain.data[i];
        put_bits(&out,
                 byte == 0  ? 7
                 : byte < 3 ? 9
                            : 8,
                 byte == 0  ? 127
                 : byte < 3 ? byte - 1
                            : byte - 2);
    }
    return out.bytes;
}

static bool is(const char *codec, const char *tag)
{
    return strncmp(codec, tag, strlen(tag)) == 0;
}

static struct bytes pack_cd_hunk(const char *codec, struct bytes frames)
{
    const size_t count = frames.size / CHD_FRAME_BYTES;
    struct bytes sectors = {0}, subcode = {0}, out = {0};
    put_zeros(&out, (count + 7) / 8);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *frame = frames.data + i * CHD_FRAME_BYTES;
        put_data(&sectors, frame, RAW);
        put_data(&subcode, frame + RAW, CHD_FRAME_BYTES - RAW);
        if (!is(codec, "cdfl") && has_right_parity(frame)) {
            out.data[i / 8] |= (uint8_t)(1 << i % 8);
            memset(sectors.data + i * RAW, 0, 12);
            memset(sectors.data + i * RAW + PARITY_AT, 0, RAW - PARITY_AT);
        }
    }
    if (is(codec, "cdfl")) {
        out = as_flac(sectors, true);
    } else {
        const struct bytes packed = (is(codec, "cdlz")   ? as_lzma
                                     : is(codec, "cdzs") ? as_zstd
                                                         : deflated)(sectors);
        put_big(&out, frames.size < 65536 ? 2 : 3, packed.size);
        put_bytes(&out, packed);
    }
    put_bytes(&out, (is(codec, "cdzs") ? as_zstd : deflated)(subcode));
    return out;
}

struct bytes pack_hunk(const char *codec, struct bytes frames)
{
    if (is(codec, "cd"))
        return pack_cd_hunk(codec, frames);
    if (is(codec, "flac")) {
        const bool is_big_endian = frames.data[20] % 2;
        struct bytes out = bytes_of_text(is_big_endian ? "B" : "L");
        put_bytes(&out, as_flac(frames, is_big_endian));
        return out;
    }
    return is(codec, "lzma")   ? as_lzma(frames)
           : is(codec, "zlib") ? deflated(frames)
           : is(codec, "zstd") ? as_zstd(frames)
           : is(codec, "huff") ? as_huffman(frames)
                               : frames;
}
