#include "tool/repack/publish.h"

#include "tool/destination.h"
#include "tool/path.h"
#include "tool/stopping.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

struct publication {
    const struct invocation *invocation;
    const struct eden_repacked *repacked;
    struct out_path out;
    char *stage;              /* the folder that takes the outputs' paths */
    struct destination final; /* with no descriptor, if the stage itself becomes OUT */
};

struct out_path out_path_of(const char *path)
{
    char *copies[] = {cli_format("%s", path), cli_format("%s", path)};
    const struct out_path out = {path, cli_format("%s", dirname(copies[0])),
                                 cli_format("%s", basename(copies[1]))};
    free(copies[0]);
    free(copies[1]);
    return out;
}

static struct target target_of(const struct eden_output *output)
{
    const char *slash = strrchr(output->path, '/');
    const size_t name_at = slash ? (size_t)(slash + 1 - output->path) : 0;
    return (struct target){(char *)output->path,
                           eden_is_private(output->node) ? name_at : SIZE_MAX};
}

static enum exit_status refuse_name(const char *path)
{
    return errno == EEXIST
               ? cli_fail(EXIT_OTHER, "%s exists; name another, or add --force to replace it", path)
               : cli_fail(EXIT_OTHER, "cannot write %s: %s", path,
                          errno == EROFS ? "that place is read-only, or is part of the source"
                                         : strerror(errno));
}

static enum exit_status open_final(struct publication *job)
{
    struct invocation invocation = *job->invocation;
    struct stat status;
    const bool is_folder = job->repacked->is_folder;
    if (is_folder && lstat(job->out.whole, &status) != 0)
        return errno == ENOENT ? EXIT_DONE : refuse_name(job->out.whole);
    if (!is_folder && job->out.whole[strlen(job->out.whole) - 1] == '/')
        return cli_fail(EXIT_USAGE, "%s names a folder, but this source gives a file",
                        job->out.whole);
    /* The folder that holds a new file need not be empty. */
    invocation.force |= !is_folder;
    const enum exit_status opened = destination_open(
        &invocation, is_folder ? job->out.whole : job->out.folder, &stopped, &job->final);
    job->final.force = job->invocation->force;
    for (size_t i = 0; opened == EXIT_DONE && i < job->repacked->output_count; i++)
        if (!destination_may_take(&job->final, job->repacked->outputs[i].path))
            return refuse_name(job->repacked->outputs[i].path);
    return opened;
}

static enum exit_status write_output(const struct destination *stage,
                                     const struct eden_output *output)
{
    struct eden_error error = {EDEN_OK, ""};
    struct eden_file *file = eden_file_open(output->node, &error);
    const bool done = file && destination_write(stage, target_of(output), file, &error);
    const int problem = errno;
    eden_file_close(file);
    errno = problem;
    if (done || atomic_load(&stopped))
        return done ? EXIT_DONE : EXIT_OTHER;
    return error.status != EDEN_OK ? cli_fail_with(output->path, &error)
                                   : refuse_name(output->path);
}

static enum exit_status write_and_check(const struct publication *job, struct eden_edits *edits)
{
    struct destination stage;
    struct eden_error error;
    enum exit_status status = destination_open(job->invocation, job->stage, &stopped, &stage);
    stage.syncs = true;
    for (size_t i = 0; status == EXIT_DONE && i < job->repacked->output_count; i++)
        status = write_output(&stage, &job->repacked->outputs[i]);
    destination_close(&stage);
    char *written = job->repacked->is_folder ? cli_format("%s", job->stage)
                                             : path_join(job->stage, job->out.name);
    if (status == EXIT_DONE && !eden_edits_check(edits, written, &error))
        status =
            cli_fail(error.status == EDEN_BAD_EDIT ? EXIT_BAD_EDIT : EXIT_OTHER,
                     "%s is not written, since it fails its check: %s", job->out.whole, error.text);
    free(written);
    return atomic_load(&stopped) ? EXIT_OTHER : status;
}

/* Last first, so that a cue sheet appears after its bin. */
static enum exit_status move_into_place(const struct publication *job)
{
    if (job->final.descriptor < 0)
        return rename(job->stage, job->out.whole) == 0 ? EXIT_DONE : refuse_name(job->out.whole);
    enum exit_status status = EXIT_DONE;
    for (size_t i = job->repacked->output_count; status == EXIT_DONE && i-- > 0;) {
        const struct eden_output *output = &job->repacked->outputs[i];
        char *from = path_join(job->stage, output->path);
        if (!destination_adopt(&job->final, target_of(output), from))
            status = refuse_name(output->path);
        free(from);
    }
    return status;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

enum exit_status publish(const struct invocation *invocation, struct out_path out,
                         struct eden_edits *edits, const struct eden_repacked *repacked)
{
    struct publication job = {invocation, repacked, out, .final.descriptor = -1};
    struct stat status;
    stopping_catch_signals();
    enum exit_status result =
        stat(out.folder, &status) == 0 ? open_final(&job) : refuse_name(out.whole);
    /* An OUT that exists may be another disk than the folder that holds it. */
    char *hidden =
        path_join(repacked->is_folder && job.final.descriptor >= 0 ? out.whole : out.folder,
                  ".edentool-XXXXXX");
    if (result == EXIT_DONE && !mkdtemp(hidden)) {
        result = refuse_name(out.whole);
    } else if (result == EXIT_DONE) {
        job.stage = path_join(hidden, "new");
        result = write_and_check(&job, edits);
        result = result == EXIT_DONE ? move_into_place(&job) : result;
        nftw(hidden, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
    destination_close(&job.final);
    free(job.stage);
    free(hidden);
    return result;
}
