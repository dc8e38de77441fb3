/* XA audio and STR movies: interleaved CD sectors, read a piece at a time. */
#include "media/str_video.h"
#include "media/xa_group.h"

enum { FULL_RATE = 37800, FIRST_ADDRESS = 2 * SECTORS_A_SECOND };

struct movie {
    struct source source;
    struct sectors sectors;
};

bool stream_probe(struct probe *probe)
{
    struct sectors sectors;
    bool has_video = false;
    /* Damage further on says nothing of what the file is. */
    if (!sectors_find(probe->source, probe->head, probe->is_loose, &sectors, &has_video,
                      &probe->problem))
        return error_is_transient(&probe->problem);
    probe->kind = has_video ? KIND_MOVIE : KIND_SOUNDS;
    return sectors.size != 0;
}

static bool decode_sector(const void *context, uint64_t unit, struct adpcm_history history[2],
                          uint8_t *out, struct error *error)
{
    const struct xa_stream *audio = context;
    const size_t channels = audio->coding & CODING_STEREO ? 2 : 1;
    const size_t blocks = xa_blocks_in_group(audio->coding);
    uint8_t sector[SECTOR_RAW];
    if (!sectors_read(&audio->sectors, audio->numbers[unit], 1, sector, error))
        return false;
    const uint8_t *group = sectors_payload(&audio->sectors, sector);
    for (size_t g = 0; g < GROUPS;
         g++, group += GROUP_BYTES, out += 2 * blocks * ADPCM_BLOCK_SAMPLES) {
        for (size_t block = 0; block < blocks; block++) {
            int16_t codes[ADPCM_BLOCK_SAMPLES];
            xa_read_codes(group, blocks, block, codes);
            const size_t channel = block % channels;
            adpcm_decode_block(&history[channel], group[GROUP_PARAMETERS + block], codes,
                               out + 2 * ((block - channel) * ADPCM_BLOCK_SAMPLES + channel),
                               2 * channels);
        }
    }
    return true;
}

static uint8_t to_bcd(uint64_t value)
{
    return (uint8_t)(value / 10 % 10 << 4 | value % 10);
}

/* Players take only raw sectors. They check no error correction, so none is made. */
static bool wrap_sector(void *context, uint64_t index, uint8_t *out, struct error *error)
{
    const struct sectors *sectors = context;
    const uint64_t address = FIRST_ADDRESS + index;
    const uint8_t header[] = {to_bcd(address / SECTORS_A_SECOND / 60),
                              to_bcd(address / SECTORS_A_SECOND % 60),
                              to_bcd(address % SECTORS_A_SECOND), 2};
    uint8_t *subheader = out + SECTOR_HEADER;
    uint8_t *stored = sectors->size == SECTOR_DATA ? subheader + SECTOR_SUBHEADER : subheader;
    memset(out, 0, SECTOR_RAW);
    memcpy(out, SECTOR_SYNC, sizeof SECTOR_SYNC - 1);
    memcpy(subheader - sizeof header, header, sizeof header);
    if (!sectors_read(sectors, index, 1, stored, error))
        return false;
    if (sectors->size == SECTOR_DATA && content_is_video(sectors_content(sectors, stored)))
        subheader[SUBHEADER_SUBMODE] = subheader[SUBHEADER_COPY + SUBHEADER_SUBMODE] =
            SUBMODE_REAL_TIME | SUBMODE_DATA;
    return true;
}

static bool read_movie(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                       struct error *error)
{
    struct sectors sectors = ((const struct movie *)source)->sectors;
    uint8_t sector[SECTOR_RAW];
    if (sectors.size == SECTOR_RAW)
        return source_read(sectors.source, sectors.start + at, out, length, error);
    return source_read_units(wrap_sector, &sectors, sector, sizeof sector, at, out, length, error);
}

struct index {
    struct audio_sector *audio;
    struct str_sector *headed; /* those with the header of video */
    size_t audio_count, headed_count;
    uint64_t video_sectors, custom_sectors, lost_sectors;
};

