/* XA audio and STR movies: interleaved CD sectors, read a piece at a time. */
#include "archive/disc/sector.h"
#include "asset/adpcm.h"
#include "base/limits.h"
#include "media/format.h"

enum { SUBHEADER_FILE = 0, SUBHEADER_CHANNEL = 1, SUBHEADER_SUBMODE = 2, SUBHEADER_CODING = 3 };
enum {
    CODING_STEREO = 1,
    CODING_HALF_RATE = 4,
    CODING_8_BIT = 0x10,
    CODING_RESERVED = 0x2A,
    FULL_RATE = 37800
};
enum { GROUPS = 18, GROUP_BYTES = 128, GROUP_PARAMETERS = 4, GROUP_CODES = 16 };
enum {
    PROBED_SECTORS = 64,
    BATCH_SECTORS = 16,
    FILLER_CHANNEL = 255,
    FIRST_ADDRESS = 2 * SECTORS_A_SECOND
};
/* Windows copies a Form 2 file as raw sectors under a RIFF header. */
enum { CDXA_HEADER = 44 };

#define VIDEO_MAGIC "\x60\x01\x01\x80"

struct sectors {
    const struct source *source;
    uint32_t start, size;
};

struct audio {
    struct sectors sectors;
    uint8_t file, channel, coding;
    uint32_t *numbers; /* of its sectors */
    size_t count;
};

struct movie {
    struct source source;
    struct sectors sectors;
};

static bool has_subheader(struct span rest)
{
    return rest.size >= SECTOR_SUBHEADER && span_u32(rest, 0) == span_u32(rest, 4) &&
           span_u8(rest, SUBHEADER_SUBMODE);
}

/* The size is 0 if these are no sectors. */
static struct sectors find_sectors(const struct source *source, struct span head)
{
    const uint32_t start =
        span_matches(head, 0, "RIFF", 4) && span_matches(head, 8, "CDXA", 4) ? CDXA_HEADER : 0;
    const struct span first = span_from(head, start);
    const uint32_t size = sector_has_sync(first) && span_u8(first, SECTOR_MODE_AT) == 2 ? SECTOR_RAW
                          : span_matches(first, 0, VIDEO_MAGIC, 4) ? SECTOR_DATA
                          : has_subheader(first)                   ? SECTOR_MODE2
                                                                   : 0;
    return (struct sectors){source, start, size};
}

static uint64_t sector_count(const struct sectors *sectors)
{
    return (sectors->source->size - sectors->start) / sectors->size;
}

static bool read_sectors(const struct sectors *sectors, uint64_t first, size_t count, uint8_t *out,
                         struct error *error)
{
    return source_read(sectors->source, sectors->start + first * sectors->size, out,
                       count * sectors->size, error);
}

static const uint8_t *subheader_of(const struct sectors *sectors, const uint8_t *sector)
{
    return sectors->size == SECTOR_DATA ? NULL : sector + (sectors->size - SECTOR_MODE2);
}

static bool is_video(const struct sectors *sectors, const uint8_t *sector)
{
    const uint8_t *subheader = subheader_of(sectors, sector);
    return memcmp(subheader ? subheader + SECTOR_SUBHEADER : sector, VIDEO_MAGIC, 4) == 0 &&
           !(subheader && subheader[SUBHEADER_SUBMODE] & SUBMODE_AUDIO);
}

static bool is_audio(const struct sectors *sectors, const uint8_t *sector)
{
    const uint8_t *subheader = subheader_of(sectors, sector);
    return subheader &&
           (subheader[SUBHEADER_SUBMODE] & (SUBMODE_AUDIO | SUBMODE_VIDEO | SUBMODE_DATA)) ==
               SUBMODE_AUDIO &&
           subheader[SUBHEADER_CHANNEL] != FILLER_CHANNEL &&
           !(subheader[SUBHEADER_CODING] & CODING_RESERVED);
}

bool stream_probe(struct probe *probe)
{
    const struct sectors sectors = find_sectors(probe->source, probe->head);
    bool has_audio = false;
    for (uint64_t i = 0; sectors.size && i < PROBED_SECTORS && i < sector_count(&sectors); i++) {
        uint8_t sector[SECTOR_RAW];
        if (!read_sectors(&sectors, i, 1, sector, &probe->problem))
            return true;
        const uint8_t *subheader = subheader_of(&sectors, sector);
        if (subheader && memcmp(subheader, subheader + 4, 4) != 0)
            break;
        if (is_video(&sectors, sector)) {
            probe->kind = KIND_MOVIE;
            return true;
        }
        /* A sound group stores its first parameters twice. */
        has_audio |= subheader && is_audio(&sectors, sector) &&
                     subheader[SUBHEADER_SUBMODE] & SUBMODE_FORM2 &&
                     memcmp(subheader + SECTOR_SUBHEADER,
                            subheader + SECTOR_SUBHEADER + GROUP_PARAMETERS, 4) == 0;
    }
    probe->kind = KIND_SOUNDS;
    return has_audio;
}

static size_t blocks_in_group(const struct audio *audio)
{
    return audio->coding & CODING_8_BIT ? 4 : 8;
}

