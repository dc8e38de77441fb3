#include "asset/arrange.h"

#include "asset/face_alpha.h"

/* A stable counting sort, by the sum of object and material under these weights. */
static struct triangle *sort_by(const struct scene_builder *builder, struct arena *arena,
                                const struct triangle *in, size_t of_object, size_t of_material)
{
    const struct scene *draft = &builder->draft;
    const size_t count = draft->triangle_count;
    const size_t keys = draft->object_count * of_object + draft->material_count * of_material;
    uint32_t *starts = ARENA_NEW(builder->scratch, uint32_t, keys + 1);
    struct triangle *out = ARENA_ROOM(arena, struct triangle, count);
    for (size_t i = 0; i < count; i++)
        starts[in[i].object * of_object + in[i].material * of_material + 1]++;
    for (size_t key = 0; key < keys; key++)
        starts[key + 1] += starts[key];
    for (size_t i = 0; i < count; i++)
        out[starts[in[i].object * of_object + in[i].material * of_material]++] = in[i];
    return out;
}

/* By object, and within one by material: in one pass, unless their pairs are too many to count. */
static struct triangle *sort_triangles(const struct scene_builder *builder)
{
    const struct scene *draft = &builder->draft;
    if (draft->object_count * draft->material_count <= draft->triangle_count)
        return sort_by(builder, builder->arena, draft->triangles, draft->material_count, 1);
    return sort_by(builder, builder->arena,
                   sort_by(builder, builder->scratch, draft->triangles, 0, 1), 1, 0);
}

static void gather_objects(const struct scene_builder *builder, struct scene *scene)
{
    scene->objects = ARENA_NEW(builder->arena, struct scene_object, builder->draft.object_count);
    scene->object_count = 0;
    for (size_t i = 0; i < scene->triangle_count; scene->object_count++) {
        const uint32_t drafted = scene->triangles[i].object;
        struct scene_object *object = &scene->objects[scene->object_count];
        *object = builder->draft.objects[drafted];
        object->first = i;
        for (; i < scene->triangle_count && scene->triangles[i].object == drafted; i++)
            scene->triangles[i].object = (uint32_t)scene->object_count;
        object->count = i - object->first;
    }
}

static void gather_materials(const struct scene_builder *builder, struct scene *scene)
{
    const struct scene *draft = &builder->draft;
    uint32_t *numbers = ARENA_NEW(builder->scratch, uint32_t, draft->material_count); /* from 1 */
    scene->materials = ARENA_NEW(builder->arena, struct material, draft->material_count);
    scene->material_count = 0;
    for (size_t i = 0; i < scene->triangle_count; i++) {
        uint32_t *material = &scene->triangles[i].material;
        if (!numbers[*material]) {
            scene->materials[scene->material_count++] = draft->materials[*material];
            numbers[*material] = (uint32_t)scene->material_count;
        }
        *material = numbers[*material] - 1;
    }
}

/* A corner belongs to one object. Whether it is new is hard to guess, so nothing branches on
 * that. */
static void gather_corners(const struct scene_builder *builder, struct scene *scene)
{
    const struct scene *draft = &builder->draft;
    uint32_t *numbers = ARENA_NEW(builder->scratch, uint32_t, draft->corner_count); /* from 1 */
    uint32_t *order = ARENA_ROOM(builder->scratch, uint32_t, draft->corner_count + 1);
    uint32_t count = 0;
    for (struct scene_object *object = scene->objects;
         object < scene->objects + scene->object_count; object++) {
        object->first_corner = count;
        for (size_t i = object->first; i < object->first + object->count; i++) {
            for (size_t k = 0; k < 3; k++) {
                const uint32_t corner = scene->triangles[i].corners[k];
                const uint32_t is_new = !numbers[corner];
                order[count] = corner;
                count += is_new;
                numbers[corner] += count & (0 - is_new);
                scene->triangles[i].corners[k] = numbers[corner] - 1;
            }
        }
        object->corner_count = count - object->first_corner;
    }
    scene->corners = ARENA_ROOM(builder->arena, struct corner, count);
    scene->corner_count = count;
    for (size_t i = 0; i < count; i++)
        scene->corners[i] = draft->corners[order[i]];
}

const struct scene *scene_arrange(struct arena *arena, struct arena *scratch,
                                  const struct scene *scene)
{
    struct scene_builder builder = {.arena = arena, .scratch = scratch, .draft = *scene};
    struct scene *draft = &builder.draft;
    draft->triangles = ARENA_COPY(scratch, scene->triangles, scene->triangle_count);
    draft->material_count = 0;
    for (size_t i = 0; i < scene->material_count; i++)
        *ARENA_PUSH(scratch, draft->materials, draft->material_count) = scene->materials[i];
    face_alpha_settle(&builder);
    struct scene *arranged = ARENA_NEW(arena, struct scene, 1);
    *arranged = *scene;
    arranged->triangles = sort_triangles(&builder);
    gather_objects(&builder, arranged);
    gather_materials(&builder, arranged);
    gather_corners(&builder, arranged);
    return arranged;
}
