/* Workers walk the tree depth first, and hand a folder on only when another would otherwise idle.
 */
#include "tool/destination.h"
#include "tool/patterns.h"
#include "tool/progress.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_WORKERS = 16, STOPPED_BY_DISK = -1 };

struct job {
    struct eden_node *folder;
    struct spellings path;
    bool is_chosen; /* all that is in it */
    double weight;  /* its part of the whole, for the progress bar */
};

struct extraction {
    struct destination destination;
    struct patterns patterns;
    struct progress progress;
    atomic_size_t unreadable, unwritten;
    atomic_int read_status; /* the exit status of the last failure to read */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct job waiting[MOST_WORKERS];
    size_t waiting_count, busy, workers;
};

/* The signal that stopped the work, or STOPPED_BY_DISK. */
static atomic_int stopped;

static void on_signal(int number)
{
    atomic_store(&stopped, number);
}

static void note_unreadable(struct extraction *extraction, const char *path,
                            const struct eden_error *error)
{
    progress_clear(&extraction->progress);
    atomic_store(&extraction->read_status, (int)cli_fail_with(path, error));
    extraction->unreadable++;
}

static void note_unwritten(struct extraction *extraction, const char *path)
{
    const int problem = errno;
    int running = 0;
    if (atomic_load(&stopped))
        return;
    if (problem == ENOSPC || problem == EDQUOT)
        atomic_compare_exchange_strong(&stopped, &running, STOPPED_BY_DISK);
    progress_clear(&extraction->progress);
    cli_fail(EXIT_OTHER, "cannot write %s: %s", path,
             problem == ENOTDIR ? "a file or symlink stands where a folder is needed"
                                : strerror(problem));
    extraction->unwritten++;
}

/* `output` is opened on first need, so that a pattern leaves no empty folders. */
static void extract_file(struct extraction *extraction, const struct job *job,
                         const struct eden_entry *entry, const char *path, int *output)
{
    struct eden_error error = {EDEN_OK, ""};
    struct eden_file *file = eden_file_open(entry->node, &error);
    if (file && *output < 0)
        *output = destination_folder(&extraction->destination, job->path.listed);
    if (file && *output >= 0 &&
        destination_write(&extraction->destination, *output, entry->name, file, &error))
        progress_add_file(&extraction->progress, eden_file_size(file),
                          eden_type(entry->node) == EDEN_PROBLEM);
    else if (error.status != EDEN_OK)
        note_unreadable(extraction, path, &error);
    else
        note_unwritten(extraction, path);
    eden_file_close(file);
}

static bool hand_on(struct extraction *extraction, const struct job *job)
{
    pthread_mutex_lock(&extraction->lock);
    const bool is_wanted = extraction->waiting_count + extraction->busy < extraction->workers;
    if (is_wanted) {
        extraction->waiting[extraction->waiting_count++] = *job;
        pthread_cond_signal(&extraction->changed);
    }
    pthread_mutex_unlock(&extraction->lock);
    return is_wanted;
}

static void free_paths(const struct job *job)
{
    free(job->path.listed);
    free(job->path.numbered);
}

static bool is_worth_entering(const struct extraction *extraction, const struct job *job)
{
    const char *own = extraction->destination.within_source;
    return !(own && strcmp(own, job->path.listed) == 0) &&
           (job->is_chosen ||
            patterns_may_match_inside(&extraction->patterns, job->path, job->folder));
}

/* Frees the job's paths. */
static void extract_folder(struct extraction *extraction, const struct job *job)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    struct eden_error error;
    int output = -1;
    if (!eden_list(job->folder, &entries, &count, &error))
        note_unreadable(extraction, *job->path.listed ? job->path.listed : ".", &error);
    else if (!count && job->is_chosen &&
             (output = destination_folder(&extraction->destination, job->path.listed)) < 0)
        note_unwritten(extraction, job->path.listed);
    for (const struct eden_entry *entry = entries;
         count && entry < entries + count && !atomic_load(&stopped); entry++) {
        struct job inner = {
            .folder = entry->node,
            .path = {path_join(job->path.listed, entry->name),
                     path_join(job->path.numbered, entry->alias ? entry->alias : entry->name)},
            .weight = job->weight / (double)count,
        };
        inner.is_chosen = patterns_match(&extraction->patterns, inner.path) || job->is_chosen;
        const bool is_folder = eden_type(entry->node) == EDEN_FOLDER;
        if (is_folder && is_worth_entering(extraction, &inner)) {
            if (!hand_on(extraction, &inner))
                extract_folder(extraction, &inner);
            continue;
        }
        if (!is_folder && inner.is_chosen)
            extract_file(extraction, job, entry, inner.path.listed, &output);
        progress_advance(&extraction->progress, inner.weight);
        free_paths(&inner);
    }
    if (output >= 0)
        close(output);
    free_paths(job);
}

