/*
 * The tree as a row of stretches, in the order in which most tools walk it. A stretch is a block of
 * a PAK with all that is in it, or any other folder without its subfolders.
 */
#ifndef TREE_WALK_H
#define TREE_WALK_H

#include "tree/node.h"

struct folder *stretch_of(struct folder *folder);

/* NULL at the end. Lists folders on the way, but none that opens slowly. */
struct folder *stretch_after(struct folder *stretch);

/* For a block: the first block of the PAK that follows its own, if one follows soon. Else NULL. */
struct folder *stretch_of_next_archive(struct folder *stretch);

/* Returns false to stop. */
typedef bool folder_visitor(struct folder *folder, void *context);

/* Each folder before its subfolders, which are visited only if it is filled by then. */
bool stretch_visit(struct folder *stretch, folder_visitor *visit, void *context);

/* If readers have their own copies of all its files, frees what those were made from. */
bool stretch_let_go(struct folder *stretch);

#endif
