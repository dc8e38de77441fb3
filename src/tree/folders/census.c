#include "tree/folders/census.h"

#include "base/text.h"

/* Names only set the order of looking: of two sheets for one image, the earlier kind is shown. */
static const char *const sheet_extensions[] = {".cue", ".ccd", ".mds", ".toc"};

/* COUNT_OF(sheet_extensions) for any other file. */
static size_t rank_of(const struct member *member)
{
    const char *dot = strrchr(member->name, '.');
    size_t rank = 0;
    while (rank < COUNT_OF(sheet_extensions) &&
           !(dot && text_compare_folded(dot, sheet_extensions[rank]) == 0))
        rank++;
    return rank;
}

static struct holding holding_of(const struct member *member, struct holding like)
{
    like.placed.name = member->name;
    like.placed.file = member->file;
    like.is_on_host = member->identity.inode != 0;
    like.sheet = NULL;
    return like;
}

static bool is_readable(const struct member *member)
{
    return member->file && !member->problem && !member->is_cd_audio;
}

struct census {
    struct arena *arena;
    const struct members *members;
    struct counted *items;
};

/* NULL for a part that lies in another folder. */
static struct counted *counted_of(const struct census *census, const struct member *part)
{
    const struct member *member = members_find(census->members, part->name);
    return member && member->file == part->file ? &census->items[member - census->members->items]
                                                : NULL;
}

struct claim {
    const struct census *census;
    struct counted *item;
    const struct sheet *sheet;
};

static bool claim_job(struct arena *scratch, void *context, struct error *error)
{
    const struct claim *claim = context;
    struct counted *item = claim->item;
    struct members parts = {0};
    if (!sheet_find_parts(scratch, claim->sheet, &parts, error))
        return false;
    for (size_t i = 0; i < parts.count; i++)
        item->is_private |= parts.items[i].is_private;
    for (size_t i = 0; i < parts.count; i++) {
        struct counted *part = counted_of(claim->census, &parts.items[i]);
        if (!part || (part->container && container_is_sheet(part->container)))
            continue;
        const struct sheet *first = part->holding.sheet;
        item->is_repeat |= i == 0 && first && first->container != claim->sheet->container;
        if (first)
            continue;
        part->holding.sheet = claim->sheet;
        part->is_private |= item->is_private;
        part->is_repeat = true;
        part->container = container_of_part;
    }
    return true;
}

static bool look_at(const struct census *census, struct counted *item, struct error *error)
{
    if (!containers_identify(&item->holding, &item->container, error))
        return false;
    /* A file of a ZIP or 7z shows its damage only once it is read. */
    if (!item->container)
        return error->cause == CAUSE_NONE || error->cause == CAUSE_FOREIGN;
    if (!container_is_sheet(item->container))
        return true;
    struct sheet *sheet = ARENA_NEW(census->arena, struct sheet, 1);
    *sheet = (struct sheet){item->container, item->holding.placed};
    struct arena scratch = {0};
    const bool done = arena_run(&scratch, claim_job, &(struct claim){census, item, sheet}, error);
    arena_free(&scratch);
    return done;
}

struct counted *census_take(struct arena *arena, const struct members *members, struct holding like)
{
    const struct census census = {arena, members, ARENA_NEW(arena, struct counted, members->count)};
    for (size_t i = 0; i < members->count; i++)
        census.items[i] = (struct counted){.holding = holding_of(&members->items[i], like),
                                           .is_private = members->items[i].is_private};
    for (size_t rank = 0; rank <= COUNT_OF(sheet_extensions); rank++) {
        for (size_t i = 0; i < members->count; i++) {
            struct counted *item = &census.items[i];
            struct error error;
            if (is_readable(&members->items[i]) && rank_of(&members->items[i]) == rank &&
                !item->is_repeat && !look_at(&census, item, &error))
                item->problem = arena_copy_error(arena, &error);
        }
    }
    return census.items;
}

struct sheet_search {
    const struct holding *holding;
    const struct source *part;
    struct sheet sheet;
};

static bool names_part_job(struct arena *scratch, void *context, struct error *error)
{
    struct sheet_search *search = context;
    const struct container *container = NULL;
    struct members parts = {0};
    if (!containers_identify(search->holding, &container, error))
        return false;
    const struct sheet sheet = {container, search->holding->placed};
    if (container && container_is_sheet(container) &&
        !sheet_find_parts(scratch, &sheet, &parts, error))
        return false;
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i].file == search->part)
            search->sheet = sheet;
    return true;
}

const struct sheet *census_find_sheet(struct arena *arena, const struct members *members,
                                      const struct holding *part, struct members *parts)
{
    const struct member *own = members_find(members, part->placed.name);
    for (size_t rank = 0; own && rank < COUNT_OF(sheet_extensions); rank++) {
        for (size_t i = 0; i < members->count; i++) {
            const struct member *member = &members->items[i];
            if (!is_readable(member) || rank_of(member) != rank)
                continue;
            const struct holding holding = holding_of(member, *part);
            struct sheet_search search = {&holding, own->file, {0}};
            struct arena scratch = {0};
            struct error error;
            /* A neighbour that cannot be read is more likely another disc's than this one's. */
            const bool done = arena_run(&scratch, names_part_job, &search, &error);
            arena_free(&scratch);
            if (!done && error.cause == CAUSE_MEMORY)
                arena_abandon(arena, &error);
            if (!search.sheet.container)
                continue;
            *members_add(arena, parts, NULL) = *member;
            if (!sheet_find_parts(arena, &search.sheet, parts, &error))
                arena_abandon(arena, &error);
            return ARENA_COPY(arena, &search.sheet, 1);
        }
    }
    return NULL;
}
