/* The library's own threads. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

struct thread {
    pthread_t id;
    cpu_set_t cores;
    void (*run)(void *context);
    void *context;
};

/* That this thread may use. */
unsigned core_count(void);

/* The thread takes no signal, and begins on another core than the caller's. False if there is no
 * thread to be had. */
bool thread_start(struct thread *thread, void (*run)(void *context), void *context);
void thread_join(const struct thread *thread);

#endif
