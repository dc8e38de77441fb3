#include "tool/extract.h"

#include "tool/companions.h"
#include "tool/destination.h"
#include "tool/flat.h"
#include "tool/path.h"
#include "tool/patterns.h"
#include "tool/progress.h"
#include "tool/stopping.h"
#include "tool/workers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STOPPED_BY_DISK = -1 };

struct job {
    struct eden_node *node;
    struct spellings path;
    struct target target;         /* with --flat, its path is from flat_join() */
    struct companions companions; /* of the models above it, if some lie in this folder */
    bool is_borrowed;             /* a file of another folder */
    bool is_renamed;              /* it or a folder above it, to suit the disk */
    bool is_chosen;               /* all that is in it */
    double weight;                /* its part of the whole, for the progress bar */
};

struct extraction {
    struct destination destination;
    struct patterns patterns;
    struct progress progress;
    struct flat *flat; /* NULL without --flat */
    atomic_size_t unreadable, unwritten, renamed, not_self_contained;
    atomic_int read_status; /* the exit status of the last failure to read */
};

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
static bool write_file(struct extraction *extraction, struct eden_node *node, const char *path,
                       struct target target)
{
    struct eden_error error = {EDEN_OK, ""};
    struct eden_file *file = eden_file_open(node, &error);
    const bool done = file && destination_write(&extraction->destination, target, file, &error);
    if (done)
        progress_add_file(&extraction->progress, eden_file_size(file),
                          eden_type(node) == EDEN_PROBLEM);
    else if (error.status != EDEN_OK)
        note_unreadable(extraction, path, &error);
    else
        note_unwritten(extraction, target.path);
    eden_file_discard(file);
    return done;
}

static void write_flat_file(struct extraction *extraction, struct flat_file *file, char *name)
{
    file->is_written =
        write_file(extraction, file->node, file->path,
                   (struct target){name, eden_is_private(file->node) ? 0 : SIZE_MAX});
}

static void extract_file(struct extraction *extraction, const struct job *job)
{
    const char *path = job->path.texts[AS_LISTED];
    if (extraction->flat) {
        struct flat_file *file =
            flat_add(extraction->flat, job->node, path, job->target.path, job->is_borrowed);
        if (file->is_early)
            write_flat_file(extraction, file, file->wanted);
    } else if (write_file(extraction, job->node, path, job->target)) {
        extraction->renamed += job->is_renamed;
    }
}

/* Files that came early to another's name give it up, and then those that waited are written. */
static void finish_flat(struct extraction *extraction)
{
    struct flat *flat = extraction->flat;
    flat_settle(flat);
    for (size_t i = 0; i < flat->count; i++) {
        const struct flat_file *file = flat->files[i];
        if (file->is_written && strcmp(file->wanted, file->name) != 0 &&
            !destination_rename(&extraction->destination, file->wanted, file->name))
            note_unwritten(extraction, file->name);
    }
    for (size_t i = 0; i < flat->count && !atomic_load(&stopped); i++) {
        struct flat_file *file = flat->files[i];
        if (!file->is_early)
            write_flat_file(extraction, file, file->name);
        extraction->renamed += file->is_written && strcmp(file->wanted, file->name) != 0;
    }
}

