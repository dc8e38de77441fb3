/* The parts of a decoded resource that files are derived from. */
#ifndef TREE_FOLDERS_ITEM_H
#define TREE_FOLDERS_ITEM_H

#include "asset/asset.h"

/* In the order in which a folder lists them. */
enum item {
    ITEM_RESOURCE,
    ITEM_PICTURE,
    ITEM_VIDEO,
    ITEM_MOVIE,
    ITEM_SOUND,
    ITEM_MODEL,
    ITEM_KINDS
};

struct file_name {
    char text[48];
};

static inline size_t item_count(const struct asset *asset, enum item item)
{
    const size_t counts[ITEM_KINDS] = {
        [ITEM_RESOURCE] = 1,
        [ITEM_PICTURE] = asset->picture_count,
        [ITEM_VIDEO] = asset->video != NULL,
        [ITEM_MOVIE] = asset->movie != NULL,
        [ITEM_SOUND] = asset->sound_count,
        [ITEM_MODEL] = asset->model_count,
    };
    return counts[item];
}

#endif
