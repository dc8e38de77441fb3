/* Turns a survey into a scene and its report. Each format adds its faces through these calls. */
#ifndef MODEL_READ_READING_H
#define MODEL_READ_READING_H

#include "asset/atlas.h"
#include "media/bank.h"
#include "model/runs.h"
#include "model/uvs.h"

/* Where loose wheels go: the middle of each axle, and how far out its wheels' outer faces stand. */
struct axles {
    struct vec3 middle[2]; /* lower z first */
    float reach[2];
};

enum wheel_policy { WHEELS_IN_ARCHES, WHEELS_AS_STORED, ARCHES_UNCLEAR };

/* The caller fills in the first group. */
struct reading {
    struct decode *decode;
    struct survey *survey;
    struct model *model;
    size_t extent;         /* of the scene's bytes */
    struct bank bank;      /* with no uploads if there is none */
    struct error why_bare; /* if so; else the first reason for which a face had no texture */
    enum wheel_policy wheel_policy;
    struct axles axles;

    struct report *report;
    struct scene_builder builder;
    struct atlas atlas;
    const struct tile *tiles;
    struct error why_no_tile;
    uint32_t *stand_ins; /* each material's in the atlas, once it is used */
    size_t bare_faces;   /* that should have a texture and have none */
};

void scene_read(struct reading *reading);

/* Reports a part's gap under `layer`, if it has one. `missing` says how much that costs. */
bool part_is_whole(struct reading *reading, enum part part, const char *layer, const char *missing);

/* Counts faces that go without their texture. */
void reading_bare_faces(struct reading *reading, const struct error *why, size_t faces);

/* Gives PlayStation corners their UVs, and returns the builder's material for this mapping. */
uint32_t reading_paint(struct reading *reading, uint32_t mapping, const struct uvs *local,
                       struct corner *corners);

/* Calls `add` for each run of a mesh that has faces, with the builder's index of its vertex 0. */
typedef void run_adder(struct reading *reading, const struct run *run, uint32_t first_position,
                       void *context);
void reading_add_mesh(struct reading *reading, const struct mesh_set *set, size_t mesh,
                      const struct transform *transform, run_adder *add, void *context);

/* Reports the runs of a set that give no faces. */
void reading_check_runs(struct reading *reading, const struct mesh_set *set, const char *layer);

/* White corners at the vertices of one face of a run. */
void face_corners(const struct run *run, uint32_t face, uint32_t first_position,
                  struct corner corners[4]);

/* A corner's level for one that multiplies a texture on the PlayStation, where 0x80 is neutral. */
static inline uint8_t psx_shade(uint32_t level)
{
    enum { NEUTRAL = 0x80 };
    return (uint8_t)min_size((level * 255 + NEUTRAL / 2) / NEUTRAL, 255);
}

/* Whether colours of 2 or 4 bytes are all black, whatever their alpha. No artist hides a whole
 * texture so: they are left for the game to fill in. */
bool colours_are_blank(struct span colours, uint32_t size);

#endif
