#include "media/vag_sides.h"

#include "archive/disc/sector.h"

enum { VAG_INTERLEAVE = 8, VAG_CHANNELS_WORD = 0x1C, VAG_CHANNELS = 0x1E };
/* Two headers with these bytes in common have one size and one rate. */
enum { VAG_IDENTITY = VAG_RATE + 4 };
/* A short sound is padded to a whole block, which is 24 KiB in The Simpsons Wrestling. */
enum { LONGEST_PADDING = 64 << 10 };
/* Version 2 has voice settings in place of the channels. The Vita's versions have more filters. */
enum { VERSION_WITH_VOICE = 2, VERSION_VITA_2 = 0x20001, VERSION_VITA_3 = 0x30000 };

struct side {
    struct source source;
    const struct source *file;
    uint64_t start, block, lead, index;
    uint64_t short_from, short_block; /* where the last blocks are not padded to full size */
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t place_of(const struct side *side, uint64_t at)
{
    at += side->lead;
    const uint64_t within = at % side->block;
    const uint64_t block = at >= side->short_from ? side->short_block : side->block;
    return side->start + 2 * (at - within) + side->index * block + within;
}

uint64_t vag_sides_place(const struct vag_sides *sides, size_t side, uint64_t frame)
{
    return sides->count == 1
               ? sides->start + frame * FRAME_BYTES
               : place_of((const struct side *)sides->frames[side], frame * FRAME_BYTES);
}

static bool read_side(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                      struct error *error)
{
    const struct side *side = (const struct side *)source;
    while (length) {
        const size_t piece = (size_t)least(length, side->block - (side->lead + at) % side->block);
        if (!source_read(side->file, place_of(side, at), out, piece, error))
            return false;
        at += piece;
        out += piece;
        length -= piece;
    }
    return true;
}

/* Each side has `declared` bytes of frames, after its lead. */
static void split(struct arena *arena, const struct source *file, uint64_t start, uint64_t declared,
                  struct vag_sides *sides)
{
    const uint64_t block = sides->block;
    const uint64_t present = file->size - least(start, file->size);
    const uint64_t wanted = sides->lead + declared / FRAME_BYTES * FRAME_BYTES;
    const bool ends_short = present == 2 * wanted;
    /* A cut file is played for as long as it has both sides. */
    const uint64_t rest = present % (2 * block);
    const uint64_t held = ends_short ? wanted : (present - rest) / 2 + rest - least(rest, block);
    const uint64_t end = least(wanted, held) / FRAME_BYTES * FRAME_BYTES;
    sides->count = 2;
    sides->is_cut = held < wanted;
    for (uint32_t i = 0; i < 2; i++) {
        struct side *side = ARENA_NEW(arena, struct side, 1);
        *side = (struct side){
            .source = {.size = end - least(end, sides->lead), .read = read_side},
            .file = file,
            .start = start,
            .block = block,
            .lead = sides->lead,
            .index = i,
            .short_from = ends_short ? wanted - wanted % block : UINT64_MAX,
            .short_block = wanted % block,
        };
        sides->frames[i] = &side->source;
    }
}

static struct vag_sides one_side(struct arena *arena, const struct source *source, uint64_t start,
                                 uint64_t declared)
{
    const uint64_t present = source->size - start;
    return (struct vag_sides){
        .frames = {source_slice(arena, source, start,
                                least(declared, present) / FRAME_BYTES * FRAME_BYTES)},
        .count = 1,
        .start = start,
        .is_cut = declared > present,
    };
}

struct vag_sides vag_sides_mono(struct arena *arena, const struct source *source, struct span head)
{
    return one_side(arena, source, VAG_HEADER_BYTES, span_u32_big(head, VAG_SIZE));
}

/* A VAGi header is padded to a sector, unless its encoder was told to pad it less. */
static bool find_start(const struct source *source, uint64_t body, uint64_t *start,
                       struct error *error)
{
    uint8_t bytes[SECTOR_DATA];
    struct span first;
    if (!source_peek(source, 0, bytes, sizeof bytes, &first, error))
        return false;
    size_t used = first.size;
    while (used > VAG_HEADER_BYTES && !bytes[used - 1])
        used--;
    *start = least(SECTOR_DATA, source->size);
    if (used == VAG_HEADER_BYTES || source->size >= SECTOR_DATA + body)
        return true;
    *start = source->size - body;
    return (source->size >= VAG_HEADER_BYTES + body && *start % FRAME_BYTES == 0) ||
           fail(error, CAUSE_MALFORMED, "the size of the VAG does not tell where its sound starts");
}

static bool find_interleaved(struct arena *arena, const struct source *source, struct span head,
                             struct vag_sides *sides, struct error *error)
{
    const uint32_t channels = span_u8(head, VAG_CHANNELS) ? span_u8(head, VAG_CHANNELS) : 2;
    const uint32_t block = span_u32(head, VAG_INTERLEAVE);
    const uint32_t declared = span_u32_big(head, VAG_SIZE);
    uint64_t start = 0;
    if (channels > 2)
        return fail(error, CAUSE_VERSION, "the VAG has %u channels; only one or two are read",
                    channels);
    if (!block || block % FRAME_BYTES)
        return fail(error, CAUSE_MALFORMED, "the VAG header gives an interleave of %u bytes",
                    block);
    if (!find_start(source, channels * (((uint64_t)declared + block - 1) / block * block), &start,
                    error))
        return false;
    *sides = one_side(arena, source, start, declared);
    sides->block = block;
    if (channels == 2)
        split(arena, source, start, declared, sides);
    return true;
}

struct survey {
    uint64_t header; /* the offset of the next one, or 0 */
    uint32_t size, rate;
    bool has_end, has_late_filter; /* in the frames before it */
};

static bool is_header(struct span rest, struct span head)
{
    return span_matches(rest, 0, "VAGp", 4) || span_matches(rest, 0, head.data, VAG_IDENTITY);
}

static bool survey_frames(const struct source *source, struct span head, struct survey *survey,
                          struct error *error)
{
    enum { STEP = 16 << 10 };
    const uint64_t end = VAG_HEADER_BYTES + (uint64_t)span_u32_big(head, VAG_SIZE);
    uint8_t bytes[STEP + VAG_IDENTITY];
    for (uint64_t first = VAG_HEADER_BYTES; first < least(source->size, end + LONGEST_PADDING);
         first += STEP) {
        struct span piece;
        if (!source_peek(source, first, bytes, sizeof bytes, &piece, error))
            return false;
        for (size_t at = 0; at < STEP && at + FRAME_BYTES <= piece.size; at += FRAME_BYTES) {
            const struct span rest = span_from(piece, at);
            if (is_header(rest, head)) {
                survey->header = first + at;
                survey->size = span_u32_big(rest, VAG_SIZE);
                survey->rate = span_u32_big(rest, VAG_RATE);
                return true;
            }
            survey->has_late_filter |=
                first + at < end && !survey->has_end && bytes[at] >> 4 > LAST_FILTER;
            survey->has_end |= bytes[at + FRAME_FLAGS] & FLAG_LAST;
        }
    }
    return true;
}

/* The second header stands at the start of the right side's first block. */
static bool find_second_side(struct arena *arena, const struct source *source, struct span head,
                             const struct survey *survey, struct vag_sides *sides,
                             struct error *error)
{
    const uint32_t declared = span_u32_big(head, VAG_SIZE);
    const bool is_inside = survey->header < VAG_HEADER_BYTES + (uint64_t)declared;
    const bool is_twin = survey->size == declared && survey->rate == span_u32_big(head, VAG_RATE);
    if (is_inside ? !is_twin && survey->has_end
                  : !is_twin || source->size > 2 * survey->header + SECTOR_DATA) {
        sides->next_sound = survey->header;
        return true;
    }
    uint8_t bytes[VAG_IDENTITY];
    struct span third;
    if (!source_peek(source, 2 * survey->header, bytes, sizeof bytes, &third, error))
        return false;
    if (!is_twin || is_header(third, head))
        return fail(error, CAUSE_VERSION,
                    "the VAG has further headers inside its sound, and they are no stereo pair");
    sides->block = survey->header;
    sides->lead = VAG_HEADER_BYTES;
    split(arena, source, 0, declared, sides);
    return true;
}

bool vag_sides_find(struct arena *arena, const struct source *source, struct span head,
                    struct vag_sides *sides, struct error *error)
{
    const uint32_t version = span_u32_big(head, VAG_VERSION);
    struct survey survey = {0};
    if (span_matches(head, 0, "VAGi", 4))
        return find_interleaved(arena, source, head, sides, error);
    *sides = vag_sides_mono(arena, source, head);
    if (!survey_frames(source, head, &survey, error) ||
        (survey.header && !find_second_side(arena, source, head, &survey, sides, error)))
        return false;
    if (survey.has_late_filter && (version == VERSION_VITA_2 || version == VERSION_VITA_3))
        return fail(error, CAUSE_VERSION,
                    "the VAG is in the Vita's HEVAG coding, which is not read");
    uint8_t bytes[FRAME_BYTES];
    struct span mark;
    if (!source_peek(source, VAG_HEADER_BYTES, bytes, sizeof bytes, &mark, error))
        return false;
    const bool says_stereo =
        (version != VERSION_WITH_VOICE && span_matches(head, VAG_CHANNELS_WORD, "\0\0\2\0", 4)) ||
        span_matches(mark, 0, "STEREO", 6) || span_matches(mark, 0, "stereo", 6);
    return sides->count == 2 || !says_stereo ||
           fail(error, CAUSE_VERSION,
                "the VAG is stereo, but does not say how its sides alternate");
}
