/* Everything that one resource decodes into. It lives in one arena,
 * and points into stored bytes. */
#ifndef ASSET_ASSET_H
#define ASSET_ASSET_H

#include "asset/report.h"
#include "asset/scene.h"
#include "asset/tags.h"
#include "asset/video.h"

enum picture_role {
    PICTURE_PAGE,
    PICTURE_MIP,
    PICTURE_INDICES,
    PICTURE_PALETTES,
    PICTURE_IMAGE,
    PICTURE_VARIANT, /* the image under one of its palettes */
};

struct picture {
    enum picture_role role;
    uint32_t number; /* of the page or the palette */
    uint32_t level;  /* of a mip; for an image and its variants, its place in the file */
    struct image image;
};

/* In frames. `end` is the first after the loop, and 0 if there is none. */
struct loop {
    uint64_t start, end;
};

struct xa_stream;

struct sound {
    uint32_t number;           /* its place in stored order */
    const struct source *data; /* a whole RIFF file, or 16-bit PCM */
    bool is_riff;
    uint32_t rate, channels;
    struct fact origin[2]; /* bank and sample, or file and channel */
    struct loop loop;
    struct tags tags;
    const struct xa_stream *stream; /* its sectors, if it is XA */
};

struct layout;

#define SCALE_AUTO 0.0

struct model {
    const char *format;
    const struct scene *scene;   /* NULL where nothing resolved */
    const struct layout *layout; /* that it was read with, or NULL */
    bool unplaced;               /* its meshes are each in their own coordinates */
    double scale;                /* from the game's units to those of its files */
    double explained;            /* share of its non-zero bytes */
    struct report report;
};

struct asset {
    struct picture *pictures;
    struct sound *sounds;
    struct model *models;
    size_t picture_count, sound_count, model_count;
    const struct source *movie; /* as raw sectors */
    const struct video *video;  /* the same decoded, where that can be done */
    struct report report;
};

#endif
