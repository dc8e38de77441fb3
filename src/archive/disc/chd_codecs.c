#include "archive/disc/chd_codecs.h"

#include "archive/disc/chd_bits.h"
#include "archive/disc/chd_flac.h"
#include "archive/disc/chd_header.h"
#include "archive/disc/sector_codes.h"

#include <libdeflate.h>
#include <lzma.h>
#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

typedef enum cause unpacker(struct span packed, uint8_t *out, size_t size);

/* A codec for CDs packs all the sectors of a hunk, and then all their subcode. */
struct chd_codec {
    const char *tag;
    unpacker *unpack;         /* NULL for cdfl, whose sectors are FLAC frames of no stated length */
    unpacker *unpack_subcode; /* NULL where `unpack` gives whole frames */
};

static enum cause malformed_unless(bool is_whole)
{
    return is_whole ? CAUSE_NONE : CAUSE_MALFORMED;
}

static enum cause unpack_deflate(struct span packed, uint8_t *out, size_t size)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return CAUSE_MEMORY;
    const enum libdeflate_result result =
        libdeflate_deflate_decompress(inflater, packed.data, packed.size, out, size, NULL);
    libdeflate_free_decompressor(inflater);
    return malformed_unless(result == LIBDEFLATE_SUCCESS);
}

/* The stream has neither a header nor an end mark. */
static enum cause unpack_lzma(struct span packed, uint8_t *out, size_t size)
{
    lzma_options_lzma options = {
        .dict_size = (uint32_t)max_size(size, LZMA_DICT_SIZE_MIN), .lc = 3, .lp = 0, .pb = 2};
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_ret result = lzma_raw_decoder(&stream, filters);
    stream.next_in = packed.data;
    stream.avail_in = packed.size;
    stream.next_out = out;
    stream.avail_out = size;
    if (result == LZMA_OK)
        result = lzma_code(&stream, LZMA_RUN);
    const bool is_whole = stream.avail_out == 0;
    lzma_end(&stream);
    return result == LZMA_MEM_ERROR ? CAUSE_MEMORY : malformed_unless(is_whole);
}

static enum cause unpack_zstd(struct span packed, uint8_t *out, size_t size)
{
    const size_t result = ZSTD_decompress(out, size, packed.data, packed.size);
    return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation
               ? CAUSE_MEMORY
               : malformed_unless(result == size);
}

/* A letter tells whether the samples were taken as big-endian or little-endian. */
static enum cause unpack_marked_flac(struct span packed, uint8_t *out, size_t size)
{
    const uint8_t order = span_u8(packed, 0);
    struct span frames = span_from(packed, 1);
    if (order != 'B' && order != 'L')
        return CAUSE_MALFORMED;
    const enum cause cause = chd_unpack_flac(&frames, out, size);
    for (size_t at = 0; cause == CAUSE_NONE && order == 'L' && at < size; at += 2)
        store_u16(out + at, __builtin_bswap16(load_u16(out + at)));
    return cause;
}

/* The code in which the lengths of the main code are given. */
static bool take_length_code(struct chd_bits *bits, struct chd_code *code)
{
    enum { LENGTH_SYMBOLS = 24, NO_MORE = 7 };
    uint8_t lengths[LENGTH_SYMBOLS] = {(uint8_t)chd_bits_take(bits, 3)};
    for (uint32_t symbol = chd_bits_take(bits, 3) + 1; symbol < LENGTH_SYMBOLS; symbol++) {
        const uint32_t length = chd_bits_take(bits, 3);
        if (length == NO_MORE)
            break;
        lengths[symbol] = (uint8_t)length;
    }
    return chd_code_build(code, (struct span){lengths, sizeof lengths});
}

static enum cause unpack_huffman(struct span packed, uint8_t *out, size_t size)
{
    enum { REPEAT = 0, LONG_REPEAT = 9 };
    struct chd_bits bits = {.bytes = packed};
    struct chd_code code;
    uint8_t lengths[CHD_MOST_SYMBOLS], length = 0;
    if (!take_length_code(&bits, &code))
        return CAUSE_MALFORMED;
    for (size_t done = 0; done < sizeof lengths;) {
        const uint8_t symbol = chd_bits_take_symbol(&bits, &code);
        uint32_t count = symbol == REPEAT ? chd_bits_take(&bits, 3) + 2 : 1;
        if (count == LONG_REPEAT)
            count += chd_bits_take(&bits, 8);
        if (symbol != REPEAT)
            length = (uint8_t)(symbol - 1);
        for (; count && done < sizeof lengths; count--)
            lengths[done++] = length;
    }
    if (!chd_code_build(&code, (struct span){lengths, sizeof lengths}))
        return CAUSE_MALFORMED;
    for (size_t at = 0; at < size && !bits.has_failed; at++)
        out[at] = chd_bits_take_symbol(&bits, &code);
    return malformed_unless(!bits.has_failed);
}

const struct chd_codec *chd_find_codec(const char *tag)
{
    static const struct chd_codec codecs[] = {
        {"cdlz", unpack_lzma, unpack_deflate}, {"cdzl", unpack_deflate, unpack_deflate},
        {"cdzs", unpack_zstd, unpack_zstd},    {"cdfl", NULL, unpack_deflate},
        {"lzma", unpack_lzma, NULL},           {"zlib", unpack_deflate, NULL},
        {"zstd", unpack_zstd, NULL},           {"flac", unpack_marked_flac, NULL},
        {"huff", unpack_huffman, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (strcmp(codecs[i].tag, tag) == 0)
            return &codecs[i];
    return NULL;
}

/* `blanked` has a bit for each sector whose sync bytes and parity were left out. */
static enum cause unpack_apart(const struct chd_codec *codec, struct span packed, uint8_t *apart,
                               size_t frames, struct span *blanked)
{
    const size_t sector_bytes = frames * SECTOR_RAW;
    enum cause cause = CAUSE_NONE;
    if (codec->unpack) {
        const size_t bitmap = (frames + 7) / 8, width = frames * CHD_FRAME < 0x10000 ? 2 : 3;
        const uint64_t length = chd_number(packed, bitmap, width);
        *blanked = span_slice(packed, 0, bitmap);
        cause = codec->unpack(span_slice(packed, bitmap + width, length), apart, sector_bytes);
        packed = span_from(packed, bitmap + width + length);
    } else {
        cause = chd_unpack_flac(&packed, apart, sector_bytes);
    }
    return cause != CAUSE_NONE
               ? cause
               : codec->unpack_subcode(packed, apart + sector_bytes, frames * CHD_SUBCODE);
}

enum cause chd_unpack(const struct chd_codec *codec, struct span packed, uint8_t *out, size_t size)
{
    if (!codec->unpack_subcode)
        return codec->unpack(packed, out, size);
    const size_t frames = size / CHD_FRAME;
    struct span blanked = {0};
    uint8_t *apart = malloc(size);
    if (!apart)
        return CAUSE_MEMORY;
    const enum cause cause = unpack_apart(codec, packed, apart, frames, &blanked);
    for (size_t i = 0; cause == CAUSE_NONE && i < frames; i++) {
        uint8_t *frame = out + i * CHD_FRAME;
        memcpy(frame, apart + i * SECTOR_RAW, SECTOR_RAW);
        memcpy(frame + SECTOR_RAW, apart + frames * SECTOR_RAW + i * CHD_SUBCODE, CHD_SUBCODE);
        if (span_u8(blanked, i / 8) >> i % 8 & 1)
            sector_set_parity(frame);
    }
    free(apart);
    return cause;
}
