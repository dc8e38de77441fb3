/*
 * libeden: the archives of Eden Studios' racing games as a read-only tree of ordinary files.
 *
 * Nodes, names and listings belong to the tree, and stay valid until eden_close(). Every call may
 * be made from any thread at any time, except eden_prepare_mount(), eden_expect_one_pass() and
 * eden_close(). A call that can fail returns false or NULL, and then fills in `error` unless that
 * is NULL. See eden(3).
 */
#ifndef EDEN_EDEN_H
#define EDEN_EDEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EDEN_API __attribute__((visibility("default")))

struct eden_tree;
struct eden_node;
struct eden_file;

enum eden_status {
    EDEN_OK,
    EDEN_BAD_OPTION,
    EDEN_SYSTEM,      /* the source cannot be opened or read, or has changed */
    EDEN_UNSUPPORTED, /* not a kind of file that is read, or past a limit */
    EDEN_DAMAGED,     /* a wrong CRC, missing bytes, a missing part */
    EDEN_NO_MEMORY,
    EDEN_NOT_FOUND,
    EDEN_WRONG_TYPE, /* a folder where a file is needed, or the reverse */
    EDEN_BAD_EDIT,   /* an edited file cannot be put back */
};

struct eden_error {
    enum eden_status status;
    char text[512]; /* one printable line of UTF-8 */
};

enum eden_type {
    EDEN_FOLDER,
    EDEN_STORED,       /* bytes as the source has them, or unpacked */
    EDEN_DECODED,      /* a picture, model, sound or movie */
    EDEN_INFO,         /* info.json */
    EDEN_ARCHIVE_INFO, /* archive.json */
    EDEN_PROBLEM,      /* error.txt */
    EDEN_ALIAS,        /* an unlisted link from a bare number to a folder beside it */
    EDEN_GALLERY,      /* index.html */
};

struct eden_entry {
    const char *name;
    const char *alias; /* the bare number that it also answers to, or NULL */
    struct eden_node *node;
};

EDEN_API const char *eden_version(void);

/* Whether this is one of the library's options, such as "cache=1M" or "mips",
 * whatever its value. */
EDEN_API bool eden_is_option(const char *option);

/* `path` is an archive, a loose file, a game folder or a disc image. `options` is as after -o, or
 * NULL. */
EDEN_API struct eden_tree *eden_open(const char *path, const char *options,
                                     struct eden_error *error);

/*
 * For file systems, once, just before mounting: the tree will then never look into `mountpoint`,
 * which may be NULL if it is unknown. If other users can see the mount, pass `shared`, and symlinks
 * that leave the source are not followed.
 */
EDEN_API bool eden_prepare_mount(struct eden_tree *tree, const char *mountpoint, bool shared,
                                 struct eden_error *error);

/* Also closes any file that is still open. */
EDEN_API void eden_close(struct eden_tree *tree);

EDEN_API struct eden_node *eden_root(struct eden_tree *tree);

/* When the source was last modified, in seconds since 1970. */
EDEN_API int64_t eden_time(const struct eden_tree *tree);

/* Whether the host's file or folder with this st_dev and st_ino is the source, or a bin of it. */
EDEN_API bool eden_is_source(const struct eden_tree *tree, uint64_t device, uint64_t inode);

/* Whether the node is a file or folder of the host in a source folder, and if so its st_dev and
 * st_ino. */
EDEN_API bool eden_host_identity(const struct eden_node *node, uint64_t *device, uint64_t *inode);

/* Whether it comes from something that not every user may read. Show a copy to its owner only. */
EDEN_API bool eden_is_private(const struct eden_node *node);

EDEN_API enum eden_type eden_type(const struct eden_node *node);

/* A number unique to the node. One file may stand in several folders. */
EDEN_API uint64_t eden_id(const struct eden_node *node);

/* The folder that holds a folder. The root holds itself. */
EDEN_API struct eden_node *eden_parent(const struct eden_node *folder);

/* The folder that a listed file belongs to: for a page among a model's textures, the bank's.
 * NULL for what is no file. */
EDEN_API struct eden_node *eden_owner(const struct eden_node *file);

/* For a listed folder that holds archive.json, the PAK itself as a file; else NULL. */
EDEN_API struct eden_node *eden_archive_file(const struct eden_node *folder);

struct eden_checksum {
    size_t tried, match_count;
    const char *matches[32]; /* each in words */
};

/* The algorithm of a PAK's main checksum is unknown. Says which of the likely ones give the stored
 * value of an eden_archive_file(). Reads all of it. */
EDEN_API bool eden_try_checksums(struct eden_node *archive_file, struct eden_checksum *checksum,
                                 struct eden_error *error);

/*
 * For a listed folder that is a PAK with models, or a loose model: an unlisted file with their
 * layouts, as edenfs-layout(5) describes. Else NULL.
 */
EDEN_API struct eden_node *eden_layout_file(const struct eden_node *folder, bool with_columns);

/* The name that an alias stands for, or NULL for any other node. */
EDEN_API const char *eden_alias_target(const struct eden_node *node);

