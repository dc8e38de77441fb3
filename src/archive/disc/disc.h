/* A disc as a folder: the files of its first volume, with its other tracks beside them. */
#ifndef ARCHIVE_DISC_DISC_H
#define ARCHIVE_DISC_DISC_H

#include "archive/disc/volume.h"
#include "archive/disc/wrapper.h"

struct disc {
    struct catalog root;
    struct surface surface;
    struct volume volumes[MOST_TRACKS]; /* with no root, where a track has none */
    struct members others, music;
    const struct catalog *files, *all;
};

/* Of a root that one of the calls below has given. */
static inline const struct disc *disc_of_root(const struct catalog *root)
{
    return (const struct disc *)root;
}

bool disc_open(struct arena *arena, const struct wrapper *wrapper, const struct placed *image,
               const struct catalog **root, struct error *error);

/* An image with no table of tracks, packed as ECM or not. */
bool disc_open_alone(struct arena *arena, const struct placed *image, const struct catalog **root,
                     struct error *error);

/* Whether the file is such an image, and not packed. Fails only where reading does. */
bool disc_has_volume(const struct source *file, bool *has_volume, struct error *error);

#endif
