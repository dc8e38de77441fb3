#include "base/threads.h"

#include <signal.h>
#include <stddef.h>

unsigned core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

static void *begin(void *context)
{
    const struct thread *thread = context;
    if (CPU_COUNT(&thread->cores) > 1)
        sched_setaffinity(0, sizeof thread->cores, &thread->cores);
    thread->run(thread->context);
    return NULL;
}

/* Linux may queue a new thread behind its busy parent, for milliseconds. */
static void avoid_own_core(struct thread *thread, pthread_attr_t *attributes)
{
    if (sched_getaffinity(0, sizeof thread->cores, &thread->cores) != 0)
        return;
    cpu_set_t others = thread->cores;
    CPU_CLR((size_t)sched_getcpu(), &others);
    if (CPU_COUNT(&others))
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

bool thread_start(struct thread *thread, void (*run)(void *context), void *context)
{
    pthread_attr_t attributes;
    sigset_t all;
    sigset_t before;
    *thread = (struct thread){.run = run, .context = context};
    if (pthread_attr_init(&attributes) != 0)
        return false;
    avoid_own_core(thread, &attributes);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool is_started = pthread_create(&thread->id, &attributes, begin, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return is_started;
}

void thread_join(const struct thread *thread)
{
    pthread_join(thread->id, NULL);
}
