/* PlayStation cars of V-Rally 2 and NFS5, version 0x11. No mesh or descriptor field is stated. */
#include "format/models.h"
#include "layout/car_placement.h"

#include <stdio.h>

enum {
    ROOT_BOX = 4,
    ROOT_MESHES = 0x10,
    ROOT_RECTANGLES = 0x18,
    ROOT_CLUTS = 0x20,
    ROOT_MAPPINGS = 0x28,
    ROOT_BYTES = 0x30
};
enum { MESH_BYTES = 0x74, DESCRIPTOR_BYTES = 0x24, TYPE_AUXILIARY = 8 };
enum { PACKET_COLOUR = 4, PACKET_MATERIAL = 14, SHADED_STEP = 12, NEUTRAL = 0x80 };
enum { TYPE_FLAT_QUAD = 5, TYPE_FLAT_TRIANGLE = 6 };

/* Group 0 has a 4-byte tail, which holds only byte indices. Group 1 has twelve. */
static const struct packet_kind kinds[] = {
    {.type = 2,
     .size = 172,
     .corners = 4,
     .group = 1,
     .indices_at = 160,
     .uv_at = 12,
     .uv_step = 8},
    {.type = 3,
     .size = 140,
     .corners = 3,
     .group = 1,
     .indices_at = 128,
     .uv_at = 12,
     .uv_step = 8},
    {.type = 4, .size = 52, .corners = 4, .group = 0, .indices_at = 48},
    {.type = 5, .size = 84, .corners = 4, .group = 0, .indices_at = 80, .uv_at = 12, .uv_step = 8},
    {.type = 6, .size = 68, .corners = 3, .group = 0, .indices_at = 64, .uv_at = 12, .uv_step = 8},
    {.type = 10,
     .size = 196,
     .corners = 4,
     .group = 1,
     .indices_at = 184,
     .uv_at = 12,
     .uv_step = SHADED_STEP},
    {.type = 11,
     .size = 156,
     .corners = 3,
     .group = 1,
     .indices_at = 144,
     .uv_at = 12,
     .uv_step = SHADED_STEP},
};

struct car {
    bool is_nfs5;
    uint32_t mapping_count;
    uint32_t overlay; /* its object */
    size_t ambiguous; /* V-Rally 2 faces that several rectangles contain */
};

static bool find_mappings(struct solver *solver, bool long_records, struct mapping_tables *tables,
                          struct error *why)
{
    (void)why;
    *tables = (struct mapping_tables){
        .mappings = read_table(solver->bytes, ROOT_MAPPINGS),
        .rectangles = read_table(solver->bytes, ROOT_RECTANGLES),
        .cluts = read_table(solver->bytes, ROOT_CLUTS),
        .stride = MAPPING_BYTES_VR2,
    };
    /* The stride that lands on the tables names the game. With one mapping or none, the archive
     * does. */
    const size_t as_vr2 = mappings_landing(solver, tables);
    tables->stride = MAPPING_BYTES_NFS5;
    const size_t as_nfs5 = mappings_landing(solver, tables);
    const bool is_nfs5 = as_nfs5 == as_vr2 ? long_records : as_nfs5 > as_vr2;
    tables->stride = is_nfs5 ? MAPPING_BYTES_NFS5 : MAPPING_BYTES_VR2;
    tables->palette_rule = is_nfs5 ? PALETTE_BY_ADDRESS : PALETTE_BY_POSITION;
    return true;
}

static bool contains(const struct rectangles *rectangles, uint32_t mapping, struct uvs stored,
                     uint32_t slack)
{
    if (mapping >= rectangles->count || !rectangles->items[mapping].width)
        return false;
    const struct rectangle rectangle = rectangles->items[mapping];
    const struct uvs local = uv_localise(stored, rectangle, UV_IN_PAGE);
    for (size_t i = 0; i < local.count; i++)
        if ((uint32_t)local.u[i] >= rectangle.width + slack ||
            (uint32_t)local.v[i] >= rectangle.height + slack)
            return false;
    return true;
}

