/*
 * After its magic, an ECM file is runs of plain bytes or of sectors of one form, an end mark, and a
 * checksum of the image. It has no index and states no size, so opening it takes one pass.
 */
#include "archive/disc/ecm.h"

#include "archive/disc/sector_codes.h"
#include "base/limits.h"

#include <inttypes.h>

#define MAGIC "ECM\0"
#define END_MARK "\xFC\xFF\xFF\xFF\x3F"

enum { MAGIC_BYTES = 4, LONGEST_HEAD = 5, CHECKSUM_BYTES = 4, ADDRESS_BYTES = 3 };
enum { HALF_SUBHEADER = SECTOR_SUBHEADER / 2 };
enum { WINDOW_BYTES = 48 << 10, BOOKMARK_STEP = 32 << 10 };

enum run_type { RUN_BYTES, RUN_MODE1, RUN_FORM1, RUN_FORM2, RUN_END };

/* A place between two pieces. A piece is a sector, or up to a sector's length of plain bytes. */
struct place {
    uint64_t packed_at, image_at;
    uint32_t left; /* of the run */
    enum run_type type;
};

struct piece {
    const uint8_t *stored;
    size_t size; /* in the image */
};

struct ecm {
    struct source source;
    const struct source *file;
    const char *name;
    struct place *bookmarks; /* before the piece that holds each multiple of BOOKMARK_STEP */
    size_t bookmark_count;
    uint64_t present; /* bytes of the image, which is less than its size if the file is cut */
};

struct reader {
    const struct ecm *ecm;
    struct place place;
    uint64_t window_at;
    struct span window;
    size_t read_size;
    uint8_t room[WINDOW_BYTES];
};

bool ecm_has_magic(struct span head)
{
    return span_matches(head, 0, MAGIC, MAGIC_BYTES);
}

static bool fail_cut(const struct ecm *ecm, struct error *error)
{
    return fail(error, CAUSE_TRUNCATED,
                "the ECM file \"%s\" is cut short: it ends at byte %" PRIu64 " with no end mark",
                ecm->name, ecm->file->size);
}

static bool fail_damaged(const struct ecm *ecm, struct error *error)
{
    return fail(error, CAUSE_MALFORMED,
                "the ECM file \"%s\" is damaged: its runs of sectors do not lead to its end mark",
                ecm->name);
}

/* `room` is left as it is, since clearing it would cost more than a small read. */
static void start_reading(struct reader *reader, const struct ecm *ecm, struct place place,
                          size_t read_size)
{
    reader->ecm = ecm;
    reader->place = place;
    reader->window_at = place.packed_at;
    reader->window = (struct span){reader->room, 0};
    reader->read_size = min_size(read_size, WINDOW_BYTES);
}

/* The next bytes of the file, until the next call; or NULL. */
static const uint8_t *take(struct reader *reader, size_t length, struct error *error)
{
    const uint64_t at = reader->place.packed_at;
    if (!span_has(reader->window, at - reader->window_at, length)) {
        reader->window_at = at;
        if (!source_peek(reader->ecm->file, at, reader->room, max_size(reader->read_size, length),
                         &reader->window, error))
            return NULL;
        if (reader->window.size < length) {
            fail_cut(reader->ecm, error);
            return NULL;
        }
    }
    reader->place.packed_at += length;
    return reader->window.data + (at - reader->window_at);
}

/* Seven bits a byte, lowest first: two for the type, and the rest for the count less one. */
static bool start_run(struct reader *reader, struct error *error)
{
    uint64_t head = 0;
    for (int i = 0; i < LONGEST_HEAD; i++) {
        const uint8_t *byte = take(reader, 1, error);
        if (!byte)
            return false;
        head |= (uint64_t)(*byte & 0x7F) << 7 * i;
        if (*byte & 0x80)
            continue;
        if (head >> 2 > UINT32_MAX)
            break;
        reader->place.left = (uint32_t)((head >> 2) + 1);
        reader->place.type = reader->place.left ? (enum run_type)(head & 3) : RUN_END;
        return true;
    }
    return fail_damaged(reader->ecm, error);
}

/* At the end mark, the piece is empty and what it stores is the checksum. */
static bool next_piece(struct reader *reader, struct piece *piece, struct error *error)
{
    static const struct {
        size_t stored, size;
    } sizes[] = {
        [RUN_BYTES] = {1, 1},
        [RUN_MODE1] = {ADDRESS_BYTES + SECTOR_DATA, SECTOR_RAW},
        [RUN_FORM1] = {HALF_SUBHEADER + SECTOR_DATA, SECTOR_MODE2},
        [RUN_FORM2] = {HALF_SUBHEADER + SECTOR_FORM2_DATA, SECTOR_MODE2},
        [RUN_END] = {CHECKSUM_BYTES, 0},
    };
    struct place *place = &reader->place;
    if (!place->left && !start_run(reader, error))
        return false;
    const size_t count = place->type == RUN_BYTES ? min_size(place->left, SECTOR_RAW) : 1;
    *piece = (struct piece){take(reader, count * sizes[place->type].stored, error),
                            count * sizes[place->type].size};
    if (!piece->stored)
        return false;
    place->left -= (uint32_t)count;
    place->image_at += piece->size;
    return true;
}

