#include "archive/host/host.h"

#include "archive/host/host_path.h"
#include "base/limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

struct host_file {
    struct source source;
    const struct host *host;
    const char *path;
    int descriptor; /* negative where the file is opened for each read, so that none run out */
    struct stat seen;
};

struct host_folder {
    struct catalog catalog;
    const struct host *host;
    const char *path;
    const struct host_folder *parent;
    unsigned links; /* that were followed to get here */
};

static bool fail_system(struct error *error, const char *what)
{
    return fail(error, errno == ENOMEM ? CAUSE_MEMORY : CAUSE_SYSTEM, "%s: %s", what,
                strerror(errno));
}

static bool same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* ctime catches a write whose mtime was put back. Unlinking moves it too, but changes no byte. */
static bool unchanged(const struct stat *seen, const struct stat *now)
{
    return seen->st_dev == now->st_dev && seen->st_ino == now->st_ino &&
           seen->st_size == now->st_size && same_time(seen->st_mtim, now->st_mtim) &&
           (same_time(seen->st_ctim, now->st_ctim) || now->st_nlink == 0);
}

static bool read_descriptor(const struct host_file *file, int descriptor, uint64_t at, uint8_t *out,
                            size_t length, struct error *error)
{
    size_t done = 0;
    while (done < length) {
        const ssize_t got = pread(descriptor, out + done, length - done, (off_t)(at + done));
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return fail_system(error, "cannot read the source");
        done += got > 0 ? (size_t)got : 0;
    }
    /* Checked after the read, so that old and new bytes are never served together. */
    struct stat now;
    if (fstat(descriptor, &now) != 0)
        return fail_system(error, "cannot read the source");
    return (done == length && unchanged(&file->seen, &now)) ||
           fail(error, CAUSE_SYSTEM,
                "the source has changed since it was opened; open or mount it again");
}

static bool read_file(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                      struct error *error)
{
    const struct host_file *file = (const struct host_file *)source;
    if (file->descriptor >= 0)
        return read_descriptor(file, file->descriptor, at, out, length, error);
    const int descriptor = host_path_open(file->host, file->path, 0);
    if (descriptor < 0)
        return fail_system(error, "cannot open the source");
    const bool done = read_descriptor(file, descriptor, at, out, length, error);
    close(descriptor);
    return done;
}

static const struct source *new_file(struct arena *arena, const struct host *host, const char *path,
                                     int descriptor, const struct stat *status)
{
    struct host_file *file = ARENA_NEW(arena, struct host_file, 1);
    *file = (struct host_file){{.size = (uint64_t)status->st_size, .read = read_file},
                               host,
                               arena_format(arena, "%s", path),
                               descriptor,
                               *status};
    return &file->source;
}

static bool list_folder(const struct catalog *catalog, struct arena *arena, struct members *out,
                        struct error *error);

static const struct catalog *new_folder(struct arena *arena, const struct host *host,
                                        const char *path, const struct host_folder *parent,
                                        unsigned links)
{
    struct host_folder *folder = ARENA_NEW(arena, struct host_folder, 1);
    *folder =
        (struct host_folder){{list_folder}, host, arena_format(arena, "%s", path), parent, links};
    return &folder->catalog;
}

static bool is_in_place(const struct host_folder *folder, const char *name, const char *path)
{
    const char *last = strrchr(path, '/') + 1;
    const size_t length = strlen(folder->path);
    return host_path_is_within(path, folder->path) && last <= path + length + 1 &&
           strcmp(last, name) == 0;
}

static bool describe_member(struct arena *arena, const struct host_folder *folder,
                            struct member *member, struct error *problem)
{
    const struct host *host = folder->host;
    char path[PATH_MAX];
    struct stat status;
    if (!host_path_resolve(host, folder->path, member->name, path, &status))
        return fail(problem, errno == ELOOP || errno == ENOENT ? CAUSE_SKIPPED : CAUSE_MISSING,
                    "it cannot be reached: %s", strerror(errno));
    if (host->confined && !host_path_is_within(path, host->home.path))
        return fail(problem, CAUSE_SKIPPED,
                    "it is a link out of the mounted folder, which a mount shared with other users "
                    "does not follow");
    if (S_ISREG(status.st_mode)) {
        member->file = new_file(arena, host, path, -1, &status);
    } else if (S_ISDIR(status.st_mode)) {
        for (const struct host_folder *outer = folder; outer; outer = outer->parent)
            if (host_path_is_within(outer->path, path))
                return fail(problem, CAUSE_SKIPPED, "it is a link back to a folder that holds it");
        const unsigned links = folder->links + !is_in_place(folder, member->name, path);
        if (links > LIMIT_FOLDER_LINKS)
            return fail(problem, CAUSE_SKIPPED,
                        "it is past the limit of %d links to folders in one path",
                        LIMIT_FOLDER_LINKS);
        member->folder = new_folder(arena, host, path, folder, links);
    } else {
        return fail(problem, CAUSE_SKIPPED, "it is neither a file nor a folder");
    }
    return host_path_is_readable(host, path) ||
           fail(problem, CAUSE_MISSING, "it cannot be read: %s", strerror(errno));
}

