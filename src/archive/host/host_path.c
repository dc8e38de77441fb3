#include "archive/host/host_path.h"

#include "base/span.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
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

static bool path_status(const struct host *host, const char *path, struct stat *status)
{
    const struct route route = route_to(host, path);
    return fstatat(route.folder, route.rest, status, AT_SYMLINK_NOFOLLOW) == 0;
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
    const struct route route = route_to(host, path);
    const ssize_t length = readlinkat(route.folder, route.rest, target, sizeof target);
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

bool host_path_is_readable(const struct host *host, const char *path)
{
    const struct route route = route_to(host, path);
    return faccessat(route.folder, route.rest, R_OK, AT_EACCESS) == 0;
}

int host_path_open(const struct host *host, const char *path, int flags)
{
    const struct route route = route_to(host, path);
    return openat(route.folder, route.rest, flags | O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}
