/*
 * A pass-through file system that misbehaves on request.
 *
 * usage: mock_disk plain|fat FOLDER MOUNTPOINT
 *
 * "fat" ignores case and refuses the characters that FAT does. Files in the current folder steer
 * it. Each holds "PATH FROM TO", and concerns reads of that range of paths that match PATH:
 *   eio    such reads fail
 *   hold   such reads each add a byte to the file "held", and wait until "hold" is removed
 * Each open adds a byte to the file "opens".
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fuse.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int backing, controls;
static bool is_fat;

struct name {
    char text[PATH_MAX];
};

/* A disk that ignores case is one that stores every name in lower case. */
static struct name stored(const char *path)
{
    struct name name;
    snprintf(name.text, sizeof name.text, ".%s", path);
    for (unsigned char *c = (unsigned char *)name.text + 1; is_fat && *c; c++)
        if ((*c >= 'A' && *c <= 'Z') || (c[-1] == 0xC3 && *c < 0x9F))
            *c |= 0x20;
    return name;
}

static int result_of(ssize_t value)
{
    return value < 0 ? -errno : (int)value;
}

static bool is_refused(const char *path)
{
    return is_fat && (strpbrk(path, "\"*:<>?\\|") || strchr(". ", path[strlen(path) - 1]));
}

static void count(const char *counter)
{
    const int file = openat(controls, counter, O_WRONLY | O_CREAT | O_APPEND, 0644);
    if (file < 0 || write(file, "x", 1) != 1)
        abort();
    close(file);
}

static bool applies(const char *control, const char *path, off_t at, size_t length)
{
    char text[256] = "";
    const int file = openat(controls, control, O_RDONLY);
    if (file < 0)
        return false;
    char *rest = read(file, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
    close(file);
    if (!rest)
        return false;
    *rest++ = '\0';
    const off_t from = strtoll(rest, &rest, 10);
    return fnmatch(text, path + 1, 0) == 0 && at + (off_t)length > from &&
           at < strtoll(rest, NULL, 10);
}

static void *on_init(struct fuse_conn_info *connection, struct fuse_config *config)
{
    (void)connection;
    config->use_ino = config->direct_io = config->hard_remove = 1;
    config->entry_timeout = config->attr_timeout = 0;
    return NULL;
}

static int on_getattr(const char *path, struct stat *status, struct fuse_file_info *handle)
{
    return result_of(handle ? fstat((int)handle->fh, status)
                            : fstatat(backing, stored(path).text, status, AT_SYMLINK_NOFOLLOW));
}

static int on_readdir(const char *path, void *out, fuse_fill_dir_t add, off_t at,
                      struct fuse_file_info *handle, enum fuse_readdir_flags flags)
{
    (void)at;
    (void)handle;
    (void)flags;
    DIR *stream = fdopendir(openat(backing, stored(path).text, O_RDONLY));
    if (!stream)
        return -errno;
    for (const struct dirent *entry = readdir(stream); entry; entry = readdir(stream))
        add(out, entry->d_name, &(struct stat){.st_ino = entry->d_ino}, 0, 0);
    return result_of(closedir(stream));
}

static int on_create(const char *path, mode_t mode, struct fuse_file_info *handle)
{
    if (is_refused(path))
        return -EINVAL;
    const int file = openat(backing, stored(path).text, handle->flags, mode);
    handle->fh = (uint64_t)file;
    return file < 0 ? -errno : 0;
}

static int on_open(const char *path, struct fuse_file_info *handle)
{
    count("opens");
    return on_create(path, 0, handle);
}

static int on_read(const char *path, char *out, size_t length, off_t at,
                   struct fuse_file_info *handle)
{
    if (applies("hold", path, at, length))
        count("held");
    while (applies("hold", path, at, length))
        usleep(10000);
    return applies("eio", path, at, length) ? -EIO
                                            : result_of(pread((int)handle->fh, out, length, at));
}

static int on_write(const char *path, const char *bytes, size_t length, off_t at,
                    struct fuse_file_info *handle)
{
    (void)path;
    return result_of(pwrite((int)handle->fh, bytes, length, at));
}

static int on_release(const char *path, struct fuse_file_info *handle)
{
    (void)path;
    return result_of(close((int)handle->fh));
}

static int on_mkdir(const char *path, mode_t mode)
{
    return is_refused(path) ? -EINVAL : result_of(mkdirat(backing, stored(path).text, mode));
}

static int on_unlink(const char *path)
{
    return result_of(unlinkat(backing, stored(path).text, 0));
}

static int on_rename(const char *from, const char *to, unsigned flags)
{
    return flags || is_refused(to)
               ? -EINVAL
               : result_of(renameat(backing, stored(from).text, backing, stored(to).text));
}

int main(int argc, char **argv)
{
    static const struct fuse_operations operations = {
        .init = on_init,
        .getattr = on_getattr,
        .readdir = on_readdir,
        .create = on_create,
        .open = on_open,
        .read = on_read,
        .write = on_write,
        .release = on_release,
        .mkdir = on_mkdir,
        .unlink = on_unlink,
        .rename = on_rename,
    };
    if (argc != 4)
        return 2;
    is_fat = strcmp(argv[1], "fat") == 0;
    backing = open(argv[2], O_PATH);
    controls = open(".", O_PATH);
    /* Each read that is held takes a thread. */
    char *arguments[] = {argv[0], argv[3], "-omax_threads=100", NULL};
    return fuse_main(FUSE_USE_VERSION >= 312 ? 3 : 2, arguments, &operations, NULL);
}
