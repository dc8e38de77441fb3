#include "tool/repack/gather.h"

#include "tool/path.h"
#include "tool/workers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Links that lead in a circle end here. No tree of edenfs is as deep. */
enum { DEEPEST = 48, MOST_LINKED_FOLDERS = 4 };

struct job {
    char *path;
    unsigned depth, links;
};

struct finding {
    char *path;
    enum eden_verdict verdict;
    struct eden_error error;
};

struct gathering {
    struct eden_tree *tree;
    struct eden_edits *edits;
    int folder;
    atomic_size_t unchanged;
    pthread_mutex_t lock; /* guards the findings */
    struct finding *findings;
    size_t count, capacity;
};

static void record(struct gathering *gathering, const char *path, enum eden_verdict verdict,
                   struct eden_error error)
{
    pthread_mutex_lock(&gathering->lock);
    if (gathering->count == gathering->capacity) {
        gathering->capacity = 2 * gathering->capacity + 16;
        gathering->findings = cli_need(
            reallocarray(gathering->findings, gathering->capacity, sizeof *gathering->findings));
    }
    gathering->findings[gathering->count++] =
        (struct finding){cli_format("%s", path), verdict, error};
    pthread_mutex_unlock(&gathering->lock);
}

static void record_unreadable(struct gathering *gathering, const char *path)
{
    struct eden_error error = {EDEN_BAD_EDIT, ""};
    snprintf(error.text, sizeof error.text, "%s cannot be read: %s", *path ? path : ".",
             strerror(errno));
    record(gathering, path, EDEN_STRAY, error);
}

static struct job *new_job(struct job job)
{
    return memcpy(cli_need(malloc(sizeof job)), &job, sizeof job);
}

/* Takes the descriptor. */
static void expand(struct worker *worker, struct gathering *gathering, const struct job *job,
                   int descriptor)
{
    DIR *stream = cli_need(fdopendir(descriptor));
    for (const struct dirent *entry = NULL; errno = 0, (entry = readdir(stream));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            worker_add(worker,
                       new_job((struct job){path_join(job->path, entry->d_name), job->depth + 1,
                                            job->links + (entry->d_type == DT_LNK)}));
    if (errno)
        record_unreadable(gathering, job->path);
    closedir(stream);
}

/* Such as .git, whose files would drown the list. */
static bool is_hidden_stray(const struct gathering *gathering, const char *path)
{
    const char *slash = strrchr(path, '/');
    return *(slash ? slash + 1 : path) == '.' && !eden_find(gathering->tree, path, NULL);
}

/* A mount of the source gives EIO for such a file. */
static bool is_damaged_in_source(const struct gathering *gathering, const char *path)
{
    const int problem = errno;
    struct eden_error error = {EDEN_OK, ""};
    struct eden_node *node = eden_find(gathering->tree, path, NULL);
    if (node)
        eden_file_close(eden_file_open(node, &error));
    errno = problem;
    return error.status == EDEN_DAMAGED;
}

static void look_at(struct worker *worker, struct gathering *gathering, const struct job *job)
{
    const char *path = *job->path ? job->path : ".";
    struct eden_error error = {EDEN_OK, ""};
    enum eden_verdict verdict = EDEN_STRAY;
    struct stat status;
    /* A lock file of an editor is a link that leads nowhere, and a pipe would never end. */
    if (is_hidden_stray(gathering, job->path) ||
        (fstatat(gathering->folder, path, &status, 0) == 0 && !S_ISDIR(status.st_mode) &&
         !S_ISREG(status.st_mode))) {
        record(gathering, job->path, EDEN_STRAY, error);
        return;
    }
    const int descriptor = openat(gathering->folder, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 && errno == EIO && is_damaged_in_source(gathering, path)) {
        gathering->unchanged++;
        return;
    }
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        record_unreadable(gathering, job->path);
    } else if (S_ISDIR(status.st_mode) && job->depth < DEEPEST &&
               job->links <= MOST_LINKED_FOLDERS) {
        expand(worker, gathering, job, descriptor);
        return;
    } else if (S_ISDIR(status.st_mode)) {
        errno = ELOOP;
        record_unreadable(gathering, job->path);
    } else if (eden_edits_offer(gathering->edits, path, descriptor, &verdict, &error) &&
               verdict == EDEN_UNCHANGED) {
        gathering->unchanged++;
    } else {
        record(gathering, path, verdict, error);
    }
    if (descriptor >= 0)
        close(descriptor);
}

static void run_job(struct worker *worker, void *taken, void *context)
{
    struct job *job = taken;
    look_at(worker, context, job);
    free(job->path);
    free(job);
}

static int compare_findings(const void *a, const void *b)
{
    return strcmp(((const struct finding *)a)->path, ((const struct finding *)b)->path);
}

static enum exit_status print_finding(const struct finding *finding)
{
    if (finding->error.status != EDEN_OK)
        return cli_fail_with(finding->path, &finding->error);
    if (finding->verdict == EDEN_CHANGED)
        cli_say("Changed: %s", finding->path);
    else
        cli_say("Ignored: %s, which %s", finding->path,
                finding->verdict == EDEN_STRAY ? "is no file of the source"
                                               : "only describes other files");
    return EXIT_DONE;
}

enum exit_status gather_edits(struct eden_tree *tree, struct eden_edits *edits, const char *folder,
                              size_t *changed)
{
    struct gathering gathering = {tree, edits, open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                                  .lock = PTHREAD_MUTEX_INITIALIZER};
    enum exit_status status = EXIT_DONE;
    size_t strays = 0;
    if (gathering.folder < 0)
        return cli_fail(EXIT_OTHER, "cannot read the folder of edits %s: %s", folder,
                        strerror(errno));
    workers_run(run_job, new_job((struct job){cli_format("%s", ""), 0, 0}), &gathering);
    close(gathering.folder);
    if (gathering.count)
        qsort(gathering.findings, gathering.count, sizeof *gathering.findings, compare_findings);
    *changed = 0;
    for (size_t i = 0; i < gathering.count; i++) {
        const enum exit_status printed = print_finding(&gathering.findings[i]);
        status = status == EXIT_DONE ? printed : status;
        *changed += gathering.findings[i].verdict == EDEN_CHANGED;
        strays += gathering.findings[i].verdict == EDEN_STRAY;
        free(gathering.findings[i].path);
    }
    free(gathering.findings);
    if (status == EXIT_DONE && strays && strays == gathering.count && !gathering.unchanged)
        return cli_fail(EXIT_BAD_EDIT,
                        "nothing in %s is a file of the source; lay it out as `edentool extract` "
                        "does, without --flat",
                        folder);
    return status;
}
