/* V-Rally 2 PC cars, version 0x12. Every offset here is stated. */
#include "format/pc_pages.h"
#include "format/strips.h"

#include <stdio.h>

enum {
    ROOT_BOX = 4,
    ROOT_MESHES = 0x1C,
    ROOT_RECTANGLES = 0x24,
    ROOT_BYTES = 0x34,
    RECTANGLE_STRIDE = 16
};
enum {
    MESH_POSITIONS = 4,
    MESH_FLAT_NORMALS = 0xC,
    MESH_NORMALS = 0x14,
    MESH_COLOURS = 0x1C,
    MESH_DESCRIPTORS = 0x20,
    MESH_DESCRIPTOR_COUNT = 0x24,
    MESH_BYTES = 0xC8
};
enum { VECTOR_BYTES = 16 };

struct car {
    struct pc_pages *pages;
    struct box bounds;
    size_t unknown_passes;
};

static bool claim_array(struct solver *solver, struct table table, uint32_t stride)
{
    if (table.count && (!table.at || !span_holds(solver->bytes, table.at, table.count, stride)))
        return false;
    solver_claim(solver, table.at, (uint64_t)table.count * stride);
    return true;
}

static bool add_vertices(struct model_job *job, struct car *car, uint32_t mesh,
                         struct strip_vertices *vertices)
{
    struct solver *solver = &job->solver;
    const struct table positions = read_table(solver->bytes, mesh + MESH_POSITIONS);
    const struct table normals = read_table(solver->bytes, mesh + MESH_NORMALS);
    const struct table colours = {span_u32(solver->bytes, mesh + MESH_COLOURS), normals.count};
    if (!claim_array(solver, positions, VECTOR_BYTES) ||
        !claim_array(solver, normals, VECTOR_BYTES))
        return false;
    claim_array(solver, read_table(solver->bytes, mesh + MESH_FLAT_NORMALS), VECTOR_BYTES);
    *vertices = (struct strip_vertices){(uint32_t)job->builder.draft.position_count,
                                        (uint32_t)job->builder.draft.normal_count,
                                        normals.count,
                                        {0}};
    if (claim_array(solver, colours, 4))
        vertices->colours = span_slice(solver->bytes, colours.at, 4 * (uint64_t)colours.count);
    for (uint32_t i = 0; i < positions.count; i++) {
        const struct vec3 position = read_vertex(solver->bytes, VERTICES_FLOAT, positions.at, i);
        builder_position(&job->builder, position);
        if (vec3_is_sane(position))
            box_include(&car->bounds, position);
    }
    for (uint32_t i = 0; i < normals.count; i++)
        builder_normal(&job->builder, read_vertex(solver->bytes, VERTICES_FLOAT, normals.at, i));
    report_count(job->report, "positions", positions.count);
    return true;
}

static bool add_mesh(struct model_job *job, struct car *car, uint32_t mesh, size_t number,
                     struct error *error)
{
    struct solver *solver = &job->solver;
    const struct table descriptors = {span_u32(solver->bytes, mesh + MESH_DESCRIPTORS),
                                      span_u16(solver->bytes, mesh + MESH_DESCRIPTOR_COUNT)};
    struct strip_vertices vertices;
    if (!add_vertices(job, car, mesh, &vertices) ||
        !claim_array(solver, descriptors, STRIP_DESCRIPTOR_BYTES))
        return fail(error, CAUSE_MALFORMED,
                    "the vertices or descriptors of mesh %zu lie outside the resource", number);
    char name[32];
    snprintf(name, sizeof name, "mesh_%02zu", number);
    builder_object(&job->builder, name, HAS_NORMALS | (vertices.colours.size ? HAS_COLOURS : 0));
    report_count(job->report, "descriptors", descriptors.count);
    solver_spend(solver, 4 * (size_t)descriptors.count);
    for (uint32_t i = 0; i < descriptors.count; i++) {
        const struct strips strips =
            strips_read(solver, descriptors.at + i * STRIP_DESCRIPTOR_BYTES, false);
        car->unknown_passes += strips.state == RUN_UNKNOWN;
        if (strips.state == RUN_AUXILIARY)
            report_count(job->report, "auxiliary_passes", 1);
        if (strips.state != RUN_DRAWN)
            continue;
        if (strips.triangles &&
            strips.highest >= span_u32(solver->bytes, mesh + MESH_POSITIONS + 4))
            return fail(error, CAUSE_MALFORMED,
                        "a strip of mesh %zu names vertex %u, which the mesh does not have", number,
                        strips.highest);
        solver_claim(solver, strips.at, strips.bytes);
        strips_add(job, &strips, &vertices,
                   strips.textured
                       ? pc_page_material(job, car->pages, strips.page, strips.triangles)
                       : builder_black(&job->builder));
    }
    return true;
}

/* The order of the box's six numbers is unstated, so only its reach is compared. */
static bool box_agrees(struct span bytes, struct box bounds)
{
    float stated = 0;
    for (uint32_t i = 0; i < 6; i++)
        stated = greater(stated, fabsf(span_f32(bytes, ROOT_BOX + 4 * i)));
    const float found = greater(vec3_largest(bounds.low), vec3_largest(bounds.high));
    return fabsf(found - stated) <= 0.1F * found;
}

static bool decode_car(struct model_job *job, struct error *error)
{
    struct solver *solver = &job->solver;
    struct records meshes;
    if (!model_table(job, "meshes", read_table(solver->bytes, ROOT_MESHES), MESH_BYTES, &meshes,
                     error))
        return false;
    solver_claim(solver, 0, ROOT_BYTES);
    claim_array(solver, read_table(solver->bytes, ROOT_RECTANGLES), RECTANGLE_STRIDE);
    report_layer(job->report, "shape", BASIS_STATED);
    report_layer(job->report, "placement", BASIS_ASSUMED);
    report_count(job->report, "meshes", meshes.count);
    struct car car = {pc_pages_open(job), box_empty(), 0};
    for (size_t i = 0; i < meshes.count; i++)
        if (!add_mesh(job, &car, meshes.at[i], i, error))
            return false;
    strips_settle_uvs(job);
    if (car.unknown_passes) {
        fail(error, CAUSE_MALFORMED,
             "%zu lists of strips have unknown flags or leave the resource, and are left out",
             car.unknown_passes);
        report_gap(job->report, "shape", error);
    }
    report_note(
        job->report,
        "No mesh transform is described, so none is applied: wheels may sit at the origin.");
    if (!box_agrees(solver->bytes, car.bounds))
        report_note(job->report, "The stored box disagrees with the meshes.");
    return true;
}

const struct model_format pc_car_format = {
    .name = "vr2_pc_car",
    .version = 0x12,
    .axes = {.rows = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    .decode = decode_car,
};
