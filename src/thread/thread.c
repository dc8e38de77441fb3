#include "thread/thread.h"

#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <unistd.h>

/* Those of the main thread, since one of ours may be keeping to fewer. */
static cpu_set_t allowed_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(getpid(), sizeof cores, &cores) != 0)
        CPU_ZERO(&cores);
    return cores;
}

unsigned core_count(void)
{
    const cpu_set_t cores = allowed_cores();
    return CPU_COUNT(&cores) ? (unsigned)CPU_COUNT(&cores) : 1;
}

void thread_keep_away(struct thread *thread)
{
    const int own = sched_getcpu();
    if (own == thread->avoided)
        return;
    cpu_set_t others = allowed_cores();
    CPU_CLR((size_t)own, &others);
    thread->avoided = own;
    if (CPU_COUNT(&others))
        pthread_setaffinity_np(thread->id, sizeof others, &others);
}

void thread_keep_here(struct thread *thread)
{
    cpu_set_t here;
    CPU_ZERO(&here);
    CPU_SET((size_t)sched_getcpu(), &here);
    thread->avoided = -1;
    pthread_setaffinity_np(thread->id, sizeof here, &here);
}

bool thread_start(struct thread *thread, void *(*run)(void *context), void *context)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool is_started = pthread_create(&thread->id, NULL, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    thread->avoided = -1;
    if (is_started)
        thread_keep_away(thread);
    return is_started;
}

void thread_join(const struct thread *thread)
{
    pthread_join(thread->id, NULL);
}
