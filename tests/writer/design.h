/* A car or a track, apart from any file format. Axes are the PlayStation's: y is down, z is
 * forward. */
#ifndef WRITER_DESIGN_H
#define WRITER_DESIGN_H

#include "writer/bytes.h"
#include "writer/rough.h"

enum model_kind { PC_CAR, VR2_CAR, NFS5_CAR, PC_TRACK, VR2_TRACK, NFS5_TRACK, MODEL_KINDS };

#define PC_UNIT 0.01

enum { MOST_PAGES = 16, MOST_PALETTES = 64, MOST_MATERIALS = 200, SIDE = 256 };
enum { LOOK_BLACK = -1, LOOK_OVERLAY = -2, LOOK_BAKED = -3, LOOK_PAST_BANK = -4 /* on the PC */ };

struct point {
    double x, y, z;
};

struct material_design {
    int x, y, width, height, page, palette;
};

typedef uint8_t page_indices[SIDE][SIDE];

/* Where a PlayStation track's bank stands in video memory. */
struct video_place {
    int first_page, palette_x, palette_y;
};

struct art {
    page_indices *pages, *upper_layer; /* the second is NULL for most */
    uint16_t palettes[MOST_PALETTES][16];
    struct material_design materials[MOST_MATERIALS];
    int page_count, palette_count, material_count;
    int unlisted_palettes; /* so many of the first are not in an NFS5 scene's table */
    struct video_place base;
};

struct face_design {
    int corners, index[4]; /* a quad's order is TL, TR, BL, BR */
    int u[4], v[4];        /* from the corner of its material's rectangle */
    int material;          /* or a LOOK_ */
};

struct mesh_design {
    struct point *points;
    struct face_design *faces;
    int point_count, face_count;
};

/* Meshes that are one pointer are stored once where the format allows. */
struct placed_mesh {
    const struct mesh_design *mesh;
    double turn; /* about y */
    struct point scale, shift;
    bool is_loose; /* it belongs there, but is stored at the origin and nothing places it */
};

struct sprite_design {
    struct face_design look;
    struct point foot;
    int width, height, angle;
};

enum { MOST_PARTS = 24, SHORT_ROAD_MAP = 4 };

struct chunk_design {
    struct point origin;
    struct mesh_design road; /* a grid, with one face for each cell */
    int rows, columns, split;
    bool reversed;
    bool twin; /* it has one stream and one group; in NFS5 the split must be 0 or the last column */
    const struct mesh_design *scenery[MOST_PARTS];
    struct placed_mesh props[MOST_PARTS];
    struct sprite_design sprites[MOST_PARTS], runtime_sprites[MOST_PARTS];
    int scenery_count, prop_count, sprite_count, runtime_sprite_count;
};

struct design {
    enum model_kind kind;
    uint64_t rough;
    struct art *art;
    struct placed_mesh parts[MOST_PARTS]; /* of a car */
    int part_count;
    int body_count;              /* the first parts */
    int level;                   /* of detail: 0 is the finest, 2 the coarsest */
    bool has_only_short_tails;   /* packet types 4, 5 and 6 */
    struct chunk_design *chunks; /* of a track */
    int chunk_count;
    int road_materials[SHORT_ROAD_MAP]; /* all that its roads use, unless the count is 0 */
    int road_material_count;
    const uint32_t *shade; /* as stored, for every vertex of a road or a PC car; or NULL */
};

static inline bool is_pc(enum model_kind kind)
{
    return kind == PC_CAR || kind == PC_TRACK;
}

static inline bool is_car(enum model_kind kind)
{
    return kind <= NFS5_CAR;
}

static inline int record_size_of(enum model_kind kind)
{
    return kind == VR2_CAR || kind == VR2_TRACK ? 16 : 20;
}

/* A `detail` of 0 is small enough for tests; 1 is the weight of a retail model. */
struct design design_random(enum model_kind kind, struct rng *rng, uint64_t rough, int detail);

/* A random PC car that uses only the first `page_count` pages of this one's art. */
struct design design_lesser_car(const struct design *car, struct rng *rng, int page_count,
                                int detail);

/* A flat mesh of two quads, in this car's art. */
struct design design_shadow(const struct design *car);

/* A random PlayStation track on this one's bank, without the first page and palette row. */
struct design design_coarse_track(const struct design *track, struct rng *rng);

struct car_shape {
    int wheel_radius, front_axle, rear_axle; /* the axles' z */
    bool has_arches;
    bool wheels_are_loose;
    bool wheels_are_alike; /* all four are stored facing right, and not two each way */
};

/* A body, then the wheels: front left, front right, rear left, rear right. Left is -x. A wheel's
 * outer side is closed, with a point on the axle; its inner side is open. `art` may be NULL. */
struct design design_wheeled_car(enum model_kind kind, struct rng *rng, struct car_shape shape,
                                 struct art *art);

/* The demo's rally car, in one of two liveries, and its stage. */
struct design design_demo_car(enum model_kind kind, int livery);
struct design design_demo_stage(enum model_kind kind);

/* For the designers. */
struct art *art_new(int page_count);
struct art *art_random(enum model_kind kind, struct rng *rng, uint64_t rough, int detail);
uint16_t art_word(int red, int green, int blue);
struct mesh_design *mesh_new(int points, int faces);
/* Faces for a grid whose points are numbered row by row. */
void mesh_add_grid(struct mesh_design *mesh, int rows, int columns, int material);
struct point face_normal(const struct mesh_design *mesh, const struct face_design *face);
void face_fill(struct face_design *face, const struct art *art, int material);
struct placed_mesh place_at(const struct mesh_design *mesh, struct point shift);
struct placed_mesh as_stored(const struct placed_mesh *placed);
/* The same faces, on points that are already placed. */
struct mesh_design *mesh_baked(const struct placed_mesh *placed);
/* Lays a stretch of a winding course, with `across` units between columns. */
void chunk_lay_road(struct chunk_design *chunk, int number, double across);
/* A point of that course, `aside` from its middle, in the chunk's own coordinates. */
struct point course_point(const struct chunk_design *chunk, double distance, double aside);

/* The matrix as it is stored, in 4.12, row by row; and a point under it. */
void placed_matrix(const struct placed_mesh *placed, int matrix[9]);
struct point placed_point(const struct placed_mesh *placed, int index);

/* In the game's own axes and units. */
struct point native_point(enum model_kind kind, struct point point);

/* The colour that a texel should have in edenfs's output, as R | G << 8 | B << 16 | A << 24. */
uint32_t art_texel(const struct design *design, int material, int u, int v);

#endif
