/* An XA stream, in the sectors that it had. Its rate and length set the pace of the whole file. */
#include "archive/disc/sector_codes.h"
#include "media/xa_group.h"
#include "media/xa_streams.h"
#include "repack/sound_encoder.h"
#include "repack/sound_writers.h"

#include <inttypes.h>

enum { XA_FILTERS = 4, EDC_AT = SECTOR_MODE2 - 4 };
/* An editor that changes the rate may round the length up by this many frames. */
enum { ROUNDING_FRAMES = 2 };

static void write_block(uint8_t *group, size_t blocks, size_t number,
                        const struct adpcm_block *block)
{
    /* Each four parameters are stored twice, or four times where a group has only four. */
    for (size_t copy = 0; copy < GROUP_CODES / blocks; copy++)
        group[number / 4 * 8 + copy * 4 + number % 4] = block->parameters;
    for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i++) {
        uint8_t *row = group + GROUP_CODES + 4 * i;
        const uint32_t code = (uint16_t)block->codes[i];
        if (blocks == 4)
            row[number] = (uint8_t)(code >> 8);
        else if (number % 2)
            row[number / 2] = (uint8_t)((row[number / 2] & 0x0FU) | code >> 8);
        else
            row[number / 2] = (uint8_t)((row[number / 2] & 0xF0U) | code >> 12);
    }
}

static void encode_sector(struct encoder *encoder, size_t blocks, size_t first, uint8_t *subheader)
{
    const size_t channels = encoder->pcm->channels;
    bool has_changed = false;
    for (size_t i = 0; i < GROUPS * blocks; i++) {
        uint8_t *group = subheader + SECTOR_SUBHEADER + i / blocks * GROUP_BYTES;
        struct adpcm_block block = {.parameters = group[GROUP_PARAMETERS + i % blocks]};
        xa_read_codes(group, blocks, i % blocks, block.codes);
        if (encoder_improve(encoder, i % channels, first + i / channels * ADPCM_BLOCK_SAMPLES,
                            XA_FILTERS, &block)) {
            write_block(group, blocks, i % blocks, &block);
            has_changed = true;
        }
    }
    /* In Form 2, zero means that there is no checksum. */
    if (has_changed && load_u32(subheader + EDC_AT))
        store_u32(subheader + EDC_AT, sector_edc(0, (struct span){subheader, EDC_AT}));
}

static bool fit(struct sound_job *job, size_t room, struct error *error)
{
    struct pcm *pcm = &job->pcm;
    const char *name = job->file.name;
    const uint32_t rate = job->old->rate;
    const uint64_t frames = (uint64_t)pcm->frames * rate / pcm->rate;
    if (frames > room + (rate == pcm->rate ? 0 : ROUNDING_FRAMES))
        return fail(error, CAUSE_EDIT,
                    "%s is too long: at %u Hz it has %" PRIu64
                    " samples, and the stream's sectors hold %zu",
                    name, rate, frames, room);
    job->is_exact = rate == pcm->rate && frames == room && !pcm->loop.end;
    if (pcm->loop.end)
        report_note(job->report, "%s: its loop is left out, since XA has none", name);
    if (frames + ROUNDING_FRAMES < room)
        report_note(job->report, "%s: padded with silence to the old length", name);
    if (rate == pcm->rate)
        return true;
    report_note(job->report, "%s: converted from %u Hz to the stream's %u Hz", name, pcm->rate,
                rate);
    return pcm_set_rate(job->scratch, name, pcm, rate, error);
}

bool sound_write_xa(struct sound_job *job, uint8_t *file, struct error *error)
{
    const struct xa_stream *stream = job->old->stream;
    const struct sectors *sectors = &stream->sectors;
    const size_t blocks = xa_blocks_in_group(stream->coding);
    const size_t sector_frames = GROUPS * blocks * ADPCM_BLOCK_SAMPLES / job->pcm.channels;
    if (!fit(job, stream->count * sector_frames, error))
        return false;
    struct encoder encoder = {.pcm = &job->pcm, .code_bits = blocks == 4 ? 8 : 4};
    for (size_t i = 0; i < stream->count; i++) {
        const size_t end = sectors->start + ((size_t)stream->numbers[i] + 1) * sectors->size;
        encode_sector(&encoder, blocks, i * sector_frames, file + end - SECTOR_MODE2);
    }
    encoder_report(&encoder, job->file.name, job->report);
    job->is_exact &= !encoder.noise;
    return true;
}
