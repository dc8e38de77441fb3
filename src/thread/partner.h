/* A second thread for a run of short tasks that come in pairs. */
#ifndef THREAD_PARTNER_H
#define THREAD_PARTNER_H

#include "thread/thread.h"

#include <semaphore.h>

/* All zero is no partner, and the caller then does both tasks. */
struct partner {
    bool is_present;
    struct thread thread;
    sem_t offered, finished;
    void (*task)(void *context); /* NULL ends the thread */
    void *context;
};

/* There is none on a single core, or if no thread can be started. */
void partner_start(struct partner *partner);
void partner_stop(struct partner *partner);

/* Returns once `task` has run on both. The caller does the second too if the partner is late. */
void partner_share(struct partner *partner, void (*task)(void *context), void *first, void *second);

#endif
