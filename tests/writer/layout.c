#include "writer/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum decoy {
    DECOY_ZERO,
    DECOY_NOISE,
    DECOY_CONSTANT,
    DECOY_FLAGS,
    DECOY_COUNTER,
    DECOY_SMALL_CONSTANT,
    DECOY_KINDS
};

void form_start(struct model_writer *writer, struct record_form *form, int size)
{
    *form = (struct record_form){.size = size};
    for (int i = 0; i < size / 4; i++) {
        form->decoys[i] =
            (uint8_t)(rng_chance(&writer->rng, 35) ? DECOY_ZERO
                                                   : rng_range(&writer->rng, 1, DECOY_KINDS - 1));
        form->constants[i] =
            (uint32_t)rng_range(&writer->rng, 1, form->decoys[i] == DECOY_CONSTANT ? 0xFFFFF : 4);
    }
}

void form_reserve(struct record_form *form, int offset, int length)
{
    memset(form->taken + offset, true, (size_t)length);
}

int form_choose(struct model_writer *writer, struct record_form *form, int length, int alignment)
{
    int chosen = -1;
    for (int offset = 0, seen = 0; offset + length <= form->size; offset += alignment)
        if (!memchr(form->taken + offset, true, (size_t)length) &&
            rng_range(&writer->rng, 0, seen++) == 0)
            chosen = offset;
    if (chosen < 0)
        abort();
    form_reserve(form, chosen, length);
    return chosen;
}

/* An erased field is given its place and then freed, so that a decoy shows there. */
static void keep_or_free(const struct model_writer *writer, struct record_form *form,
                         enum field_name field)
{
    if (field == writer->erased)
        memset(form->taken + writer->offsets[field], false, (size_t)writer->widths[field]);
}

void form_add(struct model_writer *writer, struct record_form *form, enum field_name field,
              int width)
{
    writer->offsets[field] = form_choose(writer, form, width, width > 4 ? 2 : width);
    writer->widths[field] = width;
    keep_or_free(writer, form, field);
}

void form_add_list(struct model_writer *writer, struct record_form *form, enum field_name pointer,
                   enum field_name count)
{
    if (is_rough(writer, ROUGH_COUNTS_APART)) {
        form_add(writer, form, pointer, 4);
        form_add(writer, form, count, 1 << rng_range(&writer->rng, 0, 2));
        return;
    }
    writer->offsets[pointer] = form_choose(writer, form, 8, 4);
    writer->offsets[count] = writer->offsets[pointer] + 4;
    writer->widths[pointer] = writer->widths[count] = 4;
    keep_or_free(writer, form, pointer);
    keep_or_free(writer, form, count);
}

uint32_t put_record(struct model_writer *writer, struct bytes *out, struct record_form *form)
{
    const uint32_t at = (uint32_t)out->size;
    for (int i = 0; i < form->size / 4; i++) {
        const uint32_t noise = rng_next(&writer->rng);
        const uint32_t values[DECOY_KINDS] = {0,
                                              noise,
                                              form->constants[i],
                                              noise % 8 << 8,
                                              (uint32_t)form->written,
                                              form->constants[i]};
        put32(out, values[form->decoys[i]]);
    }
    for (int i = 0; i < form->size; i++)
        if (form->taken[i])
            out->data[at + (size_t)i] = 0;
    form->written++;
    return at;
}

bool is_kept(struct model_writer *writer, enum field_name field)
{
    writer->has_erased |= field == writer->erased;
    return field != writer->erased;
}

void set_field(struct model_writer *writer, struct bytes *out, uint32_t record,
               enum field_name field, int64_t value)
{
    if (is_kept(writer, field))
        set_number(out, record + (size_t)writer->offsets[field], writer->widths[field], value);
}

uint32_t begin_array(struct model_writer *writer)
{
    put_align(&writer->out, 4);
    if (is_rough(writer, ROUGH_PADDING) && rng_chance(&writer->rng, 50)) {
        const size_t length = 4 * (size_t)rng_range(&writer->rng, 1, 24);
        if (rng_chance(&writer->rng, 50))
            put_zeros(&writer->out, length);
        else
            put_bytes(&writer->out, rng_bytes(&writer->rng, length));
    }
    return (uint32_t)writer->out.size;
}

struct point native_point(enum model_kind kind, struct point point)
{
    return is_pc(kind) ? (struct point){-point.x * PC_UNIT, -point.y * PC_UNIT, point.z * PC_UNIT}
                       : point;
}

uint32_t put_points(struct model_writer *writer, const struct point *points, int count)
{
    struct bytes *out = &writer->out;
    const uint32_t at = begin_array(writer);
    for (int i = 0; i < count; i++) {
        const struct point p = native_point(writer->design->kind, points[i]);
        const double as_floats[] = {p.x, p.y, p.z, 1};
        const double as_half_pair[] = {i % 2 ? p.z : p.x, i % 2 ? p.x : p.y, i % 2 ? p.y : p.z};
        for (int k = 0; is_pc(writer->design->kind) && k < 4; k++)
            put_float(out, as_floats[k]);
        for (int k = 0; !is_pc(writer->design->kind) && k < 3; k++)
            put16(out, lround(as_half_pair[k]));
    }
    return at;
}

void set_point16(struct bytes *out, size_t at, struct point point)
{
    set_number(out, at, 2, lround(point.x));
    set_number(out, at + 2, 2, lround(point.y));
    set_number(out, at + 4, 2, lround(point.z));
}

void set_matrix(struct bytes *out, size_t at, const struct placed_mesh *placed)
{
    int matrix[9];
    placed_matrix(placed, matrix);
    for (size_t i = 0; i < 9; i++)
        set_number(out, at + 2 * i, 2, matrix[i]);
}
