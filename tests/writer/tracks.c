/* The groups, objects and roots of the three track formats. */
#include "writer/instances.h"

#include <math.h>
#include <string.h>

enum { ROOT_BYTES = 0x4C };

struct track_writer {
    struct model_writer *writer;
    int *road_of_chunk;
    uint32_t (*groups_of_chunk)[2];
    struct written_table groups, roads, streams, objects;
};

/* A chunk has two groups, with its first mesh in one and the rest in the other; a twin stage has
 * one. */
static void put_scenery(struct track_writer *track)
{
    struct model_writer *writer = track->writer;
    const struct design *design = writer->design;
    struct bytes groups = {0};
    for (int number = 0; number < design->chunk_count; number++) {
        const struct chunk_design *chunk = &design->chunks[number];
        const struct mesh_data *data[MOST_PARTS] = {0};
        const int bounds[] = {0, chunk->twin ? chunk->scenery_count : 1, chunk->scenery_count};
        for (int i = 0; i < chunk->scenery_count; i++)
            data[i] = put_mesh_data(writer, chunk->scenery[i], chunk->sprites,
                                    i ? 0 : chunk->sprite_count);
        for (int group = 0; group < 2 && bounds[group] < chunk->scenery_count; group++) {
            const int count = bounds[group + 1] - bounds[group];
            const uint32_t list = begin_array(writer);
            if (design->kind == PC_TRACK)
                put32(&writer->out, writer->layout->erased == GROUP_COUNT ? 0 : count);
            for (int i = bounds[group]; i < bounds[group + 1]; i++)
                put_mesh_record(writer, data[i]);
            const uint32_t record = put_record(writer, &groups, GROUP_FORM);
            set_field(writer, &groups, record, GROUP_MESHES, list);
            set_field(writer, &groups, record, GROUP_COUNT, count);
            track->groups_of_chunk[number][group] = record + 1;
            track->groups.count++;
        }
    }
    track->groups.at = begin_array(writer);
    put_bytes(&writer->out, groups);
    for (int i = 0; i < 2 * design->chunk_count; i++)
        if (track->groups_of_chunk[i / 2][i % 2])
            track->groups_of_chunk[i / 2][i % 2] += track->groups.at - 1;
}

static void set_boxes(struct bytes *out, size_t record, const struct chunk_design *chunk,
                      int padding)
{
    struct point low = chunk->road.points[0];
    struct point high = low;
    for (int part = -1; part < chunk->scenery_count; part++) {
        const struct mesh_design *mesh = part < 0 ? &chunk->road : chunk->scenery[part];
        for (const struct point *p = mesh->points; p < mesh->points + mesh->point_count; p++) {
            low = (struct point){fmin(low.x, p->x), fmin(low.y, p->y), fmin(low.z, p->z)};
            high = (struct point){fmax(high.x, p->x), fmax(high.y, p->y), fmax(high.z, p->z)};
        }
    }
    const double spare = round((high.x - low.x) * padding / 100);
    low = (struct point){low.x - spare, low.y - spare, low.z - spare};
    high = (struct point){high.x + spare, high.y + spare, high.z + spare};
    const double local[] = {low.x, high.y, high.x, low.y, low.z, high.z};
    const double world[] = {low.x + chunk->origin.x, low.z + chunk->origin.z,
                            high.x + chunk->origin.x, high.z + chunk->origin.z};
    for (size_t i = 0; i < LENGTH_OF(local); i++)
        set_number(out, record + 0x40 + 2 * i, 2, lround(local[i]));
    for (size_t i = 0; i < LENGTH_OF(world); i++)
        set32(out, record + 0x4C + 4 * i, lround(world[i]));
}

