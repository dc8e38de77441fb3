#include "media/sectors.h"

enum { CODING_RESERVED = 0x2A, FILLER_CHANNEL = 255, PARAMETER_RESERVED = 0xC0 };
enum { STR_FRAME_ID_COPY = 0x16, STR_FRAME_ID = 0x22 };
enum { TYPE_MDEC = 0x8001, FRAME_ID = 0x3800 };
enum {
    /* As much of a sector as tells what it holds. */
    TELLING_BYTES = SECTOR_HEADER + SECTOR_SUBHEADER + GROUP_BYTES + GROUP_CODES,
    /* These are tried in any loose file, since a game may keep an index in the first. */
    NEAR_SECTORS = 4,
    /* A stream has at least every 32nd sector. */
    LONGEST_STRIDE = 32,
    /* Video is sought this far after the first sound. */
    VIDEO_DELAY = 64,
    /* Aconcagua's movies start with 150 blank sectors. Past twice that, only samples are read. */
    SCANNED_SECTORS = 320,
    FURTHEST_SAMPLE = 16384,
};

uint64_t sectors_count(const struct sectors *sectors)
{
    return (sectors->source->size - sectors->start) / sectors->size;
}

bool sectors_read(const struct sectors *sectors, uint64_t first, size_t count, uint8_t *out,
                  struct error *error)
{
    return source_read(sectors->source, sectors->start + first * sectors->size, out,
                       count * sectors->size, error);
}

const uint8_t *sectors_subheader(const struct sectors *sectors, const uint8_t *sector)
{
    return sectors->size == SECTOR_DATA ? NULL : sector + (sectors->size - SECTOR_MODE2);
}

const uint8_t *sectors_payload(const struct sectors *sectors, const uint8_t *sector)
{
    const uint8_t *subheader = sectors_subheader(sectors, sector);
    return subheader ? subheader + SECTOR_SUBHEADER : sector;
}

bool subheader_says_audio(const uint8_t *copy)
{
    return (copy[SUBHEADER_SUBMODE] & (SUBMODE_AUDIO | SUBMODE_VIDEO | SUBMODE_DATA)) ==
               SUBMODE_AUDIO &&
           copy[SUBHEADER_CHANNEL] != FILLER_CHANNEL && !(copy[SUBHEADER_CODING] & CODING_RESERVED);
}

static bool repeats_word(const uint8_t *bytes)
{
    return load_u32(bytes) == load_u32(bytes + 4);
}

/* A sound group stores its parameters twice. So does an even fill, which is no proof. */
static bool has_sound_groups(const uint8_t *payload)
{
    for (const uint8_t *group = payload; group <= payload + GROUP_BYTES; group += GROUP_BYTES)
        if (!repeats_word(group) || !repeats_word(group + 8) || group[0] & PARAMETER_RESERVED)
            return false;
    return load_u32(payload) != load_u32(payload + GROUP_CODES);
}

/* Games put subtitles, polygons and sound under the same header, with types of their choosing. */
static bool has_custom_video(const uint8_t *payload)
{
    /* Chrono Cross, Gran Turismo and Final Fantasy IX. */
    static const uint16_t video_types[] = {0x8101, 0x5349, 0x0004};
    if (load_u16(payload + STR_PART) >= load_u16(payload + STR_PARTS))
        return false;
    for (size_t i = 0; i < COUNT_OF(video_types); i++)
        if (load_u16(payload + STR_TYPE) == video_types[i])
            return true;
    return load_u16(payload + STR_FRAME_ID_COPY) == FRAME_ID ||
           (!load_u16(payload + STR_PART) && load_u16(payload + STR_FRAME_ID) == FRAME_ID);
}

enum sector_content sectors_content(const struct sectors *sectors, const uint8_t *sector)
{
    const uint8_t *subheader = sectors_subheader(sectors, sector);
    const uint8_t *payload = sectors_payload(sectors, sector);
    /* No sound group starts like this, so it outranks a spoiled subheader (Porsche Challenge). */
    if (load_u16(payload) == STR_MAGIC)
        return load_u16(payload + STR_TYPE) == TYPE_MDEC ? CONTENT_VIDEO
               : has_custom_video(payload)               ? CONTENT_CUSTOM_VIDEO
                                                         : CONTENT_OTHER;
    if (!subheader)
        return CONTENT_OTHER;
    const int votes =
        subheader_says_audio(subheader) + subheader_says_audio(subheader + SUBHEADER_COPY);
    if (votes == 2 || repeats_word(subheader))
        return votes ? CONTENT_AUDIO : CONTENT_OTHER;
    if (!has_sound_groups(payload))
        return CONTENT_OTHER;
    return votes ? CONTENT_AUDIO : CONTENT_LOST_AUDIO;
}

/* What has been seen of a file, on the guess that its sectors have one size. */
struct search {
    struct sectors sectors;
    struct span head;
    bool has_audio, has_video;
    bool has_header;    /* a sync pattern or a subheader stands where this size puts it */
    uint32_t strangers; /* sectors in a row that are neither blank nor of this size */
};

static bool is_form_2_audio(const uint8_t *copy)
{
    return subheader_says_audio(copy) && copy[SUBHEADER_SUBMODE] & SUBMODE_FORM2;
}

/* Stricter than sectors_content(), since it is asked of files of every kind. */
static bool proves_audio(const uint8_t *subheader)
{
    const uint8_t *payload = subheader + SECTOR_SUBHEADER;
    return (is_form_2_audio(subheader) || is_form_2_audio(subheader + SUBHEADER_COPY)) &&
           (repeats_word(subheader)
                ? repeats_word(payload) && load_u32(payload) != load_u32(subheader)
                : has_sound_groups(payload));
}

