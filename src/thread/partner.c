#include "thread/partner.h"

#include <stddef.h>

/* Waking a core that has gone to sleep takes longer than many tasks do. */
enum { LOOKS_BEFORE_SLEEP = 2000 };

static void await(sem_t *semaphore)
{
    for (int looks = 0; looks < LOOKS_BEFORE_SLEEP; looks++) {
        if (sem_trywait(semaphore) == 0)
            return;
        sched_yield();
    }
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *take_tasks(void *context)
{
    struct partner *partner = context;
    for (await(&partner->offered); partner->task; await(&partner->offered)) {
        partner->task(partner->context);
        sem_post(&partner->finished);
    }
    return NULL;
}

void partner_start(struct partner *partner)
{
    sem_init(&partner->offered, 0, 0);
    sem_init(&partner->finished, 0, 0);
    partner->is_present = core_count() > 1 && thread_start(&partner->thread, take_tasks, partner);
}

void partner_stop(struct partner *partner)
{
    if (!partner->is_present)
        return;
    partner->task = NULL;
    sem_post(&partner->offered);
    thread_join(&partner->thread);
    partner->is_present = false;
}

void partner_share(struct partner *partner, void (*task)(void *context), void *first, void *second)
{
    partner->task = task;
    partner->context = second;
    if (partner->is_present) {
        thread_keep_away(&partner->thread);
        sem_post(&partner->offered);
    }
    task(first);
    if (!partner->is_present || sem_trywait(&partner->offered) == 0)
        task(second);
    else
        await(&partner->finished);
}
