#include "tool/destination.h"

#include "tool/reading.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_RESERVATION = 64 << 20 };

/* Sets errno to EROFS if so. */
static bool is_source(const struct destination *destination, int folder, const char *name)
{
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !eden_is_source(destination->tree, status.st_dev, status.st_ino))
        return false;
    errno = EROFS;
    return true;
}

/* Opens each component in turn, making those that are missing. With `inside`, the path is of the
 * tree, and may lead through neither a symlink nor the source. */
static int open_path(const struct destination *inside, const char *path)
{
    const int flags = O_PATH | O_DIRECTORY | O_CLOEXEC | (inside ? O_NOFOLLOW : 0);
    char *const copy = cli_format("%s", path);
    char *position = NULL;
    int folder = openat(inside ? inside->descriptor : AT_FDCWD, *path == '/' ? "/" : ".", flags);
    for (const char *name = strtok_r(copy, "/", &position); name && folder >= 0;
         name = strtok_r(NULL, "/", &position)) {
        int inner = inside && inside->force && is_source(inside, folder, name)
                        ? -1
                        : openat(folder, name, flags);
        if (inner < 0 && errno == ENOENT && (mkdirat(folder, name, 0777) == 0 || errno == EEXIST))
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

/* NULL unless `path` is `folder` or lies under it. */
static char *path_within(const char *path, const char *folder)
{
    char *inner = realpath(path, NULL);
    char *outer = realpath(folder, NULL);
    const size_t length = outer && strcmp(outer, "/") != 0 ? strlen(outer) : 0;
    const bool is_within = inner && outer && strncmp(inner, outer, length) == 0 &&
                           (inner[length] == '/' || !inner[length]);
    char *rest = is_within ? cli_format("%s", inner + length + (inner[length] == '/')) : NULL;
    free(inner);
    free(outer);
    return rest;
}

enum exit_status destination_open(const struct invocation *invocation, const atomic_int *stopped,
                                  struct destination *destination)
{
    const char *path = invocation->operands[0];
    *destination = (struct destination){
        .descriptor = -1, .force = invocation->force, .tree = invocation->tree, .stopped = stopped};
    if (!*path)
        return cli_fail(EXIT_USAGE, "the name of the folder to extract into is empty");
    destination->descriptor = open_path(NULL, path);
    if (destination->descriptor < 0)
        return cli_fail(EXIT_OTHER, "cannot extract into %s: %s", path, strerror(errno));
    destination->within_source = path_within(path, invocation->source);
    if (destination->within_source && !*destination->within_source)
        return cli_fail(EXIT_USAGE,
                        "%s is the source itself, which is only ever read; name another folder",
                        path);
    if (!invocation->force && !is_empty(path))
        return cli_fail(
            EXIT_OTHER,
            "%s is not empty; name a new folder, or add --force to replace files in this one",
            path);
    return EXIT_DONE;
}

void destination_close(struct destination *destination)
{
    if (destination->descriptor >= 0)
        close(destination->descriptor);
    free(destination->within_source);
}

bool destination_make_folder(const struct destination *destination, const char *path)
{
    const int folder = open_path(destination, path);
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

static bool write_file(const struct destination *destination, int folder, const char *name,
                       struct eden_file *file, struct eden_error *error)
{
    /* O_EXCL follows no symlink. A file that is replaced stays whole until its successor is. */
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    char temporary[48];
    const char *written = name;
    struct output output = {openat(folder, name, flags, 0666), destination->stopped};
    if (output.descriptor < 0 && errno == EEXIST && destination->force &&
        !is_source(destination, folder, name)) {
        snprintf(temporary, sizeof temporary, ".edentool-%ld", (long)gettid());
        written = temporary;
        output.descriptor = openat(folder, written, flags, 0666);
    }
    if (output.descriptor < 0)
        return false;
    /* Only a hint, which spares ext4 a reservation for each block. A huge one would take all the
     * free space even where it fails. */
    if (eden_file_size(file) && eden_file_size(file) <= LARGEST_RESERVATION)
        fallocate(output.descriptor, FALLOC_FL_KEEP_SIZE, 0, (off_t)eden_file_size(file));
    int problem = read_in_pieces(file, write_piece, &output, error) ? 0
                  : error->status                                   ? EIO
                                                                    : errno;
    if (close(output.descriptor) != 0 && !problem)
        problem = errno;
    if (!problem && written != name && renameat(folder, written, folder, name) != 0)
        problem = errno;
    if (problem)
        unlinkat(folder, written, 0);
    errno = problem;
    return !problem;
}

bool destination_write(const struct destination *destination, const char *path,
                       struct eden_file *file, struct eden_error *error)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    char *holder = cli_format("%.*s", (int)(name - path), path);
    const int folder = open_path(destination, holder);
    error->status = EDEN_OK;
    const bool done = folder >= 0 && write_file(destination, folder, name, file, error);
    const int problem = errno;
    if (folder >= 0)
        close(folder);
    free(holder);
    errno = problem;
    return done;
}