static bool look_at(struct search *search, uint64_t number, struct error *error)
{
    static const uint8_t blank[TELLING_BYTES];
    const struct sectors *sectors = &search->sectors;
    const uint64_t at = sectors->start + number * sectors->size;
    uint8_t sector[TELLING_BYTES];
    if (number >= sectors_count(sectors))
        return true;
    if (span_has(search->head, at, sizeof sector))
        memcpy(sector, search->head.data + at, sizeof sector);
    else if (!source_read(sectors->source, at, sector, sizeof sector, error))
        return false;
    const uint8_t *subheader = sectors_subheader(sectors, sector);
    const bool is_raw =
        sector_has_sync((struct span){sector, sizeof sector}) && sector[SECTOR_MODE_AT] == 2;
    const enum sector_content content =
        sectors->size != SECTOR_RAW || is_raw ? sectors_content(sectors, sector) : CONTENT_OTHER;
    search->has_video |= content_is_video(content);
    search->has_audio |= subheader && content == CONTENT_AUDIO && proves_audio(subheader);
    const bool fits = sectors->size == SECTOR_RAW ? is_raw : subheader && repeats_word(subheader);
    const bool is_blank = memcmp(sector, blank, sizeof blank) == 0;
    search->has_header |= fits && subheader && (is_raw || subheader[SUBHEADER_SUBMODE]);
    search->strangers = fits || is_blank || content == CONTENT_AUDIO ? 0 : search->strangers + 1;
    return true;
}

static bool has_found(const struct search *search)
{
    return search->has_audio || search->has_video;
}

static bool goes_on(const struct search *search)
{
    return !search->has_video && search->strangers <= LONGEST_STRIDE;
}

/* Looks at `count` sectors, but from the first sound on only for as long as video may follow. */
static bool scan(struct search *search, uint64_t first, uint64_t count, struct error *error)
{
    for (uint64_t number = first, end = first + count; number < end && goes_on(search); number++) {
        const bool had_audio = search->has_audio;
        if (!look_at(search, number, error))
            return false;
        if (search->has_audio && !had_audio)
            end = number + VIDEO_DELAY;
    }
    return true;
}

static bool look_past_start(struct search *search, struct error *error)
{
    const struct sectors *sectors = &search->sectors;
    const uint64_t total = sectors_count(sectors);
    /* A packed file is never sampled, since each read unpacks all that comes before it. */
    const bool is_whole =
        !sectors->source->unpack && sectors->start + total * sectors->size == sectors->source->size;
    const bool is_data = sectors->size == SECTOR_DATA;
    /* Whole sectors of the other sizes are a sign in themselves; of 2048 bytes they are common. */
    if (is_data ? search->strangers || !is_whole
                : !is_whole && (search->strangers || !search->has_header))
        return true;
    /* With no sound between them, nearly all the sectors of a 2048-byte movie are video. */
    const uint64_t run = is_data ? 2 : LONGEST_STRIDE;
    uint64_t next = is_data               ? NEAR_SECTORS
                    : !search->has_header ? LONGEST_STRIDE
                    : is_whole            ? SCANNED_SECTORS
                                          : VIDEO_DELAY;
    if (!scan(search, NEAR_SECTORS, next - NEAR_SECTORS, error))
        return false;
    for (; is_whole && !has_found(search) && next < total && next <= FURTHEST_SAMPLE; next *= 2) {
        /* The last sample is of the end, where a short stream lies after a long blank. */
        if (!scan(search, next, run, error) ||
            (2 * next >= total && !has_found(search) && !scan(search, total - run, run, error)))
            return false;
        if (is_data && search->strangers > run)
            break;
    }
    return true;
}

bool sectors_find(const struct source *source, struct span head, bool looks_further,
                  struct sectors *sectors, bool *has_video, struct error *error)
{
    const uint32_t start = has_cdxa_header(head) ? CDXA_HEADER : 0;
    /* One read serves every guess at the first sectors. If it fails, the one that needs it says so.
     */
    uint8_t near[CDXA_HEADER + (NEAR_SECTORS - 1) * SECTOR_RAW + TELLING_BYTES];
    struct span longer;
    if (looks_further && source->size > head.size &&
        source_peek(source, 0, near, sizeof near, &longer, &(struct error){0}))
        head = longer;
    /* The strongest sign comes first: at some offsets, sectors of two sizes line up. */
    struct search searches[] = {{.sectors = {source, start, SECTOR_RAW}, .head = head},
                                {.sectors = {source, start, SECTOR_MODE2}, .head = head},
                                {.sectors = {source, start, SECTOR_DATA}, .head = head}};
    struct search *found = NULL;
    *sectors = (struct sectors){0};
    if (source->size < start)
        return true;
    for (uint64_t number = 0; number < (looks_further ? NEAR_SECTORS : 1); number++) {
        for (size_t i = 0; !found && i < COUNT_OF(searches); i++) {
            if (!look_at(&searches[i], number, error))
                return false;
            found = has_found(&searches[i]) ? &searches[i] : NULL;
        }
    }
    if (looks_further && found && !scan(found, 1, VIDEO_DELAY, error))
        return false;
    for (size_t i = 0; looks_further && !found && i < COUNT_OF(searches); i++) {
        if (!look_past_start(&searches[i], error))
            return false;
        found = has_found(&searches[i]) ? &searches[i] : NULL;
    }
    if (found)
        *sectors = found->sectors;
    *has_video = found && found->has_video;
    return true;
}