/* Whether the folder could hold a name that ends in `extension`, such as ".glb".
 * Decodes nothing. */
EDEN_API bool eden_may_hold(const struct eden_node *folder, const char *extension);

EDEN_API bool eden_list(struct eden_node *folder, const struct eden_entry **entries, size_t *count,
                        struct eden_error *error);

/*
 * False if a read error kept something out of the folder's last listing. Each later listing tries
 * again, and may then give other names and nodes; the earlier ones stay valid.
 */
EDEN_API bool eden_is_complete(const struct eden_node *folder, struct eden_error *error);

/* Prefers the exact name, then ignores ASCII case. May give an alias. */
EDEN_API struct eden_node *eden_lookup(struct eden_node *folder, const char *name,
                                       struct eden_error *error);

/* Looks up each component of a path from the root, and follows aliases. */
EDEN_API struct eden_node *eden_find(struct eden_tree *tree, const char *path,
                                     struct eden_error *error);

/* The exact size, for which a file may have to be made once. A folder's is 0. */
EDEN_API bool eden_stat(struct eden_node *node, uint64_t *size, struct eden_error *error);

/* Whether eden_stat() would answer without any work. */
EDEN_API bool eden_size_is_known(const struct eden_node *node);

/* Makes the file if need be, and keeps it in the cache until it is closed. Damage shows here. */
EDEN_API struct eden_file *eden_file_open(struct eden_node *node, struct eden_error *error);

EDEN_API uint64_t eden_file_size(const struct eden_file *file);

/* eden_file_read() with no copy, valid until the file is closed. NULL for a file that is not held
 * whole. */
EDEN_API const void *eden_file_view(struct eden_file *file, uint64_t offset, size_t length,
                                    size_t *got);

/* How many bytes eden_file_read() and eden_file_view() have given in all. */
EDEN_API uint64_t eden_file_bytes_read(const struct eden_file *file);

/* Reads `length` bytes, or fewer at the end of the file. */
EDEN_API bool eden_file_read(struct eden_file *file, uint64_t offset, void *buffer, size_t length,
                             size_t *got, struct eden_error *error);

EDEN_API void eden_file_close(struct eden_file *file);

/* Closes a file whose bytes the caller has kept, so that the cache need not. */
EDEN_API void eden_file_discard(struct eden_file *file);

/* Whether that has been done for this file. */
EDEN_API bool eden_was_discarded(const struct eden_node *node);

/*
 * Says that no block will be come back to. Unless the options give `cache`, the cache then holds
 * 16 MiB a core, since memory that is reused is faster than fresh. Call it before any other thread
 * uses the tree.
 */
EDEN_API void eden_expect_one_pass(struct eden_tree *tree);

/*
 * From now on the library learns from listings, eden_stat() and eden_file_discard() what is being
 * read, and its threads prepare what is likely to follow. Do not fork once reading has begun.
 */
EDEN_API void eden_work_ahead(struct eden_tree *tree);

/*
 * Says that the tree is being read through, and has got to this folder. A thread of the library
 * then makes the files of the next few folders. Do not fork after the first call.
 */
EDEN_API void eden_read_ahead(struct eden_node *folder);

/*
 * Repacking: offer each edited file, finish, write the outputs, and check them. The tree and its
 * source never change. Only eden_edits_offer() may be called from several threads at once.
 */
struct eden_edits;

enum eden_verdict {
    EDEN_UNCHANGED, /* by its pixels, samples or bytes */
    EDEN_CHANGED,
    EDEN_STRAY,   /* the tree has no such file */
    EDEN_IGNORED, /* it differs, but only describes other files, as info.json or a preview does */
};

struct eden_output {
    const char *path; /* relative; see eden_edits_finish() */
    struct eden_node *node;
};

struct eden_repacked {
    bool is_folder; /* the outputs are the changed files of a folder, and may be none */
    const struct eden_output *outputs;
    size_t output_count;
    const char *const *notes; /* what the user should know, a printable line each */
    size_t note_count;
};

EDEN_API struct eden_edits *eden_edits_new(struct eden_tree *tree, struct eden_error *error);

/* Compares the regular file at `descriptor` with the tree's at `path`, in which a label counts only
 * by its number. One that cannot be put back fails with EDEN_BAD_EDIT. */
EDEN_API bool eden_edits_offer(struct eden_edits *edits, const char *path, int descriptor,
                               enum eden_verdict *verdict, struct eden_error *error);

/*
 * Once, after all offers. The first output of a source that is a file is called `name`; a disc adds
 * the image that this sheet names. The result stays valid until eden_edits_free().
 */
EDEN_API bool eden_edits_finish(struct eden_edits *edits, const char *name,
                                struct eden_repacked *repacked, struct eden_error *error);

/* Opens the first output, or the folder of outputs, as written at `path`, and fails unless it shows
 * the edits. */
EDEN_API bool eden_edits_check(struct eden_edits *edits, const char *path,
                               struct eden_error *error);

/* Before eden_close(), and after closing the files of its outputs. */
EDEN_API void eden_edits_free(struct eden_edits *edits);

#ifdef __cplusplus
}
#endif

#endif
