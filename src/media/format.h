/* What a decoder is given. It knows nothing of paths, caches or file types. */
#ifndef MEDIA_FORMAT_H
#define MEDIA_FORMAT_H

#include "asset/asset.h"

#include <stdatomic.h>

enum kind {
    KIND_DATA,
    KIND_TEXTURES,
    KIND_CAR,
    KIND_CAR_HIGH,
    KIND_CAR_MEDIUM,
    KIND_CAR_LOW,
    KIND_TRACK,
    KIND_TRACK_HIGH,
    KIND_TRACK_MEDIUM,
    KIND_TRACK_LOW,
    KIND_SOUNDS,
    KIND_MOVIE
};

enum platform { PLATFORM_UNKNOWN, PLATFORM_PC, PLATFORM_PSX };

/* Most resources open with four words that say what they are, and then a size. */
enum { PROBE_BYTES = 1024, ENVELOPE_BYTES = 20 };

/* A cheap look at a resource. The prober fills in the second half. */
struct probe {
    const struct source *source;
    struct span head; /* its first PROBE_BYTES */
    bool is_loose;    /* a file, of which a little more may be read than of a sub-block */

    enum kind kind;
    enum platform platform; /* where the head shows it; a 16-byte record outranks it */
    struct image shape;     /* of a single picture, with no pixels */
    bool has_variants;      /* a picture with several palettes, or with more pictures after it */
    uint32_t sound_count;   /* that the head declares, or 0; some may turn out to be missing */
    struct error problem;   /* set where it is plainly this format, and plainly broken */
};

/* The sub-blocks of one block. A loose file is a block of one. */
struct block_view {
    uint32_t count, self;
    bool long_records; /* NFS5 keeps PlayStation payloads in 20-byte records */
    const struct probe *(*look)(const struct block_view *view, uint32_t index);
    /* A word of a sub-block that outlives its decodes, for roots_of(). It starts as 0. */
    atomic_uint *(*note)(const struct block_view *view, uint32_t index);
    /* The bytes stay for as long as the asset does. Fails only on damage. */
    bool (*load)(const struct block_view *view, uint32_t index, struct span *bytes,
                 struct error *error);
};

struct model_archive;

struct decode {
    struct arena *arena;   /* becomes the asset's */
    struct arena *scratch; /* is freed after the decode */
    const struct source *source;
    struct span bytes; /* all of the source, except for formats that stream */
    const struct block_view *block;
    struct asset *asset;
    const struct model_archive *archive; /* NULL where no model stands in the same archive */
};

static inline bool has_envelope(struct span bytes, uint32_t first, uint32_t type)
{
    return span_has(bytes, 0, ENVELOPE_BYTES) && span_u32(bytes, 0) == first &&
           span_u32(bytes, 4) == type && span_u32(bytes, 8) == 1 && span_u32(bytes, 12) == 0;
}

static inline bool kind_is_model(enum kind kind)
{
    return kind >= KIND_CAR && kind <= KIND_TRACK_LOW;
}

static inline bool kind_is_track(enum kind kind)
{
    return kind >= KIND_TRACK && kind <= KIND_TRACK_LOW;
}

/* A probe says whether the resource is its own.
 * A decode that fails leaves nothing but its error. */
bool sound_group_probe(struct probe *probe);
bool sound_group_decode(struct decode *decode, struct error *error);
bool vag_probe(struct probe *probe);
bool vag_decode(struct decode *decode, struct error *error);
bool tim_probe(struct probe *probe);
bool tim_decode(struct decode *decode, struct error *error);
bool stream_probe(struct probe *probe);
bool stream_decode(struct decode *decode, struct error *error);
bool executable_probe(struct probe *probe);
bool executable_decode(struct decode *decode, struct error *error);

#endif
