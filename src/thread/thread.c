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

/* False if there is no other. */
static bool find_other_cores(struct thread *thread, cpu_set_t *others)
{
    thread->avoided = sched_getcpu();
    *others = allowed_cores();
    CPU_CLR((size_t)thread->avoided, others);
    return CPU_COUNT(others) > 0;
}

void thread_keep_away(struct thread *thread)
{
    cpu_set_t others;
    if (sched_getcpu() != thread->avoided && find_other_cores(thread, &others))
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
    pthread_attr_t attributes;
    cpu_set_t others;
    sigset_t all;
    sigset_t before;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    if (find_other_cores(thread, &others))
        pthread_attr_setaffinity_np(&attributes, sizeof others, &others);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool is_started = pthread_create(&thread->id, &attributes, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return is_started;
}

void thread_join(const struct thread *thread)
{
    pthread_join(thread->id, NULL);
}
