#include "model/read/psx_track.h"

#include "model/read/gaps.h"

/* Where no material can be drawn at all, that is the reason to give. */
static uint32_t leave_bare(struct reading *reading, const struct error *why)
{
    reading_bare_faces(reading, reading->tiles ? why : &reading->why_no_tile, 1);
    return builder_untextured(&reading->builder);
}

static uint32_t paint_cell(struct reading *reading, const struct road *road,
                           const struct road_paint *paint, uint32_t cell, struct corner *corners,
                           void *context)
{
    (void)context;
    struct error why;
    struct uvs local;
    if (!fields_are_known(reading->survey->layout, ROAD_STREAMS, ROAD_UVS, &why))
        return leave_bare(reading, &why);
    if (!paint->uvs[0]) {
        fail(&why, CAUSE_MALFORMED, "the UV streams of a road do not match its number of cells");
        return leave_bare(reading, &why);
    }
    const uint32_t mapping = psx_cell_read(reading->survey, road, paint, cell, &local);
    return reading_paint(reading, mapping, &local, corners);
}

uint32_t psx_paint_face(struct reading *reading, enum field field, uint32_t face,
                        uint32_t descriptor, struct corner *corners)
{
    struct survey *survey = reading->survey;
    struct error why;
    if (!fields_are_known(survey->layout, field, field + 1, &why))
        return leave_bare(reading, &why);
    const uint32_t mapping = face_material(survey, field, face, descriptor);
    const struct uvs local = face_uvs(survey, field + 1, face, rectangle_of(survey, mapping));
    return reading_paint(reading, mapping, &local, corners);
}

static void add_run(struct reading *reading, const struct run *run, uint32_t first_position,
                    void *context)
{
    (void)context;
    const struct face_kind *kind = run->kind;
    report_count(reading->report, "faces", run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        struct corner corners[4];
        face_corners(run, i, first_position, corners);
        const uint32_t material = psx_paint_face(reading, kind->material, run->at + i * kind->size,
                                                 run->descriptor, corners);
        builder_face(&reading->builder, corners, kind->corners, material);
    }
}

const struct track_painter psx_painter = {.paint_cell = paint_cell, .add_run = add_run};
