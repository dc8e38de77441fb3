/* Road records and their arrays, written from the references' tables. */
#include "writer/model_writer.h"

/* For each slot of the renderer's packet, the stored pair: by direction, then left and right. */
static const int stated_orders[2][2][4] = {{{3, 0, 2, 1}, {2, 1, 3, 0}},
                                           {{0, 3, 1, 2}, {1, 2, 0, 3}}};
static const int corner_of_slot[4] = {0, 2, 1, 3};

struct stream {
    uint32_t uvs, materials;
};

static struct stream put_stream(struct model_writer *writer, const struct chunk_design *chunk,
                                int first_column, int end_column, const int order[4])
{
    struct bytes materials = {0};
    struct stream stream = {.uvs = (uint32_t)writer->out.size};
    for (int step = 0; step < chunk->road.face_count; step++) {
        const int cell = chunk->reversed ? chunk->road.face_count - 1 - step : step;
        const struct face_design *face = &chunk->road.faces[cell];
        const struct material_design *look = &writer->design->art->materials[face->material];
        if (cell % (chunk->columns - 1) < first_column || cell % (chunk->columns - 1) >= end_column)
            continue;
        const size_t at = put_zeros(&writer->out, 8);
        for (int slot = 0; slot < 4; slot++) {
            writer->out.data[at + 2 * (size_t)order[slot]] =
                (uint8_t)(face->u[corner_of_slot[slot]] + writer->layout->uvs_from_page * look->x);
            writer->out.data[at + 2 * (size_t)order[slot] + 1] =
                (uint8_t)(face->v[corner_of_slot[slot]] + writer->layout->uvs_from_page * look->y);
        }
        put8(&materials, face->material);
    }
    if (writer->design->kind == NFS5_TRACK)
        stream.materials = put_bytes(&writer->out, materials);
    return stream;
}

static void put_streams(struct model_writer *writer, const struct chunk_design *chunk,
                        struct stream streams[2])
{
    const int bounds[] = {0, chunk->split, chunk->columns - 1};
    const bool is_nfs5 = writer->design->kind == NFS5_TRACK;
    begin_array(writer);
    if (chunk->twin) {
        const int half = is_nfs5 ? chunk->split == 0 : !chunk->reversed;
        streams[0] = put_stream(writer, chunk, 0, bounds[2], stated_orders[chunk->reversed][half]);
        return;
    }
    for (int i = 0; i < 2; i++) {
        const int half = i ^ chunk->reversed;
        /* In V-Rally 2, only the distance between its streams tells another width's split. */
        if (i && (is_nfs5 || chunk->columns == 9))
            begin_array(writer);
        streams[i] = put_stream(writer, chunk, bounds[half], bounds[half + 1],
                                stated_orders[chunk->reversed][half]);
    }
}

static uint32_t put_pc_uvs(struct model_writer *writer, const struct mesh_design *road)
{
    const uint32_t at = begin_array(writer);
    for (const struct face_design *face = road->faces; face < road->faces + road->face_count;
         face++) {
        const struct material_design *look = &writer->design->art->materials[face->material];
        for (int slot = 0; slot < 4; slot++) {
            put_float(&writer->out, (look->x + face->u[corner_of_slot[slot]] + 0.5) / SIDE);
            put_float(&writer->out, (look->y + face->v[corner_of_slot[slot]] + 0.5) / SIDE);
        }
    }
    return at;
}

struct road_arrays {
    uint32_t positions, colours, materials, surfaces, extra;
    struct stream streams[2];
};

static struct road_arrays put_arrays(struct model_writer *writer, const struct chunk_design *chunk)
{
    const struct mesh_design *road = &chunk->road;
    const enum model_kind kind = writer->design->kind;
    struct bytes *out = &writer->out;
    struct road_arrays arrays = {.positions = put_points(writer, road->points, road->point_count)};
    arrays.colours = begin_array(writer);
    for (int i = 0; i < road->point_count; i++)
        (kind == PC_TRACK ? put32 : put16)(out, writer->design->shade ? *writer->design->shade
                                                : kind == PC_TRACK    ? 0xFFF0F8FF
                                                                      : 0x7BDF);
    arrays.surfaces = put_align(out, 4);
    for (int i = 0; i < road->face_count; i++)
        put8(out, i % 5);
    arrays.materials = begin_array(writer);
    for (int i = 0; kind != NFS5_TRACK && i < road->face_count; i++)
        put16(out, kind == PC_TRACK ? pc_road_entry(writer, road->faces[i].material)
                                    : road->faces[i].material);
    if (kind == NFS5_TRACK)
        arrays.extra = put_bytes(out, rng_bytes(&writer->rng, (size_t)(road->face_count + 3) / 4));
    if (kind == PC_TRACK)
        arrays.extra = put_pc_uvs(writer, road);
    else
        put_streams(writer, chunk, arrays.streams);
    return arrays;
}

static void put_road_record(struct model_writer *writer, const struct chunk_design *chunk,
                            const struct road_arrays *a)
{
    const enum model_kind kind = writer->design->kind;
    const int points = chunk->road.point_count;
    const int64_t pc[] = {a->positions, a->colours, a->materials, 0, a->surfaces, a->extra};
    const int64_t vr2[] = {a->positions,      a->colours,        a->materials, 0,
                           a->streams[0].uvs, a->streams[1].uvs, a->surfaces};
    const int64_t nfs5[] = {
        a->extra,          a->positions,      a->colours,  0,
        a->streams[0].uvs, a->streams[1].uvs, a->surfaces, 0x0101 * (int64_t)chunk->split};
    put_data(&writer->out,
             (const uint8_t[]){(uint8_t)chunk->rows, (uint8_t)chunk->columns,
                               (uint8_t)chunk->road.face_count,
                               (uint8_t)(kind == PC_TRACK ? points : points / 3)},
             4);
    put32(&writer->out, 3 | chunk->reversed << 16);
    for (size_t i = 0; i < (kind == PC_TRACK    ? LENGTH_OF(pc)
                            : kind == VR2_TRACK ? LENGTH_OF(vr2)
                                                : LENGTH_OF(nfs5));
         i++)
        put32(&writer->out, (kind == PC_TRACK ? pc : kind == VR2_TRACK ? vr2 : nfs5)[i]);
}

struct written_table put_roads(struct model_writer *writer, const int *order,
                               struct written_table *streams)
{
    const struct design *design = writer->design;
    const bool is_indirect =
        design->kind == NFS5_TRACK ||
        (design->kind == VR2_TRACK && is_rough(writer, ROUGH_INDIRECT_STREAMS));
    struct road_arrays *arrays = NEW(struct road_arrays, design->chunk_count);
    for (int i = 0; i < design->chunk_count; i++)
        arrays[i] = put_arrays(writer, &design->chunks[order[i]]);
    *streams = (struct written_table){begin_array(writer), 0};
    for (int i = 0; is_indirect && i < 2 * design->chunk_count; i++) {
        struct stream *stream = &arrays[i / 2].streams[i % 2];
        if (!stream->uvs)
            continue;
        stream->uvs = put32(&writer->out, stream->uvs);
        put32(&writer->out, stream->materials);
        streams->count++;
    }
    const struct written_table table = {begin_array(writer), design->chunk_count};
    for (int i = 0; i < design->chunk_count; i++)
        put_road_record(writer, &design->chunks[order[i]], &arrays[i]);
    return table;
}
