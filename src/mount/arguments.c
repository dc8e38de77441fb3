#include "mount/arguments.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FAILED = -1, DISCARD = 0, KEEP = 1 };
/* libfuse refuses more. */
enum { MOST_THREADS = 100000 };

static void print_help(void)
{
    printf("usage: edenfs [options] SOURCE [MOUNTPOINT]\n"
           "\n"
           "Mounts a PAK or ZAP archive, a loose file, a game folder or a disc image of\n"
           "V-Rally 2 or Need for Speed: Porsche Unleashed, read-only. With no MOUNTPOINT,\n"
           "makes one here from the source's name, prints it, and removes it afterwards.\n"
           "Unmount with: fusermount3 -u MOUNTPOINT\n"
           "\n"
           "%s"
           "    -o allow_other  let other users see the mount\n"
           "    -o uid=N,gid=N  the owner that files show\n"
           "    -f              stay in the foreground\n"
           "    -s              use one thread\n"
           "    -d              trace FUSE requests; implies -f\n"
           "    -h, --help      print this help\n"
           "    -V, --version   print the version\n",
           cli_option_help);
}

/* These mean nothing on this mount. mount(8) adds most of them, and libfuse rejects several. */
static bool is_ignored(const char *option)
{
    static const char *const patterns[] = {
        "*atime", "*lazytime", "rw",     "defaults", "auto", "noauto",    "user",    "user=*",
        "users",  "nouser",    "nofail", "_netdev",  "x-*",  "comment=*", "clone_fd"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        if (fnmatch(patterns[i], option, 0) == 0)
            return true;
    return false;
}

static int refuse(const char *what, const char *argument, const char *advice)
{
    cli_fail(EXIT_USAGE, "%s \"%s\"; %s", what, argument, advice);
    return FAILED;
}

static bool read_number(const char *option, unsigned least, unsigned most, unsigned *number)
{
    const char *digits = strchr(option, '=') + 1;
    char *end = NULL;
    const unsigned long long value = strtoull(digits, &end, 10);
    *number = (unsigned)value;
    return *digits >= '0' && *digits <= '9' && !*end && value >= least && value <= most;
}

static int read_id(const char *option, unsigned *id)
{
    return read_number(option, 0, UINT32_MAX - 1, id)
               ? DISCARD
               : refuse("bad option", option, "it takes a number, as `id` prints");
}

static int read_threads(const char *option, unsigned least, unsigned *count)
{
    return read_number(option, least, MOST_THREADS, count)
               ? DISCARD
               : refuse("bad option", option, "it takes a number of threads, up to 100000");
}

static int take_flag(struct arguments *arguments, const char *flag)
{
    const bool wants_help = strcmp(flag, "-h") == 0 || strcmp(flag, "--help") == 0;
    const bool wants_version = strcmp(flag, "-V") == 0 || strcmp(flag, "--version") == 0;
    if (wants_help)
        print_help();
    else if (wants_version)
        printf("edenfs %s\n", eden_version());
    else if (strcmp(flag, "-f") == 0 || strcmp(flag, "-d") == 0)
        arguments->foreground = true;
    else if (strcmp(flag, "-s") == 0)
        arguments->single_threaded = true;
    else
        return refuse("unknown option", flag, "see edenfs --help");
    arguments->finished |= wants_help || wants_version;
    return flag[1] == 'd' ? KEEP : DISCARD;
}

static int take_argument(void *context, const char *argument, int key, struct fuse_args *rest)
{
    (void)rest;
    struct arguments *arguments = context;
    if (key == FUSE_OPT_KEY_NONOPT) {
        if (arguments->mountpoint)
            return refuse("extra operand", argument, "quote a name that has spaces");
        *(arguments->source ? &arguments->mountpoint : &arguments->source) =
            cli_need(strdup(argument));
        return DISCARD;
    }
    if (*argument == '-')
        return take_flag(arguments, argument);
    if (eden_is_option(argument))
        return fuse_opt_add_opt_escaped(&arguments->eden_options, argument);
    if (strncmp(argument, "uid=", 4) == 0 || strncmp(argument, "gid=", 4) == 0)
        return read_id(argument, *argument == 'u' ? &arguments->uid : &arguments->gid);
    if (fnmatch("max_threads=*", argument, 0) == 0)
        return read_threads(argument, 1, &arguments->loop.max_threads);
    if (fnmatch("max_idle_threads=*", argument, 0) == 0)
        return read_threads(argument, 0, &arguments->loop.max_idle_threads);
    arguments->shared |=
        strcmp(argument, "allow_other") == 0 || strcmp(argument, "allow_root") == 0;
    arguments->foreground |= strcmp(argument, "debug") == 0;
    return *argument && !is_ignored(argument) ? KEEP : DISCARD;
}

/* The name goes first, so that the user's own fsname wins, and "ro" last, so that nothing undoes
 * it. */
static bool add_fixed_options(struct arguments *arguments)
{
    char *absolute = realpath(arguments->source, NULL);
    char *name = cli_format("fsname=%s", absolute ? absolute : arguments->source);
    char *option = cli_format("-osubtype=edenfs");
    const bool done = fuse_opt_add_opt_escaped(&option, name) == 0 &&
                      fuse_opt_insert_arg(&arguments->fuse, 1, option) == 0 &&
                      fuse_opt_add_arg(&arguments->fuse, "-odefault_permissions,ro") == 0;
    free(option);
    free(name);
    free(absolute);
    return done;
}

enum exit_status arguments_parse(int argc, char **argv, struct arguments *arguments)
{
    *arguments = (struct arguments){.fuse = FUSE_ARGS_INIT(argc, argv),
                                    .uid = getuid(),
                                    .gid = getgid(),
                                    .loop = LOOP_DEFAULTS};
    if (fuse_opt_parse(&arguments->fuse, arguments, NULL, take_argument) != 0)
        return EXIT_USAGE;
    if (arguments->finished)
        return EXIT_DONE;
    if (arguments->single_threaded)
        arguments->loop.max_threads = 1;
    if (!arguments->source)
        return cli_fail(
            EXIT_USAGE,
            "nothing to mount; usage: edenfs [options] SOURCE [MOUNTPOINT], or see edenfs --help");
    return add_fixed_options(arguments) ? EXIT_DONE : cli_fail(EXIT_OTHER, "out of memory");
}

void arguments_free(struct arguments *arguments)
{
    free(arguments->source);
    free(arguments->mountpoint);
    free(arguments->eden_options);
    fuse_opt_free_args(&arguments->fuse);
}
