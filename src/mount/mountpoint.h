/* The folder to mount on. Each failure is one line on stderr that says what to do. */
#ifndef MOUNT_MOUNTPOINT_H
#define MOUNT_MOUNTPOINT_H

#include "cli/cli.h"

struct mountpoint {
    char *path;         /* absolute, since the daemon moves to / */
    bool is_descriptor; /* /dev/fd/N, which mount.fuse3 has mounted already */
    bool is_ours;
};

enum exit_status mountpoint_check(const char *path, struct mountpoint *mountpoint);

/* In the current folder, named after the source. */
enum exit_status mountpoint_make(const char *source, struct mountpoint *mountpoint);

/* Removes the folder if it is ours. */
void mountpoint_release(struct mountpoint *mountpoint);

#endif
