#include "tree/work_ahead.h"

#include "thread/thread.h"
#include "tree/file.h"
#include "tree/fill.h"
#include "tree/walk.h"

/* Three decode faster than one reader can take the files. */
enum { MOST_WORKERS = 3 };

/* With less, files would be evicted before they are read. */
enum { LEAST_BUDGET = 12 << 20 };

/* What a worker takes while it decodes a track. No reader asked for that, so it comes out of the
 * cache's budget, of which all workers together take a quarter at most. */
enum { WORKING_BYTES = 16 << 20, BUDGET_FOR_WORKING = 4 };

struct worker {
    struct work_ahead *ahead;
    struct thread thread;
    pthread_cond_t woken;
    bool is_stand_in; /* it works only on the core of a reader that waits for another worker */
    size_t working_bytes;
    struct folder *stretch; /* NULL once a reader has caught up, and decodes it alone */
    _Atomic(const struct eden_node *) making;
};

struct work_ahead {
    struct cache *cache;
    atomic_bool is_enabled;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t settled;
    struct habits habits;
    struct folder *last_taken;   /* the next stretch to work on follows it; NULL at the end */
    struct folder *handed_back;  /* unfinished, by the stand-in; it is taken first */
    struct folder *scouted_from; /* the archive whose successor has been begun */
    struct worker workers[MOST_WORKERS];
    unsigned cores, started, working, readers_working, readers_waiting;
    size_t files_made;
    bool is_stopping;
};

struct work_ahead *work_ahead_new(struct arena *arena, struct cache *cache)
{
    struct work_ahead *ahead = ARENA_NEW(arena, struct work_ahead, 1);
    *ahead = (struct work_ahead){.cache = cache,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .settled = PTHREAD_COND_INITIALIZER,
                                 .habits.budget = &cache->budget};
    return ahead;
}

void work_ahead_enable(struct work_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    ahead->cores = core_count();
    pthread_mutex_unlock(&ahead->lock);
    atomic_store(&ahead->is_enabled, ahead->cache->budget >= LEAST_BUDGET);
}

/* With the lock held, for a worker that does not count as working. */
static bool may_work(const struct worker *worker)
{
    const struct work_ahead *ahead = worker->ahead;
    return (!worker->is_stand_in || ahead->readers_waiting) &&
           ahead->working + ahead->readers_working < ahead->cores &&
           habits_allow_work(&ahead->habits, cache_unclaimed(ahead->cache));
}

static bool has_work(const struct worker *worker)
{
    const struct work_ahead *ahead = worker->ahead;
    return (worker->stretch || ahead->handed_back || ahead->last_taken) && may_work(worker);
}

/* With the lock held, by a reader, whose core the workers leave to it. */
static void wake_workers(struct work_ahead *ahead)
{
    for (struct worker *worker = ahead->workers; worker < ahead->workers + ahead->started;
         worker++) {
        const bool wakes = has_work(worker);
        if (!worker->is_stand_in && (wakes || ahead->working))
            thread_keep_away(&worker->thread);
        if (wakes)
            pthread_cond_signal(&worker->woken);
    }
}

static void rest(struct worker *worker)
{
    struct work_ahead *ahead = worker->ahead;
    /* The core that this one leaves may be what another was waiting for. */
    for (struct worker *other = ahead->workers; other < ahead->workers + ahead->started; other++)
        if (has_work(other))
            pthread_cond_signal(&other->woken);
    pthread_cond_broadcast(&ahead->settled);
    pthread_cond_wait(&worker->woken, &ahead->lock);
}

/* Pays for what was just made, and waits until more may be. False if the stretch is given up. */
static bool go_on(struct worker *worker, size_t made_bytes)
{
    struct work_ahead *ahead = worker->ahead;
    atomic_store(&worker->making, NULL);
    pthread_mutex_lock(&ahead->lock);
    ahead->habits.credit -= (int64_t)made_bytes;
    ahead->working--;
    if (worker->is_stand_in && worker->stretch && !may_work(worker)) {
        ahead->handed_back = worker->stretch;
        worker->stretch = NULL;
    }
    while (worker->stretch && !may_work(worker))
        rest(worker);
    ahead->working++;
    const bool goes_on = worker->stretch != NULL;
    pthread_mutex_unlock(&ahead->lock);
    return goes_on;
}

