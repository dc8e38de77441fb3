/* A car or a track, apart from any file format. Axes are the PlayStation's: y is down, z is
 * forward. */
#ifndef WRITER_DESIGN_H
#define WRITER_DESIGN_H

#include "writer/bytes.h"

enum model_kind { PC_CAR, VR2_CAR, NFS5_CAR, PC_TRACK, VR2_TRACK, NFS5_TRACK, MODEL_KINDS };

/* Ways in which real data may be less tidy than the simplest file. */
enum {
    ROUGH_PADDING = 1 << 0,        /* zeros and unknown tables between the arrays */
    ROUGH_COUNTS_APART = 1 << 1,   /* a count does not follow its pointer */
    ROUGH_WIDE_INDICES = 1 << 2,   /* 16 bits */
    ROUGH_SPREAD_INDICES = 1 << 3, /* each beside its corner's UV */
    ROUGH_POOLS_IN_DESCRIPTORS = 1 << 4,
    ROUGH_SHARED_MESHES = 1 << 5,
    ROUGH_DEGENERATE = 1 << 6,
    ROUGH_INDIRECT_STREAMS = 1 << 7,
    ROUGH_ROADS_SHUFFLED = 1 << 8,
    ROUGH_SECOND_MATRIX = 1 << 9,
    ROUGH_TRANSLATION_APART = 1 << 10,
    ROUGH_SCALED = 1 << 11, /* matrices scale and mirror */
    ROUGH_SHARED_RECTANGLES = 1 << 12,
    ROUGH_TWO_LAYERS = 1 << 13,
    ROUGH_ANIMATED = 1 << 14,
    ROUGH_LOOSE_FACES = 1 << 15, /* scenery faces share no vertices */
    ROUGH_SMALL_UVS = 1 << 16,
    ROUGH_WRAPPING = 1 << 17,
    ROUGH_UNUSED_EDGES = 1 << 18, /* the first page and the last palette row are blank and unused */
    ROUGH_MATERIALS_APART = 1 << 19, /* a PC material's number is not its page */
    ROUGH_SECOND_POOL = 1 << 20,     /* normals and noise, each behind a pointer */
    ROUGH_OVERLAY_INSIDE = 1 << 21,  /* NFS5 overlay UVs lie in a local rectangle */
    ROUGH_KINDS = 22,
};

enum { MOST_PAGES = 16, MOST_PALETTES = 64, MOST_MATERIALS = 200, SIDE = 256 };
enum { LOOK_BLACK = -1, LOOK_OVERLAY = -2, LOOK_BAKED = -3 };

struct point {
    double x, y, z;
};

struct material_design {
    int x, y, width, height, page, palette;
};

typedef uint8_t page_indices[SIDE][SIDE];

struct art {
    page_indices *pages, *upper_layer; /* the second is NULL for most */
    uint16_t palettes[MOST_PALETTES][16];
    struct material_design materials[MOST_MATERIALS];
    int page_count, palette_count, material_count;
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
};

struct sprite_design {
    struct face_design look;
    struct point foot;
    int width, height, angle;
};

enum { MOST_PARTS = 24 };

struct chunk_design {
    struct point origin;
    struct mesh_design road; /* a grid, with one face for each cell */
    int rows, columns, split;
    bool reversed, twin;
    const struct mesh_design *scenery[MOST_PARTS];
    struct placed_mesh props[MOST_PARTS];
    struct sprite_design sprites[MOST_PARTS], runtime_sprites[MOST_PARTS];
    int scenery_count, prop_count, sprite_count, runtime_sprite_count;
};

struct design {
    enum model_kind kind;
    unsigned rough;
    struct art *art;
    struct placed_mesh parts[MOST_PARTS]; /* of a car */
    int part_count;
    struct chunk_design *chunks; /* of a track */
    int chunk_count;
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
struct design design_random(enum model_kind kind, struct rng *rng, unsigned rough, int detail);

/* A random PC car that uses only the first `page_count` pages of this one's art. */
struct design design_lesser_car(const struct design *car, struct rng *rng, int page_count,
                                int detail);

/* The demo's rally car, in one of two liveries, and its stage. */
struct design design_demo_car(enum model_kind kind, int livery);
struct design design_demo_stage(enum model_kind kind);

/* For the designers. */
struct art *art_new(int page_count);
struct art *art_random(enum model_kind kind, struct rng *rng, unsigned rough, int detail);
uint16_t art_word(int red, int green, int blue);
struct mesh_design *mesh_new(int points, int faces);
/* Faces for a grid whose points are numbered row by row. */
void mesh_add_grid(struct mesh_design *mesh, int rows, int columns, int material);
struct point face_normal(const struct mesh_design *mesh, const struct face_design *face);
void face_fill(struct face_design *face, const struct art *art, int material);
struct placed_mesh place_at(const struct mesh_design *mesh, struct point shift);
/* Lays a stretch of a winding course, with `across` units between columns. */
void chunk_lay_road(struct chunk_design *chunk, int number, double across);
/* A point of that course, `aside` from its middle, in the chunk's own coordinates. */
struct point course_point(const struct chunk_design *chunk, double distance, double aside);

/* The matrix as it is stored, in 4.12, row by row; and a point under it. */
void placed_matrix(const struct placed_mesh *placed, int matrix[9]);
struct point placed_point(const struct placed_mesh *placed, int index);

/* The colour that a texel should have in edenfs's output, as R | G << 8 | B << 16 | A << 24. */
uint32_t art_texel(const struct design *design, int material, int u, int v);

#endif
