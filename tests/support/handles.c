#include "support/handles.h"

#include "support/support.h"

#include <errno.h>
#include <sys/mount.h>
#include <unistd.h>

struct file_handle *handle_of(const char *path)
{
    struct file_handle *handle = writer_alloc(sizeof *handle + MAX_HANDLE_SZ);
    int mount_id = 0;
    handle->handle_bytes = MAX_HANDLE_SZ;
    assert_int_equal(name_to_handle_at(AT_FDCWD, path, handle, &mount_id, 0), 0);
    return handle;
}

int open_handle(struct file_handle *handle)
{
    const int root = open("m", O_RDONLY);
    const int opened = open_by_handle_at(root, handle, O_RDONLY);
    const int problem = errno;
    close(root);
    errno = problem;
    return opened;
}

void evict_inodes(void)
{
    const int root = open_handle(handle_of("m"));
    const bool is_refused = root < 0 && errno == EPERM;
    if (root >= 0)
        close(root);
    /* A remount evicts the inodes of this mount alone. */
    if (is_refused || mount(NULL, "m", NULL, MS_REMOUNT | MS_RDONLY, NULL) != 0) {
        print_message("skipped, since only root may open a file handle\n");
        skip();
    }
}
