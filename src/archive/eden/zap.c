#include "archive/eden/zap.h"

#include "archive/eden/lz77.h"
#include "archive/eden/zap_names.h"
#include "base/limits.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { KNOWN_VERSION = 0x10000 };
/* A damaged offset stretches one entry over its neighbours. More would make listing quadratic. */
enum { MOST_OVERLAP = 16 };

struct zap_entry {
    const char *path; /* components joined by '/' */
    uint32_t number, start, end;
    bool is_misplaced;
};

/* The entries that share the first `prefix` bytes of their paths. */
struct zap_folder {
    struct catalog catalog;
    const struct source *file;
    const struct zap_entry *entries;
    size_t count, prefix;
    const struct error *naming_problem;
};

struct zap_file {
    struct source source;
    const struct source *stream;
};

bool zap_has_magic(struct span head)
{
    return span_matches(head, 0, "ZAP!", 4);
}

/* With no `out`, only checks that the stream is long enough. */
static bool unpack_file(const struct source *source, uint8_t *out, struct error *error)
{
    const struct source *stream = ((const struct zap_file *)source)->stream;
    const size_t size = (size_t)source->size;
    uint8_t *stored = malloc((size_t)stream->size + 1);
    if (!stored)
        return fail_memory(error);
    const struct span bytes = {stored, (size_t)stream->size};
    const bool done =
        source_read_all(stream, stored, error) &&
        lz77_check_length(out ? lz77_unpack(bytes, out, size) : lz77_survey(bytes, size).produced,
                          size, error);
    free(stored);
    return done;
}

static bool read_file_start(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                            struct error *error)
{
    return lz77_read_start(((const struct zap_file *)source)->stream, at, out, length, error);
}

static bool open_entry(struct arena *arena, const struct source *archive,
                       const struct zap_entry *entry, struct zap_file *file, struct error *error)
{
    uint8_t size[ZAP_ENTRY_HEADER];
    if (entry->is_misplaced)
        return fail(error, CAUSE_MALFORMED, "its offsets, %u and %u, leave it no room of its own",
                    entry->start, entry->end);
    if (!source_read(archive, entry->start, size, sizeof size, error))
        return false;
    file->source = (struct source){load_u32(size), read_file_start, unpack_file};
    file->stream = source_slice(arena, archive, entry->start + sizeof size,
                                entry->end - entry->start - sizeof size);
    return lz77_check_ratio(file->stream->size, file->source.size, error) &&
           source_check_size(&file->source, error) && source_check_size(file->stream, error) &&
           unpack_file(&file->source, NULL, error);
}

static void describe_file(struct arena *arena, const struct source *archive,
                          const struct zap_entry *entry, struct member *member)
{
    struct zap_file *file = ARENA_NEW(arena, struct zap_file, 1);
    struct error error;
    member->file = &file->source;
    member->place = (uint64_t)entry->number + 1;
    if (open_entry(arena, archive, entry, file, &error))
        return;
    if (error.cause == CAUSE_MEMORY)
        arena_abandon(arena, &error);
    member_set_problem(arena, member, &error);
}

static bool list_folder(const struct catalog *catalog, struct arena *arena, struct members *out,
                        struct error *error)
{
    (void)error;
    /* zap_open() has bounded the entries, and the note about their names may be one more. */
    out->is_unbounded = true;
    const struct zap_folder *folder = (const struct zap_folder *)catalog;
    for (size_t i = 0; i < folder->count;) {
        const struct zap_entry *entry = &folder->entries[i++];
        const char *name = entry->path + folder->prefix;
        const size_t length = strcspn(name, "/");
        struct member *member =
            members_add(arena, out, arena_format(arena, "%.*s", (int)length, name));
        if (name[length]) {
            struct zap_folder *inner = ARENA_NEW(arena, struct zap_folder, 1);
            *inner = (struct zap_folder){
                *catalog, folder->file, entry, 1, folder->prefix + length + 1, NULL};
            for (; i < folder->count &&
                   strncmp(folder->entries[i].path, entry->path, inner->prefix) == 0;
                 i++)
                inner->count++;
            member->folder = &inner->catalog;
            continue;
        }
        describe_file(arena, folder->file, entry, member);
    }
    if (folder->naming_problem)
        members_add(arena, out, "names")->problem = folder->naming_problem;
    return true;
}

/* A folder's name may hold or end in separators; a leaf's name is always one component. */
static char *decode_part(struct arena *arena, struct span bytes, bool is_folder)
{
    char *const text = text_decode(arena, bytes, "CP1252", '_');
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (*in != '/' && *in != '\\')
            *out++ = *in;
        else if (!is_folder)
            *out++ = '_';
        else if (out > text && out[-1] != '/')
            *out++ = '/';
    }
    out -= out > text && out[-1] == '/';
    *out = '\0';
    return text;
}

