#include "mount/push.h"

/* A larger file would keep a reader of its first bytes waiting. */
enum { LARGEST_PUSHED = 8 << 20 };

void pusher_init(struct pusher *pusher)
{
    *pusher = (struct pusher){.opened.lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < PUSH_LOCKS; i++)
        pusher->locks[i] = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

void pusher_free(struct pusher *pusher)
{
    address_set_free(&pusher->opened, NULL);
}

/* If the kernel does not take it, it asks later. */
static void push(struct fuse_session *session, fuse_ino_t id, struct eden_file *file)
{
    if (eden_file_size(file) > LARGEST_PUSHED)
        return;
    struct fuse_bufvec bytes = FUSE_BUFVEC_INIT(0);
    bytes.buf->mem = (void *)eden_file_view(file, 0, LARGEST_PUSHED, &bytes.buf->size);
    if (bytes.buf->size)
        fuse_lowlevel_notify_store(session, id, 0, &bytes, 0);
}

/* A push waits for any page that a READ has locked, and no thread may be free to answer that READ.
 * None can come before the file's first open is answered, so the push comes first, and other opens
 * wait for it. */
bool push_if_first(struct pusher *pusher, fuse_ino_t id, const struct eden_node *node,
                   struct eden_file *file)
{
    pthread_mutex_t *lock = &pusher->locks[eden_id(node) % PUSH_LOCKS];
    pthread_mutex_lock(lock);
    const bool is_first = !address_set_has(&pusher->opened, node);
    const bool is_noted = address_set_add(&pusher->opened, node);
    if (is_first && file)
        push(pusher->session, id, file);
    pthread_mutex_unlock(lock);
    return is_noted;
}
