/* The material mappings of PlayStation models: for each, a rectangle, a page and a palette. */
#ifndef FORMAT_PSX_MATERIALS_H
#define FORMAT_PSX_MATERIALS_H

#include "layout/uv.h"
#include "media/bank.h"

enum { MAPPING_BYTES_VR2 = 20, MAPPING_BYTES_NFS5 = 24, CLUT_BYTES = 8 };

struct table {
    uint32_t at, count;
};

/* A stated pointer, with its count after it. */
static inline struct table read_table(struct span bytes, uint64_t at)
{
    return (struct table){span_u32(bytes, at), span_u32(bytes, at + 4)};
}

enum palette_rule {
    PALETTE_BY_POSITION, /* V-Rally 2: the CLUT's place in its table */
    PALETTE_BY_ADDRESS,  /* NFS5 cars: its address within the upload */
    PALETTE_FROM_BASE,   /* NFS5 tracks: its address in video memory */
};

struct mapping_tables {
    struct table mappings, rectangles, cluts;
    uint32_t stride;
    enum palette_rule palette_rule;
    bool is_track; /* A track's materials name a page; a car's rectangles span the upload. */
};

struct psx_materials {
    struct rectangles rectangles; /* none where they did not resolve */
    struct tile *tiles; /* one for each rectangle; with no page where it cannot be drawn */
    struct error why;   /* if some cannot */
    uint32_t stride;
};

/* Frame 0 of a mapping, through its two arrays of pointers. False if a step leaves the resource. */
bool mapping_follow(struct span bytes, uint32_t mapping, uint32_t *rectangle, uint32_t *clut);

/* How many mappings lead to entries of both tables. */
size_t mappings_landing(struct solver *solver, const struct mapping_tables *tables);

/* Claims the tables. With no bank, the rectangles are still found, which the UVs need. */
void psx_materials_read(struct solver *solver, const struct mapping_tables *tables,
                        const struct bank *bank, struct psx_materials *materials);

#endif
