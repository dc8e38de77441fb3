/* Where NFS5's props and sprites stand, judged by the stretch of track that owns them. */
#include "model/solve/questions.h"

#include "model/instances.h"
#include "model/objects.h"
#include "model/solve/pointers.h"

struct notes {
    const struct box *bounds; /* for each object */
    struct claims *targets;
};

struct standing_so_far {
    struct vec3 previous;
    double score;
};

static double miss_of(float value, float low, float high)
{
    return greater(0, greater(low - value, value - high));
}

/* Flags in a high byte and counters look like coordinates, but move by
 * whole 256s or hardly at all. */
static bool moves(float from, float to, float size)
{
    return fmodf(to - from, 256) != 0 && fabsf(to - from) > HALVING_MISS * HALVING_MISS * size;
}

/* A reading that is shifted by a field has x or z for the height, or a state word for x or z. */
static void stand(struct standing_so_far *so_far, struct box bounds, struct vec3 p)
{
    const float size = vec3_largest(box_size(bounds));
    if (!box_is_empty(bounds) && moves(so_far->previous.x, p.x, size) &&
        moves(so_far->previous.z, p.z, size))
        so_far->score += closeness(miss_of(p.y, bounds.low.y, bounds.high.y), size) *
                         closeness(miss_of(p.x, bounds.low.x, bounds.high.x) +
                                       miss_of(p.z, bounds.low.z, bounds.high.z),
                                   size / HALVING_MISS / 4);
    so_far->previous = p;
}

static const struct records *instances_of(const struct trial *trial)
{
    return trial->question == &prop_positions     ? &trial->survey->props
           : trial->question == &sprite_positions ? &trial->survey->sprites
                                                  : &trial->survey->billboards;
}

static bool prepare(struct trial *trial)
{
    const struct survey *survey = trial->survey;
    trial->cases = (double)instances_of(trial)->count;
    /* The other fields of the record come first, so that none of their bytes is taken for this. */
    if (trial->cases == 0 ||
        (trial->question == &prop_positions && !is_known(survey->layout, PROP_MATRIX)) ||
        (trial->question == &sprite_positions && !is_known(survey->layout, SPRITE_BILLBOARD)))
        return false;
    struct notes *notes = trial->notes = ARENA_NEW(survey->arena, struct notes, 1);
    notes->bounds = objects_measure(survey);
    notes->targets = trial->question == &sprite_placements ? targets_find(survey) : NULL;
    return true;
}

static struct evidence judge_position(struct trial *trial)
{
    const struct notes *notes = trial->notes;
    const struct records *instances = instances_of(trial);
    const uint32_t offset = tried(trial, trial->question->fields[0])->offset;
    struct standing_so_far so_far = {0};
    spend(trial->survey, 4 * instances->count);
    for (size_t i = 0; i < instances->count; i++)
        stand(&so_far, notes->bounds[instances->parent[i]],
              position_read(trial->survey->bytes, (uint64_t)instances->at[i] + offset));
    return (struct evidence){so_far.score, .digest = 1 + offset};
}

const struct question prop_positions = {{PROP_POSITION}, prepare, .judge = judge_position};
const struct question sprite_positions = {{SPRITE_POSITION}, prepare, .judge = judge_position};

static const char *screen_placements(struct trial *trial, enum field field)
{
    return field == PLACEMENTS
               ? screen_pointer(trial->survey, field, placement_holders(trial->survey))
               : NULL;
}

/* Other lists of points lie near the track too, but only this one ends where its count does. */
static struct evidence judge_placements(struct trial *trial)
{
    struct survey *survey = trial->survey;
    const struct notes *notes = trial->notes;
    const char *misfit = placements_read(survey);
    const struct records *placements = &survey->placements;
    struct standing_so_far so_far = {0};
    size_t lists = 0;
    size_t ending = 0;
    if (misfit)
        return objection(misfit);
    for (size_t i = 0; i < placements->count; i++) {
        const uint32_t next = placements->at[i] + PLACEMENT_BYTES;
        stand(&so_far, notes->bounds[billboard_owner(survey, placements->parent[i])],
              position_read(survey->bytes, placements->at[i]));
        if (i + 1 < placements->count && placements->at[i + 1] == next)
            continue;
        lists++;
        ending += is_boundary(survey, notes->targets, next);
    }
    spend(survey, 4 * placements->count);
    if (placements->count < survey->billboards.count && ending < lists)
        return objection("its lists go on past their counts");
    return (struct evidence){.score = so_far.score * (1 + share(ending, lists))};
}

const struct question sprite_placements = {
    {PLACEMENTS, PLACEMENT_COUNT}, prepare, screen_placements, .judge = judge_placements};
