#include "archive/disc/chd_flac.h"

#include <FLAC/stream_decoder.h>

enum { CHANNELS = 2, SAMPLE_BITS = 16, PAIR_BYTES = 4 };

struct decoding {
    struct span packed;
    size_t taken;
    uint8_t *out;
    size_t left;
    bool is_damaged;
};

static FLAC__StreamDecoderReadStatus give_bytes(const FLAC__StreamDecoder *decoder, FLAC__byte *out,
                                                size_t *length, void *context)
{
    struct decoding *decoding = context;
    const struct span part = span_slice(decoding->packed, decoding->taken, *length);
    (void)decoder;
    memcpy(out, part.data, part.size);
    decoding->taken += *length = part.size;
    return part.size ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                     : FLAC__STREAM_DECODER_READ_STATUS_ABORT;
}

static FLAC__StreamDecoderTellStatus give_position(const FLAC__StreamDecoder *decoder,
                                                   FLAC__uint64 *position, void *context)
{
    (void)decoder;
    *position = ((const struct decoding *)context)->taken;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static FLAC__StreamDecoderWriteStatus take_samples(const FLAC__StreamDecoder *decoder,
                                                   const FLAC__Frame *frame,
                                                   const FLAC__int32 *const *channels,
                                                   void *context)
{
    struct decoding *decoding = context;
    const size_t pairs = frame->header.blocksize;
    uint8_t *const out = decoding->out;
    (void)decoder;
    if (frame->header.channels != CHANNELS || frame->header.bits_per_sample != SAMPLE_BITS ||
        pairs * PAIR_BYTES > decoding->left)
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    const FLAC__int32 *const left = channels[0], *const right = channels[1];
    for (size_t i = 0; i < pairs; i++)
        store_u32(out + i * PAIR_BYTES,
                  __builtin_bswap32((uint32_t)left[i] << 16 | (uint16_t)right[i]));
    decoding->out += pairs * PAIR_BYTES;
    decoding->left -= pairs * PAIR_BYTES;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void note_damage(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                        void *context)
{
    (void)decoder;
    (void)status;
    ((struct decoding *)context)->is_damaged = true;
}

static enum cause decode(FLAC__StreamDecoder *decoder, struct decoding *decoding, uint64_t *used)
{
    if (FLAC__stream_decoder_init_stream(decoder, give_bytes, NULL, give_position, NULL, NULL,
                                         take_samples, NULL, note_damage,
                                         decoding) != FLAC__STREAM_DECODER_INIT_STATUS_OK)
        return CAUSE_MEMORY;
    while (decoding->left && !decoding->is_damaged &&
           FLAC__stream_decoder_process_single(decoder) &&
           FLAC__stream_decoder_get_state(decoder) < FLAC__STREAM_DECODER_END_OF_STREAM)
        continue;
    if (FLAC__stream_decoder_get_state(decoder) == FLAC__STREAM_DECODER_MEMORY_ALLOCATION_ERROR)
        return CAUSE_MEMORY;
    return !decoding->left && !decoding->is_damaged &&
                   FLAC__stream_decoder_get_decode_position(decoder, used)
               ? CAUSE_NONE
               : CAUSE_MALFORMED;
}

enum cause chd_unpack_flac(struct span *packed, uint8_t *out, size_t size)
{
    FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
    if (!decoder)
        return CAUSE_MEMORY;
    struct decoding decoding = {.packed = *packed, .left = size};
    decoding.out = out;
    uint64_t used = 0;
    const enum cause cause = decode(decoder, &decoding, &used);
    FLAC__stream_decoder_delete(decoder);
    *packed = span_from(*packed, used);
    return cause;
}
