/*
 * The lazy tree. A folder is filled once, on first use, into an arena of its own. Nodes then live
 * as long as the tree; only what they make is cached and evicted.
 *
 * A gap is something that a transient error kept out of a listing. A folder with gaps is filled
 * again into a copy, its successor, so that the listing that was handed out stays valid.
 */
#ifndef TREE_NODE_H
#define TREE_NODE_H

#include "archive/host/bundle_unpack.h"
#include "archive/host/host.h"
#include "base/cache.h"
#include "eden/eden.h"
#include "tree/options.h"

#include <stdatomic.h>

#define SIZE_UNKNOWN UINT64_MAX

enum { FILE_KINDS = 32 };

/* What files are made from. Working copies are quick to make again. */
enum makings { WORKING_COPIES, ALL_MAKINGS };

struct eden_node {
    struct eden_tree *tree;
    enum eden_type type;
    bool is_private; /* as is all that is made from it */
    bool is_gap;     /* it stands for what could not be read, so looking it up tries again */
    uint64_t id;
    struct identity identity;
};

/* Embedded first in a struct that says what to fill it with. */
struct folder {
    struct eden_node node;
    struct folder *parent;
    /* Runs as an arena job. If the source is at fault, the folder then holds only error.txt. */
    bool (*fill)(struct folder *folder, struct error *error);
    const char *name;  /* in its parent */
    const char *place; /* its name in error.txt */
    /* Whether a name in it could end in this extension. NULL if any could. */
    bool (*may_hold)(const struct folder *folder, const char *extension);
    /* Frees what its files are made from, unless that is in use. May be NULL. */
    void (*let_go)(struct folder *folder, enum makings makings);
    unsigned depth, archive_depth;
    size_t position;   /* among its parent's entries */
    bool opens_slowly; /* as a 7z may, so it is never opened on a guess */
    size_t size;       /* of the larger struct */
    /* `fill` keeps nothing from one attempt to the next, so a failed one can be freed. */
    bool is_repeatable;
    struct folder *original; /* of a successor */

    /* Everything from here on is the state of one filling, and is zero before it. */
    struct eden_node *archive_file;    /* of a PAK, once it is filled */
    struct eden_node *layout_files[2]; /* of an archive with models: plain, and with columns */
    pthread_mutex_t lock;
    atomic_bool is_filled;
    bool has_failed;  /* so that it holds only error.txt */
    bool is_enlisted; /* in the tree's `filled` list */
    struct arena arena;
    struct eden_entry *entries;
    size_t count;
    struct name_slot *names; /* a hash table of entries and aliases */
    size_t name_count, name_capacity;
    struct eden_entry *unlisted;
    size_t unlisted_count;
    struct name_index folded, folded_unlisted;
    struct stored *stored; /* the list of those in its arena */
    size_t node_count;     /* in its arena */
    size_t gap_count;
    const struct error *gap; /* the cause of the first */
    _Atomic(struct folder *) successor;
    struct folder *next_filled;
};

struct eden_tree {
    struct options options;
    const struct pins *pins; /* from the layout file, or NULL */
    struct host host;
    struct cache cache;
    struct unpacker unpacker;
    struct work_ahead *work_ahead;
    struct folder top; /* holds the root, and is never listed */
    struct folder *root;
    struct stored *loose_source; /* if the source is a loose file */
    struct members parts;        /* if the source is a sheet or one of its files: all of those */
    atomic_uint_least64_t node_count, last_id;
    pthread_mutex_t lock;  /* guards `filled` and `open_files` */
    struct folder *filled; /* the folders whose arenas are in use, newest first */
    struct eden_file *open_files;
};

struct alias {
    struct eden_node node;
    const char *target;
};

/* What an open file reads from: `stream` if that is set, else `bytes`. */
struct content {
    struct span bytes;
    const struct source *stream;
    struct cache_slot *pin; /* released on closing, if set */
};

/* Embedded first in a struct that says how to open it. */
struct file {
    struct eden_node node;
    struct folder *owner;
    atomic_uint_least64_t size; /* once known, it outlives eviction */
    atomic_bool is_delivered;   /* a reader has its own copy, so work ahead skips it */
    struct cache_slot *slot;    /* that holds it once it is made; NULL if it cannot be made ahead */
    unsigned kind; /* below FILE_KINDS: a reader that wants one of a kind wants the others */
    bool (*open)(struct file *file, struct content *content, struct error *error);
};

/* These two allocate `size` bytes, for the larger struct, in the parent's arena. */
void *folder_new(struct folder *parent, size_t size, bool (*fill)(struct folder *, struct error *),
                 const char *place);
void *file_new(struct folder *parent, size_t size, enum eden_type type, uint64_t known_size,
               bool (*open)(struct file *, struct content *, struct error *));

/* The name must already be safe. A taken one becomes "name (2).ext".
 * Returns the name under which the node was added. */
const char *folder_add(struct folder *folder, const char *name, struct eden_node *node);
/* It answers to a lookup alone, and only if the name is free. */
void folder_add_unlisted(struct folder *folder, const char *name, struct eden_node *node);
/* "NUMBER_label", which also answers to NUMBER; or just NUMBER with no label. */
void folder_add_numbered(struct folder *folder, const char *number, const char *label,
                         struct folder *child);

/* For a repeatable folder's `fill`: what this error concerns is left out for now. */
void folder_note_gap(struct folder *folder, const struct error *error);

bool folder_has(const struct folder *folder, const char *name);

/* In a filled folder: the exact name, else one that differs in ASCII case, else NULL. */
struct eden_node *folder_find(const struct folder *folder, const char *name);

#endif
