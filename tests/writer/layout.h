/* For the model writers: records with fields at random offsets, and decoys in the rest. */
#ifndef WRITER_LAYOUT_H
#define WRITER_LAYOUT_H

#include "writer/models.h"

enum { LARGEST_RECORD = 0x1A0, MOST_WRITTEN_MESHES = 1024 };

struct record_form {
    int size, written;
    bool taken[LARGEST_RECORD];
    uint8_t decoys[LARGEST_RECORD / 4]; /* the kind in each word */
    uint32_t constants[LARGEST_RECORD / 4];
};

/* Where a mesh's own data went. */
struct mesh_data {
    const struct mesh_design *mesh;
    uint32_t pool, normals, noise, descriptors;
    int descriptor_count;
};

struct model_writer {
    const struct design *design;
    struct bytes out; /* from the root */
    struct rng rng;
    enum field_name erased;
    bool has_erased;
    int offsets[FIELD_NAMES], widths[FIELD_NAMES];
    struct record_form group, mesh, descriptor, object;
    int normals_offset, noise_offset;
    bool pools_in_descriptors;
    int face_order; /* of the indices, UVs and material in a track's faces */
    bool uvs_from_page;
    struct bytes
        descriptor_pool; /* NFS5 keeps descriptors together; pointers to it are patched last */
    uint32_t *patches;
    int patch_count;
    struct mesh_data *meshes;
    int mesh_count;
};

static inline bool is_rough(const struct model_writer *writer, unsigned how)
{
    return writer->design->rough & how;
}

void form_start(struct model_writer *writer, struct record_form *form, int size);
void form_reserve(struct record_form *form, int offset, int length);
/* A free place, chosen by lot. */
int form_choose(struct model_writer *writer, struct record_form *form, int length, int alignment);
void form_add(struct model_writer *writer, struct record_form *form, enum field_name field,
              int width);
/* A pointer and its count, together unless ROUGH_COUNTS_APART. */
void form_add_list(struct model_writer *writer, struct record_form *form, enum field_name pointer,
                   enum field_name count);

/* Appends a record of decoys. Bytes that the form has taken are zero. */
uint32_t put_record(struct model_writer *writer, struct bytes *out, struct record_form *form);

/* False, and noted, if the field is the erased one. */
bool is_kept(struct model_writer *writer, enum field_name field);
void set_field(struct model_writer *writer, struct bytes *out, uint32_t record,
               enum field_name field, int64_t value);

/* Aligns, perhaps after padding or an unknown table. Returns where the next array starts. */
uint32_t begin_array(struct model_writer *writer);

uint32_t put_points(struct model_writer *writer, const struct point *points, int count);
void set_point16(struct bytes *out, size_t at, struct point point);
void set_matrix(struct bytes *out, size_t at, const struct placed_mesh *placed);

/* In the game's own axes and units. */
struct point native_point(enum model_kind kind, struct point point);

/* The three tables and their arrays of pointers. Gives each table's offset and count. */
struct material_tables {
    uint32_t rectangles, cluts, mappings;
    int rectangle_count, clut_count;
};

struct material_tables put_psx_materials(struct model_writer *writer);

/* Writes a mesh's vertices, faces and descriptors once. `sprites` become a type-7 run. */
const struct mesh_data *put_mesh_data(struct model_writer *writer, const struct mesh_design *mesh,
                                      const struct sprite_design *sprites, int sprite_count);
void choose_mesh_forms(struct model_writer *writer, int mesh_size, int descriptor_size);
uint32_t put_mesh_record(struct model_writer *writer, const struct mesh_data *data);

/* Each appends the runs of faces, and their descriptors to `descriptors`. */
void put_strip_runs(struct model_writer *writer, const struct mesh_data *data,
                    struct bytes *descriptors);
void put_packet_runs(struct model_writer *writer, const struct mesh_data *data,
                     struct bytes *descriptors);
void put_descriptor(struct model_writer *writer, const struct mesh_data *data,
                    struct bytes *descriptors, int type, int count, uint32_t at);
uint32_t put_billboard(struct model_writer *writer, const struct sprite_design *sprite);

/* Which PC material stands for a page: its own number, or another under ROUGH_MATERIALS_APART. */
int pc_material_of_page(const struct design *design, int page);

void write_pc_car(struct model_writer *writer);
void write_psx_car(struct model_writer *writer);
void write_track(struct model_writer *writer);

/* The road records, in `order`, which lists chunk numbers. Returns the table's offset. */
uint32_t put_roads(struct model_writer *writer, const int *order, uint32_t *stream_table,
                   int *stream_count);

#endif
