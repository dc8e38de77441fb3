/*
 * The names of extract --flat, which puts every file in one folder.
 *
 * A file is written as soon as it is found, while what it decodes from is in the cache. Threads
 * find files in no fixed order, so who keeps a contested name is settled afterwards, by path.
 */
#ifndef TOOL_FLAT_H
#define TOOL_FLAT_H

#include "tool/disk_names.h"

#include <pthread.h>

struct flat_file {
    struct eden_node *node;
    char *path;       /* in the tree */
    char *wanted;     /* the name that its place gives it */
    char *name;       /* once settled */
    bool is_borrowed; /* it belongs to another folder, as a bank's page among a model's textures */
    bool is_early;    /* it is to be written at once, as `wanted` */
    bool is_written;
};

struct flat {
    pthread_mutex_t lock;
    struct disk_claims *claims;
    struct disk_rules rules;
    struct flat_file **files;
    size_t count, capacity;
};

/* A new string: `place`, which this gave for `folder` or is empty, joined with the entry. */
char *flat_join(const char *place, struct eden_node *folder, const struct eden_entry *entry);

struct flat *flat_new(struct disk_rules rules);

/* From any thread. `place` is from flat_join(). */
struct flat_file *flat_add(struct flat *flat, struct eden_node *node, const char *path,
                           const char *place, bool is_borrowed);

/* Once all are added: keeps one path of each file, and gives it its `name`. */
void flat_settle(struct flat *flat);

/* Takes NULL too. */
void flat_free(struct flat *flat);

#endif
