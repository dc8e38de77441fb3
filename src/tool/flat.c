#include "tool/flat.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* What stays of a name that is too long. The end has the block, the sub-block and the extension. */
enum { KEPT_START = 60, KEPT_END = 180 };

/* "model.glb" says nothing that its folder does not. Returns the length of such a word, or 0. */
static size_t idle_word(const struct eden_entry *entry)
{
    static const char *const patterns[] = {"model*.glb", "movie.avi", "movie.str"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        if (eden_type(entry->node) == EDEN_DECODED && fnmatch(patterns[i], entry->name, 0) == 0)
            return strcspn(patterns[i], "*.");
    return 0;
}

/* A new string: the name, but "A.PAK" for the "A.PAK.d" beside that file. */
static char *without_folder_mark(struct eden_node *folder, const struct eden_entry *entry)
{
    char *name = cli_format("%s", entry->name);
    if (eden_type(entry->node) != EDEN_FOLDER || fnmatch("?*.d", name, 0) != 0)
        return name;
    char *dot = strrchr(name, '.');
    *dot = '\0';
    if (!eden_lookup(folder, name, NULL))
        *dot = '.';
    return name;
}

char *flat_join(const char *place, struct eden_node *folder, const struct eden_entry *entry)
{
    char *name = without_folder_mark(folder, entry);
    if (!*place)
        return name;
    const size_t idle = idle_word(entry);
    char *joined = cli_format("%s%s%s", place, idle ? "" : "_", name + idle);
    free(name);
    return joined;
}

static size_t start_of_character(const char *text, size_t at)
{
    while (((unsigned char)text[at] & 0xC0) == 0x80)
        at--;
    return at;
}

/* A checksum stands for the middle, so that names which differ only there stay apart. */
static char *shortened(const char *name)
{
    const size_t length = strlen(name);
    if (length <= NAME_MAX)
        return cli_format("%s", name);
    return cli_format("%.*s~%08lx~%s", (int)start_of_character(name, KEPT_START), name,
                      crc32_z(0, (const Bytef *)name, length),
                      name + start_of_character(name, length - KEPT_END));
}

struct flat *flat_new(struct disk_rules rules)
{
    struct flat *flat = cli_need(malloc(sizeof *flat));
    *flat = (struct flat){
        .lock = PTHREAD_MUTEX_INITIALIZER, .claims = disk_claims_new(rules), .rules = rules};
    return flat;
}

struct flat_file *flat_add(struct flat *flat, struct eden_node *node, const char *path,
                           const char *place, bool is_borrowed)
{
    struct flat_file *file = cli_need(malloc(sizeof *file));
    *file = (struct flat_file){.node = node,
                               .path = cli_format("%s", path),
                               .wanted = shortened(place),
                               .is_borrowed = is_borrowed};
    pthread_mutex_lock(&flat->lock);
    file->is_early = !is_borrowed && disk_claim(flat->claims, file->wanted);
    if (flat->count == flat->capacity) {
        flat->capacity = 2 * flat->capacity + 64;
        flat->files =
            cli_need(reallocarray(flat->files, flat->capacity, sizeof(struct flat_file *)));
    }
    flat->files[flat->count++] = file;
    pthread_mutex_unlock(&flat->lock);
    return file;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp((*(struct flat_file *const *)a)->path, (*(struct flat_file *const *)b)->path);
}

/* The paths of one file come together, with its own folder's first. */
static int compare_nodes(const void *a, const void *b)
{
    const struct flat_file *first = *(struct flat_file *const *)a;
    const struct flat_file *second = *(struct flat_file *const *)b;
    if (first->node != second->node)
        return eden_id(first->node) < eden_id(second->node) ? -1 : 1;
    return first->is_borrowed != second->is_borrowed ? first->is_borrowed - second->is_borrowed
                                                     : compare_paths(a, b);
}

static void free_file(struct flat_file *file)
{
    free(file->path);
    free(file->wanted);
    free(file->name);
    free(file);
}

static void drop_repeats(struct flat *flat)
{
    size_t kept = 0;
    qsort(flat->files, flat->count, sizeof(struct flat_file *), compare_nodes);
    for (size_t i = 0; i < flat->count; i++) {
        if (kept && flat->files[kept - 1]->node == flat->files[i]->node)
            free_file(flat->files[i]);
        else
            flat->files[kept++] = flat->files[i];
    }
    flat->count = kept;
}

void flat_settle(struct flat *flat)
{
    if (!flat->count)
        return;
    drop_repeats(flat);
    qsort(flat->files, flat->count, sizeof(struct flat_file *), compare_paths);
    struct eden_entry *entries = cli_need(calloc(flat->count + 1, sizeof *entries));
    for (size_t i = 0; i < flat->count; i++)
        entries[i].name = flat->files[i]->wanted;
    char **names = disk_unique_names(flat->rules, entries, flat->count);
    for (size_t i = 0; i < flat->count; i++)
        flat->files[i]->name = names[i];
    free(names);
    free(entries);
}

void flat_free(struct flat *flat)
{
    if (!flat)
        return;
    for (size_t i = 0; i < flat->count; i++)
        free_file(flat->files[i]);
    free(flat->files);
    disk_claims_free(flat->claims);
    free(flat);
}
