/* The triangle strips of PC cars and tracks. */
#include "writer/model_writer.h"

enum { FACES_A_STRIP = 3, BLACK_RUN = -1, BYTE_VALUES = 256 };

static void put_corner(struct model_writer *writer, const struct face_design *face, int corner)
{
    put16(&writer->out, face->index[corner]);
    put16(&writer->out, face->index[corner]);
    if (face->material == LOOK_BLACK)
        return;
    const struct material_design look = face->material == LOOK_PAST_BANK
                                            ? (struct material_design){0}
                                            : writer->design->art->materials[face->material];
    put_float(&writer->out, (look.x + face->u[corner] + 0.5) / SIDE);
    put_float(&writer->out, (look.y + face->v[corner] + 0.5) / SIDE);
}

/* Joins faces by repeating corners, once more where that keeps the winding. Returns the corners. */
static int put_strip(struct model_writer *writer, const struct face_design *const *faces, int count)
{
    const uint32_t header = put32(&writer->out, 0);
    int corners = 0;
    for (int i = 0; i < count; i++) {
        const int repeats = i ? 1 + corners % 2 : 0;
        if (i)
            put_corner(writer, faces[i - 1], faces[i - 1]->corners - 1);
        for (int k = 0; k < repeats; k++)
            put_corner(writer, faces[i], 0);
        corners += (i != 0) + repeats;
        for (int k = 0; k < faces[i]->corners; k++, corners++)
            put_corner(writer, faces[i], k);
    }
    set32(&writer->out, header, corners);
    return corners;
}

static void put_strip_descriptor(struct bytes *descriptors, uint32_t at, int strips, int corners,
                                 int flags, int texture)
{
    put32(descriptors, at);
    put16(descriptors, strips);
    put16(descriptors, corners);
    put8(descriptors, flags);
    put8(descriptors, texture);
    put_zeros(descriptors, 6);
}

void put_strip_runs(struct model_writer *writer, const struct mesh_data *data,
                    struct bytes *descriptors)
{
    static const int textured_flags[] = {0, 2, 12};
    const struct mesh_design *mesh = data->mesh;
    const struct face_design **faces = NEW(const struct face_design *, mesh->face_count);
    int *textures = NEW(int, mesh->face_count);
    for (int i = 0; i < mesh->face_count; i++)
        textures[i] = mesh->faces[i].material == LOOK_BLACK
                          ? BLACK_RUN
                          : pc_strip_byte(writer, mesh->faces[i].material);
    for (int texture = BLACK_RUN; texture < BYTE_VALUES; texture++) {
        int count = 0;
        for (int i = 0; i < mesh->face_count; i++)
            if (textures[i] == texture)
                faces[count++] = &mesh->faces[i];
        if (!count)
            continue;
        const uint32_t at = begin_array(writer);
        int strips = 0;
        int corners = 0;
        for (int first = 0; first < count; first += FACES_A_STRIP, strips++)
            corners += put_strip(writer, faces + first,
                                 count - first < FACES_A_STRIP ? count - first : FACES_A_STRIP);
        /* Retail data has strips of no corners. */
        strips += put_strip(writer, faces, 0) + 1;
        put_strip_descriptor(descriptors, at, strips, corners,
                             texture == BLACK_RUN ? 4 : textured_flags[texture % 3],
                             texture == BLACK_RUN ? 0 : texture);
    }
    if (rng_chance(&writer->rng, 30))
        put_strip_descriptor(descriptors, put_bytes(&writer->out, rng_bytes(&writer->rng, 16)), 1,
                             3, 7, 0);
}
