/*
 * Takes requests from the kernel. One thread listens, and another is woken only if a request comes
 * while the first has stepped away. libfuse's own loop wakes a second thread for most requests.
 */
#ifndef MOUNT_LOOP_H
#define MOUNT_LOOP_H

#include <fuse_lowlevel.h>

struct loop_options {
    unsigned max_threads, max_idle_threads;
};

/* Each slow read holds a thread, so there must be enough that a listing never waits for one. */
#define LOOP_DEFAULTS ((struct loop_options){.max_threads = 10000, .max_idle_threads = 10})

/* Until the unmount or a signal. Returns 0, or a negative errno. Call it once. */
int loop_run(struct fuse_session *session, struct loop_options options);

/* An operation calls these around whatever may be slow, and replies afterwards. */
void loop_step_away(void);
void loop_come_back(void);

#endif
