/* Sorts a PlayStation mesh's faces into runs of one type, and writes their descriptors. */
#include "writer/model_writer.h"

/* Faces of different batches never share a descriptor. */
static int batch_of(const struct model_writer *writer, const struct mesh_design *mesh, int number)
{
    if (is_in_descriptor(writer->layout, FACE_MATERIAL))
        return mesh->faces[number].material;
    return writer->layout->halves_meshes && mesh->face_count > 16 && 2 * number >= mesh->face_count;
}

/* Returns the number of records. Billboards go with the batch of the first face. */
static int put_run(struct model_writer *writer, const struct mesh_data *data, int batch, int type)
{
    const struct mesh_design *mesh = data->mesh;
    int count = 0;
    if (type == AUXILIARY_TYPE) {
        count = rng_chance(&writer->rng, 50) ? rng_range(&writer->rng, 1, 4) : 0;
        put_bytes(&writer->out,
                  rng_bytes(&writer->rng, (size_t)count * (size_t)writer->layout->auxiliary_size));
    }
    if (type == BILLBOARD_TYPE && batch == batch_of(writer, mesh, 0))
        while (count < data->sprite_count)
            put_billboard(writer, &data->sprites[count++]);
    for (int i = 0; i < mesh->face_count; i++) {
        if (batch_of(writer, mesh, i) == batch &&
            written_type_of(writer->design, mesh, i) == type) {
            put_packet(writer, &mesh->faces[i], type);
            count++;
        }
    }
    return count;
}

static uint32_t begin_descriptor(struct model_writer *writer, const struct mesh_data *data,
                                 struct bytes *descriptors, int batch)
{
    const uint32_t record = put_record(writer, descriptors, DESCRIPTOR_FORM);
    if (is_in_descriptor(writer->layout, VERTEX_POOL))
        set_field(writer, descriptors, record, VERTEX_POOL, data->pool);
    if (is_in_descriptor(writer->layout, FACE_MATERIAL))
        set_field(writer, descriptors, record, FACE_MATERIAL, batch);
    return record;
}

static void describe_run(struct model_writer *writer, const struct mesh_data *data,
                         struct bytes *descriptors, int batch, int type, struct written_table run)
{
    const uint32_t record = begin_descriptor(writer, data, descriptors, batch);
    set_field(writer, descriptors, record, DESCRIPTOR_TYPE, type);
    set_field(writer, descriptors, record, DESCRIPTOR_COUNT, run.count);
    set_field(writer, descriptors, record, DESCRIPTOR_FACES, run.at);
}

static void put_one_type(struct model_writer *writer, const struct mesh_data *data,
                         struct bytes *descriptors, int batch, int type)
{
    const uint32_t at = begin_array(writer);
    const struct written_table run = {at, put_run(writer, data, batch, type)};
    describe_run(writer, data, descriptors, batch, type, run);
}

static void put_all_types(struct model_writer *writer, const struct mesh_data *data,
                          struct bytes *descriptors, int batch)
{
    const struct written_layout *layout = writer->layout;
    const uint32_t record = begin_descriptor(writer, data, descriptors, batch);
    for (int i = 0; i < layout->slot_count; i++) {
        const struct type_slot *slot = &layout->slots[i];
        const bool has_pointer = i == 0 || layout->descriptor_style == LIST_FOR_EACH_TYPE;
        const uint32_t at = has_pointer ? begin_array(writer) : 0;
        const int count = put_run(writer, data, batch, slot->type);
        if (has_pointer && is_kept(writer, DESCRIPTOR_FACES) &&
            (count || !layout->empty_lists_are_null))
            set32(descriptors, record + (size_t)slot->pointer, at);
        if (is_kept(writer, DESCRIPTOR_COUNT))
            set_number(descriptors, record + (size_t)slot->count, layout->slot_count_width, count);
    }
}

static bool starts_descriptor(const struct model_writer *writer, const struct mesh_design *mesh,
                              int number)
{
    for (int i = 0; i < number; i++)
        if (batch_of(writer, mesh, i) == batch_of(writer, mesh, number) &&
            (writer->layout->slot_count || written_type_of(writer->design, mesh, i) ==
                                               written_type_of(writer->design, mesh, number)))
            return false;
    return true;
}

void put_packet_runs(struct model_writer *writer, const struct mesh_data *data,
                     struct bytes *descriptors)
{
    const struct design *design = writer->design;
    const struct mesh_design *mesh = data->mesh;
    const bool has_slots = writer->layout->slot_count;
    for (int i = 0; i < mesh->face_count; i++) {
        if (!starts_descriptor(writer, mesh, i))
            continue;
        if (has_slots)
            put_all_types(writer, data, descriptors, batch_of(writer, mesh, i));
        else
            put_one_type(writer, data, descriptors, batch_of(writer, mesh, i),
                         written_type_of(design, mesh, i));
    }
    if (has_slots)
        return;
    if (data->sprite_count)
        put_one_type(writer, data, descriptors, 0, BILLBOARD_TYPE);
    /* An auxiliary pass, of a size that no reference gives. */
    if (design->kind != NFS5_TRACK && rng_chance(&writer->rng, 30)) {
        const struct written_table run = {begin_array(writer), 2};
        put_bytes(&writer->out, rng_bytes(&writer->rng, 44));
        describe_run(writer, data, descriptors, 0, is_car(design->kind) ? AUXILIARY_TYPE : 7, run);
    }
}
