/* The table of resource formats. A new one is a decoder and a row in formats.c. */
#ifndef TREE_FOLDERS_FORMATS_H
#define TREE_FOLDERS_FORMATS_H

#include "media/format.h"
#include "tree/folders/item.h"

struct format {
    const char *name;
    bool (*probe)(struct probe *probe);
    bool (*decode)(struct decode *decode, struct error *error);
    bool streams; /* it reads `source` in pieces, and needs no `bytes` */
    bool yields[ITEM_KINDS];
    /* A loose file gets a folder NAME.d beside it; otherwise one file, for its only item. */
    bool has_folder;
};

/* NULL for data of no known kind. */
const struct format *formats_identify(struct probe *probe);

const char *kind_name(enum kind kind);

#endif
