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
