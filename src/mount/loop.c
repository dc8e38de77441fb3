#include "mount/loop.h"

#include <errno.h>

int loop_run(struct fuse_session *session, struct loop_options options)
{
#if FUSE_USE_VERSION >= 312
    struct fuse_loop_config *config = fuse_loop_cfg_create();
    if (!config)
        return -ENOMEM;
    fuse_loop_cfg_set_max_threads(config, options.max_threads);
    fuse_loop_cfg_set_idle_threads(config, options.max_idle_threads);
    fuse_loop_cfg_set_clone_fd(config, options.clone_fd);
    const int result = fuse_session_loop_mt(session, config);
    fuse_loop_cfg_destroy(config);
    return result;
#else
    /* These versions start a thread whenever all are busy, with no limit. */
    struct fuse_loop_config config = {options.clone_fd, options.max_idle_threads};
    return fuse_session_loop_mt(session, &config);
#endif
}
