#include "tree/folders/containers.h"

#include "archive/disc/disc.h"
#include "archive/disc/ecm.h"
#include "archive/disc/unread.h"
#include "archive/eden/zap.h"
#include "archive/host/bundle.h"
#include "base/limits.h"
#include "base/text.h"

/* Either a wrapper of a disc, or a pair of functions. */
struct container {
    const struct wrapper *wrapper;
    /* Fails with CAUSE_FOREIGN on any other file. */
    bool (*recognise)(struct arena *arena, const struct holding *holding, struct ends ends,
                      struct error *error);
    bool (*open)(struct arena *arena, const struct holding *holding, struct contents *contents,
                 struct error *error);
};

static bool require(bool is_recognised, struct error *error)
{
    error->cause = CAUSE_FOREIGN;
    return is_recognised;
}

static bool is_zap(struct arena *arena, const struct holding *holding, struct ends ends,
                   struct error *error)
{
    (void)arena;
    (void)holding;
    return require(zap_has_magic(ends.head), error);
}

static bool open_zap(struct arena *arena, const struct holding *holding, struct contents *contents,
                     struct error *error)
{
    contents->form = CONTENTS_ZAP;
    return zap_open(arena, holding->placed.file, &contents->catalog, error);
}

static bool is_bundle(struct arena *arena, const struct holding *holding, struct ends ends,
                      struct error *error)
{
    (void)arena;
    (void)holding;
    return require(bundle_has_magic(ends.head) || bundle_ends_split(ends.tail), error);
}

static bool open_bundle(struct arena *arena, const struct holding *holding,
                        struct contents *contents, struct error *error)
{
    return bundle_open(arena, &holding->placed, &contents->catalog, error);
}

static bool open_pak(struct arena *arena, const struct holding *holding, struct contents *contents,
                     struct error *error)
{
    contents->form = CONTENTS_PAK;
    return pak_open(arena, holding->placed.file, holding->ignore_crc, &contents->pak, error);
}

static bool is_pak(struct arena *arena, const struct holding *holding, struct ends ends,
                   struct error *error)
{
    (void)ends;
    return open_pak(arena, holding, &(struct contents){0}, error);
}

static bool is_image(struct arena *arena, const struct holding *holding, struct ends ends,
                     struct error *error)
{
    (void)arena;
    (void)ends;
    bool has_volume = false;
    return disc_has_volume(holding->placed.file, &has_volume, error) && require(has_volume, error);
}

static bool is_ecm(struct arena *arena, const struct holding *holding, struct ends ends,
                   struct error *error)
{
    (void)arena;
    (void)holding;
    return require(ecm_has_magic(ends.head), error);
}

static bool open_image(struct arena *arena, const struct holding *holding,
                       struct contents *contents, struct error *error)
{
    if (holding->sheet) {
        if (disc_open(arena, holding->sheet->container->wrapper, &holding->sheet->placed,
                      &contents->catalog, error))
            return true;
        if (error_is_transient(error))
            return false;
    }
    return disc_open_alone(arena, &holding->placed, &contents->catalog, error);
}

static bool is_unread(struct arena *arena, const struct holding *holding, struct ends ends,
                      struct error *error)
{
    /* In a game folder, a stray download is no fault of the game. */
    return require((holding->is_source || !holding->is_on_host) && unread_recognise(arena, ends),
                   error);
}

static bool refuse_unread(struct arena *arena, const struct holding *holding,
                          struct contents *contents, struct error *error)
{
    (void)contents;
    return unread_refuse(arena, &holding->placed, error);
}

static const struct container image = {NULL, is_image, open_image};
const struct container *const container_of_part = &image;
static const struct container bundle = {NULL, is_bundle, open_bundle};
const struct container *const container_of_bundle = &bundle;

/* Signatures come before what has none, and an image that ends in a table before a lone one. */
static const struct container *const containers[] = {
    &(const struct container){NULL, is_zap, open_zap},
    &bundle,
    &(const struct container){.wrapper = &mds_wrapper},
    &(const struct container){.wrapper = &nrg_wrapper},
    &(const struct container){.wrapper = &chd_wrapper},
    &(const struct container){NULL, is_ecm, open_image},
    &(const struct container){NULL, is_pak, open_pak},
    &image,
    &(const struct container){.wrapper = &cue_wrapper},
    &(const struct container){.wrapper = &ccd_wrapper},
    &(const struct container){.wrapper = &toc_wrapper},
    &(const struct container){NULL, is_unread, refuse_unread},
};

bool container_is_pak(const struct container *container)
{
    return container->open == open_pak;
}

