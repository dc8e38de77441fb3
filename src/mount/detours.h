/*
 * A detour is a folder as reached through a bare number: 001, 001/02_car_high, 001/02/textures.
 * The kernel gives a folder's inode one parent and one name, and would move it, with every process
 * that stands in it, to whichever path was used last. So each detour is an inode of its own.
 * Any thread may make these calls.
 */
#ifndef MOUNT_DETOURS_H
#define MOUNT_DETOURS_H

#include <eden/eden.h>
#include <pthread.h>
#include <sys/types.h>

struct detour {
    struct eden_node *folder;
    uint64_t parent; /* its FUSE id */
    char number[16]; /* its unlisted name, or empty if only a folder above it has one */
    uint64_t serial;
};

struct detours {
    pthread_mutex_t lock;
    void *root; /* for tsearch() */
    uint64_t count;
    struct search *searches;
};

/* The same arguments give the same detour, until detours_free(). NULL if memory has run out. */
const struct detour *detours_get(struct detours *detours, uint64_t parent, struct eden_node *folder,
                                 const char *number);

/*
 * To open a folder by its file handle, the kernel asks for its "..", and at once lists that to find
 * its name. That one listing has to show an unlisted number, or the handle is called stale.
 * The first call notes the question, and is false if memory has run out. The second gives what the
 * thread is searching `parent` for, once, or NULL.
 */
bool detours_begin_search(struct detours *detours, pid_t thread, const struct detour *sought);
const struct detour *detours_end_search(struct detours *detours, pid_t thread, uint64_t parent);

void detours_free(struct detours *detours);

#endif
