/* The shell patterns that choose what to extract. ASCII case is ignored, and '*' crosses folders.
 */
#ifndef TOOL_PATTERNS_H
#define TOOL_PATTERNS_H

#include "tool/tool.h"

#include <stdatomic.h>

/* A path by its listed names, and with bare numbers wherever an entry has one. */
struct spellings {
    char *listed, *numbered;
};

struct pattern {
    char *text;
    atomic_bool has_matched;
};

struct patterns {
    struct pattern *items;
    size_t count;
};

struct patterns patterns_new(char **texts, size_t count);
void patterns_free(struct patterns *patterns);

bool patterns_match(struct patterns *patterns, struct spellings path);

/* False where nothing inside can match, so that the folder need not be decoded. */
bool patterns_may_match_inside(const struct patterns *patterns, struct spellings path,
                               const struct eden_node *folder);

#endif
