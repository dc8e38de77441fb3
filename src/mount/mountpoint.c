#include "mount/mountpoint.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 1000, LONGEST_STEM = 200 };

enum exit_status mountpoint_check(const char *path, struct mountpoint *mountpoint)
{
    if (fnmatch("/dev/fd/[0-9]*", path, FNM_PATHNAME) == 0) {
        *mountpoint = (struct mountpoint){.path = cli_format("%s", path), .is_descriptor = true};
        return EXIT_DONE;
    }
    /* The kernel may answer stat() for a dead mount from its cache; it never does statvfs(). */
    struct statvfs volume;
    struct stat status;
    if (statvfs(path, &volume) != 0 || stat(path, &status) != 0) {
        if (errno == ENOTCONN || errno == ECONNABORTED)
            return cli_fail(EXIT_MOUNTPOINT,
                            "%s is a stale mount; clear it with: fusermount3 -u '%s'", path, path);
        if (errno == ENOENT)
            return cli_fail(EXIT_MOUNTPOINT,
                            "the mount point %s does not exist; create it with mkdir, or leave it "
                            "out to have one made",
                            path);
        return cli_fail(EXIT_MOUNTPOINT,
                        "the mount point %s cannot be used: %s; choose a folder of your own", path,
                        strerror(errno));
    }
    if (!S_ISDIR(status.st_mode))
        return cli_fail(
            EXIT_MOUNTPOINT,
            "the mount point %s is not a folder; the source comes first, then an empty folder",
            path);
    *mountpoint = (struct mountpoint){.path = cli_need(realpath(path, NULL))};
    return EXIT_DONE;
}

static char *stem_of(const char *source)
{
    struct stat status;
    const bool is_folder = stat(source, &status) == 0 && S_ISDIR(status.st_mode);
    char *path = cli_need(is_folder ? realpath(source, NULL) : strdup(source));
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = is_folder ? NULL : strrchr(name, '.');
    const size_t length = dot ? (size_t)(dot - name) : strlen(name);
    char *stem = length && length <= LONGEST_STEM ? cli_format("%.*s", (int)length, name)
                                                  : cli_format("edenfs");
    for (char *c = stem; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '_';
    free(path);
    return stem;
}

enum exit_status mountpoint_make(const char *source, struct mountpoint *mountpoint)
{
    char *stem = stem_of(source);
    int problem = EEXIST;
    for (int attempt = 1; problem == EEXIST && attempt <= MOST_ATTEMPTS; attempt++) {
        char *name = attempt == 1 ? cli_format("%s", stem) : cli_format("%s-%d", stem, attempt);
        problem = mkdir(name, 0777) == 0 ? 0 : errno;
        if (!problem)
            *mountpoint =
                (struct mountpoint){.path = cli_need(realpath(name, NULL)), .is_ours = true};
        free(name);
    }
    free(stem);
    return problem
               ? cli_fail(
                     EXIT_MOUNTPOINT,
                     "cannot make a mount point here: %s; name an empty folder after the source",
                     strerror(problem))
               : EXIT_DONE;
}

void mountpoint_release(struct mountpoint *mountpoint)
{
    if (mountpoint->is_ours)
        rmdir(mountpoint->path);
    free(mountpoint->path);
}
