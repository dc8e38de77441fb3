/* The groups, objects and roots of the three track formats. */
#include "writer/instances.h"

#include <math.h>
#include <string.h>

enum { ROOT_BYTES = 0x4C, ROOT_PAIRS = 9 };

struct table {
    uint32_t at;
    int count;
};

struct track_writer {
    struct model_writer *writer;
    int *road_of_chunk;
    uint32_t (*groups_of_chunk)[2];
    struct table groups, roads, streams, objects;
};

static void choose_forms(struct model_writer *writer)
{
    const enum model_kind kind = writer->design->kind;
    struct record_form *object = &writer->object;
    const int nfs5_stride = 4 * rng_range(&writer->rng, 2, 4);
    choose_mesh_forms(writer,
                      kind == PC_TRACK    ? 0x28
                      : kind == VR2_TRACK ? 0x20
                                          : 0x24,
                      kind == PC_TRACK    ? 16
                      : kind == VR2_TRACK ? 8
                                          : nfs5_stride);
    form_start(writer, &writer->group, kind == NFS5_TRACK ? 4 * rng_range(&writer->rng, 2, 4) : 16);
    form_add_list(writer, &writer->group, GROUP_MESHES, GROUP_COUNT);
    form_start(writer, object, kind == PC_TRACK ? 0x128 : kind == VR2_TRACK ? 0xF4 : 0x1A0);
    form_reserve(object,
                 kind == PC_TRACK    ? 0xC
                 : kind == VR2_TRACK ? 0x40
                                     : 4,
                 kind == NFS5_TRACK ? 0x2C : 0x1C);
    form_reserve(object, kind == PC_TRACK ? 0xEC : 0xAC,
                 kind == PC_TRACK     ? 0x3C
                 : kind == NFS5_TRACK ? 16
                                      : 0);
    if (kind != NFS5_TRACK)
        form_add(writer, object, OBJECT_ROAD, 4);
    if (kind == VR2_TRACK) {
        form_add(writer, object, OBJECT_GROUP_1, 4);
        form_add(writer, object, OBJECT_GROUP_2, 4);
    }
    writer->face_order = rng_range(&writer->rng, 0, 5);
    writer->uvs_from_page = kind == NFS5_TRACK && rng_chance(&writer->rng, 30);
}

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
                put32(&writer->out, writer->erased == GROUP_COUNT ? 0 : count);
            for (int i = bounds[group]; i < bounds[group + 1]; i++)
                put_mesh_record(writer, data[i]);
            const uint32_t record = put_record(writer, &groups, &writer->group);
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

