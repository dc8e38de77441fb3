#include "tool/extract.h"

#include "tool/destination.h"
#include "tool/path.h"
#include "tool/patterns.h"
#include "tool/progress.h"
#include "tool/workers.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STOPPED_BY_DISK = -1 };

struct job {
    struct eden_node *node;
    struct spellings path;
    struct target target;
    bool is_renamed; /* it or a folder above it, to suit the disk */
    bool is_chosen;  /* all that is in it */
    double weight;   /* its part of the whole, for the progress bar */
};

struct extraction {
    struct destination destination;
    struct patterns patterns;
    struct progress progress;
    atomic_size_t unreadable, unwritten, renamed;
    atomic_int read_status; /* the exit status of the last failure to read */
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
             : problem == EROFS ? "that place is read-only, or is part of the source"
                                : strerror(problem));
    extraction->unwritten++;
}

/* Its folder is made only now, so that a pattern leaves no empty ones. */
static void extract_file(struct extraction *extraction, const struct job *job)
{
    struct eden_error error = {EDEN_OK, ""};
    struct eden_file *file = eden_file_open(job->node, &error);
    if (file && destination_write(&extraction->destination, job->target, file, &error)) {
        progress_add_file(&extraction->progress, eden_file_size(file),
                          eden_type(job->node) == EDEN_PROBLEM);
        extraction->renamed += job->is_renamed;
    } else if (error.status != EDEN_OK) {
        note_unreadable(extraction, job->path.texts[AS_LISTED], &error);
    } else {
        note_unwritten(extraction, job->target.path);
    }
    eden_file_discard(file);
}

static bool is_wanted(const struct extraction *extraction, const struct job *job)
{
    if (eden_type(job->node) != EDEN_FOLDER)
        return job->is_chosen;
    return !destination_is(&extraction->destination, job->node) &&
           (job->is_chosen ||
            patterns_may_match_inside(&extraction->patterns, job->path, job->node));
}

static struct job *new_job(struct job job)
{
    return memcpy(cli_need(malloc(sizeof job)), &job, sizeof job);
}

static struct target target_in(struct target folder, const char *name, const struct eden_node *node)
{
    struct target target = {path_join(folder.path, name), folder.private_from};
    if (target.private_from == SIZE_MAX && eden_is_private(node))
        target.private_from = strlen(target.path) - strlen(name);
    return target;
}

/* Returns how many jobs it made. */
static size_t expand_folder(struct worker *worker, struct extraction *extraction,
                            const struct job *job)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    struct eden_error error;
    if (!eden_list(job->node, &entries, &count, &error) || !eden_is_complete(job->node, &error))
        note_unreadable(extraction, *job->path.texts[AS_LISTED] ? job->path.texts[AS_LISTED] : ".",
                        &error);
    else if (!count && job->is_chosen &&
             !destination_make_folder(&extraction->destination, job->target))
        note_unwritten(extraction, job->target.path);
    char **names = disk_names(extraction->destination.rules, entries, count);
    for (size_t i = count; i-- > 0;) {
        const struct eden_entry *entry = &entries[i];
        const struct spellings path = spellings_join(job->path, entry);
        const struct job inner = {
            .node = entry->node,
            .path = path,
            .target = target_in(job->target, names[i], entry->node),
            .is_renamed = job->is_renamed || strcmp(names[i], entry->name) != 0,
            .is_chosen = patterns_match(&extraction->patterns, path) || job->is_chosen,
            .weight = job->weight / (double)count,
        };
        worker_add(worker, new_job(inner));
        free(names[i]);
    }
    free(names);
    return count;
}

static void run_job(struct worker *worker, void *taken, void *context)
{
    struct extraction *extraction = context;
    struct job *job = taken;
    const bool is_done =
        atomic_load(&stopped) || (*job->path.texts[AS_LISTED] && !is_wanted(extraction, job));
    if (!is_done && eden_type(job->node) != EDEN_FOLDER)
        extract_file(extraction, job);
    else if (!is_done && expand_folder(worker, extraction, job))
        job->weight = 0;
    progress_advance(&extraction->progress, job->weight);
    spellings_free(job->path);
    free(job->target.path);
    free(job);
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
    if (extraction->renamed)
        printf("Renamed: the paths of %zu files, since this disk ignores case or refuses some "
               "characters.\n",
               (size_t)extraction->renamed);
    if (progress->problem_files)
        printf("What did not decode is explained in %zu error.txt files.\n",
               progress->problem_files);
    return status;
}

enum exit_status command_extract(const struct invocation *invocation)
{
    static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct extraction extraction = {
        .patterns = patterns_new(invocation->operands + 1, invocation->operand_count - 1),
    };
    enum exit_status status = destination_open(invocation, &stopped, &extraction.destination);
    if (status == EXIT_DONE) {
        /* It would end the program in the middle of a file. The write now fails instead. */
        signal(SIGPIPE, SIG_IGN);
        for (size_t i = 0; i < sizeof stopping_signals / sizeof *stopping_signals; i++)
            if (signal(stopping_signals[i], on_signal) == SIG_IGN && stopping_signals[i] == SIGHUP)
                signal(SIGHUP, SIG_IGN); /* under nohup */
        progress_start(&extraction.progress);
        const struct job top = {.node = eden_root(invocation->tree),
                                .path = {{cli_format("%s", "")}, 1},
                                .target = {cli_format("%s", ""), SIZE_MAX},
                                .is_chosen = !extraction.patterns.count,
                                .weight = 1};
        workers_run(run_job, new_job(top), &extraction);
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
