#include "writer/layout_chooser.h"

#include <stdlib.h>
#include <string.h>

void form_start(struct chooser *chooser, enum form_name form, int size)
{
    struct record_form *record = &chooser->layout->forms[form];
    struct rng *rng = &chooser->rng;
    record->size = size;
    for (int i = 0; i < size / 4; i++) {
        record->decoys[i] =
            (uint8_t)(rng_chance(rng, 35) ? DECOY_ZERO : rng_range(rng, 1, DECOY_KINDS - 1));
        record->constants[i] =
            (uint32_t)rng_range(rng, 1, record->decoys[i] == DECOY_CONSTANT ? 0xFFFFF : 4);
    }
}

void form_reserve(struct chooser *chooser, enum form_name form, int offset, int length)
{
    memset(chooser->layout->forms[form].taken + offset, true, (size_t)length);
}

int form_choose(struct chooser *chooser, enum form_name form, int length, int alignment)
{
    const struct record_form *record = &chooser->layout->forms[form];
    int chosen = -1;
    for (int offset = 0, seen = 0; offset + length <= record->size; offset += alignment)
        if (!memchr(record->taken + offset, true, (size_t)length) &&
            rng_range(&chooser->rng, 0, seen++) == 0)
            chosen = offset;
    if (chosen < 0)
        abort();
    form_reserve(chooser, form, chosen, length);
    return chosen;
}

void form_add_at(struct chooser *chooser, enum form_name form, enum field_name field, int offset,
                 int width)
{
    form_reserve(chooser, form, offset, width);
    chooser->layout->fields[field] = (struct field_place){form, offset, width};
}

void form_add(struct chooser *chooser, enum form_name form, enum field_name field, int width)
{
    const int offset = form_choose(chooser, form, width, width > 4 ? 2 : width);
    form_add_at(chooser, form, field, offset, width);
}

void form_add_list(struct chooser *chooser, enum form_name form, enum field_name pointer,
                   enum field_name count)
{
    if (chooser->layout->rough & ROUGH_COUNTS_APART) {
        form_add(chooser, form, pointer, 4);
        form_add(chooser, form, count, 1 << rng_range(&chooser->rng, 0, 2));
        return;
    }
    const int offset = form_choose(chooser, form, 8, 4);
    form_add_at(chooser, form, pointer, offset, 4);
    form_add_at(chooser, form, count, offset + 4, 4);
}
