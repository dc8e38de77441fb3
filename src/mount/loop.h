/* Runs libfuse's loop on many threads, whichever its version. */
#ifndef MOUNT_LOOP_H
#define MOUNT_LOOP_H

#include <fuse_lowlevel.h>
#include <stdbool.h>

struct loop_options {
    unsigned max_threads, max_idle_threads;
    bool clone_fd;
};

/* Each slow read holds a thread, so there must be enough that a listing never waits for one. */
#define LOOP_DEFAULTS ((struct loop_options){.max_threads = 10000, .max_idle_threads = 10})

/* Returns what fuse_session_loop_mt() does. */
int loop_run(struct fuse_session *session, struct loop_options options);

#endif