static bool decode_sector(const void *context, uint64_t unit, struct adpcm_history history[2],
                          uint8_t *out, struct error *error)
{
    const struct audio *audio = context;
    const size_t channels = audio->coding & CODING_STEREO ? 2 : 1;
    const size_t blocks = blocks_in_group(audio);
    uint8_t sector[SECTOR_RAW];
    if (!read_sectors(&audio->sectors, audio->numbers[unit], 1, sector, error))
        return false;
    const uint8_t *group = sector + (audio->sectors.size - SECTOR_MODE2) + SECTOR_SUBHEADER;
    for (size_t g = 0; g < GROUPS;
         g++, group += GROUP_BYTES, out += 2 * blocks * ADPCM_BLOCK_SAMPLES) {
        for (size_t block = 0; block < blocks; block++) {
            int16_t codes[ADPCM_BLOCK_SAMPLES];
            for (size_t i = 0; i < ADPCM_BLOCK_SAMPLES; i++) {
                const uint8_t *row = group + GROUP_CODES + 4 * i;
                codes[i] =
                    (int16_t)(uint16_t)(blocks == 4
                                            ? row[block] << 8
                                            : (row[block / 2] >> (block % 2 * 4) & 15) << 12);
            }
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
    if (!read_sectors(sectors, index, 1, stored, error))
        return false;
    if (sectors->size == SECTOR_DATA && is_video(sectors, stored))
        subheader[SUBHEADER_SUBMODE] = subheader[4 + SUBHEADER_SUBMODE] =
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
    struct audio *streams;
    size_t stream_count;
    uint64_t video_sectors;
};

static void index_audio(struct decode *decode, struct index *index, const struct sectors *sectors,
                        const uint8_t *subheader, uint32_t number)
{
    const struct audio wanted = {*sectors,
                                 subheader[SUBHEADER_FILE],
                                 subheader[SUBHEADER_CHANNEL],
                                 subheader[SUBHEADER_CODING] &
                                     (CODING_STEREO | CODING_HALF_RATE | CODING_8_BIT),
                                 NULL,
                                 0};
    size_t i = index->stream_count;
    while (i && (index->streams[i - 1].file != wanted.file ||
                 index->streams[i - 1].channel != wanted.channel ||
                 index->streams[i - 1].coding != wanted.coding))
        i--;
    if (!i && index->stream_count == LIMIT_SOUNDS)
        arena_over_limit(decode->arena, "streams in one file", LIMIT_SOUNDS);
    if (!i)
        *ARENA_PUSH(decode->arena, index->streams, index->stream_count) = wanted;
    struct audio *audio = &index->streams[(i ? i : index->stream_count) - 1];
    *ARENA_PUSH(decode->arena, audio->numbers, audio->count) = number;
}

static bool index_sectors(struct decode *decode, const struct sectors *sectors, struct index *index,
                          struct error *error)
{
    const uint64_t total = sector_count(sectors);
    uint8_t batch[BATCH_SECTORS * SECTOR_RAW];
    for (uint64_t first = 0; first < total; first += BATCH_SECTORS) {
        const size_t count =
            (size_t)(total - first < BATCH_SECTORS ? total - first : BATCH_SECTORS);
        if (!read_sectors(sectors, first, count, batch, error))
            return false;
        for (size_t i = 0; i < count; i++) {
            const uint8_t *sector = batch + i * sectors->size;
            index->video_sectors += is_video(sectors, sector);
            if (is_audio(sectors, sector))
                index_audio(decode, index, sectors, subheader_of(sectors, sector),
                            (uint32_t)(first + i));
        }
    }
    return true;
}

bool stream_decode(struct decode *decode, struct error *error)
{
    struct asset *asset = decode->asset;
    uint8_t bytes[CDXA_HEADER + SECTOR_HEADER];
    struct span head;
    struct index index = {0};
    if (!source_peek(decode->source, 0, bytes, sizeof bytes, &head, error))
        return false;
    const struct sectors sectors = find_sectors(decode->source, head);
    if (!sectors.size)
        return fail(error, CAUSE_MALFORMED, "it does not start with a CD sector");
    if (!index_sectors(decode, &sectors, &index, error))
        return false;
    report_count(&asset->report, "sector_size", sectors.size);
    report_count(&asset->report, "sectors", sector_count(&sectors));
    if ((decode->source->size - sectors.start) % sectors.size)
        report_note(&asset->report, "The last sector is cut short, and is left out.");
    if (sectors.size == SECTOR_DATA && index.video_sectors < sector_count(&sectors))
        report_note(&asset->report,
                    "A copy with 2048-byte sectors has lost any sound; a BIN/CUE image keeps it.");
    for (size_t n = 0; n < index.stream_count; n++) {
        const struct audio *audio = &index.streams[n];
        const size_t unit = 2 * (size_t)GROUPS * blocks_in_group(audio) * ADPCM_BLOCK_SAMPLES;
        const struct sound sound = {
            .number = (uint32_t)asset->sound_count,
            .data = adpcm_stream(decode->arena, (uint64_t)audio->count * unit, unit, decode_sector,
                                 audio),
            .rate = audio->coding & CODING_HALF_RATE ? FULL_RATE / 2 : FULL_RATE,
            .channels = audio->coding & CODING_STEREO ? 2 : 1,
            .origin = {{"file_number", NULL, audio->file}, {"channel", NULL, audio->channel}},
        };
        *ARENA_PUSH(decode->arena, asset->sounds, asset->sound_count) = sound;
    }
    if (index.video_sectors) {
        struct movie *movie = ARENA_NEW(decode->arena, struct movie, 1);
        *movie = (struct movie){{.size = sector_count(&sectors) * SECTOR_RAW, .read = read_movie},
                                sectors};
        asset->movie = &movie->source;
    }
    return true;
}
