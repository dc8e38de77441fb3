#include "model/solve/pointers.h"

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

const char *screen_count(struct survey *survey, enum field field, bool must_vary)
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