static bool is_needed(struct work_ahead *ahead, const struct file *file)
{
    if (file->node.type == EDEN_FOLDER || !file->slot || atomic_load(&file->is_delivered) ||
        cache_holds(ahead->cache, file->slot))
        return false;
    pthread_mutex_lock(&ahead->lock);
    const bool is_wanted = habits_want(&ahead->habits, file->kind);
    ahead->files_made += is_wanted;
    pthread_mutex_unlock(&ahead->lock);
    return is_wanted;
}

/* A failure shows when the reader gets there. */
static bool prepare(struct folder *folder, void *context)
{
    struct worker *worker = context;
    struct error error;
    if (!atomic_load(&folder->is_filled)) {
        atomic_store(&worker->making, &folder->node);
        const bool is_filled = folder_ensure_filled(folder, &error);
        if (!go_on(worker, LISTING_BYTES) || !is_filled)
            return false;
    }
    for (size_t i = 0; i < folder->count; i++) {
        struct file *node = (struct file *)folder->entries[i].node;
        if (!is_needed(worker->ahead, node))
            continue;
        atomic_store(&worker->making, &node->node);
        struct eden_file *file = file_open(node, &error);
        const size_t bytes = file ? file->content.bytes.size : LISTING_BYTES;
        if (file) {
            cache_mark_unclaimed(worker->ahead->cache, node->slot);
            file_close(file);
        }
        if (!go_on(worker, bytes))
            return false;
    }
    if (folder->let_go)
        folder->let_go(folder, WORKING_COPIES);
    return true;
}

static bool list(struct folder *folder, void *context)
{
    (void)context;
    struct error error;
    return folder_ensure_filled(folder, &error);
}

static void visit_within_budget(struct worker *worker, struct folder *stretch,
                                folder_visitor *visit)
{
    struct cache *cache = worker->ahead->cache;
    cache_set_aside(cache, worker->working_bytes);
    stretch_visit(stretch, visit, worker);
    cache_give_back(cache, worker->working_bytes);
}

/* An archive's first model takes as long as many others, so that is begun early, while the readers
 * have other work. Called with the lock held. */
static void scout(struct worker *worker)
{
    struct work_ahead *ahead = worker->ahead;
    struct folder *from = ahead->habits.recent[0];
    if (worker->is_stand_in || !habits_show_sweep(&ahead->habits) ||
        ahead->scouted_from == from->parent)
        return;
    ahead->scouted_from = from->parent;
    pthread_mutex_unlock(&ahead->lock);
    struct folder *first = stretch_of_next_archive(from);
    if (first)
        visit_within_budget(worker, first, list);
    pthread_mutex_lock(&ahead->lock);
}

/* NULL if there is none to take just now. Called and returns with the lock held. */
static struct folder *next_stretch(struct work_ahead *ahead)
{
    struct folder *next = ahead->handed_back;
    struct folder *last = ahead->last_taken;
    ahead->handed_back = NULL;
    if (next)
        return next;
    pthread_mutex_unlock(&ahead->lock);
    next = stretch_after(last);
    pthread_mutex_lock(&ahead->lock);
    if (ahead->last_taken != last)
        return NULL;
    /* A reader that jumps about will also want what lies before it. */
    if (!next && ahead->habits.has_gone_back) {
        ahead->habits.has_gone_back = false;
        next = last->node.tree->root;
    }
    ahead->last_taken = next;
    for (size_t i = 0; i < ahead->started; i++)
        if (ahead->workers[i].stretch == next)
            return NULL;
    return next;
}

/* Called and returns with the lock held. */
static void take_stretch(struct worker *worker)
{
    struct work_ahead *ahead = worker->ahead;
    struct folder *next = worker->stretch = next_stretch(ahead);
    if (!next)
        return;
    pthread_mutex_unlock(&ahead->lock);
    visit_within_budget(worker, next, prepare);
    pthread_mutex_lock(&ahead->lock);
    worker->stretch = NULL;
}

static void *work(void *context)
{
    struct worker *worker = context;
    struct work_ahead *ahead = worker->ahead;
    pthread_mutex_lock(&ahead->lock);
    while (!ahead->is_stopping) {
        if (has_work(worker)) {
            ahead->working++;
            take_stretch(worker);
            scout(worker);
            ahead->working--;
        } else {
            rest(worker);
        }
    }
    pthread_mutex_unlock(&ahead->lock);
    return NULL;
}

