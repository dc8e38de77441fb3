/* Descriptors that have a count for each type of face, and one pointer or one for each. */
#include "model/solve/questions.h"

#include "model/solve/likeness.h"
#include "model/solve/pointers.h"

enum { MOST_KINDS = 8 };

/* The runs of the types that are already known, which most candidates leave where they are. */
struct counting {
    struct claims *targets;
    struct {
        uint32_t at, bytes;
        double weight;
    } known[SAMPLE_RECORDS][MOST_KINDS];
};

struct gain {
    double own, all; /* in the runs of the type that is asked about, and in all runs */
};

/* How much more the runs explain than the known ones, which they replace if `digest` is NULL. */
static struct gain weigh_all_types(struct trial *trial, uint64_t *digest)
{
    struct survey *survey = trial->survey;
    struct counting *counting = trial->notes;
    const struct records *descriptors = &survey->scenery.descriptors;
    const size_t count = min_size(descriptors->count, SAMPLE_RECORDS);
    struct gain gain = {0};
    /* No run covers the start of another descriptor's faces. */
    for (size_t k = 0; k < survey->format->kind_count; k++) {
        const enum field pointer = FACES_OF_TYPE + survey->format->kinds[k].type;
        for (size_t i = 0; place_of(survey->layout, pointer)->width && i < count; i++)
            claim(survey->claims, field_value(survey, pointer, descriptors->at[i]), 1);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < survey->format->kind_count; k++) {
            const struct run run =
                run_of_type(survey, descriptors->at[spread_index(i, count, descriptors->count)],
                            &survey->format->kinds[k]);
            if (run.at == counting->known[i][k].at && run.bytes == counting->known[i][k].bytes)
                continue;
            const bool is_free =
                !run.bytes || claims_are_free(survey->claims, run.at + 1, run.bytes - 1);
            const double weight =
                is_free ? weigh_run(survey, counting->targets, &run) : -0.5 * run.bytes;
            gain.all += weight - counting->known[i][k].weight;
            const enum field asked = trial->question->fields[0];
            const bool is_own = COUNT_OF_TYPE + survey->format->kinds[k].type == (int)asked;
            /* A single face has no neighbour to be like, but the runs behind it speak for it. */
            if (is_own)
                gain.own += is_free && run.count == 1 && run.bytes && new_corners(survey, &run, 0)
                                ? run.bytes
                                : weight;
            if (digest && run.bytes && (is_own || trial->question->fields[2]))
                *digest = digest_add(*digest, (uint64_t)run.at << 32 | run.bytes);
            if (digest)
                continue;
            counting->known[i][k].at = run.at;
            counting->known[i][k].bytes = run.bytes;
            counting->known[i][k].weight = weight;
        }
    }
    return gain;
}

static bool prepare_count(struct trial *trial)
{
    struct counting *counting = trial->notes = ARENA_NEW(trial->survey->arena, struct counting, 1);
    counting->targets = targets_find(trial->survey);
    const size_t mark = trial->survey->claims->length;
    weigh_all_types(trial, NULL);
    claims_undo(trial->survey->claims, mark);
    return trial->survey->scenery.descriptors.count != 0;
}

static bool is_count(enum field field)
{
    return field >= COUNT_OF_TYPE && field < COUNT_OF_TYPE + FACE_TYPES;
}

/* Whether another type has the same pointer, and a count that lies at `from` or later. */
static bool shares_pointer(const struct trial *trial, enum field pointer, uint32_t from)
{
    for (enum field other = FACES_OF_TYPE; other < COUNT_OF_TYPE; other++)
        if (other != pointer && tried(trial, other)->width &&
            places_equal(tried(trial, other), tried(trial, pointer)) &&
            tried(trial, other + FACE_TYPES)->offset >= from)
            return true;
    return false;
}

/* Read as a short, a byte would swallow the next type's count, and so hide that type. */
static bool is_wider_than_others(const struct trial *trial, enum field count)
{
    for (enum field other = COUNT_OF_TYPE; is_count(other); other++)
        if (tried(trial, other)->width == 1 && tried(trial, count)->width == 2)
            return true;
    return false;
}

