#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(struct error *error, enum cause cause, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    error->cause = cause;
    return false;
}

bool fail_memory(struct error *error)
{
    return fail(error, CAUSE_MEMORY, "out of memory");
}

bool error_is_transient(const struct error *error)
{
    return error->cause == CAUSE_SYSTEM || error->cause == CAUSE_CHANGED ||
           error->cause == CAUSE_MEMORY;
}

const char *cause_name(enum cause cause)
{
    static const char *const names[] = {
        [CAUSE_NONE] = "none",           [CAUSE_SYSTEM] = "system",
        [CAUSE_CHANGED] = "system",      [CAUSE_MEMORY] = "memory",
        [CAUSE_FOREIGN] = "foreign",     [CAUSE_CRC] = "crc",
        [CAUSE_TRUNCATED] = "truncated", [CAUSE_MALFORMED] = "malformed",
        [CAUSE_VERSION] = "version",     [CAUSE_UNRESOLVED] = "unresolved",
        [CAUSE_MISSING] = "missing",     [CAUSE_SKIPPED] = "skipped",
        [CAUSE_LIMIT] = "limit",         [CAUSE_EDIT] = "edit",
    };
    return names[cause];
}