static bool index_sectors(struct arena *scratch, const struct sectors *sectors, struct index *index,
                          struct error *error)
{
    const uint64_t total = sectors_count(sectors);
    uint8_t batch[BATCH_SECTORS * SECTOR_RAW];
    for (uint64_t first = 0; first < total; first += BATCH_SECTORS) {
        const size_t count =
            (size_t)(total - first < BATCH_SECTORS ? total - first : BATCH_SECTORS);
        if (!sectors_read(sectors, first, count, batch, error))
            return false;
        for (size_t i = 0; i < count; i++) {
            const uint8_t *sector = batch + i * sectors->size;
            const enum sector_content content = sectors_content(sectors, sector);
            index->video_sectors += content_is_video(content);
            index->custom_sectors += content == CONTENT_CUSTOM_VIDEO;
            index->lost_sectors += content == CONTENT_LOST_AUDIO;
            if (load_u16(sectors_payload(sectors, sector)) == STR_MAGIC)
                *ARENA_PUSH(scratch, index->headed, index->headed_count) =
                    str_describe(sectors, sector, (uint32_t)(first + i));
            if (content == CONTENT_AUDIO)
                *ARENA_PUSH(scratch, index->audio, index->audio_count) =
                    xa_streams_describe(sectors_subheader(sectors, sector), (uint32_t)(first + i));
        }
    }
    return true;
}

static void report_index(struct report *report, const struct sectors *sectors,
                         const struct index *index)
{
    report_count(report, "sector_size", sectors->size);
    report_count(report, "sectors", sectors_count(sectors));
    if ((sectors->source->size - sectors->start) % sectors->size)
        report_note(report, "The last sector is cut short, and is left out.");
    if (sectors->size == SECTOR_DATA && index->video_sectors < sectors_count(sectors))
        report_note(report,
                    "A copy with 2048-byte sectors has lost any sound; a BIN/CUE image keeps it.");
    if (index->custom_sectors)
        report_note(report, "The video has a sector type of the game's own, which some players "
                            "do not know.");
    if (index->lost_sectors)
        report_problem(report, CAUSE_MALFORMED,
                       "sound is left out where both copies of the subheader are spoiled, in %llu "
                       "of the sectors",
                       (unsigned long long)index->lost_sectors);
}

bool stream_decode(struct decode *decode, struct error *error)
{
    struct asset *asset = decode->asset;
    uint8_t bytes[PROBE_BYTES];
    struct span head;
    struct sectors sectors;
    struct index index = {0};
    bool has_video = false;
    if (!source_peek(decode->source, 0, bytes, sizeof bytes, &head, error) ||
        !sectors_find(decode->source, head, true, &sectors, &has_video, error))
        return false;
    if (!sectors.size)
        return fail(error, CAUSE_MALFORMED, "it has no CD sector of sound or video");
    if (!index_sectors(decode->scratch, &sectors, &index, error))
        return false;
    report_index(&asset->report, &sectors, &index);
    size_t stream_count = 0;
    const struct xa_stream *streams =
        xa_streams_sort(decode, &sectors, index.audio, index.audio_count, &stream_count);
    for (size_t n = 0; n < stream_count; n++) {
        const struct xa_stream *audio = &streams[n];
        const size_t unit =
            2 * (size_t)GROUPS * xa_blocks_in_group(audio->coding) * ADPCM_BLOCK_SAMPLES;
        const struct sound sound = {
            .number = (uint32_t)asset->sound_count,
            .data = adpcm_stream(decode->arena, (uint64_t)audio->count * unit, unit, decode_sector,
                                 audio),
            .rate = audio->coding & CODING_HALF_RATE ? FULL_RATE / 2 : FULL_RATE,
            .channels = audio->coding & CODING_STEREO ? 2 : 1,
            .origin = {{"file_number", NULL, audio->file}, {"channel", NULL, audio->channel}},
            .stream = audio,
        };
        *ARENA_PUSH(decode->arena, asset->sounds, asset->sound_count) = sound;
    }
    if (index.video_sectors) {
        struct movie *movie = ARENA_NEW(decode->arena, struct movie, 1);
        *movie = (struct movie){{.size = sectors_count(&sectors) * SECTOR_RAW, .read = read_movie},
                                sectors};
        asset->movie = &movie->source;
        str_video_add(decode, &sectors, index.headed, index.headed_count, streams);
    }
    return true;
}