static bool is_wanted(const struct extraction *extraction, const struct job *job)
{
    if (eden_type(job->node) != EDEN_FOLDER)
        return job->is_chosen;
    return !destination_is(&extraction->destination, job->node) &&
           (job->is_chosen || job->companions.count ||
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

static bool choose(struct extraction *extraction, const struct job *folder,
                   const struct eden_entry *entry, struct spellings path)
{
    const bool is_in_vain = extraction->flat && !is_self_contained(entry);
    const bool is_asked_for =
        patterns_match(&extraction->patterns, path, is_in_vain) || folder->is_chosen;
    extraction->not_self_contained += is_asked_for && is_in_vain;
    return is_asked_for && !is_in_vain;
}

static struct job *job_of_entry(struct extraction *extraction, const struct job *folder,
                                const struct eden_entry *entry, const char *name_on_disk)
{
    const struct spellings path = spellings_join(folder->path, entry);
    return new_job((struct job){
        .node = entry->node,
        .path = path,
        .target =
            extraction->flat
                ? (struct target){flat_join(folder->target.path, folder->node, entry), SIZE_MAX}
                : target_in(folder->target, name_on_disk, entry->node),
        .is_borrowed = eden_owner(entry->node) != folder->node,
        .is_renamed = folder->is_renamed || strcmp(name_on_disk, entry->name) != 0,
        .is_chosen = choose(extraction, folder, entry, path),
    });
}

/* Chooses what the chosen models among a folder's jobs need. */
static void choose_companions(struct extraction *extraction, struct job *folder,
                              const struct eden_entry *entries, struct job **jobs, size_t count)
{
    struct eden_error error;
    for (size_t i = 0; i < count; i++) {
        if (jobs[i]->is_chosen &&
            !companions_add(&folder->companions, folder->node, &entries[i], &error)) {
            char *what = cli_format("the materials of %s", jobs[i]->path.texts[AS_LISTED]);
            note_unreadable(extraction, what, &error);
            free(what);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!companions_have(folder->companions, jobs[i]->node))
            continue;
        if (eden_type(jobs[i]->node) == EDEN_FOLDER)
            jobs[i]->companions = companions_copy(folder->companions);
        else
            jobs[i]->is_chosen = true;
    }
}

/* Returns how many jobs it made. */
static size_t expand_folder(struct worker *worker, struct extraction *extraction, struct job *job)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    struct eden_error error;
    if (!eden_list(job->node, &entries, &count, &error) || !eden_is_complete(job->node, &error))
        note_unreadable(extraction, *job->path.texts[AS_LISTED] ? job->path.texts[AS_LISTED] : ".",
                        &error);
    else if (!count && job->is_chosen && !extraction->flat &&
             !destination_make_folder(&extraction->destination, job->target))
        note_unwritten(extraction, job->target.path);
    char **names = disk_names(extraction->destination.rules, entries, count);
    struct job **jobs = cli_need(calloc(count + 1, sizeof(struct job *)));
    for (size_t i = 0; i < count; i++) {
        jobs[i] = job_of_entry(extraction, job, &entries[i], names[i]);
        jobs[i]->weight = job->weight / (double)count;
        free(names[i]);
    }
    if (!job->is_chosen)
        choose_companions(extraction, job, entries, jobs, count);
    for (size_t i = count; i-- > 0;)
        worker_add(worker, jobs[i]);
    free(jobs);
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
    companions_free(job->companions);
    free(job->target.path);
    free(job);
}

static enum exit_status refuse_pattern(const struct pattern *pattern)
{
    return atomic_load(&pattern->has_matched_in_vain)
               ? cli_fail(EXIT_OTHER,
                          "\"%s\" matches only files that need their folders; ask for '*.glb', or "
                          "leave out --flat",
                          pattern->text)
               : cli_fail(EXIT_OTHER, "nothing matches \"%s\"; `edentool ls -R` shows the paths",
                          pattern->text);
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
            status = refuse_pattern(&extraction->patterns.items[i]);
    printf("%s %zu files, %.1f MB, to %s in %.1f s.\n",
           atomic_load(&stopped) ? "Stopped after extracting" : "Extracted", progress->files,
           (double)progress->bytes / 1e6, folder, progress_seconds(progress));
    if (extraction->unreadable || extraction->unwritten)
        printf("Left out: %zu that cannot be read, %zu that cannot be written.\n",
               (size_t)extraction->unreadable, (size_t)extraction->unwritten);
    if (extraction->not_self_contained)
        printf("Left out: %zu OBJ, MTL and HTML files, which need their folders.\n",
               (size_t)extraction->not_self_contained);
    if (extraction->renamed)
        printf(extraction->flat
                   ? "Renamed: %zu files, whose names clash or do not suit this disk.\n"
                   : "Renamed: the paths of %zu files, since this disk ignores case or refuses "
                     "some characters.\n",
               (size_t)extraction->renamed);
    if (progress->problem_files)
        printf("What did not decode is explained in %zu error.txt files.\n",
               progress->problem_files);
    return status;
}

/* A source folder's page looks through its subfolders, and the destination may be one of them. */
static void make_gallery_first(struct eden_node *root)
{
    uint64_t device = 0;
    uint64_t inode = 0;
    uint64_t size = 0;
    struct eden_node *page =
        eden_host_identity(root, &device, &inode) ? eden_lookup(root, "index.html", NULL) : NULL;
    if (page)
        eden_stat(page, &size, NULL);
}

enum exit_status command_extract(const struct invocation *invocation)
{
    struct extraction extraction = {
        .patterns = patterns_new(invocation->operands + 1, invocation->operand_count - 1),
    };
    enum exit_status status =
        destination_open(invocation, invocation->operands[0], &stopped, &extraction.destination);
    if (status == EXIT_DONE) {
        stopping_catch_signals();
        progress_start(&extraction.progress);
        const struct job top = {.node = eden_root(invocation->tree),
                                .path = {{cli_format("%s", "")}, 1},
                                .target = {cli_format("%s", ""), SIZE_MAX},
                                .is_chosen = !extraction.patterns.count,
                                .weight = 1};
        if (invocation->flat)
            extraction.flat = flat_new(extraction.destination.rules);
        make_gallery_first(top.node);
        workers_run(run_job, new_job(top), &extraction);
        if (extraction.flat)
            finish_flat(&extraction);
        status = summarise(&extraction, invocation->operands[0]);
    }
    destination_close(&extraction.destination);
    patterns_free(&extraction.patterns);
    flat_free(extraction.flat);
    stopping_pass_on();
    return status;
}
