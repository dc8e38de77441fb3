/* Type-6 sound groups: RIFF files on PC, VAG on PlayStation. */
#ifndef MEDIA_SOUND_GROUP_H
#define MEDIA_SOUND_GROUP_H

#include "base/source.h"

enum { ENTRY_TAG = 0, ENTRY_SIZE = 4, ENTRY_HEADER = 8 };

struct group_entry {
    uint32_t tag, declared, riff_size;
    uint64_t at; /* of its payload */
    bool is_riff, is_vag;
};

struct group_walk {
    struct group_entry *entries;
    uint32_t count; /* that the group declares */
    uint32_t found, recognised, alignment;
    uint64_t end;
};

bool sound_group_walk(struct arena *arena, const struct source *source, struct group_walk *out,
                      struct error *error);

#endif
