/* The tree of a GLB: a root, a parent for each layer, and a node for each object. */
#include "export/glb_writer.h"

static const struct {
    uint32_t trait;
    const char *name;
} layers[] = {{IS_ROAD, "road"},
              {IS_SCENERY, "scenery"},
              {IS_PROP, "props"},
              {IS_SPRITE, "sprites"},
              {IS_OVERLAY, "overlay"}};

/* A slot of the hash table of meshes that instances share. */
struct shared_mesh {
    const struct scene_object *object; /* NULL if the slot is free */
    uint64_t hash;
    size_t mesh;
};

/* All that a mesh keeps of one corner of an instance, which has no normals or colours. */
struct vertex_key {
    uint32_t words[6];
};

static struct vertex_key key_of(const struct scene *scene, const struct scene_object *object,
                                size_t number)
{
    const struct triangle *triangle = &scene->triangles[object->first + number / 3];
    const struct corner *corner = &scene->corners[scene_own_corner(object, triangle, number % 3)];
    const struct vec3 point = scene_own_point(scene, object, corner);
    const float numbers[] = {point.x, point.y, point.z, corner->u, corner->v};
    struct vertex_key key = {.words[COUNT_OF(numbers)] = triangle->material};
    memcpy(key.words, numbers, sizeof numbers);
    return key;
}

static uint64_t hash_of(const struct scene *scene, const struct scene_object *object)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < 3 * object->count; i++) {
        const struct vertex_key key = key_of(scene, object, i);
        for (size_t k = 0; k < COUNT_OF(key.words); k++)
            hash = (hash ^ hash >> 32 ^ key.words[k]) * 0x9E3779B97F4A7C15U;
    }
    return hash >> 32;
}

static bool are_alike(const struct scene *scene, const struct scene_object *a,
                      const struct scene_object *b)
{
    bool alike = a->count == b->count;
    for (size_t i = 0; alike && i < 3 * a->count; i++) {
        const struct vertex_key keys[] = {key_of(scene, a, i), key_of(scene, b, i)};
        alike = memcmp(&keys[0], &keys[1], sizeof *keys) == 0;
    }
    return alike;
}

static size_t slot_count(const struct scene *scene)
{
    return 2 * scene->object_count;
}

/* By content, since a scene may store one prop or sprite many times over. */
static size_t mesh_of(struct glb_writer *writer, struct shared_mesh *shared,
                      const struct scene_object *object)
{
    const struct scene *scene = writer->scene;
    if (!(object->traits & IS_INSTANCE))
        return glb_add_mesh(writer, object);
    const uint64_t hash = hash_of(scene, object);
    size_t slot = hash % slot_count(scene);
    for (; shared[slot].object; slot = (slot + 1) % slot_count(scene))
        if (shared[slot].hash == hash && are_alike(scene, shared[slot].object, object))
            return shared[slot].mesh;
    shared[slot] = (struct shared_mesh){object, hash, glb_add_mesh(writer, object)};
    return shared[slot].mesh;
}

/* Its index goes into `siblings`, unless it is the root. */
static cJSON *add_node(struct glb_writer *writer, cJSON *nodes, cJSON *siblings, const char *name)
{
    if (siblings)
        tree_add_whole(&writer->json, siblings, NULL, writer->node_count);
    writer->node_count++;
    cJSON *node = tree_add_object(&writer->json, nodes, NULL);
    tree_add_string(&writer->json, node, "name", name);
    return node;
}

/* Only a car turns about, and its parts are only shifted. */
static void add_pose(struct glb_writer *writer, cJSON *node, const struct pose *pose)
{
    struct json_tree *json = &writer->json;
    const float *turn = pose->turn;
    if (vec3_largest(pose->shift) > 0)
        glb_add_vec3(json, node, "translation", glb_point(writer, pose->shift));
    if (vec3_largest((struct vec3){turn[0], turn[1], turn[2]}) > 0)
        tree_add_reals(json, node, "rotation", (const double[]){turn[0], turn[1], turn[2], turn[3]},
                       4);
    if (vec3_largest(vec3_sub(pose->scale, (struct vec3){1, 1, 1})) > 0)
        glb_add_vec3(json, node, "scale", pose->scale);
}

/* Returns its array of children. */
static cJSON *add_parent(struct glb_writer *writer, cJSON *nodes, cJSON *siblings, const char *name)
{
    return tree_add_array(&writer->json, add_node(writer, nodes, siblings, name), "children");
}

void glb_add_nodes(struct glb_writer *writer, cJSON *nodes, const char *title)
{
    const struct scene *scene = writer->scene;
    struct shared_mesh *shared =
        ARENA_NEW(writer->json.arena, struct shared_mesh, slot_count(scene));
    cJSON *top = add_parent(writer, nodes, NULL, title);
    cJSON *members[COUNT_OF(layers)] = {0};
    for (const struct scene_object *object = scene->objects;
         object < scene->objects + scene->object_count; object++) {
        cJSON *siblings = top;
        for (size_t i = 0; i < COUNT_OF(layers); i++) {
            if (!(object->traits & layers[i].trait))
                continue;
            if (!members[i])
                members[i] = add_parent(writer, nodes, top, layers[i].name);
            siblings = members[i];
        }
        cJSON *node = add_node(writer, nodes, siblings, object->name);
        tree_add_whole(&writer->json, node, "mesh", mesh_of(writer, shared, object));
        add_pose(writer, node, &object->pose);
    }
}
