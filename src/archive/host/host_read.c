/*
 * A new size or mtime is a change of content. A new ctime alone may be a chmod, a link or a rename,
 * but also a write whose mtime was put back. So each file has a ledger of the units that have been
 * read, with one sum of their CRCs, and after a new ctime they must still add up to it.
 */
#include "archive/host/host_read.h"

#include "base/span.h"

#include <errno.h>
#include <libdeflate.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

/* A PAK's sector, so that an unreadable spot in one block costs no other. */
enum { UNIT_BYTES = 2048 };

struct version {
    uint64_t device, inode, size, seconds, nanoseconds;
};

struct ledger {
    struct version version; /* first, as the key */
    pthread_mutex_t lock;
    struct timespec checked; /* the ctime at which the sum last held */
    uint64_t sum;
    uint8_t read_units[]; /* a bit for each */
};

bool host_fail(struct error *error, const char *what)
{
    const enum cause cause = errno == ENOMEM   ? CAUSE_MEMORY
                             : errno == ENOENT ? CAUSE_CHANGED
                                               : CAUSE_SYSTEM;
    return fail(error, cause, "%s: %s", what, strerror(errno));
}

static bool fail_changed(struct error *error)
{
    return fail(error, CAUSE_CHANGED,
                "the source has changed since it was opened; open or mount it again");
}

static struct version version_of(const struct stat *status)
{
    return (struct version){status->st_dev, status->st_ino, (uint64_t)status->st_size,
                            (uint64_t)status->st_mtim.tv_sec, (uint64_t)status->st_mtim.tv_nsec};
}

static int compare_versions(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct version));
}

static struct ledger *add_ledger(struct ledgers *ledgers, const struct stat *seen)
{
    struct ledger *ledger =
        calloc(1, sizeof *ledger + (size_t)(seen->st_size / UNIT_BYTES / CHAR_BIT) + 1);
    if (!ledger)
        return NULL;
    ledger->version = version_of(seen);
    ledger->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    ledger->checked = seen->st_ctim;
    if (tsearch(ledger, &ledgers->root, compare_versions))
        return ledger;
    free(ledger);
    return NULL;
}

static struct ledger *ledger_of(struct ledgers *ledgers, const struct stat *seen)
{
    const struct version version = version_of(seen);
    pthread_mutex_lock(&ledgers->lock);
    struct ledger *const *found = tfind(&version, &ledgers->root, compare_versions);
    struct ledger *ledger = found ? *found : add_ledger(ledgers, seen);
    pthread_mutex_unlock(&ledgers->lock);
    return ledger;
}

static bool read_exactly(int descriptor, uint64_t at, uint8_t *out, size_t length,
                         struct error *error)
{
    for (size_t done = 0; done < length;) {
        const ssize_t got = pread(descriptor, out + done, length - done, (off_t)(at + done));
        if (got == 0)
            return fail_changed(error);
        if (got < 0 && errno != EINTR)
            return host_fail(error, "cannot read the source");
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

static bool was_read(const struct ledger *ledger, uint64_t unit)
{
    return ledger->read_units[unit / CHAR_BIT] >> unit % CHAR_BIT & 1;
}

/* Adds a unit's CRC to `sum`. `known` holds bytes from offset `at`, and the rest is read. */
static bool add_unit(const struct ledger *ledger, int descriptor, uint64_t unit, uint64_t at,
                     struct span known, uint64_t *sum, struct error *error)
{
    const uint64_t start = unit * UNIT_BYTES;
    const uint64_t rest = ledger->version.size - start;
    const size_t length = rest < UNIT_BYTES ? (size_t)rest : UNIT_BYTES;
    const size_t skipped = at > start ? (size_t)(at - start) : 0;
    struct span bytes = span_slice(known, start + skipped - at, length - skipped);
    uint8_t whole[UNIT_BYTES];
    if (bytes.size < length) {
        if (!read_exactly(descriptor, start, whole, length, error))
            return false;
        if (bytes.size)
            memcpy(whole + skipped, bytes.data, bytes.size);
        bytes = (struct span){whole, length};
    }
    /* Weighted by place, so that units that swap are noticed. */
    *sum += (2 * unit + 1) * libdeflate_crc32(0, bytes.data, bytes.size);
    return true;
}

static bool record(struct ledger *ledger, int descriptor, uint64_t at, struct span bytes,
                   struct error *error)
{
    for (uint64_t unit = at / UNIT_BYTES; unit * UNIT_BYTES < at + bytes.size; unit++) {
        if (!was_read(ledger, unit) &&
            !add_unit(ledger, descriptor, unit, at, bytes, &ledger->sum, error))
            return false;
        ledger->read_units[unit / CHAR_BIT] |= (uint8_t)(1U << unit % CHAR_BIT);
    }
    return true;
}

static bool check_unchanged(struct ledger *ledger, int descriptor, struct error *error)
{
    struct stat now;
    if (fstat(descriptor, &now) != 0)
        return host_fail(error, "cannot read the source");
    const struct version version = version_of(&now);
    if (compare_versions(&version, &ledger->version) != 0)
        return fail_changed(error);
    if (now.st_ctim.tv_sec == ledger->checked.tv_sec &&
        now.st_ctim.tv_nsec == ledger->checked.tv_nsec)
        return true;
    uint64_t sum = 0;
    for (uint64_t unit = 0; unit * UNIT_BYTES < version.size; unit++)
        if (was_read(ledger, unit) &&
            !add_unit(ledger, descriptor, unit, 0, (struct span){0}, &sum, error))
            return false;
    if (sum != ledger->sum)
        return fail_changed(error);
    ledger->checked = now.st_ctim;
    return true;
}

bool host_read(struct ledgers *ledgers, int descriptor, const struct stat *seen, uint64_t at,
               uint8_t *out, size_t length, struct error *error)
{
    struct ledger *ledger = ledger_of(ledgers, seen);
    if (!ledger)
        return fail_memory(error);
    if (!read_exactly(descriptor, at, out, length, error))
        return false;
    /* Checked after the read, so that old and new bytes are never served together. */
    pthread_mutex_lock(&ledger->lock);
    const bool done = record(ledger, descriptor, at, (struct span){out, length}, error) &&
                      check_unchanged(ledger, descriptor, error);
    pthread_mutex_unlock(&ledger->lock);
    return done;
}

void host_forget_reads(struct ledgers *ledgers)
{
    tdestroy(ledgers->root, free);
}