/* The piece as the image has it, made in `sector` where it is not stored whole. */
static struct span restore(enum run_type type, struct piece piece, uint8_t sector[SECTOR_RAW])
{
    if (type == RUN_BYTES || type == RUN_END)
        return (struct span){piece.stored, piece.size};
    uint8_t *const body = sector + SECTOR_HEADER;
    if (type == RUN_MODE1) {
        memcpy(sector + SECTOR_ADDRESS_AT, piece.stored, ADDRESS_BYTES);
        memcpy(body, piece.stored + ADDRESS_BYTES, SECTOR_DATA);
        sector_complete(sector, SECTOR_MODE1);
        return (struct span){sector, SECTOR_RAW};
    }
    memcpy(body, piece.stored, HALF_SUBHEADER);
    memcpy(body + HALF_SUBHEADER, piece.stored,
           HALF_SUBHEADER + (type == RUN_FORM1 ? SECTOR_DATA : SECTOR_FORM2_DATA));
    sector_complete(sector, type == RUN_FORM1 ? SECTOR_FORM1 : SECTOR_FORM2);
    return (struct span){body, SECTOR_MODE2};
}

static bool read_image(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                       struct error *error)
{
    const struct ecm *ecm = (const struct ecm *)source;
    if (at + length > ecm->present)
        return fail_cut(ecm, error);
    const struct place start = ecm->bookmarks[at / BOOKMARK_STEP];
    struct reader reader;
    start_reading(&reader, ecm, start, (size_t)(at - start.image_at) + length + SECTOR_RAW);
    uint8_t sector[SECTOR_RAW] = {0};
    for (size_t done = 0; done < length;) {
        const uint64_t piece_at = reader.place.image_at;
        struct piece piece;
        if (!next_piece(&reader, &piece, error))
            return false;
        if (reader.place.type == RUN_END)
            return fail_damaged(ecm, error);
        if (reader.place.image_at <= at)
            continue;
        const struct span part = span_slice(restore(reader.place.type, piece, sector),
                                            at + done - piece_at, length - done);
        memcpy(out + done, part.data, part.size);
        done += part.size;
    }
    return true;
}

/*
 * Sets the bookmarks and `present`. Sectors get new error codes whatever they hold, so the checksum
 * at the end is the only sign of damage, and this pass is the only time at which it can be checked.
 */
static bool survey(struct arena *arena, struct ecm *ecm, struct error *error)
{
    struct reader reader;
    start_reading(&reader, ecm, (struct place){.packed_at = MAGIC_BYTES}, WINDOW_BYTES);
    uint8_t sector[SECTOR_RAW] = {0};
    uint32_t checksum = 0;
    struct piece piece;
    do {
        const struct place before = reader.place;
        if (!next_piece(&reader, &piece, error))
            return false;
        ecm->present = reader.place.image_at;
        if (ecm->present > (uint64_t)ecm->bookmark_count * BOOKMARK_STEP)
            *ARENA_PUSH(arena, ecm->bookmarks, ecm->bookmark_count) = before;
        checksum = sector_edc(checksum, restore(reader.place.type, piece, sector));
    } while (reader.place.type != RUN_END);
    return checksum == load_u32(piece.stored) ||
           fail(error, CAUSE_CRC,
                "the ECM file \"%s\" is damaged: the image differs from its checksum, which does "
                "not tell where",
                ecm->name);
}

/* A damaged count also runs off the end of the file, but then the end mark is in its place. */
static bool accept_as_cut(struct ecm *ecm, struct error *error)
{
    uint8_t room[LONGEST_HEAD];
    struct span mark;
    const uint64_t size = ecm->file->size, trailer = LONGEST_HEAD + CHECKSUM_BYTES;
    if (!source_peek(ecm->file, size > trailer ? size - trailer : 0, room, sizeof room, &mark,
                     error))
        return false;
    if (span_matches(mark, 0, END_MARK, LONGEST_HEAD))
        return fail_damaged(ecm, error);
    /* A sector that cannot be read follows, so that the last track does not pass for whole. */
    ecm->source.size = align_up(ecm->present + SECTOR_WITH_SUBCHANNELS, SECTOR_RAW);
    return ecm->present || fail_cut(ecm, error);
}

bool ecm_open(struct arena *arena, const struct placed *packed, const struct source **unpacked,
              struct error *error)
{
    if (packed->file->size > (uint64_t)LIMIT_PACKED_SECTORS * SECTOR_WITH_SUBCHANNELS)
        return fail(error, CAUSE_LIMIT, "the ECM file \"%s\" is past the limit of %d sectors",
                    packed->name, LIMIT_PACKED_SECTORS);
    struct ecm *ecm = ARENA_NEW(arena, struct ecm, 1);
    *ecm = (struct ecm){.source.read = read_image,
                        .file = packed->file,
                        .name = arena_copy_text(arena, packed->name)};
    *unpacked = &ecm->source;
    if (!survey(arena, ecm, error))
        return error->cause == CAUSE_TRUNCATED && accept_as_cut(ecm, error);
    ecm->source.size = ecm->present;
    return true;
}
