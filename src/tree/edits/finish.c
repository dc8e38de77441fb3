/* Applies the changes, then rewrites the containers around them from the inside out. */
#include "base/text.h"
#include "repack/archives.h"
#include "repack/discs.h"
#include "tree/api_error.h"
#include "tree/edits/apply.h"
#include "tree/edits/places.h"

#include <stdio.h>
#include <stdlib.h>

struct finishing {
    struct eden_edits *edits;
    const char *name;
};

struct eden_edits *eden_edits_new(struct eden_tree *tree, struct eden_error *error)
{
    struct eden_edits *edits = calloc(1, sizeof *edits);
    if (!edits)
        return api_refuse(error, EDEN_NO_MEMORY, "out of memory");
    edits->tree = edits->shelf.node.tree = tree;
    edits->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    edits->report.arena = &edits->shelf.arena;
    return edits;
}

void eden_edits_free(struct eden_edits *edits)
{
    if (!edits)
        return;
    while (edits->offered) {
        struct arena arena = edits->offered->arena;
        edits->offered = edits->offered->next;
        arena_free(&arena);
    }
    atomic_fetch_sub(&edits->tree->node_count, edits->shelf.node_count);
    arena_free(&edits->shelf.arena);
    free(edits);
}

/* Those of one `stored` together, and all in an order that does not depend on that of the offers.
 */
static int compare_changes(const void *a, const void *b)
{
    const struct change *first = *(struct change *const *)a;
    const struct change *second = *(struct change *const *)b;
    const int order = strcmp(first->stored_path, second->stored_path);
    return order ? order : strcmp(first->file.name, second->file.name);
}

static void add_renewal(struct eden_edits *edits, struct renewal renewal)
{
    *ARENA_PUSH(&edits->shelf.arena, edits->renewals, edits->renewal_count) = renewal;
}

static bool apply_all(struct eden_edits *edits, struct error *error)
{
    struct arena *arena = &edits->shelf.arena;
    for (struct change *change = edits->offered; change; change = change->next) {
        change->stored_path = place_path(arena, change->stored);
        edits->changes =
            arena_grow(arena, edits->changes, edits->change_count, sizeof(struct change *));
        edits->changes[edits->change_count++] = change;
    }
    if (edits->change_count)
        qsort(edits->changes, edits->change_count, sizeof(struct change *), compare_changes);
    for (size_t first = 0, end = 0; first < edits->change_count; first = end) {
        const struct change *change = edits->changes[first];
        struct span bytes;
        while (end < edits->change_count && edits->changes[end]->stored == change->stored)
            end++;
        if (!changes_apply(edits, edits->changes + first, end - first, &bytes, error))
            return false;
        add_renewal(edits, (struct renewal){change->stored, change->file.name,
                                            source_of_span(arena, bytes), false});
    }
    return true;
}

static bool add_output(struct eden_edits *edits, const char *path, const struct source *bytes,
                       bool is_private, struct error *error)
{
    for (size_t i = 0; i < edits->output_count; i++)
        if (strcmp(edits->outputs[i].path, path) == 0)
            return fail(error, CAUSE_EDIT, "two sets of edits would both be written to %s", path);
    struct eden_node *node = stored_file(&edits->shelf, EDEN_STORED, bytes);
    node->is_private = is_private;
    *ARENA_PUSH(&edits->shelf.arena, edits->outputs, edits->output_count) =
        (struct eden_output){path, node};
    return true;
}

static const char *with_extension(struct arena *arena, const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    const size_t length = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    return arena_format(arena, "%.*s%s", (int)length, path, extension);
}

/* A disc in a folder takes the name of its old file. Any disc's sheet must end in .cue, since
 * emulators go by that. */
static bool write_disc(const struct finishing *finishing, const struct container_folder *disc,
                       const struct replacement *replacements, size_t count, struct error *error)
{
    struct eden_edits *edits = finishing->edits;
    struct arena *arena = &edits->shelf.arena;
    const struct stored *file = disc->holding.stored;
    if (file && place_container(file))
        return fail(error, CAUSE_EDIT, "the disc %s lies in an archive; take it out first",
                    file->name);
    const char *path = file ? place_path(arena, file) : finishing->name;
    const char *sheet = with_extension(arena, path, ".cue");
    const char *image = with_extension(arena, path, ".bin");
    const bool is_private = disc->files.folder.node.is_private;
    struct new_disc made;
    if (!disc_rewrite(arena, disc->contents.catalog,
                      strrchr(image, '/') ? strrchr(image, '/') + 1 : image, replacements, count,
                      &made, &edits->report, error))
        return false;
    for (size_t i = 0, next = 0; i < edits->renewal_count; i++)
        if (place_container(edits->renewals[i].stored) == disc)
            edits->renewals[i].bytes = made.files[next++];
    const char *proper_path = made.sheet ? sheet : with_extension(arena, path, ".iso");
    const bool is_called_sheet = text_compare_folded(sheet, path) == 0;
    if (!file && is_called_sheet != (made.sheet != NULL))
        return fail(error, CAUSE_EDIT, "this disc is written as %s; call it %s",
                    made.sheet ? "a cue sheet and a bin" : "one image", proper_path);
    if (file)
        *ARENA_PUSH(arena, edits->moves, edits->move_count) = (struct move){
            arena_format(arena, "%s/", place_path_of_folder(arena, &disc->files.folder)),
            arena_format(arena, "%s.d/", proper_path)};
    return add_output(edits, file ? proper_path : path, made.sheet ? made.sheet : made.image,
                      is_private, error) &&
           (!made.sheet || add_output(edits, image, made.image, is_private, error));
}

