#include "tree/folders/pak_labels.h"

#include "archive/eden/zap.h"
#include "base/limits.h"
#include "base/text.h"
#include "media/labels.h"

struct search {
    struct arena *kept;
    const struct pak *pak;
    const struct holding *holding;
    struct label *labels;
    struct members beside;
};

/* A file that cannot be read just gives no labels. Only a lack of memory ends the search. */
static bool succeeded(struct arena *scratch, bool done, const struct error *error)
{
    if (!done && error->cause == CAUSE_MEMORY)
        arena_abandon(scratch, error);
    return done;
}

static bool find_in_zaps(struct arena *scratch, const struct members *beside, const char *name,
                         struct member *found)
{
    for (size_t i = 0; i < beside->count; i++) {
        const struct member *member = &beside->items[i];
        uint8_t bytes[4];
        struct span head;
        struct error error;
        const struct catalog *root = NULL;
        if (member->file && !member->problem &&
            succeeded(scratch, source_peek(member->file, 0, bytes, sizeof bytes, &head, &error),
                      &error) &&
            zap_has_magic(head) &&
            succeeded(scratch,
                      zap_open(scratch, member->file, &root, &error) &&
                          zap_find(scratch, root, name, found, &error),
                      &error))
            return true;
    }
    return false;
}

/* Returns the script's name as stored, or NULL if there is none that can be read. */
static const char *load_script(struct arena *scratch, const struct search *search, const char *name,
                               struct span *script)
{
    const struct member *member = members_find(&search->beside, name);
    struct member zapped;
    if (!member && find_in_zaps(scratch, &search->beside, name, &zapped))
        member = &zapped;
    if (!member || member->file->size > LIMIT_TEXT_BYTES)
        return NULL;
    struct error error;
    uint8_t *bytes = ARENA_NEW(scratch, uint8_t, (size_t)member->file->size);
    *script = (struct span){bytes, (size_t)member->file->size};
    return succeeded(scratch, source_read_all(member->file, bytes, &error), &error) ? member->name
                                                                                    : NULL;
}

static void read_compiled(struct arena *scratch, const struct pak *pak, struct span script,
                          const char **texts)
{
    bool *occupied = ARENA_NEW(scratch, bool, pak->block_count);
    for (uint32_t i = 0; i < pak->block_count; i++) {
        struct pak_table table;
        struct error error;
        occupied[i] =
            !succeeded(scratch, pak_read_table(scratch, pak, i, &table, &error), &error) ||
            table.count;
    }
    labels_from_compiled_script(scratch, script, occupied, texts, pak->block_count);
}

/* `pak` is the archive that the script is about, which may have more or fewer blocks than ours. */
static bool apply_scripts(struct arena *scratch, struct search *search, const char *stem,
                          const struct pak *pak)
{
    const uint32_t count = search->pak->block_count;
    const char **texts =
        ARENA_NEW(scratch, const char *, max_size(count, pak ? pak->block_count : 0));
    struct span script;
    const char *origin =
        load_script(scratch, search, arena_format(scratch, "%s.scr", stem), &script);
    if (origin) {
        labels_from_script(scratch, script, texts, count);
    } else {
        origin = pak ? load_script(scratch, search, arena_format(scratch, "%s.scc", stem), &script)
                     : NULL;
        if (!origin)
            return false;
        read_compiled(scratch, pak, script, texts);
    }
    origin = text_file_name(search->kept, origin);
    for (uint32_t i = 0; i < count; i++)
        if (texts[i])
            search->labels[i] = (struct label){
                text_make_printable(arena_format(search->kept, "%s", texts[i])), origin};
    return true;
}

static bool search_job(struct arena *scratch, void *context, struct error *error)
{
    struct search *search = context;
    const struct holding *holding = search->holding;
    if (!holding->beside->list(holding->beside, scratch, &search->beside, error))
        return false;
    const char *dot = strrchr(holding->name, '.');
    const char *stem =
        dot ? arena_format(scratch, "%.*s", (int)(dot - holding->name), holding->name)
            : holding->name;
    const bool shares_car_labels =
        text_compare_folded(stem, "ROOTCAR2") == 0 || text_compare_folded(stem, "ROOTCAR4") == 0;
    if (!shares_car_labels) {
        apply_scripts(scratch, search, stem, search->pak);
        return true;
    }
    struct pak cars;
    const struct member *member = members_find(&search->beside, "ROOTCARS.PAK");
    const bool has_cars =
        member &&
        succeeded(scratch, pak_open(scratch, member->file, holding->ignore_crc, &cars, error),
                  error);
    if (!apply_scripts(scratch, search, "ROOTCARS", has_cars ? &cars : NULL))
        apply_scripts(scratch, search, stem, search->pak);
    return true;
}

struct scratch_run {
    struct arena scratch;
    struct search search;
};

static bool run_search(struct arena *arena, void *context, struct error *error)
{
    (void)arena;
    struct scratch_run *run = context;
    return arena_run(&run->scratch, search_job, &run->search, error);
}

bool pak_labels_from_scripts(struct arena *arena, const struct pak *pak,
                             const struct holding *holding, struct label *labels,
                             struct error *error)
{
    struct scratch_run run = {
        .search = {.kept = arena, .pak = pak, .holding = holding, .labels = labels}};
    const bool done = arena_run(arena, run_search, &run, error);
    arena_free(&run.scratch);
    return done || error->cause != CAUSE_MEMORY;
}
