/* Opens a target's files from memory, reads the tree, and checks what must hold for any input. */
#include "fuzz/targets.h"

#include "archive/eden/lz77.h"
#include "base/text.h"
#include "tree/folders/root.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

/* A small input can describe a large tree. Reading all of it would only slow the fuzzer. */
enum { MOST_FILES = 200, MOST_BYTES_READ = 4 << 20, MOST_STAGED = 4 };

struct memory_file {
    struct source source;
    const uint8_t *data;
};

struct memory_folder {
    struct catalog catalog;
    struct member members[MOST_STAGED];
    int count;
};

static void require(bool holds, const char *promise, const char *name)
{
    if (!holds) {
        fprintf(stderr, "broken promise: %s, at \"%s\"\n", promise, name);
        abort();
    }
}

static bool read_memory(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                        struct error *error)
{
    (void)error;
    require(length && at + length <= source->size, "reads stay inside the source", "");
    memcpy(out, ((const struct memory_file *)source)->data + at, length);
    return true;
}

static bool list_memory(const struct catalog *catalog, struct arena *arena, struct members *out,
                        struct error *error)
{
    const struct memory_folder *folder = (const struct memory_folder *)catalog;
    (void)error;
    for (int i = 0; i < folder->count; i++)
        *members_add(arena, out, NULL) = folder->members[i];
    return true;
}

/* Returns the descriptor that the path leads to. */
static int offer_layout_file(struct bytes input, struct options *options)
{
    const int descriptor = memfd_create("layout", MFD_CLOEXEC);
    require(descriptor >= 0 && write(descriptor, input.data, input.size) == (ssize_t)input.size,
            "a file can be made in memory", "layout");
    snprintf(options->layout_path, sizeof options->layout_path, "/proc/self/fd/%d", descriptor);
    return descriptor;
}

struct eden_tree *open_target(const struct target *target, struct bytes input,
                              struct outcome *outcome)
{
    struct stored_file files[MOST_STAGED];
    struct memory_folder *folder = NEW(struct memory_folder, 1);
    *folder = (struct memory_folder){.catalog = {list_memory},
                                     .count = target->stage(target, input, files)};
    for (int i = 0; i < folder->count; i++) {
        struct memory_file *file = NEW(struct memory_file, 1);
        *file = (struct memory_file){{.size = files[i].bytes.size, .read = read_memory},
                                     files[i].bytes.data};
        folder->members[i] = (struct member){.name = files[i].path, .file = &file->source};
    }
    /* A mutated PAK keeps no CRC, so that target is let past the check. */
    struct options options = {.cache_bytes = 4 << 20,
                              .export.scale = SCALE_AUTO,
                              .mips = true,
                              .ignore_crc =
                                  strcmp(target->name, "pak") == 0 && input.size % 2 == 0};
    const int layout_file = takes_layout_file(target) ? offer_layout_file(input, &options) : -1;
    struct error error = {0};
    struct eden_tree *tree =
        root_open_member(&folder->members[0], &folder->catalog, &options, &error);
    if (layout_file >= 0)
        close(layout_file);
    require(tree || *error.text, "a refusal has a message", target->name);
    *outcome =
        (struct outcome){.failures = !tree, .lacked_memory = !tree && error.cause == CAUSE_MEMORY};
    return tree;
}

static void note_failure(struct outcome *outcome, const struct eden_error *error, const char *name)
{
    require(*error->text && error->status != EDEN_OK, "a failure has a message", name);
    outcome->failures++;
    outcome->lacked_memory |= error->status == EDEN_NO_MEMORY;
}

static bool ends_with(const char *name, const char *ending)
{
    return strlen(name) >= strlen(ending) &&
           strcmp(name + strlen(name) - strlen(ending), ending) == 0;
}

static void check_numbers(const char *text, const char *name)
{
    for (const char *line = strstr(text, "\nv"); line; line = strchr(line + 1, '\n'))
        require(line[1] != 'v' || line[3 + strspn(line + 3, "0123456789-. ")] == '\n',
                "an OBJ file has only finite numbers", name);
}

static void read_file(const struct target *target, const struct eden_entry *entry,
                      struct outcome *outcome)
{
    const enum eden_type type = eden_type(entry->node);
    struct eden_error error = {EDEN_OK, ""};
    uint64_t size = 0;
    size_t got = 0;
    struct eden_file *file =
        eden_stat(entry->node, &size, &error) ? eden_file_open(entry->node, &error) : NULL;
    const size_t wanted = size < MOST_BYTES_READ ? (size_t)size : MOST_BYTES_READ;
    uint8_t *bytes = NEW(uint8_t, file ? wanted + 1 : 0);
    if (file && eden_file_read(file, 0, bytes, wanted, &got, &error)) {
        require(got == wanted && eden_file_size(file) == size,
                "the size is exact before the first read", entry->name);
        if (type == EDEN_DECODED && ends_with(entry->name, ".obj") && wanted == size)
            check_numbers((const char *)bytes, entry->name);
        outcome->digest = crc32_z((uLong)outcome->digest, bytes, got);
        outcome->files++;
        outcome->decoded += type == EDEN_DECODED;
    } else {
        const bool is_under_right_crc = *target->folder;
        require(error.status == EDEN_NO_MEMORY ||
                    (type == EDEN_DECODED && error.status == EDEN_UNSUPPORTED) ||
                    (type != EDEN_INFO && type != EDEN_PROBLEM && !is_under_right_crc),
                "only damage, a limit or a lack of memory makes a listed file unreadable",
                entry->name);
        note_failure(outcome, &error, entry->name);
    }
    eden_file_close(file);
}

