/* Open files. The tree lists them, so that closing it can close any that are left. */
#ifndef TREE_FILE_H
#define TREE_FILE_H

#include "tree/node.h"

/* How far work ahead had got with something when a reader asked for it. */
enum readiness { READY, BEGUN, NOT_BEGUN };

struct eden_file {
    struct file *node;
    enum readiness readiness;
    struct content content;
    atomic_uint_least64_t bytes_read;
    struct eden_file *next, **link;
};

/* Makes the content if need be, which also settles the node's size. */
struct eden_file *file_open(struct file *node, struct error *error);
uint64_t file_size(const struct eden_file *file);

/* Whether the file has exactly these bytes. */
bool file_matches(const struct eden_file *file, const struct source *bytes, bool *is_same,
                  struct error *error);

void file_close(struct eden_file *file);
/* Closes a file that the reader has copied, and evicts its content. */
void file_discard(struct eden_file *file);

#endif
