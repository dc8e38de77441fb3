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

#endif
