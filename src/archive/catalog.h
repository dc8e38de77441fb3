/* A folder of stored files: on the host, on a disc or in a ZAP. */
#ifndef ARCHIVE_CATALOG_H
#define ARCHIVE_CATALOG_H

#include "asset/tags.h"
#include "base/name_index.h"
#include "base/source.h"

struct catalog;

/* Of a file or folder of the host. All zero for any other. */
struct identity {
    uint64_t device, inode;
};

struct member {
    const char *name; /* as stored, and so not yet safe */
    const struct source *file;
    const struct catalog *folder;
    /* Why it cannot be read. A file then gives only its size;
     * `file` and `folder` may both be NULL. */
    const struct error *problem;
    const struct error *loss; /* what a file that can be read lacks all the same */
    const struct tags *tags;  /* of CD audio, or NULL */
    bool is_cd_audio;         /* 16-bit stereo at 44.1 kHz with no header */
    bool is_private;          /* some users of the host may not read it */
    struct identity identity;
    uint64_t place; /* by which a ZAP or disc can replace it; 0 where none can */
};

struct members {
    struct member *items;
    size_t count;
    bool is_unbounded;       /* LIMIT_ENTRIES does not apply */
    struct name_index index; /* empty until members_index() */
};

/* Embedded first in a larger struct. Listing allocates from the arena and changes nothing else. */
struct catalog {
    bool (*list)(const struct catalog *catalog, struct arena *arena, struct members *out,
                 struct error *error);
};

struct member *members_add(struct arena *arena, struct members *members, const char *name);
void member_set_problem(struct arena *arena, struct member *member, const struct error *problem);

/* Call once all members are added. */
void members_index(struct arena *arena, struct members *members);

/* Among indexed members of this name in any ASCII case: a readable file
 * first, then the exact name. */
const struct member *members_find(const struct members *members, const char *name);

/* The members, indexed, for a search. There may be more than a folder can show. */
bool catalog_search(const struct catalog *catalog, struct arena *arena, struct members *out,
                    struct error *error);

/* A catalog whose members are already known. Searching it costs no listing. */
const struct catalog *catalog_of_members(struct arena *arena, struct members members);

/* The members of `first`, then those of `second` if it can be listed. */
const struct catalog *catalog_join(struct arena *arena, const struct catalog *first,
                                   const struct catalog *second);

#endif
