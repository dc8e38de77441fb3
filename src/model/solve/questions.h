/* The questions that solve.c puts in order. Each line is one file of this folder. */
#ifndef MODEL_SOLVE_QUESTIONS_H
#define MODEL_SOLVE_QUESTIONS_H

#include "model/solve/question.h"

extern const struct question object_table, road_table, mapping_table, clut_table;
extern const struct question road_owners, group_owners;
extern const struct question mesh_lists, descriptor_lists;
extern const struct question quad_indices, triangle_indices, tail_indices;
extern const struct question vertex_pools;
extern const struct question mesh_transforms, matrix_order;
extern const struct question material_rectangles, material_pages;
extern const struct question page_base, palette_base;
extern const struct question material_size, road_map_size, road_map_materials, descriptor_textures;
extern const struct question triangle_uvs, quad_uvs, billboard_uvs, road_uvs;
extern const struct question road_colours;
extern const struct question prop_positions, sprite_positions, sprite_placements;
extern const struct question prop_meshes, prop_matrices, sprite_billboards, billboard_sizes,
    sprite_angles;
extern const struct question typed_descriptors;
extern const struct question auxiliary_count;

/* A question with no fields for a type with no stated size. */
struct question count_of_type(const struct face_kind *kind);

/* The same for a type that always lies behind type 8, whose records have no stated size. */
struct question count_behind_auxiliary(const struct face_kind *kind);

#endif
