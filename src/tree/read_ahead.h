/* A thread that makes the files of the folders that a reader will come to next. */
#ifndef TREE_READ_AHEAD_H
#define TREE_READ_AHEAD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { FOLDERS_AHEAD = 12 };

struct folder;

struct read_ahead {
    pthread_mutex_t lock;
    pthread_cond_t moved;
    pthread_t thread;
    bool is_running;
    atomic_bool is_stopping;
    size_t budget; /* bytes that may wait for the reader */
    /* The reader's folder, then those that have been made or begun, in the order of a walk. */
    struct {
        struct folder *folder;
        size_t bytes;
    } ahead[FOLDERS_AHEAD];
    size_t count;
};

void read_ahead_init(struct read_ahead *ahead, size_t cache_bytes);
void read_ahead_follow(struct read_ahead *ahead, struct folder *folder);
void read_ahead_stop(struct read_ahead *ahead);

#endif
