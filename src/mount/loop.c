#include "mount/loop.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

struct server {
    pthread_t thread;
    struct fuse_buf request;
    LIST_ENTRY(server) links;
};

static struct {
    struct fuse_session *session;
    struct loop_options options;
    int bell;             /* an epoll descriptor, on which spare threads wait for a request */
    int ended;            /* an eventfd, for the main thread */
    pthread_mutex_t lock; /* guards the rest */
    LIST_HEAD(, server) servers;
    unsigned threads, listening, spare;
    bool is_stopping;
    int result;
} loop = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The bell is connected only while no thread listens. Left in the epoll set, even with no events
 * asked for, the device would wake a spare thread at every request. */
static int connect_bell(void)
{
    return epoll_ctl(loop.bell, EPOLL_CTL_ADD, fuse_session_fd(loop.session),
                     &(struct epoll_event){.events = EPOLLIN | EPOLLONESHOT});
}

/* With the lock held. */
static void start_listening(void)
{
    if (loop.listening++ == 0)
        epoll_ctl(loop.bell, EPOLL_CTL_DEL, fuse_session_fd(loop.session), NULL);
}

static void free_server(struct server *server)
{
    free(server->request.mem);
    free(server);
}

/* A thread can be cancelled only here and in receive(), where it holds nothing. */
static void wait_for_bell(void)
{
    struct epoll_event event;
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    epoll_wait(loop.bell, &event, 1, -1);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_mutex_lock(&loop.lock);
    loop.spare--;
    start_listening();
    pthread_mutex_unlock(&loop.lock);
}

static int receive(struct server *server)
{
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    const int size = fuse_session_receive_buf(loop.session, &server->request);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    return size;
}

enum duty { LISTEN, STAND_BY, RETIRE };

static enum duty next_duty(struct server *server)
{
    enum duty duty = LISTEN;
    pthread_mutex_lock(&loop.lock);
    if (loop.listening > 1 && !loop.is_stopping) {
        loop.listening--;
        duty = loop.spare < loop.options.max_idle_threads ? STAND_BY : RETIRE;
    }
    loop.spare += duty == STAND_BY;
    if (duty == RETIRE) {
        loop.threads--;
        LIST_REMOVE(server, links);
        pthread_detach(server->thread);
        free_server(server);
    }
    pthread_mutex_unlock(&loop.lock);
    return duty;
}

static void announce_end(int result)
{
    pthread_mutex_lock(&loop.lock);
    loop.result = loop.result ? loop.result : result;
    pthread_mutex_unlock(&loop.lock);
    eventfd_write(loop.ended, 1);
}

static void *serve(void *context)
{
    struct server *server = context;
    for (enum duty duty = STAND_BY; duty != RETIRE; duty = next_duty(server)) {
        if (duty == STAND_BY)
            wait_for_bell();
        const int size = receive(server);
        if (size > 0) {
            fuse_session_process_buf(loop.session, &server->request);
        } else if (size != -EINTR) {
            announce_end(size);
            break;
        }
    }
    return NULL;
}

/* With the lock held. Returns 0 or an errno. */
static int add_spare(void)
{
    struct server *server = calloc(1, sizeof *server);
    const int failure = server ? pthread_create(&server->thread, NULL, serve, server) : ENOMEM;
    if (failure) {
        free(server);
        return failure;
    }
    LIST_INSERT_HEAD(&loop.servers, server, links);
    loop.threads++;
    loop.spare++;
    return 0;
}

/* Where no thread can be added, requests wait until one comes back. */
void loop_step_away(void)
{
    pthread_mutex_lock(&loop.lock);
    if (--loop.listening == 0) {
        if (!loop.spare && !loop.is_stopping && loop.threads < loop.options.max_threads)
            add_spare();
        connect_bell();
    }
    pthread_mutex_unlock(&loop.lock);
}

void loop_come_back(void)
{
    pthread_mutex_lock(&loop.lock);
    start_listening();
    pthread_mutex_unlock(&loop.lock);
}

static void stop_servers(void)
{
    pthread_mutex_lock(&loop.lock);
    loop.is_stopping = true;
    pthread_mutex_unlock(&loop.lock);
    for (struct server *server = LIST_FIRST(&loop.servers), *next = NULL; server; server = next) {
        next = LIST_NEXT(server, links);
        pthread_cancel(server->thread);
        pthread_join(server->thread, NULL);
        free_server(server);
    }
}

/* Signals reach this thread alone, and only while it waits, so that none is missed. */
static int serve_until_ended(void)
{
    sigset_t all;
    sigset_t before;
    struct pollfd ended = {.fd = loop.ended, .events = POLLIN};
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&loop.lock);
    const int failure = add_spare();
    pthread_mutex_unlock(&loop.lock);
    while (!failure && !ended.revents && !fuse_session_exited(loop.session))
        ppoll(&ended, 1, NULL, &before);
    stop_servers();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure ? -failure : loop.result;
}

int loop_run(struct fuse_session *session, struct loop_options options)
{
    loop.session = session;
    loop.options = options;
    loop.bell = epoll_create1(EPOLL_CLOEXEC);
    loop.ended = eventfd(0, EFD_CLOEXEC);
    const int result =
        loop.bell < 0 || loop.ended < 0 || connect_bell() != 0 ? -errno : serve_until_ended();
    close(loop.bell);
    close(loop.ended);
    return result;
}