static uint32_t least_size(const struct survey *survey, enum field count)
{
    const struct face_kind *kind = survey->format->kinds;
    while (COUNT_OF_TYPE + kind->type != (int)count)
        kind++;
    return kind->size ? kind->size : fields[SIZE_OF + RECORD_AUXILIARY].interval;
}

static const char *screen_of_type(struct trial *trial, enum field field)
{
    struct survey *survey = trial->survey;
    const struct records *descriptors = &survey->scenery.descriptors;
    const bool is_size = field == SIZE_OF + RECORD_AUXILIARY;
    const enum field count = is_count(field) ? field
                             : is_size       ? AUXILIARY_COUNT
                                             : field + FACE_TYPES;
    const bool has_count = tried(trial, count)->width != 0;
    bool is_used = false;
    if (is_count(field) && is_wider_than_others(trial, field))
        return "the counts of the other types are single bytes";
    if (is_count(field) && has_count)
        return screen_count(survey, field, !trial->question->has_default);
    if (!has_count)
        return !trial->question->has_default || tried(trial, field)->width ||
                       tried(trial, field)->value
                   ? "a type with no count has no pointer"
                   : NULL;
    for (size_t i = 0; !is_size && i < descriptors->count; i++) {
        const uint64_t faces = field_value(survey, count, descriptors->at[i]);
        const uint32_t at = field_value(survey, field, descriptors->at[i]);
        is_used |= faces != 0;
        if (faces &&
            (at % 2 || !claims_are_free(survey->claims, at, faces * least_size(survey, count))))
            return "it does not point to unexplained data of that length";
    }
    if (is_size || (is_used && count != AUXILIARY_COUNT))
        return NULL;
    /* Where nothing is counted any pointer would do, but another scene may need the right one. */
    if (trial->question->has_default && count != AUXILIARY_COUNT)
        return NULL;
    return is_used && shares_pointer(trial, field, tried(trial, count)->offset)
               ? NULL
               : "it moves no faces";
}

/* What the types add, by their own runs and by putting those after them in their right place. */
static struct evidence judge_count(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const struct records *descriptors = &survey->scenery.descriptors;
    const size_t count = min_size(descriptors->count, SAMPLE_RECORDS);
    const enum field *asked = trial->question->fields;
    struct evidence evidence = {.digest = 1};
    double bytes = 0;
    for (const enum field *field = asked; field < asked + MOST_FIELDS; field++)
        for (size_t i = 0; is_count(*field) && i < descriptors->count; i++)
            bytes += (double)field_value(survey, *field, descriptors->at[i]) *
                     least_size(survey, *field);
    const uint64_t trace = survey->trace;
    if (bytes > 0) {
        const struct gain gain = weigh_all_types(trial, &evidence.digest);
        /* Records that only move other faces into place are of type 8, whatever their size. */
        const double explained = asked[0] == AUXILIARY_COUNT ? gain.all : fmin(gain.all, gain.own);
        /* Lists that lie back to back fit one pointer too, so a pointer of
         * its own breaks the tie. */
        evidence.score = explained - shares_pointer(trial, asked[1], 0) -
                         LEAST_EVIDENCE * bytes * share(count, descriptors->count);
    }
    survey->trace = trace;
    return evidence;
}

struct question count_of_type(const struct face_kind *kind)
{
    const struct question question = {{COUNT_OF_TYPE + kind->type, FACES_OF_TYPE + kind->type},
                                      prepare_count,
                                      screen_of_type,
                                      judge_count,
                                      .is_exact = true,
                                      .is_rare = true,
                                      .has_default = true};
    return kind->size ? question : (struct question){0};
}

struct question count_behind_auxiliary(const struct face_kind *kind)
{
    struct question question = count_of_type(kind);
    memcpy(question.fields + 2, auxiliary_count.fields, 3 * sizeof *question.fields);
    question.has_default = false;
    return question;
}

const struct question auxiliary_count = {
    {AUXILIARY_COUNT, AUXILIARY_COUNT - FACE_TYPES, SIZE_OF + RECORD_AUXILIARY},
    prepare_count,
    screen_of_type,
    judge_count,
    .is_exact = true,
    .is_rare = true,
    .has_default = true};