static void put_object(struct track_writer *track, int number,
                       const struct instance_lists *instances)
{
    struct model_writer *writer = track->writer;
    const enum model_kind kind = writer->design->kind;
    const struct chunk_design *chunk = &writer->design->chunks[number];
    const uint32_t *groups = track->groups_of_chunk[number];
    const struct point origin = native_point(kind, chunk->origin);
    const double place[] = {origin.x, origin.y, origin.z, 1};
    const int64_t road =
        track->roads.at + (int64_t)track->road_of_chunk[number] * (kind == PC_TRACK    ? 0x20
                                                                   : kind == VR2_TRACK ? 0x24
                                                                                       : 0x28);
    struct bytes *out = &writer->out;
    const uint32_t record = put_record(writer, out, OBJECT_FORM);
    if (kind != NFS5_TRACK)
        set_field(writer, out, record, OBJECT_ROAD, road);
    if (kind == VR2_TRACK) {
        set_field(writer, out, record, OBJECT_GROUP_1, groups[0]);
        if (groups[1])
            set_field(writer, out, record, OBJECT_GROUP_2, groups[1]);
        set_boxes(out, record, chunk, writer->layout->box_padding);
        return;
    }
    set32(out, record + (kind == PC_TRACK ? 0xC : 8), groups[0]);
    set32(out, record + (kind == PC_TRACK ? 0x10 : 0xC), groups[1]);
    if (kind == PC_TRACK) {
        for (size_t i = 0; i < 4; i++)
            set_float(out, record + 0x18 + 4 * i, place[i]);
        memcpy(out->data + record + 0xEC, writer_format("chunk %02d", number % 100), 9);
        return;
    }
    set32(out, record + 4, number);
    set32(out, record + 0x20, road);
    for (size_t i = 0; i < 3; i++)
        set32(out, record + 0x24 + 4 * i, lround(place[i]));
    set_instance_lists(writer, record, chunk, &instances[number]);
}

static void set_root(struct model_writer *writer, const struct written_table tables[ROOT_TABLES])
{
    const struct written_layout *layout = writer->layout;
    begin_array(writer);
    set32(&writer->out, 0, 1 | layout->version << 16);
    for (int i = 0; i < ROOT_TABLES; i++) {
        set32(&writer->out, (size_t)layout->root_pointers[i], tables[i].at);
        set32(&writer->out, (size_t)layout->root_counts[i], tables[i].count);
    }
}

static void finish_pc_track(const struct track_writer *track)
{
    const struct written_table materials = put_pc_materials(track->writer);
    const struct written_table tables[ROOT_TABLES] = {track->groups, track->roads, track->objects,
                                                      materials,
                                                      put_pc_road_map(track->writer, materials)};
    set_root(track->writer, tables);
}

static struct written_table unless_erased(struct model_writer *writer, enum field_name field,
                                          struct written_table table)
{
    return writer->design->kind != VR2_TRACK || is_kept(writer, field)
               ? table
               : (struct written_table){0, table.count};
}

void write_track(struct model_writer *writer)
{
    const struct design *design = writer->design;
    const int count = design->chunk_count;
    struct track_writer track = {.writer = writer,
                                 .road_of_chunk = NEW(int, count),
                                 .groups_of_chunk =
                                     writer_alloc(sizeof(uint32_t[2]) * (size_t)count)};
    put_zeros(&writer->out, ROOT_BYTES);
    const struct material_tables tables =
        design->kind == PC_TRACK ? (struct material_tables){0} : put_psx_materials(writer);
    int *order = NEW(int, count);
    for (int i = 0; i < count; i++)
        order[i] = i;
    rng_shuffle(&writer->rng, order, is_rough(writer, ROUGH_ROADS_SHUFFLED) ? count : 0);
    for (int i = 0; i < count; i++)
        track.road_of_chunk[order[i]] = i;
    track.roads = put_roads(writer, order, &track.streams);
    put_scenery(&track);
    const struct instance_lists *instances =
        design->kind == NFS5_TRACK ? put_instances(writer) : NULL;
    const struct written_table pool = {begin_array(writer),
                                       (int)writer->descriptor_pool.size /
                                           writer->layout->forms[DESCRIPTOR_FORM].size};
    put_bytes(&writer->out, writer->descriptor_pool);
    for (int i = 0; i < writer->patch_count; i++)
        set32(&writer->out, writer->patches[i], get32(writer->out, writer->patches[i]) + pool.at);
    track.objects = (struct written_table){begin_array(writer), count};
    for (int i = 0; i < count; i++)
        put_object(&track, i, instances);

    if (design->kind == PC_TRACK) {
        finish_pc_track(&track);
        return;
    }
    const struct written_table root[ROOT_TABLES] = {
        [DESCRIPTOR_TABLE] = pool,
        [GROUP_TABLE] = unless_erased(writer, ROOT_GROUPS, track.groups),
        [STREAM_TABLE] = track.streams,
        [ROAD_TABLE] = unless_erased(writer, ROOT_ROADS, track.roads),
        [OBJECT_TABLE] = track.objects,
        [RECTANGLE_TABLE] = tables.rectangles,
        [CLUT_TABLE] = tables.cluts,
        [MAPPING_TABLE] = unless_erased(writer, ROOT_MAPPINGS, tables.mappings),
    };
    set_root(writer, root);
}
