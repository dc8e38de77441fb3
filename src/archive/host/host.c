#include "archive/host/host.h"

#include "archive/host/host_path.h"
#include "archive/host/host_read.h"
#include "base/limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

struct host_file {
    struct source source;
    struct host *host;
    struct host_place place;
    int descriptor; /* negative where the file is opened for each read, so that none run out */
};

struct host_folder {
    struct catalog catalog;
    struct host *host;
    struct host_place place;
    unsigned links; /* that were followed to get here */
};

/* A folder while it is listed. */
struct listing {
    const struct host_folder *folder;
    char path[PATH_MAX]; /* where it is now */
    struct stat status;
};

static bool read_file(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                      struct error *error)
{
    const struct host_file *file = (const struct host_file *)source;
    char path[PATH_MAX];
    struct stat status;
    const int descriptor = file->descriptor >= 0
                               ? file->descriptor
                               : host_place_open(file->host, &file->place, 0, path, &status);
    if (descriptor < 0)
        return host_fail(error, "cannot open the source");
    const bool done =
        host_read(&file->host->ledgers, descriptor, &file->place.seen, at, out, length, error);
    if (file->descriptor < 0)
        close(descriptor);
    return done;
}

static const struct source *new_file(struct arena *arena, struct host *host,
                                     struct host_place place, int descriptor)
{
    struct host_file *file = ARENA_NEW(arena, struct host_file, 1);
    place.path = arena_copy_text(arena, place.path);
    *file = (struct host_file){
        {.size = (uint64_t)place.seen.st_size, .read = read_file}, host, place, descriptor};
    return &file->source;
}

static bool list_folder(const struct catalog *catalog, struct arena *arena, struct members *out,
                        struct error *error);

static const struct catalog *new_folder(struct arena *arena, struct host *host,
                                        struct host_place place, unsigned links)
{
    struct host_folder *folder = ARENA_NEW(arena, struct host_folder, 1);
    place.path = arena_copy_text(arena, place.path);
    *folder = (struct host_folder){{list_folder}, host, place, links};
    return &folder->catalog;
}

static bool is_in_place(const char *folder, const char *name, const char *path)
{
    const char *last = strrchr(path, '/') + 1;
    return host_path_is_within(path, folder) && last <= path + strlen(folder) + 1 &&
           strcmp(last, name) == 0;
}

/* The tree shows its own owner and group, so a right of the source's
 * group alone cannot carry over. */
static bool is_private(const struct stat *status)
{
    const mode_t needed = S_IRGRP | S_IROTH | (S_ISDIR(status->st_mode) ? S_IXGRP | S_IXOTH : 0);
    return (status->st_mode & needed) != needed;
}

static void describe_status(struct member *member, const struct stat *status)
{
    member->identity = (struct identity){status->st_dev, status->st_ino};
    member->is_private |= is_private(status);
}

static bool fail_member(struct error *problem, const char *what)
{
    static const int transient[] = {EIO, EMFILE, ENFILE, ENOMEM, EINTR, EAGAIN, ETIMEDOUT};
    for (size_t i = 0; i < COUNT_OF(transient); i++)
        if (errno == transient[i])
            return host_fail(problem, what);
    return fail(problem, errno == ELOOP || errno == ENOENT ? CAUSE_SKIPPED : CAUSE_MISSING,
                "%s: %s", what, strerror(errno));
}