struct scan {
    DIR *stream;
    struct members *members;
};

static bool read_names(struct arena *arena, void *context, struct error *error)
{
    const struct scan *scan = context;
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(scan->stream);
        if (!entry)
            return errno == 0 || fail_system(error, "cannot list the folder");
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            members_add(arena, scan->members, arena_format(arena, "%s", entry->d_name));
    }
}

static int compare_members(const void *a, const void *b)
{
    return strcmp(((const struct member *)a)->name, ((const struct member *)b)->name);
}

static bool list_folder(const struct catalog *catalog, struct arena *arena, struct members *out,
                        struct error *error)
{
    const struct host_folder *folder = (const struct host_folder *)catalog;
    const int descriptor = host_path_open(folder->host, folder->path, O_DIRECTORY);
    if (descriptor < 0 && errno == EACCES)
        return fail(error, CAUSE_MISSING, "the folder cannot be listed: %s", strerror(errno));
    struct scan scan = {descriptor < 0 ? NULL : fdopendir(descriptor), out};
    if (!scan.stream) {
        fail_system(error, "cannot list the folder");
        if (descriptor >= 0)
            close(descriptor);
        return false;
    }
    const bool done = arena_run(arena, read_names, &scan, error);
    closedir(scan.stream);
    if (!done)
        return false;
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, compare_members);
    for (size_t i = 0; i < out->count; i++) {
        struct member *member = &out->items[i];
        struct error problem;
        if (!describe_member(arena, folder, member, &problem)) {
            member->folder = NULL;
            member_set_problem(arena, member, &problem);
        }
    }
    return true;
}

void host_init(struct host *host)
{
    *host = (struct host){.home.descriptor = -1, .covered.descriptor = -1, .file = -1};
}

static bool open_anchor(struct anchor *anchor, const char *path)
{
    if (realpath(path, anchor->path))
        anchor->descriptor = open(anchor->path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return anchor->descriptor >= 0;
}

/* A linked cue sheet or PAK may have its companions beside the link, or beside its target. */
static const struct catalog *with_target_folder(struct arena *arena, const struct host *host,
                                                const char *path, const struct catalog *beside)
{
    char target[PATH_MAX];
    const char *folder = realpath(path, target) ? dirname(target) : host->home.path;
    return strcmp(folder, host->home.path) == 0
               ? beside
               : catalog_join(arena, beside, new_folder(arena, host, folder, NULL, 0));
}

bool host_open(struct host *host, struct arena *arena, const char *path, struct member *source,
               const struct catalog **beside, struct error *error)
{
    /* O_NONBLOCK, so that a named pipe is refused instead of waited for. */
    host->file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (host->file < 0 || fstat(host->file, &host->status) != 0)
        return fail_system(error, "cannot be opened");
    const bool is_folder = S_ISDIR(host->status.st_mode);
    if (!is_folder && !S_ISREG(host->status.st_mode))
        return fail(error, CAUSE_FOREIGN,
                    "is neither a file nor a folder; copy a drive or pipe to a file first");

    const char *slash = strrchr(path, '/');
    const char *holder = slash ? arena_format(arena, "%.*s", (int)(slash - path + 1), path) : ".";
    if (!open_anchor(&host->home, is_folder ? path : holder))
        return fail_system(error, "its folder cannot be opened");
    *beside = new_folder(arena, host, host->home.path, NULL, 0);
    *source = (struct member){.name = arena_format(arena, "%s", slash ? slash + 1 : path)};
    if (is_folder) {
        source->folder = *beside;
    } else {
        source->file = new_file(arena, host, path, host->file, &host->status);
        *beside = with_target_folder(arena, host, path, *beside);
    }
    return true;
}

bool host_file_is(const struct source *source, uint64_t device, uint64_t inode)
{
    const struct host_file *file = (const struct host_file *)source;
    return source->read == read_file && file->seen.st_dev == device && file->seen.st_ino == inode;
}

bool host_cover(struct host *host, const char *mountpoint, struct error *error)
{
    return open_anchor(&host->covered, mountpoint) ||
           fail_system(error, "cannot open the mount point");
}

void host_close(struct host *host)
{
    const int descriptors[] = {host->home.descriptor, host->covered.descriptor, host->file};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
}