static void walk(const struct target *target, struct eden_node *folder, struct outcome *outcome)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    struct eden_error error = {EDEN_OK, ""};
    if (!eden_list(folder, &entries, &count, &error))
        note_failure(outcome, &error, "a folder");
    for (size_t i = 0; i < count && outcome->files + outcome->failures < MOST_FILES; i++) {
        const char *name = entries[i].name;
        require(*name && !strchr(name, '/') && strlen(name) <= NAME_MAX && strcmp(name, ".") != 0 &&
                    strcmp(name, "..") != 0 &&
                    strcmp(name, text_make_printable(writer_format("%s", name))) == 0,
                "a name is safe", name);
        require(eden_lookup(folder, name, NULL) == entries[i].node, "a name is unique", name);
        outcome->digest = crc32_z((uLong)outcome->digest, (const uint8_t *)name, strlen(name));
        outcome->files += eden_type(entries[i].node) == EDEN_FOLDER;
        if (eden_type(entries[i].node) == EDEN_FOLDER)
            walk(target, entries[i].node, outcome);
        else
            read_file(target, &entries[i], outcome);
    }
}

struct bytes read_layout_file(struct eden_tree *tree, bool with_columns, struct outcome *outcome)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    struct eden_error error = {EDEN_OK, ""};
    struct eden_file *file =
        eden_list(eden_root(tree), &entries, &count, &error)
            ? eden_file_open(eden_layout_file(eden_root(tree), with_columns), &error)
            : NULL;
    if (!file) {
        note_failure(outcome, &error, "the layout file");
        return (struct bytes){0};
    }
    size_t size = 0;
    const void *text = eden_file_view(file, 0, SIZE_MAX, &size);
    const struct bytes printed = bytes_of(text, size);
    eden_file_close(file);
    outcome->digest = crc32_z((uLong)outcome->digest, printed.data, printed.size);
    return printed;
}

struct outcome walk_target(const struct target *target, struct eden_tree *tree)
{
    struct outcome outcome = {0};
    struct eden_error error = {EDEN_OK, ""};
    struct eden_node *folder = eden_find(tree, target->folder, &error);
    if (folder)
        walk(target, folder, &outcome);
    else
        note_failure(&outcome, &error, target->folder);
    if (takes_layout_file(target))
        read_layout_file(tree, true, &outcome);
    return outcome;
}

struct bytes plain_lz77(struct bytes stream, size_t size)
{
    struct bytes out = bytes_of_text("");
    for (size_t at = 0; at < stream.size && out.size < size;) {
        const unsigned control = stream.data[at++];
        for (unsigned bit = 0; bit < 8 && at < stream.size && out.size < size; bit++) {
            if (control >> bit & 1) {
                put8(&out, stream.data[at++]);
                continue;
            }
            if (at + 1 == stream.size)
                return out;
            const size_t token = stream.data[at] + (size_t)256 * stream.data[at + 1];
            at += 2;
            for (size_t i = 0; i < token % 16 + 3 && out.size < size; i++)
                put8(&out, token / 16 < out.size ? out.data[out.size - 1 - token / 16] : 0);
        }
    }
    return out;
}

/* Two bytes of size, then the stream. Both buffers are exact, so that a wide copy that strays is
 * caught. */
static struct outcome run_lz77(struct bytes input)
{
    if (input.size < 2)
        return (struct outcome){.failures = 1};
    const size_t size = load_u16(input.data);
    const struct bytes stream = {
        memcpy(NEW(uint8_t, input.size - 2), input.data + 2, input.size - 2), input.size - 2, 0};
    const struct bytes wanted = plain_lz77(stream, size);
    const struct span span = {stream.data, stream.size};
    uint8_t *out = NEW(uint8_t, size);
    require(lz77_unpack(span, out, size) == wanted.size &&
                memcmp(out, wanted.data, wanted.size) == 0 &&
                lz77_survey(span, size).produced == wanted.size,
            "the fast path agrees with the plain one", "lz77");
    return (struct outcome){
        .digest = crc32_z(0, out, wanted.size), .files = 1, .decoded = wanted.size == size};
}

struct outcome run_target(const struct target *target, struct bytes input)
{
    if (!target->stage)
        return run_lz77(input);
    struct outcome outcome;
    struct eden_tree *tree = open_target(target, input, &outcome);
    if (tree)
        outcome = walk_target(target, tree);
    eden_close(tree);
    return outcome;
}