static void set_boxes(struct bytes *out, size_t record, const struct chunk_design *chunk)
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
    const uint32_t record = put_record(writer, out, &writer->object);
    if (kind != NFS5_TRACK)
        set_field(writer, out, record, OBJECT_ROAD, road);
    if (kind == VR2_TRACK) {
        set_field(writer, out, record, OBJECT_GROUP_1, groups[0]);
        if (groups[1])
            set_field(writer, out, record, OBJECT_GROUP_2, groups[1]);
        set_boxes(out, record, chunk);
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

/* Records of a random stride, with one index in each, beside constants. */
static struct table put_lookup(struct model_writer *writer, enum field_name field,
                               const int *values, int count, int fewest_words)
{
    const int words = rng_range(&writer->rng, fewest_words, 5);
    const int place = rng_range(&writer->rng, 0, words - 1);
    const struct table table = {begin_array(writer), count};
    for (int i = 0; i < count * words; i++)
        put32(&writer->out, i % words == place ? (is_kept(writer, field) ? values[i / words] : 0)
                            : i % words % 2    ? 0x01000100
                                               : 0);
    return table;
}

static void put_pc_tables(struct model_writer *writer, struct table *materials,
                          struct table *road_map)
{
    const struct art *art = writer->design->art;
    int values[MOST_MATERIALS] = {0};
    for (int page = 0; page < art->page_count; page++) {
        values[page] = (page + 1) % art->page_count;
        values[pc_material_of_page(writer->design, page)] = page;
    }
    *materials = put_lookup(writer, MATERIAL_PAGE, values,
                            art->page_count * (is_rough(writer, ROUGH_MATERIALS_APART) ? 2 : 1), 2);
    for (int i = 0; i < art->material_count; i++) {
        const int page = art->materials[i].page;
        const bool takes_twin = is_rough(writer, ROUGH_MATERIALS_APART) && i % 2;
        values[i] = takes_twin ? (page + art->page_count - 1) % art->page_count
                               : pc_material_of_page(writer->design, page);
    }
    *road_map = put_lookup(writer, ROAD_MAP_MATERIAL, values, art->material_count, 1);
}

static void set_root(struct model_writer *writer, const struct table pairs[ROOT_PAIRS])
{
    const enum model_kind kind = writer->design->kind;
    int words[2 * ROOT_PAIRS];
    int order[ROOT_PAIRS];
    for (int i = 0; i < ROOT_PAIRS; i++)
        order[i] = i;
    rng_shuffle(&writer->rng, order, kind == VR2_TRACK ? ROOT_PAIRS : 0);
    for (int i = 0; i < 2 * ROOT_PAIRS; i++)
        words[i] = 2 * order[i / 2] + i % 2;
    rng_shuffle(&writer->rng, words,
                kind == VR2_TRACK && is_rough(writer, ROUGH_COUNTS_APART) ? 2 * ROOT_PAIRS : 0);
    const int version = kind == PC_TRACK               ? 0x24
                        : kind == NFS5_TRACK           ? 0x15
                        : rng_chance(&writer->rng, 50) ? 0x122
                                                       : 0x22;
    set32(&writer->out, 0, 1 | version << 16);
    for (int i = 0; i < 2 * ROOT_PAIRS; i++)
        set32(&writer->out, 4 + 4 * (size_t)words[i],
              i % 2 ? (int64_t)pairs[i / 2].count : pairs[i / 2].at);
}

static struct table unless_erased(struct model_writer *writer, enum field_name field,
                                  struct table table)
{
    return writer->design->kind != VR2_TRACK || is_kept(writer, field)
               ? table
               : (struct table){0, table.count};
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
    choose_forms(writer);
    const struct material_tables tables =
        design->kind == PC_TRACK ? (struct material_tables){0} : put_psx_materials(writer);
    int *order = NEW(int, count);
    for (int i = 0; i < count; i++)
        order[i] = i;
    rng_shuffle(&writer->rng, order, is_rough(writer, ROUGH_ROADS_SHUFFLED) ? count : 0);
    for (int i = 0; i < count; i++)
        track.road_of_chunk[order[i]] = i;
    track.roads =
        (struct table){put_roads(writer, order, &track.streams.at, &track.streams.count), count};
    put_scenery(&track);
    const struct instance_lists *instances =
        design->kind == NFS5_TRACK ? put_instances(writer) : NULL;
    const struct table pool = {begin_array(writer),
                               (int)writer->descriptor_pool.size / writer->descriptor.size};
    put_bytes(&writer->out, writer->descriptor_pool);
    for (int i = 0; i < writer->patch_count; i++)
        set32(&writer->out, writer->patches[i], get32(writer->out, writer->patches[i]) + pool.at);
    track.objects = (struct table){begin_array(writer), count};
    for (int i = 0; i < count; i++)
        put_object(&track, i, instances);

    struct table pairs[ROOT_PAIRS] = {
        pool,
        unless_erased(writer, ROOT_GROUPS, track.groups),
        track.streams,
        unless_erased(writer, ROOT_ROADS, track.roads),
        track.objects,
        {tables.rectangles, tables.rectangle_count},
        {tables.cluts, tables.clut_count},
        {0, 0},
        unless_erased(writer, ROOT_MAPPINGS,
                      (struct table){tables.mappings, design->art->material_count}),
    };
    if (design->kind == PC_TRACK) {
        memcpy(pairs, (const struct table[ROOT_PAIRS]){track.groups, track.roads, track.objects},
               sizeof pairs);
        put_pc_tables(writer, &pairs[3], &pairs[4]);
    }
    begin_array(writer);
    set_root(writer, pairs);
}
