/* File handles, as NFS uses. */
#ifndef SUPPORT_HANDLES_H
#define SUPPORT_HANDLES_H

#include <fcntl.h>

struct file_handle *handle_of(const char *path);

/* A descriptor for a handle of the mount on "m", or -1 with errno set. */
int open_handle(struct file_handle *handle);

/* Makes the kernel forget the inodes of "m". Skips the test for a user who may not use handles. */
void evict_inodes(void);

#endif
