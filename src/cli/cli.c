#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char cli_option_help[] =
    "    -o cache=SIZE   budget of the cache, with k, M or G (default 256M)\n"
    "    -o compress     deflate PNGs: smaller copies, slower listings\n"
    "    -o up=y|z       the axis that is up in OBJ files (default y)\n"
    "    -o scale=N      multiply the game's own units in models (default auto: about metres)\n"
    "    -o wheels=stored\n"
    "                    leave wheels that no field places at the origin\n"
    "    -o layout=FILE  pin fields of the models' layouts; see edenfs-layout(5)\n"
    "    -o mips         also list the mip levels of PC pages\n"
    "    -o ignore_crc   decode sub-blocks whose CRC is wrong\n"
    "    -o check_first  check a large file in a ZIP or 7z before serving any of it\n";

enum { LONGEST_LINE = 8192 };

__attribute__((format(printf, 2, 0))) static void format_line(char text[LONGEST_LINE],
                                                              const char *format, va_list arguments)
{
    vsnprintf(text, LONGEST_LINE, format, arguments);
    for (char *c = text; *c; c++) {
        const bool is_c1_control =
            c[0] == '\xC2' && (unsigned char)c[1] >= 0x80 && (unsigned char)c[1] < 0xA0;
        if (is_c1_control)
            *c++ = '_';
        if (is_c1_control || (unsigned char)*c < ' ' || *c == '\x7F')
            *c = '_';
    }
}

enum exit_status cli_fail(enum exit_status status, const char *format, ...)
{
    char text[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    format_line(text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, text);
    return status;
}

void cli_say(const char *format, ...)
{
    char text[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    format_line(text, format, arguments);
    va_end(arguments);
    puts(text);
}

enum exit_status cli_fail_with(const char *subject, const struct eden_error *error)
{
    switch (error->status) {
    case EDEN_BAD_OPTION:
        return cli_fail(EXIT_USAGE, "%s", error->text);
    case EDEN_BAD_EDIT:
        return cli_fail(EXIT_BAD_EDIT, "%s", error->text);
    case EDEN_SYSTEM:
        return cli_fail(EXIT_UNREADABLE, "%s: %s", subject, error->text);
    case EDEN_UNSUPPORTED:
        return cli_fail(EXIT_UNSUPPORTED, "%s: %s", subject, error->text);
    case EDEN_DAMAGED:
        return cli_fail(EXIT_DAMAGED, "%s: %s", subject, error->text);
    default:
        return cli_fail(EXIT_OTHER, "%s: %s", subject, error->text);
    }
}

void *cli_need(void *allocated)
{
    if (!allocated)
        _exit((int)cli_fail(EXIT_OTHER, "out of memory"));
    return allocated;
}

char *cli_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return cli_need(length < 0 ? NULL : text);
}

void cli_start(void)
{
#ifdef M_ARENA_MAX
    /* Fresh pages cost more than decoding does, so freed memory is kept for the next file, and
     * shared among threads: with a heap each, every heap grows to the cache's budget. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MXFAST, 0);
#endif
    /* A write past the limit on file size then fails with a message, and ends nothing. */
    signal(SIGXFSZ, SIG_IGN);
    /* Otherwise a source could be opened as descriptor 1, and be closed or written to as such. */
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            _exit(EXIT_OTHER);
}
