#include "tool/destination.h"

#include "tool/reading.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SMALLEST_RESERVATION = 32 << 10, LARGEST_RESERVATION = 64 << 20 };

/* Sets errno to EROFS if the name leads to the source itself, or to one of its bins. */
static bool is_source(const struct destination *destination, int folder, const char *name)
{
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !eden_is_source(destination->tree, status.st_dev, status.st_ino))
        return false;
    errno = EROFS;
    return true;
}

/* Whether a file may be given this name. Sets errno if not. */
static bool may_take(const struct destination *destination, int folder, const char *name)
{
    struct stat old;
    struct stat holder;
    if (fstatat(folder, name, &old, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT;
    if (fstat(folder, &holder) != 0)
        return false;
    errno = destination->force ? EROFS : EEXIST;
    return destination->force && !destination->is_within_source &&
           !eden_is_source(destination->tree, old.st_dev, old.st_ino) &&
           !protected_has(&destination->source, &old) &&
           !protected_has(&destination->source, &holder);
}

/* Opens each component in turn, making those that are missing. With `inside`, the path is of the
 * tree, and may lead through neither a symlink nor the source. */
static int open_path(const struct destination *inside, const char *path, size_t private_from)
{
    const int flags = O_PATH | O_DIRECTORY | O_CLOEXEC | (inside ? O_NOFOLLOW : 0);
    char *const copy = cli_format("%s", path);
    char *position = NULL;
    int folder = openat(inside ? inside->descriptor : AT_FDCWD, *path == '/' ? "/" : ".", flags);
    for (const char *name = strtok_r(copy, "/", &position); name && folder >= 0;
         name = strtok_r(NULL, "/", &position)) {
        const mode_t mode = (size_t)(name - copy) >= private_from ? 0700 : 0777;
        int inner = inside && inside->force && is_source(inside, folder, name)
                        ? -1
                        : openat(folder, name, flags);
        if (inner < 0 && errno == ENOENT && (mkdirat(folder, name, mode) == 0 || errno == EEXIST))
            inner = openat(folder, name, flags);
        const int problem = errno;
        close(folder);
        folder = inner;
        errno = problem;
    }
    free(copy);
    return folder;
}

static bool is_empty(const char *path)
{
    DIR *stream = opendir(path);
    const struct dirent *entry = stream ? readdir(stream) : NULL;
    while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0))
        entry = readdir(stream);
    if (stream)
        closedir(stream);
    return stream && !entry;
}

static bool is_within(const char *path, const char *folder)
{
    char *inner = realpath(path, NULL);
    char *outer = realpath(folder, NULL);
    const size_t length = outer && strcmp(outer, "/") != 0 ? strlen(outer) : 0;
    const bool answer =
        inner && outer && strncmp(inner, outer, length) == 0 && inner[length] == '/';
    free(inner);
    free(outer);
    return answer;
}

static size_t start_of_last_component(const char *path)
{
    size_t start = 0;
    for (size_t i = 0; path[i]; i++)
        if (path[i] == '/' && path[i + 1] && path[i + 1] != '/')
            start = i + 1;
    return start;
}

enum exit_status destination_open(const struct invocation *invocation, const char *path,
                                  const atomic_int *stopped, struct destination *destination)
{
    const struct eden_node *root = eden_root(invocation->tree);
    *destination = (struct destination){
        .descriptor = -1, .force = invocation->force, .tree = invocation->tree, .stopped = stopped};
    if (!*path)
        return cli_fail(EXIT_USAGE, "the name of the folder to extract into is empty");
    destination->descriptor =
        open_path(NULL, path, eden_is_private(root) ? start_of_last_component(path) : SIZE_MAX);
    if (destination->descriptor < 0 || fstat(destination->descriptor, &destination->status) != 0)
        return cli_fail(EXIT_OTHER, "cannot write into %s: %s", path, strerror(errno));
    if (destination_is(destination, root))
        return cli_fail(EXIT_USAGE,
                        "%s is the source itself, which is only ever read; name another folder",
                        path);
    const bool has_files = !is_empty(path);
    if (has_files && !invocation->force)
        return cli_fail(
            EXIT_OTHER,
            "%s is not empty; name a new folder, or add --force to replace files in this one",
            path);
    destination->is_within_source = is_within(path, invocation->source);
    destination->rules = disk_probe(destination->descriptor);
    return has_files ? protected_survey(invocation, &destination->source) : EXIT_DONE;
}

void destination_close(struct destination *destination)
{
    if (destination->descriptor >= 0)
        close(destination->descriptor);
    protected_free(&destination->source);
}

