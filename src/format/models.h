/* What the five model formats share: how a scene is found, begun and finished. */
#ifndef FORMAT_MODELS_H
#define FORMAT_MODELS_H

#include "asset/atlas.h"
#include "format/psx_materials.h"

/* The decode of one scene. The solver's bytes start at the scene's root. */
struct model_job {
    struct decode *decode;
    struct model *model;
    struct report *report;
    struct solver solver;
    struct scene_builder builder;
    struct psx_materials materials;
    struct atlas atlas;
    uint32_t *stand_ins; /* each material's in the atlas, once it is used */
    size_t bare_faces;   /* that should have a texture and have none */
    struct error bare_reason;
};

struct model_format {
    const char *name;
    bool is_track;
    uint16_t version, variant_bits;
    struct transform axes; /* from the game's to Y up */
    /* For a root found by scanning: whether its tables are really there. */
    bool (*recognise)(struct solver *solver);
    /* PlayStation formats: where the mapping tables are. */
    bool (*find_mappings)(struct solver *solver, bool long_records, struct mapping_tables *tables,
                          struct error *why);
    /* Fails where nothing at all resolves; a layer that does not is a gap in the report. */
    bool (*decode)(struct model_job *job, struct error *error);
};

extern const struct model_format pc_car_format, psx_car_format, pc_track_format, psx_track_format,
    nfs5_track_format;

/* The materials of each PlayStation scene in `bytes`, for colouring the bank. */
const struct psx_materials *models_read_materials(struct decode *decode, struct span bytes,
                                                  const struct bank *bank, size_t *count);

/* Claims a table that the root states. Fails, naming it, if it leaves the resource. */
bool model_table(struct model_job *job, const char *name, struct table table, uint32_t stride,
                 struct records *records, struct error *error);

/* Counts faces that go without their texture. The first reason given is the one reported. */
void model_bare_faces(struct model_job *job, const struct error *why, size_t faces);

/* Gives the corners their UVs, and returns the builder's material for this mapping. */
uint32_t model_paint(struct model_job *job, uint32_t mapping, const struct uvs *local,
                     struct corner *corners);

/* Calls `add` for each drawn run of a mesh, with the builder's index of the run's first vertex. */
typedef void run_adder(struct model_job *job, const struct run *run, uint32_t first_position,
                       void *context);
void model_add_mesh(struct model_job *job, const struct mesh_set *set, const struct mesh *mesh,
                    const struct transform *transform, run_adder *add, void *context);

/* White corners at the vertices of one face of a run. */
void model_face_corners(const struct run *run, uint32_t face, uint32_t first_position,
                        struct corner corners[4]);

#endif
