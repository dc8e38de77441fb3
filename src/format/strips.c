#include "format/strips.h"

enum {
    DESCRIPTOR_STREAM = 0,
    DESCRIPTOR_STRIPS = 4,
    DESCRIPTOR_CORNERS = 6,
    DESCRIPTOR_FLAGS = 8,
    DESCRIPTOR_PAGE = 9
};
enum {
    STRIP_HEADER = 4,
    CORNER_NORMAL = 2,
    CORNER_U = 4,
    CORNER_V = 8,
    PLAIN_CORNER = 4,
    TEXTURED_CORNER = 12
};
enum { FLAGS_PLAIN = 4, FIRST_AUXILIARY = 5, LAST_AUXILIARY = 11 };

static uint32_t corner_bytes(const struct strips *strips)
{
    return strips->textured ? TEXTURED_CORNER : PLAIN_CORNER;
}

struct strips strips_describe(struct span bytes, uint32_t descriptor, bool is_track)
{
    const uint8_t flags = span_u8(bytes, (uint64_t)descriptor + DESCRIPTOR_FLAGS);
    struct strips strips = {
        .state = RUN_UNKNOWN,
        .at = span_u32(bytes, (uint64_t)descriptor + DESCRIPTOR_STREAM),
        .count = span_u16(bytes, (uint64_t)descriptor + DESCRIPTOR_STRIPS),
        .corners = span_u16(bytes, (uint64_t)descriptor + DESCRIPTOR_CORNERS),
        .page = span_u8(bytes, (uint64_t)descriptor + DESCRIPTOR_PAGE),
        .textured = flags == 0 || flags == 2 || flags == 12 || (flags == 1 && is_track),
    };
    if (!strips.count || (flags >= FIRST_AUXILIARY && flags <= LAST_AUXILIARY))
        strips.state = strips.count ? RUN_AUXILIARY : RUN_EMPTY;
    else if (strips.at && (strips.textured || flags == FLAGS_PLAIN))
        strips.state = RUN_DRAWN;
    return strips;
}

struct strips strips_read(struct solver *solver, uint32_t descriptor, bool is_track)
{
    const struct span bytes = solver->bytes;
    struct strips strips = strips_describe(bytes, descriptor, is_track);
    if (strips.state != RUN_DRAWN)
        return strips;
    strips.state = RUN_UNKNOWN;
    uint64_t at = strips.at;
    uint32_t corners_found = 0;
    for (uint32_t i = 0; i < strips.count; i++) {
        const uint32_t corners = span_u16(bytes, at);
        corners_found += corners;
        /* For tracks the sum is the evidence that this is a descriptor at all. */
        if (!span_holds(bytes, at + STRIP_HEADER, corners, corner_bytes(&strips)) ||
            (is_track && corners_found > strips.corners))
            return strips;
        solver_spend(solver, 1 + corners / 4);
        strips.triangles += corners > 2 ? corners - 2 : 0;
        at += STRIP_HEADER;
        for (uint32_t k = 0; k < corners && corners > 2 && !is_track; k++)
            strips.highest = (uint32_t)max_size(
                strips.highest, span_u16(bytes, at + (uint64_t)k * corner_bytes(&strips)));
        at += (uint64_t)corners * corner_bytes(&strips);
    }
    strips.bytes = (uint32_t)(at - strips.at);
    if (!is_track || corners_found == strips.corners)
        strips.state = RUN_DRAWN;
    strips.corners = corners_found;
    return strips;
}

/* Turns each corner into a number, and hands on each triangle of those, wound alike. */
struct expander {
    uint32_t (*corner)(void *context, struct span corner);
    void (*triangle)(void *context, uint32_t a, uint32_t b, uint32_t c);
    void *context;
};

static void expand(struct span bytes, const struct strips *strips, struct expander expander)
{
    uint64_t at = strips->at;
    for (uint32_t i = 0; i < strips->count; i++) {
        const uint32_t corners = span_u16(bytes, at);
        uint32_t last[2] = {0};
        at += STRIP_HEADER;
        for (uint32_t k = 0; corners > 2 && k < corners; k++) {
            const uint32_t next = expander.corner(
                expander.context,
                span_slice(bytes, at + (uint64_t)k * corner_bytes(strips), corner_bytes(strips)));
            /* Replacing the two in turn is what alternates the winding. */
            if (k >= 2)
                expander.triangle(expander.context, last[0], last[1], next);
            last[k % 2] = next;
        }
        at += (uint64_t)corners * corner_bytes(strips);
    }
}

struct face_list {
    struct face *faces;
    uint32_t count;
};

static uint32_t index_of_corner(void *context, struct span corner)
{
    (void)context;
    return span_u16(corner, 0);
}

static void list_face(void *context, uint32_t a, uint32_t b, uint32_t c)
{
    struct face_list *list = context;
    if (a != b && a != c && b != c)
        list->faces[list->count++] =
            (struct face){{(uint16_t)a, (uint16_t)b, (uint16_t)c, (uint16_t)c}};
}

uint32_t strips_faces(struct span bytes, const struct strips *strips, struct face *faces)
{
    struct face_list list = {faces, 0};
    expand(bytes, strips, (struct expander){index_of_corner, list_face, &list});
    return list.count;
}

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
    struct corner corner = {
        .position = vertices->first_position + span_u16(bytes, 0),
        .normal = normal < vertices->normal_count ? vertices->first_normal + normal : NO_INDEX,
        .u = span_f32(bytes, CORNER_U),
        .v = span_f32(bytes, CORNER_V),
        .colour = {255, 255, 255},
    };
    if (span_has(vertices->colours, 4 * (uint64_t)normal, 4))
        memcpy(corner.colour, vertices->colours.data + 4 * (size_t)normal, 3);
    return builder_corner(adding->builder, corner);
}

static bool is_collinear(const struct scene *draft, const struct triangle *triangle)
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
    if (is_collinear(&adding->builder->draft, &(struct triangle){.corners = {a, b, c}}))
        adding->connectors++;
    else
        builder_triangle(adding->builder, a, b, c, adding->material);
}

void strips_add(struct model_job *job, const struct strips *strips,
                const struct strip_vertices *vertices, uint32_t material)
{
    struct adding adding = {&job->builder, vertices, material, 0};
    expand(job->solver.bytes, strips, (struct expander){add_corner, add_triangle, &adding});
    report_count(job->report, "strips", strips->count);
    report_count(job->report, "corners", strips->corners);
    report_count(job->report, "connectors", adding.connectors);
}

void strips_settle_uvs(struct model_job *job)
{
    static const float most_repeats = 8;
    struct scene *draft = &job->builder.draft;
    size_t mapped = 0;
    size_t large = 0;
    for (size_t i = 0; i < draft->corner_count; i++) {
        const float reach = greater(fabsf(draft->corners[i].u), fabsf(draft->corners[i].v));
        mapped += reach > 0;
        large += reach > most_repeats;
    }
    if (2 * large <= mapped)
        return;
    report_note(job->report, "The UVs are stored in texels, to judge by their size.");
    for (size_t i = 0; i < draft->corner_count; i++) {
        draft->corners[i].u /= PAGE_SIDE;
        draft->corners[i].v /= PAGE_SIDE;
    }
}
