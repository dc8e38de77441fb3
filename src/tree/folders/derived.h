/*
 * The table of files that are derived from a decoded resource. A new one is a function that makes
 * it and a row in derived.c.
 */
#ifndef TREE_FOLDERS_DERIVED_H
#define TREE_FOLDERS_DERIVED_H

#include "tree/folders/resource.h"

/* Which of a resource's folders lists a file. An unlisted one is in the main folder, by name. */
enum listing { LISTED_MAIN, LISTED_MIPS, LISTED_VARIANTS, LISTED_TEXTURES, UNLISTED };

/* One derived file. */
struct derived {
    const struct derived_type *type;
    size_t index; /* of the picture, sound or model */
    const struct resource *resource;
    const struct decoded *decoded; /* NULL only for `size`, before a loose file is decoded */
    const struct export_options *options;
    struct model arranged; /* while a file whose type `is_arranged` is made */
};

struct derived_type {
    enum item item; /* there is one file for each of these */
    const char *stem, *extension;
    struct file_name (*name)(const struct derived_type *type, const struct asset *asset,
                             size_t index);
    bool (*exists)(const struct asset *asset, size_t index); /* NULL if it always does */
    /* Without making the file. NULL, or SIZE_UNKNOWN, where only making it tells. */
    uint64_t (*size)(const struct derived *file);
    /* One of these two is set: a file is made whole and cached, or is read piece by piece from a
     * source that lives as long as `decoded`. `make` fails only on a transient error. */
    bool (*make)(struct buffer *out, const struct derived *file, struct error *error);
    const struct source *(*stream)(const struct derived *file);
    /* For a PNG that shows stored pixels, and so can be put back. */
    const struct image *(*image)(const struct derived *file);
    enum listing listing;
    bool is_info, is_arranged;
};

/* In the order in which an item's files are listed. */
extern const struct derived_type derived_types[];
extern const size_t derived_type_count;

/* The file that info.json names for an item, and that stands beside a loose file. */
const struct derived_type *derived_main_type(enum item item);

struct file_name derived_name_of_page(uint32_t number);

#endif
