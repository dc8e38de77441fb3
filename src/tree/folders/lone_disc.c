#include "tree/folders/lone_disc.h"

#include "base/limits.h"

#include <stdlib.h>

/* A disc has at most 99 tracks. A bundle with many more entries is not searched. */
enum { MOST_ENTRIES = 1000 };

struct candidate {
    struct holding holding;
    size_t order;
    const struct container *container;
    struct members parts;
    uint64_t part_bytes;
    bool is_part;
};

struct search {
    const struct holding *bundle;
    struct candidate *files;
    size_t count, entries;
    bool is_folder;
};

/* macOS adds a copy of each name, for the file's attributes. */
static bool is_mac_extra(const char *name)
{
    return strcmp(name, "__MACOSX") == 0 || strncmp(name, "._", 2) == 0;
}

static bool gather(struct arena *arena, struct search *search, const struct catalog *folder,
                   unsigned depth, struct error *error)
{
    struct members members;
    if (!catalog_search(folder, arena, &members, error))
        return false;
    const struct catalog *beside = catalog_of_members(arena, members);
    search->entries += members.count;
    search->is_folder |= search->entries > MOST_ENTRIES || depth > LIMIT_FOLDER_DEPTH;
    for (size_t i = 0; i < members.count && !search->is_folder; i++) {
        const struct member *member = &members.items[i];
        if (is_mac_extra(member->name))
            continue;
        if (member->folder && !gather(arena, search, member->folder, depth + 1, error))
            return false;
        if (!member->file)
            continue;
        struct candidate *file = ARENA_PUSH(arena, search->files, search->count);
        *file = (struct candidate){.holding = *search->bundle, .order = search->count};
        file->holding.is_on_host = false;
        file->holding.sheet = NULL;
        file->holding.placed.name = member->name;
        file->holding.placed.file = member->file;
        file->holding.placed.beside = beside;
    }
    return true;
}

static int compare_sizes(const void *a, const void *b)
{
    const struct candidate *first = a;
    const struct candidate *second = b;
    const uint64_t sizes[] = {first->holding.placed.file->size, second->holding.placed.file->size};
    if (sizes[0] != sizes[1])
        return sizes[0] > sizes[1] ? 1 : -1;
    return (first->order > second->order) - (first->order < second->order);
}

static bool has_part(const struct candidate *sheet, const struct source *file)
{
    for (size_t i = 0; i < sheet->parts.count; i++)
        if (sheet->parts.items[i].file == file)
            return true;
    return false;
}

/* Fails only on a transient error. */
static bool examine(struct arena *arena, struct search *search, struct candidate *file,
                    struct error *error)
{
    const struct placed *placed = &file->holding.placed;
    uint8_t byte = 0;
    if (!containers_identify(&file->holding, &file->container, error))
        return false;
    /* What cannot be read may be the disc's sheet, or a second disc. A folder will say so. */
    if (!file->container && placed->file->size && !source_read(placed->file, 0, &byte, 1, error)) {
        search->is_folder = true;
        return !error_is_transient(error);
    }
    search->is_folder = file->container && !container_is_disc(file->container);
    if (!file->container || !container_is_sheet(file->container))
        return true;
    if (!sheet_find_parts(arena, &(struct sheet){file->container, *placed}, &file->parts, error))
        return false;
    for (struct candidate *other = search->files; other < search->files + search->count; other++) {
        if (other != file && has_part(file, other->holding.placed.file)) {
            other->is_part = true;
            file->part_bytes += other->holding.placed.file->size;
        }
    }
    return true;
}

static bool is_disc(const struct candidate *file)
{
    return file->container && !file->is_part;
}

/* Of the discs that are left, the one that leaves out the least. NULL if there is none. */
static struct candidate *fullest_disc(const struct search *search)
{
    struct candidate *best = NULL;
    for (size_t i = 0; i < search->count; i++)
        if (is_disc(&search->files[i]) && (!best || search->files[i].part_bytes > best->part_bytes))
            best = &search->files[i];
    return best;
}

/* Two sheets are of one disc, as a cue and a CCD often are, if they begin with the same file. */
static bool is_alone(const struct search *search, const struct candidate *disc)
{
    for (const struct candidate *other = search->files; other < search->files + search->count;
         other++)
        if (other != disc && is_disc(other) &&
            !(other->parts.count && has_part(disc, other->parts.items[0].file)))
            return false;
    return true;
}

bool open_container_or_its_disc(struct arena *arena, const struct container *container,
                                const struct holding *holding, struct contents *contents,
                                struct error *error)
{
    struct search search = {.bundle = holding};
    if (!container_open(arena, container, holding, contents, error))
        return false;
    if (container != container_of_bundle)
        return true;
    if (!gather(arena, &search, contents->catalog, 0, error))
        return false;
    /* Sheets are small and so come first. The files that they name then need no unpacking. */
    if (search.count)
        qsort(search.files, search.count, sizeof *search.files, compare_sizes);
    for (size_t i = 0; i < search.count && !search.is_folder; i++)
        if (!search.files[i].is_part && !examine(arena, &search, &search.files[i], error))
            return false;
    struct candidate *disc = search.is_folder ? NULL : fullest_disc(&search);
    if (!disc || !is_alone(&search, disc))
        return true;
    for (; disc; disc = fullest_disc(&search)) {
        if (container_open(arena, disc->container, &disc->holding, contents, error))
            return true;
        if (error_is_transient(error))
            break;
        disc->container = NULL;
    }
    return false;
}
