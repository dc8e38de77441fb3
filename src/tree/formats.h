/* The table of resource formats. A new one is a file in src/format and a row here. */
#ifndef TREE_FORMATS_H
#define TREE_FORMATS_H

#include "media/format.h"

/* How a loose file's result stands beside it. */
enum showing { SHOWN_AS_FOLDER, SHOWN_AS_PICTURE, SHOWN_AS_SOUND, SHOWN_AS_INFO };

struct format {
    const char *name;
    bool (*probe)(struct probe *probe);
    bool (*decode)(struct decode *decode, struct error *error);
    bool streams; /* it reads `source` in pieces, and needs no `bytes` */
    enum showing showing;
    const char *extensions; /* of the files in its folder */
};

/* NULL for data of no known kind. */
const struct format *formats_identify(struct probe *probe);

const char *formats_extensions(const struct format *format);
const char *kind_name(enum kind kind);

#endif
