/* The command line of edenfs, which is also what mount(8) passes for an fstab row. */
#ifndef MOUNT_ARGUMENTS_H
#define MOUNT_ARGUMENTS_H

#include "cli/cli.h"
#include "mount/loop.h"

#include <fuse_opt.h>

struct arguments {
    char *source, *mountpoint; /* the second may be NULL */
    char *eden_options;        /* or NULL */
    struct fuse_args fuse;     /* what is left for libfuse */
    unsigned uid, gid;
    struct loop_options loop;
    bool foreground, single_threaded, shared, finished;
};

/* After --help or --version, `finished` is set. Free the arguments whatever the result. */
enum exit_status arguments_parse(int argc, char **argv, struct arguments *arguments);
void arguments_free(struct arguments *arguments);

#endif
