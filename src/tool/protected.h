/* The files and folders of the source, which extract never replaces, however they are reached. */
#ifndef TOOL_PROTECTED_H
#define TOOL_PROTECTED_H

#include "tool/invocation.h"

#include <sys/stat.h>

/* All zero is empty. Any number of threads may search it once it is filled. */
struct protected_set {
    void *root; /* for tsearch() */
};

/* Lists every folder of the source, but opens no archive. Fails if one cannot be listed. */
enum exit_status protected_survey(const struct invocation *invocation, struct protected_set *set);

bool protected_has(const struct protected_set *set, const struct stat *status);
void protected_free(struct protected_set *set);

#endif
