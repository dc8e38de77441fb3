/* The name tree of a ZAP, whose exact form is unstated and so is found by trial. */
#ifndef ARCHIVE_EDEN_ZAP_NAMES_H
#define ARCHIVE_EDEN_ZAP_NAMES_H

#include "base/arena.h"
#include "base/span.h"

/* A path, from its last component back to the root. */
struct zap_name {
    struct zap_name *parent;
    struct span stem, extension;
    const char *path;   /* of a folder, for the caller to remember */
    size_t unprintable; /* control characters in the stems of the whole path */
};

/* One name for each entry, or NULL unless every form that uses up the tree gives the same names. */
const struct zap_name *zap_read_names(struct arena *arena, struct span tree, uint32_t count);

#endif