static void start_workers(struct work_ahead *ahead)
{
    const size_t wanted = min_size(ahead->cores, MOST_WORKERS);
    for (; ahead->started < wanted; ahead->started++) {
        struct worker *worker = &ahead->workers[ahead->started];
        worker->ahead = ahead;
        worker->woken = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
        worker->is_stand_in = ahead->started && ahead->started + 1 == ahead->cores;
        worker->working_bytes =
            min_size(WORKING_BYTES, ahead->cache->budget / BUDGET_FOR_WORKING / wanted);
        if (!thread_start(&worker->thread, work, worker))
            break;
    }
}

/* A worker that a reader has caught up with leaps ahead, so that each has work of its own. */
static void continue_after(struct work_ahead *ahead, struct folder *stretch)
{
    ahead->last_taken = stretch;
    ahead->handed_back = NULL;
    for (size_t i = 0; i < ahead->started; i++)
        if (ahead->workers[i].stretch == stretch)
            ahead->workers[i].stretch = NULL;
    if (!ahead->started)
        start_workers(ahead);
}

void work_ahead_note(struct work_ahead *ahead, struct sighting sighting)
{
    if (!atomic_load(&ahead->is_enabled))
        return;
    sighting.stretch = stretch_of(sighting.stretch);
    pthread_mutex_lock(&ahead->lock);
    const struct habits before = ahead->habits;
    if (habits_learn(&ahead->habits, sighting, cache_unclaimed(ahead->cache)) &&
        (sighting.readiness == NOT_BEGUN || !before.recent[1]))
        continue_after(ahead, sighting.stretch);
    wake_workers(ahead);
    pthread_mutex_unlock(&ahead->lock);
    for (size_t i = 0; before.recent[0] != sighting.stretch && i < RECENT_STRETCHES; i++)
        if (before.recent[i])
            stretch_let_go(before.recent[i]);
}

void work_ahead_follow(struct work_ahead *ahead, struct folder *folder)
{
    work_ahead_enable(ahead);
    if (!atomic_load(&ahead->is_enabled))
        return;
    pthread_mutex_lock(&ahead->lock);
    habits_assume_all(&ahead->habits);
    continue_after(ahead, stretch_of(folder));
    wake_workers(ahead);
    pthread_mutex_unlock(&ahead->lock);
}

enum readiness work_ahead_yield(struct work_ahead *ahead, const struct eden_node *wanted)
{
    enum readiness readiness = NOT_BEGUN;
    pthread_mutex_lock(&ahead->lock);
    for (size_t i = 0; i < ahead->started; i++)
        if (atomic_load(&ahead->workers[i].making) == wanted)
            readiness = BEGUN;
    ++*(readiness == BEGUN ? &ahead->readers_waiting : &ahead->readers_working);
    for (size_t i = 0; readiness == BEGUN && i < ahead->started; i++)
        if (ahead->workers[i].is_stand_in && has_work(&ahead->workers[i]))
            thread_keep_here(&ahead->workers[i].thread);
    wake_workers(ahead);
    pthread_mutex_unlock(&ahead->lock);
    return readiness;
}

void work_ahead_resume(struct work_ahead *ahead, enum readiness readiness)
{
    if (readiness == READY)
        return;
    pthread_mutex_lock(&ahead->lock);
    --*(readiness == BEGUN ? &ahead->readers_waiting : &ahead->readers_working);
    wake_workers(ahead);
    pthread_mutex_unlock(&ahead->lock);
}

static bool is_settled(const struct work_ahead *ahead)
{
    for (size_t i = 0; i < ahead->started; i++)
        if (has_work(&ahead->workers[i]))
            return false;
    return !ahead->working;
}

size_t work_ahead_settle(struct work_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    wake_workers(ahead);
    while (!is_settled(ahead))
        pthread_cond_wait(&ahead->settled, &ahead->lock);
    const size_t made = ahead->files_made;
    pthread_mutex_unlock(&ahead->lock);
    return made;
}

void work_ahead_stop(struct work_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    ahead->is_stopping = true;
    ahead->last_taken = ahead->handed_back = NULL;
    for (size_t i = 0; i < ahead->started; i++) {
        ahead->workers[i].stretch = NULL;
        pthread_cond_signal(&ahead->workers[i].woken);
    }
    pthread_mutex_unlock(&ahead->lock);
    for (size_t i = 0; i < ahead->started; i++)
        thread_join(&ahead->workers[i].thread);
}