static void *work(void *context)
{
    struct extraction *extraction = context;
    pthread_mutex_lock(&extraction->lock);
    while (extraction->waiting_count || extraction->busy) {
        if (!extraction->waiting_count) {
            pthread_cond_wait(&extraction->changed, &extraction->lock);
            continue;
        }
        const struct job job = extraction->waiting[--extraction->waiting_count];
        extraction->busy++;
        pthread_mutex_unlock(&extraction->lock);
        extract_folder(extraction, &job);
        pthread_mutex_lock(&extraction->lock);
        extraction->busy--;
    }
    pthread_cond_broadcast(&extraction->changed);
    pthread_mutex_unlock(&extraction->lock);
    return NULL;
}

static void run_workers(struct extraction *extraction, struct eden_node *root)
{
    cpu_set_t cores;
    const int core_count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    pthread_t threads[MOST_WORKERS];
    size_t started = 0;
    extraction->workers = core_count < MOST_WORKERS ? (size_t)core_count : MOST_WORKERS;
    extraction->waiting[extraction->waiting_count++] = (struct job){
        root, {cli_format("%s", ""), cli_format("%s", "")}, !extraction->patterns.count, 1};
    while (started + 1 < extraction->workers &&
           pthread_create(&threads[started], NULL, work, extraction) == 0)
        started++;
    work(extraction);
    while (started)
        pthread_join(threads[--started], NULL);
}

static enum exit_status summarise(struct extraction *extraction, const char *folder)
{
    const struct progress *progress = &extraction->progress;
    enum exit_status status = extraction->unwritten
                                  ? EXIT_OTHER
                                  : (enum exit_status)atomic_load(&extraction->read_status);
    progress_clear(&extraction->progress);
    for (size_t i = 0; i < extraction->patterns.count && !atomic_load(&stopped); i++)
        if (!atomic_load(&extraction->patterns.items[i].has_matched))
            status =
                cli_fail(EXIT_OTHER, "nothing matches \"%s\"; `edentool ls -R` shows the paths",
                         extraction->patterns.items[i].text);
    printf("%s %zu files, %.1f MB, to %s in %.1f s.\n",
           atomic_load(&stopped) ? "Stopped after extracting" : "Extracted", progress->files,
           (double)progress->bytes / 1e6, folder, progress_seconds(progress));
    if (extraction->unreadable || extraction->unwritten)
        printf("Left out: %zu that cannot be read, %zu that cannot be written.\n",
               (size_t)extraction->unreadable, (size_t)extraction->unwritten);
    if (progress->problem_files)
        printf("What did not decode is explained in %zu error.txt files.\n",
               progress->problem_files);
    return status;
}

enum exit_status command_extract(const struct invocation *invocation)
{
    static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct extraction extraction = {
        .patterns = patterns_new(invocation->operands + 1, invocation->operand_count - 1),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    enum exit_status status = destination_open(invocation, &stopped, &extraction.destination);
    if (status == EXIT_DONE) {
        /* A file that is too large then fails like any other write, and is removed. */
        signal(SIGXFSZ, SIG_IGN);
        for (size_t i = 0; i < sizeof stopping_signals / sizeof *stopping_signals; i++)
            if (signal(stopping_signals[i], on_signal) == SIG_IGN && stopping_signals[i] == SIGHUP)
                signal(SIGHUP, SIG_IGN); /* under nohup */
        progress_start(&extraction.progress);
        run_workers(&extraction, eden_root(invocation->tree));
        status = summarise(&extraction, invocation->operands[0]);
    }
    destination_close(&extraction.destination);
    patterns_free(&extraction.patterns);
    /* Dying of the signal tells a calling shell to stop too. */
    const int number = atomic_load(&stopped);
    if (number > 0 && fflush(stdout) == 0 && signal(number, SIG_DFL) != SIG_ERR)
        raise(number);
    return status;
}
