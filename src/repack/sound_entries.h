/* A sound group with some payloads replaced. Tags, order and all other bytes are kept. */
#ifndef REPACK_SOUND_ENTRIES_H
#define REPACK_SOUND_ENTRIES_H

#include "media/sound_group.h"

struct group_payload {
    size_t old_size;
    struct span bytes; /* empty where the entry stays */
};

/* `payloads` has one for each entry that was found. */
struct span group_rewrite(struct arena *arena, struct span stored, const struct group_walk *walk,
                          const struct group_payload *payloads);

#endif
