#include "archive/host/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void spill_init(struct spill *spill)
{
    *spill = (struct spill){.lock = PTHREAD_MUTEX_INITIALIZER, .folder = -1, .file = -1};
}

/* /var/tmp is on a disk, where /tmp is often memory. */
static const char *choose_folder(void)
{
    const char *wanted = secure_getenv("TMPDIR");
    if (wanted && *wanted)
        return wanted;
    return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

void spill_anchor(struct spill *spill)
{
    pthread_mutex_lock(&spill->lock);
    if (!*spill->folder_name) {
        const char *name = choose_folder();
        snprintf(spill->folder_name, sizeof spill->folder_name, "%s", name);
        spill->folder = open(name, O_PATH | O_DIRECTORY | O_CLOEXEC);
        spill->folder_errno = errno;
    }
    pthread_mutex_unlock(&spill->lock);
}

static int open_nameless(const struct spill *spill)
{
    const int flags = O_RDWR | O_EXCL | O_CLOEXEC;
    if (spill->folder < 0) {
        errno = spill->folder_errno;
        return -1;
    }
    int file = openat(spill->folder, ".", O_TMPFILE | flags, 0600);
    if (file >= 0 || errno != EOPNOTSUPP)
        return file;
    /* NFS, FAT and FUSE have no O_TMPFILE. */
    char name[32];
    snprintf(name, sizeof name, ".edenfs-%d-%d", getpid(), spill->folder);
    file = openat(spill->folder, name, O_CREAT | flags, 0600);
    if (file >= 0)
        unlinkat(spill->folder, name, 0);
    return file;
}

static bool fail_with(const struct spill *spill, int number, struct error *error)
{
    const bool is_full = number == ENOSPC || number == EDQUOT || number == EFBIG;
    return fail(error, CAUSE_SYSTEM, "%s in %s: %s; %sset TMPDIR to another folder",
                is_full ? "too little room to unpack the archive"
                        : "cannot use a temporary file to unpack the archive",
                spill->folder_name, strerror(number), is_full ? "make room there, or " : "");
}

static bool ensure_open(struct spill *spill, struct error *error)
{
    spill_anchor(spill);
    pthread_mutex_lock(&spill->lock);
    if (spill->file < 0)
        spill->file = open_nameless(spill);
    const bool done = spill->file >= 0 || fail_with(spill, errno, error);
    pthread_mutex_unlock(&spill->lock);
    return done;
}

uint64_t spill_reserve(struct spill *spill, uint64_t size)
{
    return atomic_fetch_add(&spill->end, size);
}

void spill_give_back(struct spill *spill, uint64_t at, uint64_t size)
{
    /* Where this fails, the room comes back when the file is closed. */
    (void)fallocate(spill->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)at,
                    (off_t)size);
}

bool spill_write(struct spill *spill, uint64_t at, struct span bytes, struct error *error)
{
    if (spill->file < 0 && !ensure_open(spill, error))
        return false;
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t put =
            pwrite(spill->file, bytes.data + done, bytes.size - done, (off_t)(at + done));
        if (put < 0 && errno != EINTR)
            return fail_with(spill, errno, error);
        done += put > 0 ? (size_t)put : 0;
    }
    return true;
}

bool spill_read(struct spill *spill, uint64_t at, uint8_t *out, size_t length, struct error *error)
{
    const ssize_t got = TEMP_FAILURE_RETRY(pread(spill->file, out, length, (off_t)at));
    return got == (ssize_t)length || fail_with(spill, got < 0 ? errno : EIO, error);
}

void spill_close(struct spill *spill)
{
    if (spill->file >= 0)
        close(spill->file);
    if (spill->folder >= 0)
        close(spill->folder);
}