/* V-Rally 2's own rule is not described: take the hint where its rectangle holds the face, else the
 * first that does. */
static uint32_t find_by_containment(struct model_job *job, struct car *car, uint32_t hint,
                                    struct uvs stored)
{
    const struct rectangles *rectangles = &job->materials.rectangles;
    if (contains(rectangles, hint, stored, 1))
        return hint;
    solver_spend(&job->solver, rectangles->count / 2);
    for (uint32_t slack = 0; slack <= 1; slack++) {
        uint32_t first = NO_INDEX;
        bool several = false;
        for (uint32_t i = 0; i < rectangles->count; i++) {
            if (!contains(rectangles, i, stored, slack))
                continue;
            several |= first != NO_INDEX;
            first = several ? first : i;
        }
        car->ambiguous += several;
        if (first != NO_INDEX)
            return first;
    }
    return NO_INDEX;
}

/* Under a texture 0x80 is neutral. A colour of zero is one that the loader fills in. */
static void shade_corners(struct span packet, const struct packet_kind *kind,
                          struct corner *corners)
{
    const size_t step = kind->uv_step == SHADED_STEP ? SHADED_STEP : 0;
    for (size_t i = 0; i < kind->corners; i++) {
        const size_t at = PACKET_COLOUR + i * step;
        for (size_t k = 0; k < 3 && span_u32(packet, at) << 8; k++)
            corners[i].colour[k] =
                (uint8_t)min_size((size_t)span_u8(packet, at + k) * 255 / NEUTRAL, 255);
    }
}

static uint32_t baked_material(struct model_job *job, struct span packet)
{
    char name[32];
    struct material material = {.name = name, .texture = NO_INDEX};
    memcpy(material.colour, packet.data + PACKET_COLOUR, 3);
    snprintf(name, sizeof name, "colour_%02x%02x%02x", material.colour[0], material.colour[1],
             material.colour[2]);
    solver_spend(&job->solver, job->builder.draft.material_count / 4);
    return builder_material(&job->builder, material);
}

static void add_overlay_face(struct model_job *job, const struct car *car, struct uvs stored,
                             struct corner *corners)
{
    struct scene_builder *builder = &job->builder;
    const uint32_t own = builder->object;
    for (size_t i = 0; i < stored.count; i++) {
        corners[i].u = ((float)stored.u[i] + 0.5F) / PAGE_SIDE;
        corners[i].v = ((float)stored.v[i] + 0.5F) / PAGE_SIDE;
    }
    builder->object = car->overlay;
    builder_face(builder, corners, stored.count,
                 builder_material(builder, (struct material){"runtime_shared_texture", NO_INDEX,
                                                             ALPHA_NONE, UNTEXTURED_GREY, true}));
    builder->object = own;
    report_count(job->report, "overlay_faces", 1);
}

static void add_face(struct model_job *job, struct car *car, const struct packet_kind *kind,
                     struct span packet, struct corner *corners)
{
    const struct rectangles *rectangles = &job->materials.rectangles;
    if (!kind->uv_at) {
        builder_face(&job->builder, corners, kind->corners, builder_black(&job->builder));
        report_count(job->report, "plain_faces", 1);
        return;
    }
    struct uvs uvs = uv_read(packet, kind->uv_at, kind->uv_step, kind->corners);
    uint32_t mapping = span_u16(packet, PACKET_MATERIAL);
    if (!car->is_nfs5 && car->mapping_count)
        mapping = rectangles->count ? find_by_containment(job, car, mapping, uvs) : 0;
    if (mapping < car->mapping_count) {
        if (mapping < rectangles->count)
            uvs = uv_localise(uvs, rectangles->items[mapping], UV_IN_PAGE);
        shade_corners(packet, kind, corners);
        const uint32_t material = model_paint(job, mapping, &uvs, corners);
        builder_face(&job->builder, corners, kind->corners, material);
        report_count(job->report, "local_faces", 1);
    } else if (car->is_nfs5 && (kind->type == TYPE_FLAT_QUAD || kind->type == TYPE_FLAT_TRIANGLE)) {
        builder_face(&job->builder, corners, kind->corners, baked_material(job, packet));
        report_count(job->report, "baked_faces", 1);
    } else {
        add_overlay_face(job, car, uvs, corners);
    }
}

