#include "writer/model_writer.h"

#include <math.h>

uint32_t put_record(struct model_writer *writer, struct bytes *out, enum form_name form)
{
    const struct record_form *record = &writer->layout->forms[form];
    const uint32_t at = (uint32_t)out->size;
    const uint32_t number = writer->records_written[form]++;
    for (int i = 0; i < record->size / 4; i++) {
        const uint32_t noise = rng_next(&writer->rng);
        const uint32_t values[DECOY_KINDS] = {
            [DECOY_NOISE] = noise,
            [DECOY_CONSTANT] = record->constants[i],
            [DECOY_FLAGS] = noise % 8 << 8,
            [DECOY_COUNTER] = number,
            [DECOY_SMALL_CONSTANT] = record->constants[i],
        };
        put32(out, values[record->decoys[i]]);
    }
    for (int i = 0; i < record->size; i++)
        if (record->taken[i])
            out->data[at + (size_t)i] = 0;
    return at;
}

bool is_kept(struct model_writer *writer, enum field_name field)
{
    writer->has_erased |= field == writer->layout->erased;
    return field != writer->layout->erased;
}

void set_field(struct model_writer *writer, struct bytes *out, uint32_t record,
               enum field_name field, int64_t value)
{
    if (is_kept(writer, field))
        set_number(out, field_at(writer, record, field), writer->layout->fields[field].width,
                   value);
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
