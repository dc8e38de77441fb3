#include "asset/scene_builder.h"

#include "base/limits.h"

enum { LIMIT_VERTICES = 3 * LIMIT_TRIANGLES, FIRST_ROOM = 64, MOST_EXPECTED = LIMIT_TRIANGLES / 2 };

static uint32_t next_index(const struct scene_builder *builder, size_t count, size_t limit,
                           const char *what)
{
    if (count >= limit)
        arena_over_limit(builder->scratch, what, limit);
    return (uint32_t)count;
}

void builder_expect(struct scene_builder *builder, size_t positions, size_t corners,
                    size_t triangles)
{
    struct scene *draft = &builder->draft;
    builder->position_room = min_size(positions, MOST_EXPECTED);
    builder->corner_room = min_size(corners, MOST_EXPECTED);
    builder->triangle_room = min_size(triangles, MOST_EXPECTED);
    draft->positions = ARENA_ROOM(builder->scratch, struct vec3, builder->position_room);
    draft->corners = ARENA_ROOM(builder->scratch, struct corner, builder->corner_room);
    draft->triangles = ARENA_ROOM(builder->scratch, struct triangle, builder->triangle_room);
}

/* For a full array. Its room never passes the limit, so that only this has to check it. */
static void *enlarge(const struct scene_builder *builder, const void *items, size_t size,
                     size_t *room, size_t limit, const char *what)
{
    const size_t count = next_index(builder, *room, limit, what);
    *room = min_size(max_size(2 * count, FIRST_ROOM), limit);
    void *larger = arena_room(builder->scratch, *room, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

uint32_t builder_object(struct scene_builder *builder, const char *name, uint32_t traits)
{
    struct scene *draft = &builder->draft;
    builder->object = next_index(builder, draft->object_count, LIMIT_RECORDS, "objects in a scene");
    const struct scene_object object = {.name = arena_copy_text(builder->arena, name),
                                        .traits = traits,
                                        .pose = pose_of_shift((struct vec3){0})};
    *ARENA_PUSH(builder->scratch, draft->objects, draft->object_count) = object;
    builder->mirrored = false;
    return builder->object;
}

uint32_t builder_position(struct scene_builder *builder, struct vec3 position)
{
    struct scene *draft = &builder->draft;
    if (draft->position_count == builder->position_room)
        draft->positions = enlarge(builder, draft->positions, sizeof position,
                                   &builder->position_room, LIMIT_VERTICES, "vertices in a scene");
    draft->positions[draft->position_count] = transform_point(&builder->axes, position);
    return (uint32_t)draft->position_count++;
}

void builder_pivot(struct scene_builder *builder, struct vec3 pivot)
{
    builder->draft.objects[builder->object].pose.shift = transform_point(&builder->axes, pivot);
}

void builder_instance(struct scene_builder *builder, const struct transform *transform)
{
    const struct scene *draft = &builder->draft;
    struct scene_object *object = &draft->objects[builder->object];
    if (vec3_is_sane(transform->shift) &&
        pose_of_transform(transform, &builder->axes, &object->pose))
        object->traits |= IS_INSTANCE;
    object->own_offset = (uint32_t)(draft->own_position_count - draft->position_count);
}

void builder_own_position(struct scene_builder *builder, struct vec3 position)
{
    struct scene *draft = &builder->draft;
    if (draft->objects[builder->object].traits & IS_INSTANCE)
        *ARENA_PUSH(builder->scratch, draft->own_positions, draft->own_position_count) =
            transform_point(&builder->axes, position);
}

static uint32_t add_normal(struct scene_builder *builder, struct vec3 normal)
{
    struct scene *draft = &builder->draft;
    const double length = vec3_length(normal);
    const uint32_t index =
        next_index(builder, draft->normal_count, LIMIT_VERTICES, "normals in a scene");
    /* A normal with no direction stays zero,
     * until builder_finish() puts the face's in its place. */
    *ARENA_PUSH(builder->scratch, draft->normals, draft->normal_count) =
        length > 1e-18 && length < 1e30 ? vec3_scale(normal, (float)(1 / length))
                                        : (struct vec3){0};
    return index;
}

uint32_t builder_normal(struct scene_builder *builder, struct vec3 normal)
{
    return add_normal(builder, transform_point(&builder->axes, normal));
}

struct corner *builder_corner(struct scene_builder *builder)
{
    struct scene *draft = &builder->draft;
    if (draft->corner_count == builder->corner_room)
        draft->corners = enlarge(builder, draft->corners, sizeof *draft->corners,
                                 &builder->corner_room, LIMIT_VERTICES, "corners in a scene");
    return &draft->corners[draft->corner_count++];
}

uint32_t builder_texture(struct scene_builder *builder, struct texture texture)
{
    struct scene *draft = &builder->draft;
    texture.name = arena_copy_text(builder->arena, texture.name);
    *ARENA_PUSH(builder->scratch, draft->textures, draft->texture_count) = texture;
    return (uint32_t)draft->texture_count - 1;
}

uint32_t builder_material(struct scene_builder *builder, struct material material)
{
    struct scene *draft = &builder->draft;
    for (uint32_t i = 0; i < draft->material_count; i++)
        if (strcmp(draft->materials[i].name, material.name) == 0)
            return i;
    const uint32_t index =
        next_index(builder, draft->material_count, LIMIT_MATERIALS, "materials in a scene");
    material.name = arena_copy_text(builder->arena, material.name);
    *ARENA_PUSH(builder->scratch, draft->materials, draft->material_count) = material;
    return index;
}

uint32_t builder_black(struct scene_builder *builder)
{
    return builder_material(builder, (struct material){.name = "black", .texture = NO_INDEX});
}

uint32_t builder_untextured(struct scene_builder *builder)
{
    return builder_material(builder, (struct material){
                                         .name = "untextured",
                                         .texture = NO_INDEX,
                                         .colour = UNTEXTURED_GREY,
                                     });
}

static inline void add_triangle(struct scene_builder *builder, uint32_t a, uint32_t b, uint32_t c,
                                uint32_t material)
{
    struct scene *draft = &builder->draft;
    if (draft->triangle_count == builder->triangle_room)
        draft->triangles =
            enlarge(builder, draft->triangles, sizeof *draft->triangles, &builder->triangle_room,
                    LIMIT_TRIANGLES, "triangles in a scene");
    draft->triangles[draft->triangle_count++] = (struct triangle){
        {a, builder->mirrored ? c : b, builder->mirrored ? b : c}, builder->object, material};
}

static inline bool is_usable(const struct scene *draft, const struct corner *corner)
{
    return vec3_is_sane(draft->positions[corner->position]) && is_sane(corner->u) &&
           is_sane(corner->v);
}

void builder_triangle(struct scene_builder *builder, uint32_t a, uint32_t b, uint32_t c,
                      uint32_t material)
{
    const struct scene *draft = &builder->draft;
    const uint32_t corners[3] = {a, builder->mirrored ? c : b, builder->mirrored ? b : c};
    for (size_t i = 0; i < 3; i++) {
        const struct corner *corner = &draft->corners[corners[i]];
        if (corner->position == draft->corners[corners[(i + 1) % 3]].position) {
            builder->collapsed++;
            return;
        }
        if (!is_usable(draft, corner)) {
            builder->unusable++;
            return;
        }
    }
    add_triangle(builder, a, b, c, material);
}

void builder_face(struct scene_builder *builder, const struct corner *corners, size_t count,
                  uint32_t material)
{
    const uint32_t first = (uint32_t)builder->draft.corner_count;
    /* Nearly every face is sound, and then its triangles need no checks of their own. */
    bool is_sound = true;
    for (size_t i = 0; i < count; i++) {
        *builder_corner(builder) = corners[i];
        is_sound &= is_usable(&builder->draft, &corners[i]) &&
                    (i < 1 || corners[i].position != corners[i - 1].position) &&
                    (i < 2 || corners[i].position != corners[i - 2].position);
    }
    for (uint32_t half = 0; half + 2 < count; half++) {
        const uint32_t from = first + 2 * half;
        if (is_sound)
            add_triangle(builder, from, first + 1, first + 2 + half, material);
        else
            builder_triangle(builder, from, first + 1, first + 2 + half, material);
    }
}

static double road_upwardness(const struct scene *scene)
{
    double upward = 0;
    for (size_t i = 0; scene->is_track && i < scene->triangle_count; i++)
        if (scene->objects[scene->triangles[i].object].traits & IS_ROAD)
            upward += scene_face_normal(scene, &scene->triangles[i]).y;
    return upward;
}

/* The stored direction is unstated. Roads face up; failing that, normals; failing that, outward. */
static bool faces_backward(const struct scene *scene)
{
    const double upward = road_upwardness(scene);
    if (upward != 0)
        return upward < 0;
    double agreeing = 0;
    double outward = 0;
    struct box bounds = box_empty();
    for (size_t i = 0; i < scene->triangle_count; i++)
        for (size_t k = 0; k < 3; k++)
            box_include(&bounds, scene_point(scene, &scene->triangles[i], k));
    const struct vec3 centre = vec3_middle(bounds.low, bounds.high);
    for (size_t i = 0; i < scene->triangle_count; i++) {
        const struct triangle *triangle = &scene->triangles[i];
        const uint32_t traits = scene->objects[triangle->object].traits;
        const struct vec3 normal = scene_face_normal(scene, triangle);
        const uint32_t stored = scene->corners[triangle->corners[0]].normal;
        if (!(traits & IS_ROAD) && traits & HAS_NORMALS && stored != NO_INDEX)
            agreeing += vec3_dot(normal, scene->normals[stored]);
        outward += scene->is_track
                       ? normal.y
                       : vec3_dot(normal, vec3_sub(scene_point(scene, triangle, 0), centre));
    }
    return (agreeing != 0 ? agreeing : outward) < 0;
}

static void supply_missing_normals(struct scene_builder *builder, struct scene *scene)
{
    for (size_t i = 0; i < scene->triangle_count; i++) {
        const struct triangle *triangle = &scene->triangles[i];
        for (size_t k = 0; k < 3 && scene->objects[triangle->object].traits & HAS_NORMALS; k++) {
            struct corner *corner = &scene->corners[triangle->corners[k]];
            if (corner->normal != NO_INDEX &&
                vec3_largest(builder->draft.normals[corner->normal]) > 0)
                continue;
            const struct vec3 normal = scene_face_normal(scene, triangle);
            corner->normal =
                add_normal(builder, vec3_length(normal) > 1e-15 ? normal : (struct vec3){0, 1, 0});
        }
    }
}

static void keep_arrays(const struct scene_builder *builder, struct scene *scene)
{
    struct arena *arena = builder->arena;
    struct arena *from = builder->scratch;
    scene->positions = ARENA_MOVE(arena, from, scene->positions, scene->position_count);
    scene->own_positions = ARENA_MOVE(arena, from, scene->own_positions, scene->own_position_count);
    scene->normals = ARENA_MOVE(arena, from, scene->normals, scene->normal_count);
    scene->corners = ARENA_MOVE(arena, from, scene->corners, scene->corner_count);
    scene->triangles = ARENA_MOVE(arena, from, scene->triangles, scene->triangle_count);
    scene->objects = ARENA_MOVE(arena, from, scene->objects, scene->object_count);
    scene->materials = ARENA_MOVE(arena, from, scene->materials, scene->material_count);
    scene->textures = ARENA_MOVE(arena, from, scene->textures, scene->texture_count);
}

const struct scene *builder_finish(struct scene_builder *builder)
{
    const struct scene *draft = &builder->draft;
    struct arena *arena = builder->arena;
    if (!draft->triangle_count)
        return NULL;
    struct scene *scene = ARENA_NEW(arena, struct scene, 1);
    *scene = *draft;
    scene->forward = transform_point(&builder->axes, (struct vec3){0, 0, 1});
    if (faces_backward(scene)) {
        for (size_t i = 0; i < scene->triangle_count; i++) {
            uint32_t *corners = scene->triangles[i].corners;
            const uint32_t second = corners[1];
            corners[1] = corners[2];
            corners[2] = second;
        }
    }
    supply_missing_normals(builder, scene);
    scene->normals = draft->normals;
    scene->normal_count = draft->normal_count;
    keep_arrays(builder, scene);
    return scene;
}