static bool describe_member(struct arena *arena, const struct listing *listing,
                            struct member *member, struct error *problem)
{
    const struct host_folder *folder = listing->folder;
    struct host *host = folder->host;
    char path[PATH_MAX];
    struct host_place place = {.path = path, .parent = &folder->place};
    if (!host_path_resolve(host, listing->path, member->name, path, &place.seen))
        return fail_member(problem, "it cannot be reached");
    if (host->confined && !host_path_is_within(path, host->home.path))
        return fail(problem, CAUSE_SKIPPED,
                    "it is a link out of the mounted folder, which a mount shared with other users "
                    "does not follow");
    const bool is_link = !is_in_place(listing->path, member->name, path);
    if (is_link && !host_path_is_shut(host, path, &member->is_private))
        return fail_member(problem, "it cannot be reached");
    /* Another folder may have taken the place of the one whose mode the tree shows. */
    member->is_private |= folder->place.parent && is_private(&listing->status);
    describe_status(member, &place.seen);
    if (S_ISREG(place.seen.st_mode)) {
        member->file = new_file(arena, host, place, -1);
    } else if (S_ISDIR(place.seen.st_mode)) {
        for (const struct host_place *outer = &folder->place; outer; outer = outer->parent)
            if (host_path_is_within(outer->path, path))
                return fail(problem, CAUSE_SKIPPED, "it is a link back to a folder that holds it");
        if (folder->links + is_link > LIMIT_FOLDER_LINKS)
            return fail(problem, CAUSE_SKIPPED,
                        "it is past the limit of %d links to folders in one path",
                        LIMIT_FOLDER_LINKS);
        member->folder = new_folder(arena, host, place, folder->links + is_link);
    } else {
        return fail(problem, CAUSE_SKIPPED, "it is neither a file nor a folder");
    }
    return host_path_is_readable(host, path) || fail_member(problem, "it cannot be read");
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
            return errno == 0 || host_fail(error, "cannot list the folder");
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            members_add(arena, scan->members, arena_copy_text(arena, entry->d_name));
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
    struct listing listing = {.folder = folder};
    const int descriptor =
        host_place_open(folder->host, &folder->place, O_DIRECTORY, listing.path, &listing.status);
    if (descriptor < 0 && errno == EACCES)
        return fail(error, CAUSE_MISSING, "the folder cannot be listed: %s", strerror(errno));
    struct scan scan = {descriptor < 0 ? NULL : fdopendir(descriptor), out};
    if (!scan.stream) {
        host_fail(error, "cannot list the folder");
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
        if (!describe_member(arena, &listing, member, &problem)) {
            member->folder = NULL;
            member_set_problem(arena, member, &problem);
        }
    }
    return true;
}

void host_init(struct host *host)
{
    *host = (struct host){.home.descriptor = -1,
                          .covered.descriptor = -1,
                          .file = -1,
                          .ledgers.lock = PTHREAD_MUTEX_INITIALIZER};
}

static bool open_anchor(struct anchor *anchor, const char *path)
{
    if (realpath(path, anchor->path))
        anchor->descriptor = open(anchor->path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return anchor->descriptor >= 0;
}

/* A linked cue sheet or PAK may have its companions beside the link, or beside its target. */
static const struct catalog *with_target_folder(struct arena *arena, struct host *host,
                                                const char *path, const struct catalog *beside)
{
    char target[PATH_MAX];
    const char *folder = realpath(path, target) ? dirname(target) : host->home.path;
    return strcmp(folder, host->home.path) == 0
               ? beside
               : catalog_join(arena, beside,
                              new_folder(arena, host, (struct host_place){.path = folder}, 0));
}

bool host_open(struct host *host, struct arena *arena, const char *path, struct member *source,
               const struct catalog **beside, struct error *error)
{
    /* O_NONBLOCK, so that a named pipe is refused instead of waited for. */
    host->file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (host->file < 0 || fstat(host->file, &host->status) != 0)
        return host_fail(error, "cannot be opened");
    const bool is_folder = S_ISDIR(host->status.st_mode);
    if (!is_folder && !S_ISREG(host->status.st_mode))
        return fail(error, CAUSE_FOREIGN,
                    "is neither a file nor a folder; copy a drive or pipe to a file first");

    const char *slash = strrchr(path, '/');
    const char *holder = slash ? arena_format(arena, "%.*s", (int)(slash - path + 1), path) : ".";
    if (!open_anchor(&host->home, is_folder ? path : holder))
        return host_fail(error, "its folder cannot be opened");
    *beside = new_folder(arena, host, (struct host_place){.path = host->home.path}, 0);
    *source = (struct member){.name = arena_copy_text(arena, slash ? slash + 1 : path)};
    describe_status(source, &host->status);
    if (is_folder) {
        source->folder = *beside;
    } else {
        source->file =
            new_file(arena, host, (struct host_place){path, host->status, NULL}, host->file);
        *beside = with_target_folder(arena, host, path, *beside);
    }
    return true;
}

bool host_cover(struct host *host, const char *mountpoint, struct error *error)
{
    return open_anchor(&host->covered, mountpoint) ||
           host_fail(error, "cannot open the mount point");
}

void host_close(struct host *host)
{
    const int descriptors[] = {host->home.descriptor, host->covered.descriptor, host->file};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    host_forget_reads(&host->ledgers);
}