/* Takes in all renewals that lie directly in the container. */
static bool rewrite(const struct finishing *finishing, const struct container_folder *container,
                    struct error *error)
{
    struct eden_edits *edits = finishing->edits;
    struct arena *arena = &edits->shelf.arena;
    struct stored *file = container->holding.stored;
    struct replacement *replacements = NULL;
    size_t count = 0;
    for (size_t i = 0; i < edits->renewal_count; i++) {
        struct renewal *renewal = &edits->renewals[i];
        if (place_container(renewal->stored) != container)
            continue;
        if (container->contents.form != CONTENTS_PAK && !renewal->stored->place)
            return fail(error, CAUSE_EDIT, "%s cannot be replaced in %s", renewal->name,
                        container->files.folder.place);
        renewal->is_packed = true;
        *ARENA_PUSH(arena, replacements, count) =
            (struct replacement){renewal->name, renewal->stored->place, renewal->bytes};
    }
    for (size_t i = 0; file && count && i < edits->renewal_count; i++)
        if (edits->renewals[i].stored == file)
            return fail(error, CAUSE_EDIT,
                        "%s and %s, which lies in it, have both changed; remove one",
                        edits->renewals[i].name, replacements[0].name);
    const struct contents *contents = &container->contents;
    const char *place = container->files.folder.place;
    const struct source *bytes = NULL;
    if (contents->form == CONTENTS_DISC)
        return write_disc(finishing, container, replacements, count, error);
    if (!(contents->form == CONTENTS_PAK
              ? pak_rewrite(arena, place, &contents->pak, replacements, count, &bytes,
                            &edits->report, error)
              : zap_rewrite(arena, place, contents->catalog, replacements, count, &bytes, error)))
        return false;
    if (!file)
        return add_output(edits, finishing->name, bytes, container->files.folder.node.is_private,
                          error);
    add_renewal(edits, (struct renewal){file, place_path(arena, file), bytes, false});
    return true;
}

static const struct container_folder *deepest_waiting(const struct eden_edits *edits)
{
    const struct container_folder *deepest = NULL;
    for (size_t i = 0; i < edits->renewal_count; i++) {
        const struct container_folder *container =
            edits->renewals[i].is_packed ? NULL : place_container(edits->renewals[i].stored);
        if (container && (!deepest || container->files.folder.depth > deepest->files.folder.depth))
            deepest = container;
    }
    return deepest;
}

/* A file that lies in no container: of a folder, or the source itself. */
static bool write_loose(const struct finishing *finishing, const struct renewal *renewal,
                        struct error *error)
{
    struct eden_edits *edits = finishing->edits;
    const struct stored *stored = renewal->stored;
    if (stored == edits->tree->loose_source)
        return add_output(edits, finishing->name, renewal->bytes,
                          edits->tree->root->node.is_private, error);
    for (const struct folder *folder = stored->folder; folder->parent != folder;
         folder = folder->parent)
        if (container_folder_of(folder))
            return fail(error, CAUSE_EDIT, "%s lies in a ZIP or 7z; unpack that first",
                        renewal->name);
    return add_output(edits, place_path(&edits->shelf.arena, stored), renewal->bytes,
                      folder_find(stored->folder, stored->name)->is_private, error);
}

static bool finish_job(struct arena *arena, void *context, struct error *error)
{
    (void)arena;
    const struct finishing *finishing = context;
    struct eden_edits *edits = finishing->edits;
    struct stored *loose = edits->tree->loose_source;
    const struct container_folder *root = container_folder_of(edits->tree->root);
    if (!apply_all(edits, error))
        return false;
    if (loose && !edits->renewal_count)
        add_renewal(edits, (struct renewal){loose, loose->name, loose->origin, false});
    if (root && root->contents.form != CONTENTS_FOLDER && !edits->renewal_count)
        return rewrite(finishing, root, error);
    for (const struct container_folder *next = NULL; (next = deepest_waiting(edits));)
        if (!rewrite(finishing, next, error))
            return false;
    for (size_t i = 0; i < edits->renewal_count; i++)
        if (!edits->renewals[i].is_packed && !write_loose(finishing, &edits->renewals[i], error))
            return false;
    return true;
}

bool eden_edits_finish(struct eden_edits *edits, const char *name, struct eden_repacked *repacked,
                       struct eden_error *error)
{
    struct error inner;
    if (edits->is_finished)
        return api_refuse(error, EDEN_BAD_OPTION, "these edits are already finished");
    if ((size_t)snprintf(edits->name, sizeof edits->name, "%s", name) >= sizeof edits->name)
        return api_refuse(error, EDEN_BAD_OPTION, "the output's name is too long for a file");
    edits->is_finished = true;
    if (!arena_run(&edits->shelf.arena, finish_job, &(struct finishing){edits, edits->name},
                   &inner))
        return api_fail(error, &inner);
    const struct container_folder *root = container_folder_of(edits->tree->root);
    *repacked = (struct eden_repacked){.is_folder = root ? root->contents.form == CONTENTS_FOLDER
                                                         : !edits->tree->loose_source,
                                       .outputs = edits->outputs,
                                       .output_count = edits->output_count,
                                       .notes = edits->report.notes,
                                       .note_count = edits->report.note_count};
    return true;
}
