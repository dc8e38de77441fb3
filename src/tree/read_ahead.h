/* A thread that makes the files of the folders that a reader will come to next. */
#ifndef TREE_READ_AHEAD_H
#define TREE_READ_AHEAD_H

#include "tree/node.h"

struct read_ahead;

struct read_ahead *read_ahead_new(struct arena *arena, size_t cache_bytes);

/* Notes that the reader has reached this folder. The first call starts the thread. */
void read_ahead_follow(struct read_ahead *ahead, struct folder *folder);

/* Waits for the thread to end. */
void read_ahead_stop(struct read_ahead *ahead);

#endif
