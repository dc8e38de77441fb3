#include "model/solve/pointers.h"

bool could_be_pointer(struct survey *survey, uint32_t word)
{
    return word % 2 == 0 && claims_are_free(survey->claims, word, 1);
}

const char *screen_pointer(struct survey *survey, enum field field, const struct records *records)
{
    size_t filled = 0;
    size_t pointing = 0;
    for (size_t i = 0; i < records->count && filled < SAMPLE_RECORDS; i++) {
        const uint32_t word = field_value(survey, field, records->at[i]);
        filled += word != 0;
        pointing += could_be_pointer(survey, word);
    }
    return pointing && 2 * pointing >= filled ? NULL : "it does not point to unexplained data";
}

static void add_targets(const struct survey *survey, struct claims *targets,
                        const struct records *records, enum record record)
{
    for (size_t i = 0; i < records->count; i++)
        for (uint32_t offset = 0; offset < record_size(survey->layout, record); offset += 4)
            claim(targets, span_u32(survey->bytes, (uint64_t)records->at[i] + offset), 1);
}

struct claims *targets_find(const struct survey *survey)
{
    struct claims *targets = claims_new(survey->arena, survey->bytes);
    add_targets(survey, targets, &survey->objects, RECORD_OBJECT);
    add_targets(survey, targets, &survey->groups, RECORD_GROUP);
    add_targets(survey, targets, &survey->scenery.meshes, RECORD_MESH);
    add_targets(survey, targets, &survey->scenery.descriptors, RECORD_DESCRIPTOR);
    return targets;
}

bool is_boundary(struct survey *survey, struct claims *targets, uint64_t at)
{
    return !claims_are_free(survey->claims, at, 1) || !claims_are_free(targets, at, 1);
}
