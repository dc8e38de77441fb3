/* The shell patterns that choose what to extract. ASCII case is ignored,
 * and '*' crosses folders. */
#ifndef TOOL_PATTERNS_H
#define TOOL_PATTERNS_H

#include "cli/cli.h"

#include <stdatomic.h>

/* Every way to write a path: its block and its sub-block each have a name and a bare number. */
enum { AS_LISTED = 0, MOST_SPELLINGS = 4 };

struct spellings {
    char *texts[MOST_SPELLINGS];
    size_t count;
};

struct spellings spellings_join(struct spellings folder, const struct eden_entry *entry);
void spellings_free(struct spellings path);

struct pattern {
    char *text;
    atomic_bool has_matched, has_matched_in_vain;
};

struct patterns {
    struct pattern *items;
    size_t count;
};

struct patterns patterns_new(char **texts, size_t count);
void patterns_free(struct patterns *patterns);

/* `is_in_vain` says that the file is left out even if it matches. */
bool patterns_match(struct patterns *patterns, struct spellings path, bool is_in_vain);

/* False where nothing inside can match, so that the folder need not be decoded. */
bool patterns_may_match_inside(const struct patterns *patterns, struct spellings path,
                               const struct eden_node *folder);

#endif
