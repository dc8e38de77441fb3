/* Names for a disk that ignores case or refuses some characters, as FAT, exFAT and NTFS do. */
#ifndef TOOL_DISK_NAMES_H
#define TOOL_DISK_NAMES_H

#include "cli/cli.h"

struct disk_rules {
    bool ignores_case, refuses_characters;
};

/* A new string: a hidden name that no other file has. */
char *disk_temporary_name(void);

/* Finds out by making two files in the folder, and removing them. */
struct disk_rules disk_probe(int folder);

/* A new array of new strings: for each entry, a name that the disk takes and that is its own. */
char **disk_names(struct disk_rules rules, const struct eden_entry *entries, size_t count);

/* The same for entries that may have equal names. The first keeps its own. */
char **disk_unique_names(struct disk_rules rules, const struct eden_entry *entries, size_t count);

/* The names that are taken in one folder. For one thread at a time. */
struct disk_claims *disk_claims_new(struct disk_rules rules);
/* Takes the name, unless it is taken or the disk would not have it as it is. */
bool disk_claim(struct disk_claims *claims, const char *name);
void disk_claims_free(struct disk_claims *claims);

#endif