bool container_is_disc(const struct container *container)
{
    return container->wrapper || container_is_image(container);
}

bool container_is_image(const struct container *container)
{
    return container->open == open_image;
}

bool container_is_sheet(const struct container *container)
{
    return container->wrapper && container->wrapper->find_parts;
}

bool container_open(struct arena *arena, const struct container *container,
                    const struct holding *holding, struct contents *contents, struct error *error)
{
    *contents =
        (struct contents){.form = container_is_disc(container) ? CONTENTS_DISC : CONTENTS_FOLDER};
    return container->wrapper
               ? disc_open(arena, container->wrapper, &holding->placed, &contents->catalog, error)
               : container->open(arena, holding, contents, error);
}

/* Remarks may be longer than any head. */
static bool opens_like_a_sheet(struct arena *arena, struct span head)
{
    static const char *const openings[] = {"REM",     "FILE", "TITLE", "PERFORMER",
                                           "CATALOG", "CD_",  "//",    ";"};
    const char *text = text_decode_file(arena, span_slice(head, 0, 256), "CP1252");
    text += strspn(text, " \t\r\n");
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (text_starts_folded(text, openings[i]))
            return true;
    return false;
}

/* In a ZIP or 7z, reading a file's end unpacks all of it. Only a Nero image needs that. */
static bool is_tail_worth_reading(const struct holding *holding)
{
    const size_t length = strlen(holding->placed.name);
    return holding->placed.file->size > ENDS_HEAD_BYTES &&
           (holding->is_on_host ||
            text_compare_folded(holding->placed.name + length - min_size(length, 3), "nrg") == 0);
}

/* Where a read fails, that end is empty. */
static bool read_ends(struct arena *arena, const struct holding *holding, struct ends *ends,
                      struct error *error)
{
    const struct source *file = holding->placed.file;
    struct span got;
    *ends = (struct ends){0};
    if (!source_load(arena, file, 0, min_size(file->size, ENDS_HEAD_BYTES), &got, error))
        return false;
    ends->head = got;
    if (file->size > got.size && file->size <= LIMIT_TEXT_BYTES && opens_like_a_sheet(arena, got)) {
        if (!source_load(arena, file, 0, (size_t)file->size, &got, error))
            return false;
        ends->head = got;
    }
    if (got.size == file->size)
        got = span_from(got, got.size - min_size(got.size, ENDS_TAIL_BYTES));
    else if (!is_tail_worth_reading(holding))
        return true;
    else if (!source_load(arena, file, file->size - ENDS_TAIL_BYTES, ENDS_TAIL_BYTES, &got, error))
        return false;
    ends->tail = got;
    return true;
}

struct identification {
    const struct holding *holding;
    const struct container *found;
};

static bool identify_job(struct arena *arena, void *context, struct error *error)
{
    struct identification *job = context;
    struct ends ends;
    /* The ends reach into a PAK's blocks, whose loss must not cost the others. */
    struct error unread = {0};
    if (!read_ends(arena, job->holding, &ends, &unread) && unread.cause != CAUSE_SYSTEM) {
        *error = unread;
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(containers); i++) {
        const struct container *container = containers[i];
        /* A Nero image whose table could not be read would pass for a lone one. */
        if (container == &image && unread.cause)
            break;
        const bool is_found = container->wrapper
                                  ? require(container->wrapper->recognise(arena, ends), error)
                                  : container->recognise(arena, job->holding, ends, error);
        if (is_found || error->cause != CAUSE_FOREIGN) {
            job->found = container;
            return is_found;
        }
    }
    if (unread.cause)
        *error = unread;
    return !unread.cause;
}

bool containers_identify(const struct holding *holding, const struct container **found,
                         struct error *error)
{
    struct identification job = {holding, NULL};
    struct arena scratch = {0};
    error->cause = CAUSE_NONE;
    const bool done = arena_run(&scratch, identify_job, &job, error);
    arena_free(&scratch);
    *found = job.found;
    return done || !error_is_transient(error);
}

struct part_search {
    const struct sheet *sheet;
    struct members *parts;
};

static bool parts_job(struct arena *arena, void *context, struct error *error)
{
    const struct part_search *search = context;
    return search->sheet->container->wrapper->find_parts(arena, &search->sheet->placed,
                                                         search->parts, error);
}

bool sheet_find_parts(struct arena *arena, const struct sheet *sheet, struct members *parts,
                      struct error *error)
{
    return arena_run(arena, parts_job, &(struct part_search){sheet, parts}, error) ||
           !error_is_transient(error);
}