/* With a closing '/', unless it is the root. */
static const char *folder_path(struct arena *arena, struct zap_name *folder)
{
    if (!folder)
        return "";
    if (!folder->path) {
        const char *name = decode_part(arena, folder->stem, true);
        folder->path = arena_format(arena, "%s%s%s", folder_path(arena, folder->parent), name,
                                    *name ? "/" : "");
        if (strlen(folder->path) > LIMIT_PATH_BYTES)
            arena_over_limit(arena, "bytes in the path of a folder", LIMIT_PATH_BYTES);
    }
    return folder->path;
}

static const char *entry_path(struct arena *arena, const struct zap_name *name)
{
    return arena_format(arena, "%s%s%s", folder_path(arena, name->parent),
                        decode_part(arena, name->stem, false),
                        decode_part(arena, name->extension, false));
}

static int compare_entries(const void *a, const void *b)
{
    const struct zap_entry *first = a;
    const struct zap_entry *second = b;
    const int order = strcmp(first->path, second->path);
    return order ? order : (first->number > second->number) - (first->number < second->number);
}

static bool read_names(struct arena *arena, const struct source *file, uint32_t at, uint32_t count,
                       const struct zap_name **names, struct error *error)
{
    uint8_t size[4];
    struct span tree;
    if (!source_read(file, at, size, sizeof size, error))
        return false;
    if (load_u32(size) > LIMIT_TEXT_BYTES)
        return fail(error, CAUSE_LIMIT, "the name tree is past the limit of %d bytes",
                    LIMIT_TEXT_BYTES);
    if (!source_load(arena, file, (uint64_t)at + sizeof size, load_u32(size), &tree, error))
        return false;
    *names = zap_read_names(arena, tree, count);
    return *names || fail(error, CAUSE_UNRESOLVED, "the name tree fits no one known form");
}

bool zap_open(struct arena *arena, const struct source *file, const struct catalog **root,
              struct error *error)
{
    struct span header;
    if (!source_load(arena, file, 0, ZAP_OFFSETS, &header, error))
        return false;
    const uint32_t count = span_u32(header, ZAP_COUNT);
    if (span_u32(header, ZAP_VERSION) != KNOWN_VERSION)
        return fail(error, CAUSE_VERSION, "ZAP version 0x%X is unknown",
                    span_u32(header, ZAP_VERSION));
    if (count > LIMIT_ENTRIES)
        return fail(error, CAUSE_LIMIT, "%u ZAP entries are past the limit of %d", count,
                    LIMIT_ENTRIES);
    struct span offsets;
    if (!source_load(arena, file, ZAP_OFFSETS, 4 * ((size_t)count + 1), &offsets, error))
        return false;

    struct zap_entry *entries = ARENA_NEW(arena, struct zap_entry, count);
    struct zap_folder *folder = ARENA_NEW(arena, struct zap_folder, 1);
    *folder = (struct zap_folder){{list_folder}, file, entries, count, 0, NULL};
    const struct zap_name *names = NULL;
    if (!read_names(arena, file, span_u32(offsets, 4 * (size_t)count), count, &names, error)) {
        if (error_is_transient(error))
            return false;
        struct error *problem = ARENA_NEW(arena, struct error, 1);
        fail(problem, error->cause, "the names cannot be read, so the entries are numbered: %s",
             error->text);
        folder->naming_problem = problem;
    }
    uint64_t claimed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *path =
            names ? entry_path(arena, &names[i]) : arena_format(arena, "entry_%03u.bin", i);
        const uint32_t start = span_u32(offsets, 4 * (size_t)i);
        const uint32_t end = span_u32(offsets, 4 * (size_t)i + 4);
        const bool has_room =
            start >= ZAP_OFFSETS + offsets.size && end >= (uint64_t)start + ZAP_ENTRY_HEADER;
        claimed += has_room && end <= file->size ? end - start : 0;
        entries[i] = (struct zap_entry){path, i, start, end,
                                        !has_room || claimed > MOST_OVERLAP * file->size};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    *root = &folder->catalog;
    return true;
}

const struct source *zap_source(const struct catalog *root)
{
    return ((const struct zap_folder *)root)->file;
}

size_t zap_count(const struct catalog *root)
{
    return ((const struct zap_folder *)root)->count;
}

const char *zap_name(const struct catalog *root, size_t index)
{
    const char *path = ((const struct zap_folder *)root)->entries[index].path;
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

struct member zap_member(struct arena *arena, const struct catalog *root, size_t index)
{
    const struct zap_folder *folder = (const struct zap_folder *)root;
    struct member member = {.name = zap_name(root, index)};
    describe_file(arena, folder->file, &folder->entries[index], &member);
    return member;
}
