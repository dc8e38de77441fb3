#include "writer/instances.h"

/* The meshes that props refer to, each with its record. */
struct library {
    const struct mesh_design *meshes[MOST_PARTS];
    uint32_t records[MOST_PARTS];
    int count;
};

static uint32_t library_record(struct model_writer *writer, struct library *library,
                               const struct mesh_design *mesh)
{
    for (int i = 0; i < library->count; i++)
        if (library->meshes[i] == mesh)
            return library->records[i];
    const struct mesh_data *data = put_mesh_data(writer, mesh, NULL, 0);
    begin_array(writer);
    library->meshes[library->count] = mesh;
    return library->records[library->count++] = put_mesh_record(writer, data);
}

static uint32_t put_props(struct model_writer *writer, struct library *library,
                          const struct chunk_design *chunk)
{
    struct bytes *out = &writer->out;
    for (int i = 0; i < chunk->prop_count; i++)
        library_record(writer, library, chunk->props[i].mesh);
    const uint32_t at = begin_array(writer);
    for (const struct placed_mesh *prop = chunk->props; prop < chunk->props + chunk->prop_count;
         prop++) {
        const uint32_t record = put_record(writer, out, PROP_FORM);
        set_field(writer, out, record, PROP_MESH, library_record(writer, library, prop->mesh));
        if (is_kept(writer, PROP_MATRIX))
            set_matrix(out, field_at(writer, record, PROP_MATRIX), prop);
        if (is_kept(writer, PROP_POSITION))
            set_point16(out, field_at(writer, record, PROP_POSITION), prop->shift);
    }
    return at;
}

static void set_placement(struct bytes *out, size_t at, const struct sprite_design *sprite)
{
    set_point16(out, at, sprite->foot);
    set_number(out, at + 6, 2, sprite->angle | 0x2000);
}

static uint32_t put_runtime_sprites(struct model_writer *writer, const struct chunk_design *chunk)
{
    const uint32_t billboards = begin_array(writer);
    for (int i = 0; i < chunk->runtime_sprite_count; i++)
        put_billboard(writer, &chunk->runtime_sprites[i]);
    const uint32_t at = begin_array(writer);
    for (int i = 0; i < chunk->runtime_sprite_count; i++) {
        const uint32_t record = put_record(writer, &writer->out, SPRITE_FORM);
        set_field(writer, &writer->out, record, SPRITE_BILLBOARD, billboards + 20 * (int64_t)i);
        if (is_kept(writer, SPRITE_POSITION))
            set_placement(&writer->out, field_at(writer, record, SPRITE_POSITION),
                          &chunk->runtime_sprites[i]);
    }
    return at;
}

const struct instance_lists *put_instances(struct model_writer *writer)
{
    const struct design *design = writer->design;
    struct instance_lists *lists = NEW(struct instance_lists, design->chunk_count);
    struct library library = {0};
    for (int number = 0; number < design->chunk_count; number++) {
        const struct chunk_design *chunk = &design->chunks[number];
        lists[number].props = put_props(writer, &library, chunk);
        lists[number].runtime_sprites = put_runtime_sprites(writer, chunk);
        lists[number].placements = begin_array(writer);
        for (int i = 0; i < chunk->sprite_count; i++)
            set_placement(&writer->out, put_zeros(&writer->out, 8), &chunk->sprites[i]);
    }
    return lists;
}

void set_instance_lists(struct model_writer *writer, uint32_t object,
                        const struct chunk_design *chunk, const struct instance_lists *lists)
{
    const int64_t stated[] = {lists->props, chunk->prop_count, lists->runtime_sprites,
                              chunk->runtime_sprite_count};
    for (size_t i = 0; i < LENGTH_OF(stated); i++)
        set32(&writer->out, object + 0xAC + 4 * i, stated[i]);
    set_field(writer, &writer->out, object, PLACEMENTS, lists->placements);
    set_field(writer, &writer->out, object, PLACEMENT_COUNT, chunk->sprite_count);
}
