/* A failure: its cause, for programs, and a sentence, for people. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_at, first) __attribute__((format(printf, format_at, first)))

enum cause {
    CAUSE_NONE,
    CAUSE_SYSTEM,     /* a system call failed */
    CAUSE_CHANGED,    /* a host file has changed or gone since it was listed */
    CAUSE_MEMORY,     /* an allocation failed */
    CAUSE_FOREIGN,    /* not a kind of file that edenfs reads */
    CAUSE_CRC,        /* stored bytes differ from their checksum */
    CAUSE_TRUNCATED,  /* stored bytes are missing */
    CAUSE_MALFORMED,  /* contradicts its own format */
    CAUSE_VERSION,    /* a variant that the references do not describe */
    CAUSE_UNRESOLVED, /* the evidence does not settle an unstated field */
    CAUSE_MISSING,    /* needs something that is not there, such as a texture bank */
    CAUSE_SKIPPED,    /* a link or special file in a folder, which is not followed */
    CAUSE_LIMIT,      /* past a bound in limits.h */
    CAUSE_EDIT,       /* an edited file cannot be put back */
};

struct error {
    enum cause cause;
    char text[480];
};

/* Both return false, so that a caller can end with `return fail(...)`. */
bool fail(struct error *error, enum cause cause, const char *format, ...) PRINTF_LIKE(3, 4);
bool fail_memory(struct error *error);

/* A transient error may not recur, so the work that met it is tried again. */
bool error_is_transient(const struct error *error);

const char *cause_name(enum cause cause);

#endif
