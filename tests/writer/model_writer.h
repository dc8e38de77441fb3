/* For the files that write one scene in a layout. */
#ifndef WRITER_MODEL_WRITER_H
#define WRITER_MODEL_WRITER_H

#include "writer/models.h"

enum { MOST_WRITTEN_MESHES = 1024 };

/* Where a mesh's own data went. */
struct mesh_data {
    const struct mesh_design *mesh;
    const struct sprite_design *sprites;
    uint32_t pool, normals, noise, descriptors;
    int sprite_count, descriptor_count;
};

struct written_table {
    uint32_t at;
    int count;
};

struct model_writer {
    const struct design *design;
    const struct written_layout *layout;
    struct bytes out; /* from the root */
    struct rng rng;   /* for what differs from scene to scene: noise, padding, the order of roads */
    bool has_erased;
    uint32_t records_written[FORM_NAMES];
    /* NFS5 keeps descriptors together, so pointers to them are patched last. */
    struct bytes descriptor_pool;
    uint32_t *patches;
    int patch_count;
    struct mesh_data *meshes;
    int mesh_count;
};

static inline bool is_rough(const struct model_writer *writer, uint64_t how)
{
    return writer->layout->rough & how;
}

static inline size_t field_at(const struct model_writer *writer, size_t record,
                              enum field_name field)
{
    return record + (size_t)writer->layout->fields[field].offset;
}

/* Appends a record of decoys. Bytes that the form has taken are zero. */
uint32_t put_record(struct model_writer *writer, struct bytes *out, enum form_name form);

/* False, and noted, if the field is the erased one. */
bool is_kept(struct model_writer *writer, enum field_name field);
void set_field(struct model_writer *writer, struct bytes *out, uint32_t record,
               enum field_name field, int64_t value);

/* Aligns, perhaps after padding or an unknown table. Returns where the next array starts. */
uint32_t begin_array(struct model_writer *writer);

uint32_t put_points(struct model_writer *writer, const struct point *points, int count);
void set_point16(struct bytes *out, size_t at, struct point point);
void set_matrix(struct bytes *out, size_t at, const struct placed_mesh *placed);

/* The three tables and their arrays of pointers. */
struct material_tables {
    struct written_table rectangles, cluts, mappings;
};

struct material_tables put_psx_materials(struct model_writer *writer);

/* Writes a mesh's vertices, faces and descriptors once. `sprites` become a type-7 run. */
const struct mesh_data *put_mesh_data(struct model_writer *writer, const struct mesh_design *mesh,
                                      const struct sprite_design *sprites, int sprite_count);
uint32_t put_mesh_record(struct model_writer *writer, const struct mesh_data *data);

/* Each appends the runs of faces, and their descriptors to `descriptors`. */
void put_strip_runs(struct model_writer *writer, const struct mesh_data *data,
                    struct bytes *descriptors);
void put_packet_runs(struct model_writer *writer, const struct mesh_data *data,
                     struct bytes *descriptors);

/* The primitive type of a PlayStation mesh's face, and its record. */
int written_type_of(const struct design *design, const struct mesh_design *mesh, int number);
void put_packet(struct model_writer *writer, const struct face_design *face, int type);
void put_billboard(struct model_writer *writer, const struct sprite_design *sprite);

/* What a PC descriptor's byte, and a PC road's cell, hold for a material of the design. */
int pc_strip_byte(const struct model_writer *writer, int material);
int pc_road_entry(const struct model_writer *writer, int material);
struct written_table put_pc_materials(struct model_writer *writer);
struct written_table put_pc_road_map(struct model_writer *writer, struct written_table materials);

void write_pc_car(struct model_writer *writer);
void write_psx_car(struct model_writer *writer);
void write_track(struct model_writer *writer);

/* The road records, in `order`, which lists chunk numbers. Also gives the stream descriptors. */
struct written_table put_roads(struct model_writer *writer, const int *order,
                               struct written_table *streams);

#endif
