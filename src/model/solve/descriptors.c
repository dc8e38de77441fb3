/* What a descriptor says of its faces: one type and count, or a count for each type. */
#include "model/solve/questions.h"

#include "model/runs.h"
#include "model/solve/pointers.h"

enum { ALL_CORNERS = 15, MOST_KINDS = 8 };

/*
 * A car's indices lie at a stated offset, as bytes or as shorts; a track's are not yet known.
 * Returns the corners that differ from those of the face before, as bits; 0 for no proper face.
 */
static unsigned new_corners(const struct survey *survey, const struct run *run, uint32_t face)
{
    const struct face_kind *kind = run->kind;
    const uint32_t at = run->at + face * kind->size;
    unsigned corners = kind->indices_at ? 0 : ALL_CORNERS;
    for (uint8_t width = 1; kind->indices_at && width <= 1 + (kind->indices == TAIL_INDICES);
         width++) {
        const struct place place = {.width = width, .step = width};
        const struct face own = face_read(survey->bytes, kind, &place, at);
        const struct face before = face_read(survey->bytes, kind, &place, at - kind->size);
        for (unsigned i = 0; i < 4 && face_is_proper(own, kind->corners); i++)
            corners |= (unsigned)(own.index[i] != before.index[i]) << i;
    }
    return corners;
}

static unsigned difference(const uint8_t *a, const uint8_t *b, uint32_t length)
{
    unsigned sum = 0;
    for (uint32_t i = 0; i < length; i++) {
        const uint8_t apart = (uint8_t)(a[i] > b[i] ? a[i] - b[i] : b[i] - a[i]);
        sum += apart < INDEX_LEAP ? apart : INDEX_LEAP;
    }
    return sum;
}

/* At the right size, a record is more like the one before than like that one shifted by a word. */
static double likeness_to_last(const struct survey *survey, const struct run *run, uint32_t face)
{
    const uint32_t size = run->kind->size;
    const uint8_t *record = survey->bytes.data + run->at + (size_t)face * size;
    if (run->at < 4)
        return 0;
    const size_t aligned = difference(record, record - size, size);
    const size_t shifted = min_size(difference(record, record - size - 4, size),
                                    difference(record, record - size + 4, size));
    spend(survey, size / 16);
    /* Most bytes of a car's packets never change, so there a narrow lead means less. */
    return aligned >= shifted                                   ? 0
           : run->kind->indices_at && 4 * aligned > 3 * shifted ? 2.0 / 3
                                                                : 1;
}

/* A car's face has its packets once for each of two frame buffers, but for their leading links. */
static bool has_twin_packets(const struct survey *survey, const struct run *run, uint32_t face)
{
    const uint32_t half = run->kind->indices_at / 2U;
    const uint8_t *body = survey->bytes.data + run->at + (size_t)face * run->kind->size + 4;
    return half && memcmp(body, body + half, half - 4) == 0 &&
           memcmp(body, body + 4, half - 8) != 0;
}

/*
 * 1 for a run of faces, and about 0 for other data, of which a third passes by chance. Faces that
 * are read from the wrong start are still alike, but one of their corners never moves.
 */
static double likeness_to_faces(const struct survey *survey, const struct run *run)
{
    const size_t examined = min_size(run->count - 1, TELLING_COUNT);
    double passing = 0;
    unsigned moving = 0;
    for (size_t i = 0; i < examined; i++) {
        const uint32_t face = run->count - 1 - (uint32_t)spread_index(i, examined, run->count - 1);
        const unsigned corners = new_corners(survey, run, face);
        moving |= corners;
        passing += !corners                              ? 0
                   : has_twin_packets(survey, run, face) ? 1
                                                         : likeness_to_last(survey, run, face);
    }
    const double likeness = (3 * passing / (double)examined - 1) / 2;
    return moving == ALL_CORNERS || examined < TELLING_COUNT ? likeness : fmin(likeness, 0);
}

/* The run's bytes if it looks like faces of its type, and more if other data starts at its end. */
static double weigh_run(struct survey *survey, struct claims *targets, const struct run *run)
{
    const bool ends_well =
        targets && run->bytes && is_boundary(survey, targets, (uint64_t)run->at + run->bytes);
    if (run->count == 1 || !run->bytes)
        return (ends_well || (run->bytes && has_twin_packets(survey, run, 0))) &&
                       new_corners(survey, run, 0)
                   ? run->bytes
                   : 0;
    return run->bytes * (likeness_to_faces(survey, run) + (ends_well ? USUAL_PLACE - 1 : 0));
}

double runs_weigh(struct survey *survey)
{
    double weight = 0;
    for (size_t i = 0; i < survey->scenery.run_count; i++)
        weight += weigh_run(survey, NULL, &survey->scenery.runs[i]);
    return weight;
}

static bool prepare_typed(struct trial *trial)
{
    struct records *descriptors = &trial->survey->scenery.descriptors;
    descriptors->count = min_size(descriptors->count, 4 * (size_t)SAMPLE_RECORDS);
    return descriptors->count != 0;
}

/* A quick look at the first few records, which rules out all large numbers and perhaps constants.
 */
static const char *screen_count(struct survey *survey, enum field field, bool must_vary)
{
    const struct records *descriptors = &survey->scenery.descriptors;
    uint32_t highest = 0;
    uint32_t lowest = UINT32_MAX;
    for (size_t i = 0; i < descriptors->count && (i < TELLING_COUNT || lowest == highest); i++) {
        const uint32_t count = field_value(survey, field, descriptors->at[i]);
        highest = (uint32_t)max_size(highest, count);
        lowest = (uint32_t)min_size(lowest, count);
    }
    if ((uint64_t)highest * record_size(survey->layout, RECORD_DESCRIPTOR) / 8 > survey->bytes.size)
        return "it is too large to be a count";
    return (must_vary && lowest == highest) || (!highest && field == DESCRIPTOR_FACE_COUNT)
               ? "it is always the same"
               : NULL;
}

static const char *screen_typed(struct trial *trial, enum field field)
{
    struct survey *survey = trial->survey;
    return field == DESCRIPTOR_FACES ? screen_pointer(survey, field, &survey->scenery.descriptors)
           : field == DESCRIPTOR_FACE_COUNT ? screen_count(survey, field, false)
                                            : NULL;
}

/* Runs may not overlap, so the true type and count explain the most bytes. */
static struct evidence judge_typed(struct trial *trial)
{
    struct survey *survey = trial->survey;
    struct evidence evidence = {.objection = runs_read(survey, &survey->scenery)};
    for (size_t i = 0; !evidence.objection && i < survey->scenery.run_count; i++) {
        const struct run *run = &survey->scenery.runs[i];
        const bool is_counted =
            run->bytes && !run->is_shared &&
            (new_corners(survey, run, run->count - 1) || new_corners(survey, run, run->count / 2));
        evidence.score += is_counted ? run->bytes : run->state == RUN_AUXILIARY;
        evidence.digest = digest_add(evidence.digest, (uint64_t)run->at << 32 | run->bytes);
    }
    return evidence;
}

const struct question typed_descriptors = {
    {DESCRIPTOR_FACES, DESCRIPTOR_FACE_COUNT, DESCRIPTOR_TYPE},
    prepare_typed,
    screen_typed,
    judge_typed,
    .is_exact = true};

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
        /* Lists that lie back to back fit one pointer too, so a pointer of its own breaks the tie.
         */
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
