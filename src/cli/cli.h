/* What both programs share: exit codes, messages and the help for -o.
 * They see only the public API. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <eden/eden.h>

enum exit_status {
    EXIT_DONE = 0,
    EXIT_OTHER = 1,
    EXIT_USAGE = 2,
    EXIT_UNREADABLE = 3,
    EXIT_UNSUPPORTED = 4,
    EXIT_DAMAGED = 5,
    EXIT_MOUNTPOINT = 6,
    EXIT_NO_FUSE = 7,
    EXIT_UNDECODED = 8,
    EXIT_BAD_EDIT = 9,
};

extern const char cli_option_help[];

/* One line on stderr, with the program's name and no control character. Returns `status`. */
enum exit_status cli_fail(enum exit_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* One line on stdout, with no control character. */
void cli_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As cli_fail(), for a failure of the library about `subject`. */
enum exit_status cli_fail_with(const char *subject, const struct eden_error *error);

/* A new string. The program ends if memory has run out. */
char *cli_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Passes on what was just allocated. The program ends if that is NULL. */
void *cli_need(void *allocated);

/* Call first, before any file is opened or thread started. */
void cli_start(void);

#endif