bool destination_is(const struct destination *destination, const struct eden_node *folder)
{
    uint64_t device = 0;
    uint64_t inode = 0;
    return eden_host_identity(folder, &device, &inode) && device == destination->status.st_dev &&
           inode == destination->status.st_ino;
}

bool destination_make_folder(const struct destination *destination, struct target target)
{
    const int folder = open_path(destination, target.path, target.private_from);
    return folder >= 0 && close(folder) == 0;
}

struct output {
    int descriptor;
    const atomic_int *stopped;
};

static bool write_piece(const void *bytes, size_t length, void *context)
{
    const struct output *output = context;
    for (size_t done = 0; done < length;) {
        errno = EINTR;
        if (atomic_load(output->stopped))
            return false;
        const ssize_t written =
            write(output->descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* Under a temporary name first, so that not even SIGKILL leaves a half file under the real one. */
static bool write_file(const struct destination *destination, int folder, const char *temporary,
                       const char *name, mode_t mode, struct eden_file *file,
                       struct eden_error *error)
{
    struct output output = {
        openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode),
        destination->stopped};
    if (output.descriptor < 0)
        return false;
    /* Only a hint, which spares ext4 a reservation for each block. A huge one would take all the
     * free space even where it fails. */
    if (eden_file_size(file) >= SMALLEST_RESERVATION && eden_file_size(file) <= LARGEST_RESERVATION)
        fallocate(output.descriptor, FALLOC_FL_KEEP_SIZE, 0, (off_t)eden_file_size(file));
    int problem = read_in_pieces(file, write_piece, &output, error) ? 0
                  : error->status                                   ? EIO
                                                                    : errno;
    if (!problem && destination->syncs && fsync(output.descriptor) != 0)
        problem = errno;
    if (close(output.descriptor) != 0 && !problem)
        problem = errno;
    if (!problem && renameat(folder, temporary, folder, name) != 0)
        problem = errno;
    if (problem)
        unlinkat(folder, temporary, 0);
    errno = problem;
    return !problem;
}

/* Most files go to a folder that is already there. Without --force, none of those is the source. */
static int open_folder(const struct destination *destination, const char *path, size_t private_from)
{
    const struct open_how how = {.flags = O_PATH | O_DIRECTORY | O_CLOEXEC,
                                 .resolve = RESOLVE_NO_SYMLINKS};
    const long folder = destination->force
                            ? -1
                            : syscall(SYS_openat2, destination->descriptor, path, &how, sizeof how);
    return folder >= 0 ? (int)folder : open_path(destination, path, private_from);
}

/* The folder that is to hold the target, if a file may take its name there. */
static int open_holder(const struct destination *destination, struct target target)
{
    const size_t start = start_of_last_component(target.path);
    char *holder = cli_format("%.*s", (int)start, target.path);
    const int folder = open_folder(destination, holder, target.private_from);
    const bool is_free = folder >= 0 && may_take(destination, folder, target.path + start);
    const int problem = errno;
    if (folder >= 0 && !is_free)
        close(folder);
    free(holder);
    errno = problem;
    return is_free ? folder : -1;
}

static bool close_holder(int folder, bool done)
{
    const int problem = errno;
    close(folder);
    errno = problem;
    return done;
}

bool destination_write(const struct destination *destination, struct target target,
                       struct eden_file *file, struct eden_error *error)
{
    const size_t start = start_of_last_component(target.path);
    const int folder = open_holder(destination, target);
    error->status = EDEN_OK;
    if (folder < 0)
        return false;
    char *temporary = disk_temporary_name();
    const bool done = write_file(destination, folder, temporary, target.path + start,
                                 start >= target.private_from ? 0600 : 0666, file, error);
    const int problem = errno;
    free(temporary);
    errno = problem;
    return close_holder(folder, done);
}

bool destination_may_take(const struct destination *destination, const char *path)
{
    struct stat status;
    if (fstatat(destination->descriptor, path, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT;
    errno = EISDIR;
    const int folder = S_ISDIR(status.st_mode)
                           ? -1
                           : open_holder(destination, (struct target){(char *)path, SIZE_MAX});
    return folder >= 0 && close_holder(folder, true);
}

bool destination_adopt(const struct destination *destination, struct target target,
                       const char *from)
{
    const char *name = target.path + start_of_last_component(target.path);
    const int folder = open_holder(destination, target);
    return folder >= 0 && close_holder(folder, renameat(AT_FDCWD, from, folder, name) == 0);
}

bool destination_rename(const struct destination *destination, const char *from, const char *to)
{
    const int folder = destination->descriptor;
    if (may_take(destination, folder, to) && renameat(folder, from, folder, to) == 0)
        return true;
    const int problem = errno;
    unlinkat(folder, from, 0);
    errno = problem;
    return false;
}
