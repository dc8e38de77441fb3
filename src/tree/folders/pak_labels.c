#include "tree/folders/pak_labels.h"

#include "base/limits.h"
#include "base/text.h"
#include "media/labels.h"
#include "tree/folders/scripts.h"

struct search {
    struct folder *folder;
    const struct pak *pak;
    const struct holding *holding;
    struct label *labels;
    struct arena scratch;
    struct error rejection; /* of the first script that was found but not used */
};

/* Returns false. A transient error ends the search, since the next
 * script might give other names. */
static bool reject(struct search *search, const char *name, const struct error *why)
{
    const bool is_transient = error_is_transient(why);
    if (!search->rejection.cause || is_transient)
        fail(&search->rejection, why->cause, "%s gives no labels: %s",
             text_file_name(&search->scratch, name), why->text);
    if (is_transient)
        arena_abandon(&search->scratch, &search->rejection);
    return false;
}

static bool find(struct search *search, const char *name, struct member *found)
{
    struct error error;
    if (!scripts_find(&search->scratch, search->holding->scripts, name, found, &error))
        return reject(search, "the search for a script", &error);
    return found->problem ? reject(search, found->name, found->problem) : found->name != NULL;
}

static bool load(struct search *search, const struct member *member, struct span *script,
                 struct error *error)
{
    const struct eden_node *shown = &search->folder->node;
    if (member->is_private && !shown->is_private && shown->tree->host.confined)
        return fail(error, CAUSE_SKIPPED,
                    "it is private, and the mount is shared with other users");
    if (member->file->size > LIMIT_TEXT_BYTES)
        return fail(error, CAUSE_LIMIT, "it is past the limit of %d bytes", LIMIT_TEXT_BYTES);
    uint8_t *bytes = ARENA_NEW(&search->scratch, uint8_t, (size_t)member->file->size);
    *script = (struct span){bytes, (size_t)member->file->size};
    return source_read_all(member->file, bytes, error);
}

static bool read_compiled(struct arena *scratch, const struct pak *pak, struct span script,
                          const char **texts, struct error *error)
{
    bool *occupied = ARENA_NEW(scratch, bool, pak->block_count);
    struct error unread = {0};
    for (uint32_t i = 0; i < pak->block_count; i++) {
        struct pak_table table;
        const bool is_readable = pak_read_table(scratch, pak, i, &table, error);
        occupied[i] = !is_readable || table.count;
        if (!is_readable && error_is_transient(error))
            unread = *error;
    }
    if (labels_from_compiled_script(scratch, script, occupied, texts, pak->block_count, error))
        return true;
    /* The block that could not be read may be an empty one. */
    if (unread.cause)
        *error = unread;
    return false;
}

/* For a compiled script, `pak` is the archive that it is about, which may have more or fewer blocks
 * than ours. For a text it is NULL. */
static bool apply(struct search *search, const char *stem, const struct pak *pak)
{
    struct arena *scratch = &search->scratch;
    struct arena *kept = &search->folder->arena;
    const uint32_t count = search->pak->block_count;
    struct member member;
    struct span script = {0};
    struct error error;
    if (!find(search, arena_format(scratch, "%s.%s", stem, pak ? "scc" : "scr"), &member))
        return false;
    const char **texts =
        ARENA_NEW(scratch, const char *, max_size(count, pak ? pak->block_count : 0));
    if (!load(search, &member, &script, &error) ||
        (pak && !read_compiled(scratch, pak, script, texts, &error)))
        return reject(search, member.name, &error);
    if (!pak)
        labels_from_script(scratch, script, texts, count);
    const char *origin = text_file_name(kept, member.name);
    bool has_any = false;
    for (uint32_t i = 0; i < count; i++) {
        has_any |= texts[i] != NULL;
        if (texts[i])
            search->labels[i] =
                (struct label){text_make_printable(arena_copy_text(kept, texts[i])), origin};
    }
    fail(&error, CAUSE_UNRESOLVED, "none of its rows names a block of this archive");
    return has_any || reject(search, member.name, &error);
}

static bool apply_car_scripts(struct search *search)
{
    struct member member;
    struct pak cars;
    struct error error;
    if (apply(search, "ROOTCARS", NULL))
        return true;
    if (!find(search, "ROOTCARS.PAK", &member))
        return false;
    if (!pak_open(&search->scratch, member.file, search->holding->ignore_crc, &cars, &error))
        return reject(search, member.name, &error);
    return apply(search, "ROOTCARS", &cars);
}

static bool search_job(struct arena *scratch, void *context, struct error *error)
{
    struct search *search = context;
    const char *name = search->holding->placed.name;
    const char *dot = strrchr(name, '.');
    const char *stem = dot ? arena_format(scratch, "%.*s", (int)(dot - name), name) : name;
    const bool shares_car_labels =
        text_compare_folded(stem, "ROOTCAR2") == 0 || text_compare_folded(stem, "ROOTCAR4") == 0;
    if ((shares_car_labels && apply_car_scripts(search)) || apply(search, stem, NULL) ||
        apply(search, stem, search->pak))
        return true;
    *error = search->rejection;
    return !error->cause;
}

static bool run_search(struct arena *arena, void *context, struct error *error)
{
    (void)arena;
    struct search *search = context;
    return arena_run(&search->scratch, search_job, search, error);
}

bool pak_labels_from_scripts(struct folder *folder, const struct pak *pak,
                             const struct holding *holding, struct label *labels,
                             struct error *error)
{
    struct search search = {.folder = folder, .pak = pak, .holding = holding, .labels = labels};
    const bool done = arena_run(&folder->arena, run_search, &search, error);
    arena_free(&search.scratch);
    return done;
}
