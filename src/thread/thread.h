/*
 * Threads for decoding. Linux may queue a thread behind the busy one that woke it, for
 * milliseconds and with another core idle, so these are told where to run.
 */
#ifndef THREAD_THREAD_H
#define THREAD_THREAD_H

#include <pthread.h>
#include <stdbool.h>

struct thread {
    pthread_t id;
    int avoided; /* the core that it keeps away from, or -1 */
};

/* How many cores the process may use. */
unsigned core_count(void);

/* The thread takes no signal, and keeps away from the caller's core. False if there is no thread to
 * be had. */
bool thread_start(struct thread *thread, void *(*run)(void *context), void *context);
void thread_join(const struct thread *thread);

/* Keeps the thread off the caller's present core, if there is another and the system allows it.
 * Cheap while that core stays the same. */
void thread_keep_away(struct thread *thread);
/* For a caller that is about to sleep: the thread takes its core. */
void thread_keep_here(struct thread *thread);

#endif