static void add_run(struct model_job *job, const struct run *run, uint32_t first_position,
                    void *context)
{
    report_count(job->report, "faces", run->count);
    for (uint32_t i = 0; i < run->count; i++) {
        struct corner corners[4];
        model_face_corners(run, i, first_position, corners);
        add_face(job, context, run->kind,
                 span_slice(job->solver.bytes, run->at + i * run->kind->size, run->kind->size),
                 corners);
    }
}

/* The box outweighs the look of the shapes, which alone can still give an unplaced model. */
static double judge_vertices(struct solver *solver, const struct mesh_set *set, double shape,
                             void *context)
{
    (void)context;
    const double fit = car_placement_search(solver, set, MESH_BYTES, ROOT_BOX).ballot.best;
    return (shape > 0 || fit > 0.7 ? fit : 0) + 0.2 * shape;
}

static bool decode_car(struct model_job *job, struct error *error)
{
    static const struct mesh_format format = {kinds, COUNT_OF(kinds), TYPE_AUXILIARY,
                                              .judge = judge_vertices};
    static const struct list_shape descriptors = {.name = "mesh.descriptors",
                                                  .stride = DESCRIPTOR_BYTES};
    struct solver *solver = &job->solver;
    struct car car = {.is_nfs5 = job->materials.stride == MAPPING_BYTES_NFS5,
                      .mapping_count = read_table(solver->bytes, ROOT_MAPPINGS).count};
    job->model->format = car.is_nfs5 ? "nfs5_psx_car" : "vr2_psx_car";
    struct records meshes;
    solver_claim(solver, 0, ROOT_BYTES);
    if (!model_table(job, "meshes", read_table(solver->bytes, ROOT_MESHES), MESH_BYTES, &meshes,
                     error))
        return false;
    struct mesh_search *search = ARENA_NEW(solver->scratch, struct mesh_search, 1);
    search->format = &format;
    mesh_search_from(solver, search, meshes, 0, &descriptors, 1);
    if (!mesh_search_finish(solver, search, error))
        return false;
    report_layer(job->report, "shape", BASIS_SOLVED);
    if (!mesh_check_whole(solver, search, error))
        report_gap(job->report, "shape", error);

    const struct car_placement placement =
        car_placement_search(solver, &search->result.set, MESH_BYTES, ROOT_BOX);
    report_layer(job->report, "placement", BASIS_SOLVED);
    job->model->unplaced = !car_placement_decide(solver, &placement, error);
    if (job->model->unplaced)
        report_gap(job->report, "placement", error);

    report_count(job->report, "meshes", meshes.count);
    car.overlay = builder_object(&job->builder, "runtime_shared_overlay", 0);
    for (size_t i = 0; i < search->result.set.mesh_count; i++) {
        const struct mesh *mesh = &search->result.set.meshes[i];
        const struct transform transform = job->model->unplaced
                                               ? transform_of_shift((struct vec3){0})
                                               : car_placement_of(solver, &placement, mesh);
        builder_object(&job->builder, arena_format(solver->scratch, "mesh_%02zu", i), HAS_COLOURS);
        model_add_mesh(job, &search->result.set, mesh, &transform, add_run, &car);
    }
    if (car.ambiguous) {
        report_layer(job->report, "texture", BASIS_ASSUMED);
        report_note(job->report,
                    "%zu faces lie in the rectangles of several materials, and take the first.",
                    car.ambiguous);
    }
    return true;
}

const struct model_format psx_car_format = {
    .name = "psx_car",
    .version = 0x11,
    .axes = {.rows = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}},
    .find_mappings = find_mappings,
    .decode = decode_car,
};
