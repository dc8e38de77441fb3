#include "model/read/pc_strips.h"

struct adding {
    struct scene_builder *builder;
    const struct strip_vertices *vertices;
    uint32_t material;
    size_t connectors;
};

static uint32_t add_corner(void *context, struct span bytes)
{
    const struct adding *adding = context;
    const struct strip_vertices *vertices = adding->vertices;
    const uint32_t normal = span_u16(bytes, CORNER_NORMAL);
    struct corner *corner = builder_corner(adding->builder);
    *corner = (struct corner){
        .position = vertices->first_position + span_u16(bytes, CORNER_POSITION),
        .normal = normal < vertices->normal_count ? vertices->first_normal + normal : NO_INDEX,
        .u = span_f32(bytes, CORNER_U),
        .v = span_f32(bytes, CORNER_V),
        .colour = {255, 255, 255},
    };
    if (span_has(vertices->colours, 4 * (uint64_t)normal, 4))
        memcpy(corner->colour, vertices->colours.data + 4 * (size_t)normal, 3);
    return (uint32_t)(corner - adding->builder->draft.corners);
}

static bool is_connector(const struct scene *draft, const struct triangle *triangle)
{
    struct vec3 p[3];
    for (size_t i = 0; i < 3; i++) {
        if (draft->corners[triangle->corners[i]].position >= draft->position_count)
            return true; /* Only a connector can name a vertex that no face does. */
        p[i] = scene_point(draft, triangle, i);
    }
    const struct vec3 normal = face_normal(p[0], p[1], p[2]);
    const struct vec3 first = vec3_sub(p[1], p[0]);
    const struct vec3 second = vec3_sub(p[2], p[0]);
    /* A sine of a millionth is what rounding to floats leaves of a straight line. */
    return vec3_is_sane(first) && vec3_is_sane(second) &&
           vec3_dot(normal, normal) <= 1e-12 * vec3_dot(first, first) * vec3_dot(second, second);
}

static void add_triangle(void *context, uint32_t a, uint32_t b, uint32_t c)
{
    struct adding *adding = context;
    if (is_connector(&adding->builder->draft, &(struct triangle){.corners = {a, b, c}}))
        adding->connectors++;
    else
        builder_triangle(adding->builder, a, b, c, adding->material);
}

void strips_add(struct reading *reading, struct strips strips,
                const struct strip_vertices *vertices, uint32_t material)
{
    strips_measure(reading->survey, &strips);
    struct adding adding = {&reading->builder, vertices, material, 0};
    strips_expand(reading->survey->bytes, &strips,
                  (struct expander){add_corner, add_triangle, &adding});
    report_count(reading->report, "strips", strips.count);
    report_count(reading->report, "corners", strips.corners);
    report_count(reading->report, "connectors", adding.connectors);
}

void strips_settle_uvs(struct reading *reading)
{
    struct scene *draft = &reading->builder.draft;
    size_t mapped = 0;
    size_t large = 0;
    for (size_t i = 0; i < draft->corner_count; i++) {
        const float reach = greater(fabsf(draft->corners[i].u), fabsf(draft->corners[i].v));
        mapped += reach > 0;
        large += reach > MOST_REPEATS;
    }
    if (2 * large <= mapped)
        return;
    report_note(reading->report, "The UVs are stored in texels, to judge by their size.");
    for (size_t i = 0; i < draft->corner_count; i++) {
        draft->corners[i].u /= PAGE_SIDE;
        draft->corners[i].v /= PAGE_SIDE;
    }
}
