#include "archive/host/host_path.h"

#include "base/span.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

struct route {
    int folder;
    const char *rest;
};

bool host_path_is_within(const char *path, const char *folder)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

/* From the innermost anchor that holds the path. */
static struct route route_to(const struct host *host, const char *path)
{
    const struct anchor *const anchors[] = {&host->home, &host->covered};
    struct route route = {AT_FDCWD, path};
    for (size_t i = 0; i < COUNT_OF(anchors); i++) {
        const size_t length = strlen(anchors[i]->path);
        if (anchors[i]->descriptor >= 0 && host_path_is_within(path, anchors[i]->path) &&
            path + length > route.rest)
            route = (struct route){anchors[i]->descriptor, path + length};
    }
    if (route.folder != AT_FDCWD) {
        route.rest += *route.rest == '/';
        route.rest = *route.rest ? route.rest : ".";
    }
    return route;
}

static void close_keeping_errno(int descriptor)
{
    const int problem = errno;
    close(descriptor);
    errno = problem;
}

/* Any component may have become a symlink since the path was resolved, so none is followed. */
static int open_path(const struct host *host, const char *path, int flags, struct stat *status)
{
    const struct route route = route_to(host, path);
    const struct open_how how = {.flags = (unsigned)(flags | O_NOFOLLOW | O_CLOEXEC),
                                 .resolve = RESOLVE_NO_SYMLINKS};
    const int descriptor = (int)syscall(SYS_openat2, route.folder, route.rest, &how, sizeof how);
    if (descriptor < 0 || fstat(descriptor, status) == 0)
        return descriptor;
    close_keeping_errno(descriptor);
    return -1;
}

static bool path_status(const struct host *host, const char *path, struct stat *status)
{
    const int descriptor = open_path(host, path, O_PATH, status);
    return descriptor >= 0 && close(descriptor) == 0;
}

static void drop_last_component(char *path)
{
    char *slash = strrchr(path, '/');
    slash[slash == path] = '\0';
}

static bool append_component(char path[PATH_MAX], const char *name, size_t length)
{
    const size_t used = strcmp(path, "/") == 0 ? 0 : strlen(path);
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + used, PATH_MAX - used, "/%.*s", (int)length, name) <
           PATH_MAX - used;
}

/* Puts the target of the link at `path` in front of `rest`, and steps `path` back to match. */
static bool expand_link(const struct host *host, char path[PATH_MAX], const char *rest,
                        char pending[PATH_MAX])
{
    char target[PATH_MAX];
    struct stat status;
    const int link = open_path(host, path, O_PATH, &status);
    if (link < 0)
        return false;
    const ssize_t length = readlinkat(link, "", target, sizeof target);
    close_keeping_errno(link);
    if (length <= 0)
        return false;
    errno = ENAMETOOLONG;
    if ((size_t)length + strlen(rest) >= PATH_MAX)
        return false;
    memmove(pending + length, rest, strlen(rest) + 1);
    memcpy(pending, target, (size_t)length);
    if (target[0] == '/')
        path[1] = '\0';
    else
        drop_last_component(path);
    return true;
}

bool host_path_resolve(const struct host *host, const char *folder, const char *name,
                       char path[PATH_MAX], struct stat *status)
{
    char pending[PATH_MAX];
    snprintf(pending, sizeof pending, "%s", name);
    snprintf(path, PATH_MAX, "%s", folder);
    int links = 0;
    for (const char *rest = pending; *rest;) {
        rest += strspn(rest, "/");
        const char *component = rest;
        const size_t length = strcspn(rest, "/");
        rest += length;
        if (length == 2 && strncmp(component, "..", 2) == 0)
            drop_last_component(path);
        else if (length && (length != 1 || *component != '.') &&
                 !append_component(path, component, length))
            return false;
        if (!path_status(host, path, status))
            return false;
        if (!S_ISLNK(status->st_mode))
            continue;
        errno = ELOOP;
        if (++links > MOST_LINKS || !expand_link(host, path, rest, pending))
            return false;
        rest = pending;
    }
    return true;
}

bool host_path_is_shut(const struct host *host, const char *path, bool *is_shut)
{
    const mode_t searchable = S_IXGRP | S_IXOTH;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    *is_shut = false;
    for (drop_last_component(folder); !host_path_is_within(host->home.path, folder);
         drop_last_component(folder)) {
        struct stat status;
        if (!path_status(host, folder, &status))
            return false;
        *is_shut |= (status.st_mode & searchable) != searchable;
    }
    return true;
}

bool host_path_is_readable(const struct host *host, const char *path)
{
    const struct route route = route_to(host, path);
    return faccessat(route.folder, route.rest, R_OK, AT_EACCESS) == 0;
}

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool find_renamed(const struct host *host, const struct host_place *place,
                         char path[PATH_MAX])
{
    struct stat status;
    const int folder = host_place_open(host, place->parent, O_DIRECTORY, path, &status);
    DIR *stream = folder < 0 ? NULL : fdopendir(folder);
    if (!stream) {
        if (folder >= 0)
            close(folder);
        return false;
    }
    const struct dirent *entry = readdir(stream);
    while (entry && (entry->d_ino != place->seen.st_ino || strcmp(entry->d_name, "..") == 0))
        entry = readdir(stream);
    const bool is_found = entry && append_component(path, entry->d_name, strlen(entry->d_name));
    closedir(stream);
    return is_found;
}

int host_place_open(const struct host *host, const struct host_place *place, int flags,
                    char path[PATH_MAX], struct stat *status)
{
    flags |= O_RDONLY | O_NONBLOCK;
    const int descriptor = open_path(host, place->path, flags, status);
    const int problem = errno;
    const bool is_gone = descriptor < 0 ? errno == ENOENT || errno == ENOTDIR || errno == ELOOP
                                        : !is_same(status, &place->seen);
    if (is_gone && place->parent && find_renamed(host, place, path)) {
        if (descriptor >= 0)
            close(descriptor);
        return open_path(host, path, flags, status);
    }
    snprintf(path, PATH_MAX, "%s", place->path);
    errno = problem;
    return descriptor;
}
