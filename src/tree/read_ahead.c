#include "tree/read_ahead.h"

#include "tree/file.h"
#include "tree/fill.h"

#include <signal.h>

enum { FOLDERS_AHEAD = 12 };

/* With less than LEAST_BUDGET, files would be evicted before they are read. */
enum { LEAST_BUDGET = 4 << 20, MOST_BUDGET = 24 << 20 };

/* Room for the models and banks that the waiting files are made from. */
enum { KEPT_BEHIND = 16 << 20 };

struct read_ahead {
    pthread_mutex_t lock;
    pthread_cond_t moved;
    pthread_t thread;
    bool is_running;
    atomic_bool is_stopping;
    size_t budget; /* bytes that may wait for the reader */
    /* The reader's folder, then those that have been made or begun, in the order of a walk. */
    struct {
        struct folder *folder;
        size_t bytes;
    } ahead[FOLDERS_AHEAD];
    size_t count;
};

struct read_ahead *read_ahead_new(struct arena *arena, size_t cache_bytes)
{
    struct read_ahead *ahead = ARENA_NEW(arena, struct read_ahead, 1);
    *ahead = (struct read_ahead){.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .moved = PTHREAD_COND_INITIALIZER,
                                 .budget = min_size(cache_bytes / 4, MOST_BUDGET)};
    return ahead;
}

/* The first folder in `parent` after `previous`, or the very first if that is NULL. */
static struct folder *folder_after(const struct folder *parent, const struct folder *previous)
{
    for (size_t i = 0; i < parent->count; i++) {
        struct eden_node *node = parent->entries[i].node;
        if (!previous && node->type == EDEN_FOLDER)
            return (struct folder *)node;
        if (previous && node == &previous->node)
            previous = NULL;
    }
    return NULL;
}

static struct folder *next_in_walk(struct folder *folder)
{
    struct error error;
    struct folder *next = folder_ensure_filled(folder, &error) ? folder_after(folder, NULL) : NULL;
    for (; !next && folder->parent != folder; folder = folder->parent)
        next = folder_after(folder->parent, folder);
    return next;
}

/* Returns the bytes that now wait in the cache. A failure shows when the reader gets there. */
static size_t make_files(const struct read_ahead *ahead, struct folder *folder)
{
    struct error error;
    size_t bytes = 0;
    const size_t count = folder_ensure_filled(folder, &error) ? folder->count : 0;
    for (size_t i = 0; i < count && bytes < ahead->budget && !atomic_load(&ahead->is_stopping);
         i++) {
        struct eden_node *node = folder->entries[i].node;
        if (node->type == EDEN_FOLDER || node->type == EDEN_STORED ||
            atomic_load(&((struct file *)node)->is_delivered))
            continue;
        struct eden_file *file = file_open((struct file *)node, &error);
        if (file) {
            bytes += file->content.bytes.size;
            file_close(file);
        }
    }
    return bytes;
}

static bool has_room(const struct read_ahead *ahead)
{
    size_t bytes = 0;
    for (size_t i = 1; i < ahead->count; i++)
        bytes += ahead->ahead[i].bytes;
    return ahead->count && ahead->count < FOLDERS_AHEAD && bytes < ahead->budget;
}

/* Makes the files of one more folder, with the lock released. Gives up if the reader has jumped
 * elsewhere meanwhile. */
static void advance(struct read_ahead *ahead)
{
    struct folder *last = ahead->ahead[ahead->count - 1].folder;
    pthread_mutex_unlock(&ahead->lock);
    struct folder *next = next_in_walk(last);
    pthread_mutex_lock(&ahead->lock);
    if (ahead->ahead[ahead->count - 1].folder != last)
        return;
    if (!next) {
        ahead->count = 0;
        return;
    }
    ahead->ahead[ahead->count].folder = next;
    ahead->ahead[ahead->count++].bytes = 0;
    pthread_mutex_unlock(&ahead->lock);
    /* A reader that walks the whole tree does not come back, so older values can be evicted. */
    cache_trim(&next->node.tree->cache, ahead->budget + KEPT_BEHIND);
    const size_t bytes = make_files(ahead, next);
    pthread_mutex_lock(&ahead->lock);
    if (ahead->ahead[ahead->count - 1].folder == next)
        ahead->ahead[ahead->count - 1].bytes = bytes;
}

static void *work(void *context)
{
    struct read_ahead *ahead = context;
    pthread_mutex_lock(&ahead->lock);
    while (!atomic_load(&ahead->is_stopping)) {
        if (has_room(ahead))
            advance(ahead);
        else
            pthread_cond_wait(&ahead->moved, &ahead->lock);
    }
    pthread_mutex_unlock(&ahead->lock);
    return NULL;
}

/* With signals blocked, so that they still reach the program's own threads. */
static bool start(struct read_ahead *ahead)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(&ahead->thread, NULL, work, ahead) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void read_ahead_follow(struct read_ahead *ahead, struct folder *folder)
{
    if (ahead->budget < LEAST_BUDGET)
        return;
    pthread_mutex_lock(&ahead->lock);
    size_t passed = 0;
    while (passed < ahead->count && ahead->ahead[passed].folder != folder)
        passed++;
    memmove(ahead->ahead, ahead->ahead + passed, (ahead->count - passed) * sizeof *ahead->ahead);
    ahead->count = max_size(ahead->count - passed, 1);
    ahead->ahead[0].folder = folder;
    ahead->is_running = ahead->is_running || start(ahead);
    pthread_cond_signal(&ahead->moved);
    pthread_mutex_unlock(&ahead->lock);
}

void read_ahead_stop(struct read_ahead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    atomic_store(&ahead->is_stopping, true);
    pthread_cond_signal(&ahead->moved);
    pthread_mutex_unlock(&ahead->lock);
    if (ahead->is_running)
        pthread_join(ahead->thread, NULL);
}
