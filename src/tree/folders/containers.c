#include "tree/folders/containers.h"

#include "archive/disc/cue.h"
#include "archive/disc/iso.h"
#include "archive/eden/zap.h"

/* Enough for the remarks that may come before a cue sheet's first track. */
enum { HEAD_BYTES = 8192 };

static bool is_chd(struct arena *arena, struct span head)
{
    (void)arena;
    return span_matches(head, 0, "MComprHD", 8);
}

static bool refuse_chd(struct arena *arena, const struct holding *holding,
                       struct contents *contents, struct error *error)
{
    (void)contents;
    /* Quoted for a shell, so that the command can be pasted whatever the name holds. */
    char *const quoted = ARENA_NEW(arena, char, 4 * strlen(holding->name) + 1);
    char *end = quoted;
    for (const char *c = holding->name; *c; c++)
        end = *c == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, c, 1);
    return fail(error, CAUSE_FOREIGN,
                "a CHD image is not read; convert it with: chdman extractcd -i '%s' -o disc.cue",
                quoted);
}

static bool is_zap(struct arena *arena, struct span head)
{
    (void)arena;
    return zap_has_magic(head);
}

static bool open_zap(struct arena *arena, const struct holding *holding, struct contents *contents,
                     struct error *error)
{
    return zap_open(arena, holding->file, &contents->catalog, error);
}

static bool open_pak(struct arena *arena, const struct holding *holding, struct contents *contents,
                     struct error *error)
{
    return pak_open(arena, holding->file, holding->ignore_crc, &contents->pak, error);
}

static bool open_iso(struct arena *arena, const struct holding *holding, struct contents *contents,
                     struct error *error)
{
    return iso_open(arena, holding->file, holding->name, &contents->catalog, error);
}

static bool open_cue(struct arena *arena, const struct holding *holding, struct contents *contents,
                     struct error *error)
{
    return cue_open(arena, holding->file, holding->beside, &contents->catalog, error);
}

static const struct container containers[] = {
    {is_chd, refuse_chd, NULL},
    {is_zap, open_zap, NULL},
    {NULL, open_pak, NULL},
    {NULL, open_iso, NULL},
    {cue_is_sheet, open_cue, cue_find_parts},
};

struct identification {
    const struct holding *holding;
    const struct container *found;
    bool has_private_part;
};

static bool identify_job(struct arena *arena, void *context, struct error *error)
{
    struct identification *job = context;
    uint8_t bytes[HEAD_BYTES];
    struct span head;
    /* The head reaches into a PAK's first blocks, whose loss must not cost the others. */
    struct error unread = {0};
    if (!source_peek(job->holding->file, 0, bytes, sizeof bytes, &head, &unread))
        head.size = 0;
    if (unread.cause && unread.cause != CAUSE_SYSTEM) {
        *error = unread;
        return false;
    }
    for (const struct container *container = containers;
         container < containers + COUNT_OF(containers); container++) {
        struct contents contents;
        const bool is_found = container->recognise
                                  ? container->recognise(arena, head)
                                  : container->open(arena, job->holding, &contents, error);
        if (is_found || (!container->recognise && error->cause != CAUSE_FOREIGN)) {
            job->found = container;
            return is_found;
        }
    }
    if (unread.cause)
        *error = unread;
    return !unread.cause;
}

static bool parts_job(struct arena *arena, void *context, struct error *error)
{
    struct identification *job = context;
    struct members parts = {0};
    if (!job->found->find_parts(arena, job->holding->file, job->holding->beside, &parts, error))
        return false;
    for (size_t i = 0; i < parts.count; i++)
        job->has_private_part |= parts.items[i].is_private;
    return true;
}

/* Fails only on a transient error. */
static bool run(arena_job *work, struct identification *job, struct error *error)
{
    struct arena scratch = {0};
    error->cause = CAUSE_NONE;
    const bool done = arena_run(&scratch, work, job, error);
    arena_free(&scratch);
    return done || !error_is_transient(error);
}

bool containers_identify(const struct holding *holding, const struct container **found,
                         struct error *error)
{
    struct identification job = {holding, NULL, false};
    const bool done = run(identify_job, &job, error);
    *found = job.found;
    return done;
}

bool containers_check_parts(const struct holding *holding, const struct container *container,
                            bool *is_private, struct error *error)
{
    struct identification job = {holding, container, false};
    const bool done = !container->find_parts || run(parts_job, &job, error);
    *is_private |= job.has_private_part;
    return done;
}
