/* Writes the outputs in a hidden folder beside OUT, has them checked, and only then moves them. */
#ifndef TOOL_REPACK_PUBLISH_H
#define TOOL_REPACK_PUBLISH_H

#include "tool/invocation.h"

struct out_path {
    const char *whole;
    char *folder, *name;
};

struct out_path out_path_of(const char *path);

enum exit_status publish(const struct invocation *invocation, struct out_path out,
                         struct eden_edits *edits, const struct eden_repacked *repacked);

#endif
