#include "tool/workers.h"

#include "cli/cli.h"
#include "thread/thread.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_WORKERS = 16 };

struct team;

struct worker {
    struct team *team;
    struct thread thread;
    void **jobs;
    size_t oldest, end, capacity;
};

struct team {
    job_runner *run;
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t unfinished;
    struct worker workers[MOST_WORKERS];
};

void worker_add(struct worker *worker, void *job)
{
    struct team *team = worker->team;
    pthread_mutex_lock(&team->lock);
    if (worker->end == worker->capacity) {
        worker->capacity = 2 * worker->capacity + 64;
        worker->jobs = cli_need(reallocarray(worker->jobs, worker->capacity, sizeof *worker->jobs));
    }
    worker->jobs[worker->end++] = job;
    team->unfinished++;
    pthread_cond_signal(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

static void *take_job(struct worker *worker)
{
    if (worker->oldest < worker->end)
        return worker->jobs[--worker->end];
    for (struct worker *other = worker->team->workers; other < worker->team->workers + MOST_WORKERS;
         other++)
        if (other->oldest < other->end)
            return other->jobs[other->oldest++];
    return NULL;
}

static void *work(void *context)
{
    struct worker *worker = context;
    struct team *team = worker->team;
    pthread_mutex_lock(&team->lock);
    while (team->unfinished) {
        void *job = take_job(worker);
        if (!job) {
            pthread_cond_wait(&team->changed, &team->lock);
            continue;
        }
        pthread_mutex_unlock(&team->lock);
        team->run(worker, job, team->context);
        pthread_mutex_lock(&team->lock);
        team->unfinished--;
    }
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

void workers_run(job_runner *run, void *first, void *context)
{
    struct team team = {.run = run,
                        .context = context,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER};
    const size_t cores = core_count();
    const size_t wanted = cores < MOST_WORKERS ? cores : MOST_WORKERS;
    for (size_t i = 0; i < MOST_WORKERS; i++)
        team.workers[i].team = &team;
    worker_add(&team.workers[0], first);
    size_t count = 1;
    while (count < wanted && thread_start(&team.workers[count].thread, work, &team.workers[count]))
        count++;
    work(&team.workers[0]);
    for (size_t i = 1; i < count; i++)
        thread_join(&team.workers[i].thread);
    for (size_t i = 0; i < count; i++)
        free(team.workers[i].jobs);
}
