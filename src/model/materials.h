/* Materials: PlayStation mappings and PC materials. */
#ifndef MODEL_MATERIALS_H
#define MODEL_MATERIALS_H

#include "model/records.h"

enum { RECTANGLE_BYTES = 16, CLUT_BYTES = 8, MAPPING_BYTES_VR2 = 20, MAPPING_BYTES_NFS5 = 24 };
enum { PALETTE_WORDS = 16 };

/* In texels. One with no width is unusable. */
struct rectangle {
    uint32_t x, y, width, height;
};

/* Frame 0 of a material. */
struct mapping {
    uint32_t at, rectangle_at, clut_at; /* `rectangle_at` is 0 where the mapping leads nowhere */
    struct rectangle rectangle;
};

/* Follows a PlayStation mapping's two arrays of pointers. False if a step leaves the resource. */
bool mapping_follow(struct span bytes, uint64_t at, struct mapping *mapping);

/* The length of the longer of those arrays. */
uint32_t mapping_frame_count(struct span bytes, const struct mapping *mapping);

/* An animated mapping at another frame. The shorter array is taken to repeat. */
struct mapping mapping_at_frame(const struct survey *survey, struct mapping mapping,
                                uint32_t frame);

/* Reads and claims the table of mappings or PC materials, and what they point to. */
const char *mappings_read(struct survey *survey);

struct rectangle rectangle_read(const struct survey *survey, const struct mapping *mapping);

/* With no width unless the material exists and its rectangle is known. */
static inline struct rectangle rectangle_of(const struct survey *survey, uint32_t material)
{
    return survey->mappings && material < survey->mapping_records.count
               ? survey->mappings[material].rectangle
               : (struct rectangle){0};
}

/* As stored, which on PlayStation counts from the start of video memory. */
uint32_t page_read(struct survey *survey, const struct mapping *mapping);

/* A CLUT's place in video memory: in palettes across, and in rows down. */
uint32_t clut_column(struct span bytes, uint32_t clut_at);
uint32_t clut_row(struct span bytes, uint32_t clut_at);

/* The PC material that an entry of the road map names, or NO_OWNER. */
uint32_t road_map_material(struct survey *survey, uint32_t entry);

#endif
