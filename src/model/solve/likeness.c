#include "model/solve/likeness.h"

#include "model/solve/pointers.h"

enum { ALL_CORNERS = 15 };

unsigned new_corners(const struct survey *survey, const struct run *run, uint32_t face)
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
    uint16_t sum = 0;
    for (uint32_t i = 0; i < length; i++) {
        const uint8_t high = a[i] > b[i] ? a[i] : b[i];
        const uint8_t low = a[i] > b[i] ? b[i] : a[i];
        const uint8_t apart = (uint8_t)(high - low);
        sum += apart < INDEX_LEAP ? apart : (uint8_t)INDEX_LEAP;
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

double weigh_run(struct survey *survey, struct claims *targets, const struct run *run)
{
    const bool ends_well =
        targets && run->bytes && is_boundary(survey, targets, (uint64_t)run->at + run->bytes);
    if (!run->bytes || (run->count == 1 && !new_corners(survey, run, 0)))
        return 0;
    /* With nothing to tell by, a single face makes up for nearly all that it costs, and no more. */
    if (run->count == 1)
        return run->bytes * (ends_well || has_twin_packets(survey, run, 0)
                                 ? 1
                                 : (1 - STRAY_SHARE) * LEAST_EVIDENCE);
    return run->bytes * (likeness_to_faces(survey, run) + (ends_well ? USUAL_PLACE - 1 : 0));
}

double runs_weigh(struct survey *survey)
{
    double weight = 0;
    for (size_t i = 0; i < survey->scenery.run_count; i++)
        weight += weigh_run(survey, NULL, &survey->scenery.runs[i]);
    return weight;
}
