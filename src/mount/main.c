/* edenfs: opens the source, mounts it, becomes a daemon, and only then starts threads. */
#include "mount/arguments.h"
#include "mount/mountpoint.h"
#include "mount/operations.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

/* libfuse's last complaint, held back so that a failure is still one line. */
static char complaint[512];

static void hold_message(enum fuse_log_level level, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
static void hold_message(enum fuse_log_level level, const char *format, va_list arguments)
{
    (void)level;
    const size_t used = strlen(complaint);
    vsnprintf(complaint + used, sizeof complaint - used, format, arguments);
    complaint[strcspn(complaint, "\n")] = '\0';
}

static void log_message(enum fuse_log_level level, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
static void log_message(enum fuse_log_level level, const char *format, va_list arguments)
{
    vsyslog((int)level, format, arguments);
}

static enum exit_status check_device(void)
{
    if (access("/dev/fuse", R_OK | W_OK) == 0)
        return EXIT_DONE;
    if (errno == ENOENT)
        return cli_fail(EXIT_NO_FUSE, "/dev/fuse is missing; run `modprobe fuse`, or give a "
                                      "container --device /dev/fuse, or use `edentool extract`");
    return cli_fail(
        EXIT_NO_FUSE,
        "/dev/fuse cannot be used: %s; have it made mode 0666, or use `edentool extract`",
        strerror(errno));
}

static enum exit_status serve(struct fuse_session *session, const struct arguments *arguments,
                              const struct mountpoint *mountpoint)
{
    complaint[0] = '\0';
    if (fuse_session_mount(session, mountpoint->path) != 0)
        return cli_fail(EXIT_NO_FUSE,
                        "cannot mount on %s%s%s; see WHEN MOUNTING FAILS in edenfs(1), or use "
                        "`edentool extract`",
                        mountpoint->path, *complaint ? ": " : "", complaint);
    if (mountpoint->is_ours)
        printf("%s\n", mountpoint->path);
    fflush(stdout);
    openlog("edenfs", LOG_PID, LOG_USER);
    fuse_set_log_func(arguments->foreground ? NULL : log_message);
    int result = fuse_daemonize(arguments->foreground);
    if (result == 0)
        result = loop_run(session, arguments->loop);
    fuse_session_unmount(session);
    /* ECONNABORTED is an unmount that came while a request was being read. */
    return result < 0 && result != -ECONNABORTED ? EXIT_OTHER : EXIT_DONE;
}

static enum exit_status mount_tree(struct fuse_session *session, struct eden_tree *tree,
                                   const struct arguments *arguments, struct mountpoint *mountpoint)
{
    struct eden_error error;
    enum exit_status status = mountpoint->is_descriptor ? EXIT_DONE : check_device();
    if (status != EXIT_DONE)
        return status;
    if (fuse_set_signal_handlers(session) != 0)
        return cli_fail(EXIT_OTHER, "%s", complaint);
    if (!mountpoint->path)
        status = mountpoint_make(arguments->source, mountpoint);
    if (status == EXIT_DONE &&
        !eden_prepare_mount(tree, mountpoint->is_descriptor ? NULL : mountpoint->path,
                            arguments->shared || mountpoint->is_descriptor, &error))
        status = cli_fail(EXIT_MOUNTPOINT, "%s: %s", mountpoint->path, error.text);
    if (status == EXIT_DONE)
        status = serve(session, arguments, mountpoint);
    fuse_remove_signal_handlers(session);
    return status;
}

static enum exit_status run(struct arguments *arguments, struct mountpoint *mountpoint)
{
    struct eden_error error;
    struct eden_tree *tree = eden_open(arguments->source, arguments->eden_options, &error);
    if (!tree)
        return cli_fail_with(arguments->source, &error);
    struct served_tree served;
    served_tree_init(&served, tree, arguments->uid, arguments->gid);
    fuse_set_log_func(hold_message);
    struct fuse_session *session =
        fuse_session_new(&arguments->fuse, &mount_operations, sizeof mount_operations, &served);
    served.pusher.session = session;
    const enum exit_status status = session
                                        ? mount_tree(session, tree, arguments, mountpoint)
                                        : cli_fail(EXIT_USAGE, "%s; see edenfs --help", complaint);
    if (session)
        fuse_session_destroy(session);
    served_tree_close(&served);
    return status;
}

int main(int argc, char **argv)
{
    struct arguments arguments;
    struct mountpoint mountpoint = {0};
    cli_start();
    enum exit_status status = arguments_parse(argc, argv, &arguments);
    if (status == EXIT_DONE && !arguments.finished && arguments.mountpoint)
        status = mountpoint_check(arguments.mountpoint, &mountpoint);
    if (status == EXIT_DONE && !arguments.finished)
        status = run(&arguments, &mountpoint);
    mountpoint_release(&mountpoint);
    arguments_free(&arguments);
    return (int)status;
}
