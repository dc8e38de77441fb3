#include "tree/api_error.h"

#include "base/text.h"

#include <stdio.h>

void *api_refuse(struct eden_error *error, enum eden_status status, const char *text)
{
    if (error) {
        error->status = status;
        snprintf(error->text, sizeof error->text, "%s", text);
        text_make_printable(error->text);
    }
    return NULL;
}

void *api_fail(struct eden_error *error, const struct error *inner)
{
    static const enum eden_status statuses[] = {
        [CAUSE_SYSTEM] = EDEN_SYSTEM,       [CAUSE_MEMORY] = EDEN_NO_MEMORY,
        [CAUSE_FOREIGN] = EDEN_UNSUPPORTED, [CAUSE_CRC] = EDEN_DAMAGED,
        [CAUSE_TRUNCATED] = EDEN_DAMAGED,   [CAUSE_MALFORMED] = EDEN_DAMAGED,
        [CAUSE_VERSION] = EDEN_UNSUPPORTED, [CAUSE_UNRESOLVED] = EDEN_UNSUPPORTED,
        [CAUSE_MISSING] = EDEN_DAMAGED,     [CAUSE_SKIPPED] = EDEN_UNSUPPORTED,
        [CAUSE_LIMIT] = EDEN_UNSUPPORTED,   [CAUSE_CHANGED] = EDEN_SYSTEM,
        [CAUSE_EDIT] = EDEN_BAD_EDIT,
    };
    return api_refuse(error, statuses[inner->cause], inner->text);
}
