/* The descriptors that are opened before a mount, through which all host files are reached. */
#ifndef ARCHIVE_HOST_HOST_STATE_H
#define ARCHIVE_HOST_HOST_STATE_H

#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/stat.h>

/* A folder that is reached through a descriptor instead of its path. */
struct anchor {
    int descriptor;
    char path[PATH_MAX];
};

/* What has been read of each file; see host_read.c. */
struct ledgers {
    pthread_mutex_t lock;
    void *root; /* for tsearch() */
};

struct host {
    struct anchor home;    /* the source if it is a folder, else the folder that holds it */
    struct anchor covered; /* what the mount hides */
    int file;              /* the source if it is a file */
    bool confined;         /* symlinks may not lead out of `home` */
    struct stat status;    /* of the source */
    struct ledgers ledgers;
};

#endif
