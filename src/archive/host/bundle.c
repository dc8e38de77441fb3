#include "archive/host/bundle.h"

#include "archive/host/bundle_7z.h"
#include "archive/host/bundle_zip.h"

#include <stdlib.h>

struct named_entry {
    const char *folder; /* each component ends in '/' */
    const char *name;   /* NULL where the entry is that folder itself */
    const struct bundle_entry *entry;
    const struct source *file;
};

/* The entries whose folders share their first `prefix` bytes. */
struct bundle_folder {
    struct catalog catalog;
    const struct named_entry *entries;
    size_t count, prefix;
};

bool bundle_has_magic(struct span head)
{
    return zip_has_magic(head) || seven_zip_has_magic(head);
}

bool bundle_ends_split(struct span tail)
{
    return zip_ends_split(tail);
}

static void add_file(struct arena *arena, const struct named_entry *named, struct members *out)
{
    static const struct error link = {CAUSE_SKIPPED, "it is a link, which is not followed"};
    struct member *member = members_add(arena, out, named->name);
    if (named->entry->type == ENTRY_SPECIAL) {
        member->problem = &link;
        return;
    }
    member->file = named->file;
    if (named->entry->is_encrypted && named->entry->size) {
        struct error problem;
        bundle_fail_password(&problem);
        member_set_problem(arena, member, &problem);
    }
}

static bool list_folder(const struct catalog *catalog, struct arena *arena, struct members *out,
                        struct error *error)
{
    (void)error;
    const struct bundle_folder *folder = (const struct bundle_folder *)catalog;
    const struct named_entry *const end = folder->entries + folder->count;
    for (const struct named_entry *next = folder->entries; next < end;) {
        const struct named_entry *first = next++;
        const char *below = first->folder + folder->prefix;
        if (!*below) {
            if (first->name)
                add_file(arena, first, out);
            continue;
        }
        const size_t length = strcspn(below, "/");
        const size_t prefix = folder->prefix + length + 1;
        while (next < end && strncmp(next->folder, first->folder, prefix) == 0)
            next++;
        struct bundle_folder *inner = ARENA_NEW(arena, struct bundle_folder, 1);
        *inner = (struct bundle_folder){*catalog, first, (size_t)(next - first), prefix};
        members_add(arena, out, arena_format(arena, "%.*s", (int)length, below))->folder =
            &inner->catalog;
    }
    return true;
}

/* Either slash separates. Empty and "." components go; ".." is a name like any other. */
static struct named_entry name_entry(struct arena *arena, const struct bundle_entry *entry)
{
    const char *rest = entry->path;
    if (strlen(rest) > LIMIT_PATH_BYTES)
        arena_over_limit(arena, "bytes in a path in a ZIP or 7z", LIMIT_PATH_BYTES);
    char *const folder = ARENA_NEW(arena, char, strlen(rest) + 2);
    char *out = folder;
    for (;;) {
        const size_t length = strcspn(rest, "/\\");
        if (!rest[length] && (entry->type != ENTRY_FOLDER || !length))
            break;
        if (length > 1 || (length && *rest != '.'))
            out = stpcpy(mempcpy(out, rest, length), "/");
        rest += length + (rest[length] != '\0');
    }
    return (struct named_entry){folder, *rest || entry->size ? rest : NULL, entry, NULL};
}

/* A folder keeps the archive's order, in which its files are cheapest to read. */
static int compare_entries(const void *a, const void *b)
{
    const struct named_entry *first = a;
    const struct named_entry *second = b;
    const int order = strcmp(first->folder, second->folder);
    return order ? order : (first->entry > second->entry) - (first->entry < second->entry);
}

static bool check_index(const struct bundle_index *index, struct error *error)
{
    uint64_t room = (uint64_t)LIMIT_BUNDLE_GIB << 30;
    bool has_locked = false;
    bool has_open = false;
    for (size_t i = 0; i < index->count; i++) {
        const struct bundle_entry *entry = &index->entries[i];
        if (entry->size > room)
            return fail(error, CAUSE_LIMIT, "unpacked, the archive is past the limit of %d GiB",
                        LIMIT_BUNDLE_GIB);
        room -= entry->size;
        has_locked |= entry->size && entry->is_encrypted;
        has_open |= entry->size && !entry->is_encrypted;
    }
    return has_open || !has_locked || bundle_fail_password(error);
}

bool bundle_open(struct arena *arena, const struct placed *placed, const struct catalog **root,
                 struct error *error)
{
    uint8_t bytes[8];
    struct span head;
    struct bundle_index index = {0};
    if (!source_peek(placed->file, 0, bytes, sizeof bytes, &head, error) ||
        !(seven_zip_has_magic(head) ? seven_zip_read_index : zip_read_index)(arena, placed->file,
                                                                             &index, error) ||
        !check_index(&index, error))
        return false;
    const struct source **files = unpacker_add(arena, placed->unpacker, placed->file, &index);
    struct named_entry *entries = ARENA_NEW(arena, struct named_entry, index.count);
    for (size_t i = 0; i < index.count; i++) {
        entries[i] = name_entry(arena, &index.entries[i]);
        entries[i].file = files[i];
    }
    qsort(entries, index.count, sizeof *entries, compare_entries);
    struct bundle_folder *folder = ARENA_NEW(arena, struct bundle_folder, 1);
    *folder = (struct bundle_folder){{list_folder}, entries, index.count, 0};
    *root = &folder->catalog;
    return true;
}
