/* The vertices and indices of a GLB. */
#include "export/glb_writer.h"

#include <pthread.h>

enum { GL_UNSIGNED_SHORT = 5123, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum { GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };

/* Linear colours take 16 bits, since 8 would merge the dark levels. */
static const struct {
    const char *attribute, *type;
    uint32_t component, stride;
} forms[STREAMS] = {
    {"POSITION", "VEC3", GL_FLOAT, 12},  {"NORMAL", "VEC3", GL_FLOAT, 12},
    {"TEXCOORD_0", "VEC2", GL_FLOAT, 8}, {"COLOR_0", "VEC4", GL_UNSIGNED_SHORT, 8},
    {"_SURFACE", "SCALAR", GL_FLOAT, 4}, {NULL, "SCALAR", GL_UNSIGNED_SHORT, 0},
};

double glb_linear(uint8_t level)
{
    const double part = level / 255.0;
    return part <= 0.04045 ? part / 12.92 : fmin(1, pow((part + 0.055) / 1.055, 2.4));
}

static uint16_t linear_levels[256];

static void fill_linear_levels(void)
{
    for (size_t i = 0; i < COUNT_OF(linear_levels); i++)
        linear_levels[i] = (uint16_t)lround(UINT16_MAX * glb_linear((uint8_t)i));
}

static uint8_t *store_float(uint8_t *out, float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    store_u32(out, bits);
    return out + 4;
}

static uint8_t *store_vec3(uint8_t *out, struct vec3 v)
{
    return store_float(store_float(store_float(out, v.x), v.y), v.z);
}

void glb_add_vec3(struct json_tree *json, cJSON *object, const char *key, struct vec3 v)
{
    tree_add_reals(json, object, key, (const double[]){v.x, v.y, v.z}, 3);
}

/* For what is about to be appended to the stream. Its index goes into `user`, under `key`. */
static cJSON *add_accessor(struct glb_writer *writer, cJSON *user, const char *key, size_t stream,
                           uint32_t component, size_t count)
{
    struct json_tree *json = &writer->json;
    if (!writer->streams[stream].size)
        writer->views[stream] = writer->view_count++;
    tree_add_whole(json, user, key, writer->accessor_count++);
    cJSON *accessor = tree_add_object(json, writer->accessors, NULL);
    tree_add_whole(json, accessor, "bufferView", writer->views[stream]);
    tree_add_whole(json, accessor, "byteOffset", writer->streams[stream].size);
    tree_add_whole(json, accessor, "componentType", component);
    tree_add_whole(json, accessor, "count", count);
    tree_add_string(json, accessor, "type", forms[stream].type);
    return accessor;
}

/* Each corner is a vertex. Returns the bounds of positions. The copies let the compiler see that
 * storing bytes changes none of them. */
static struct box store_vertices(const struct glb_writer *writer, struct scene_object object,
                                 size_t stream, uint8_t *restrict out)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct scene scene = *writer->scene;
    const struct corner *at = scene.corners + object.first_corner;
    const struct corner *const end = at + object.corner_count;
    struct box bounds = box_empty();
    switch (stream) {
    case POSITIONS:
        for (; at < end; at++) {
            const struct vec3 position = glb_point(writer, scene_own_point(&scene, &object, at));
            box_include(&bounds, position);
            out = store_vec3(out, position);
        }
        break;
    case NORMALS:
        for (; at < end; at++)
            out = store_vec3(out, glb_direction(writer, scene.normals[at->normal]));
        break;
    case UVS:
        for (; at < end; at++)
            out = store_float(store_float(out, at->u), at->v);
        break;
    case COLOURS:
        pthread_once(&once, fill_linear_levels);
        for (; at < end; at++)
            for (size_t i = 0; i < 4; i++, out += 2)
                store_u16(out, i < 3 ? linear_levels[at->colour[i]] : UINT16_MAX);
        break;
    default:
        for (; at < end; at++)
            out = store_float(out, at->surface);
    }
    return bounds;
}

static void add_attribute(struct glb_writer *writer, const struct scene_object *object,
                          cJSON *attributes, size_t stream)
{
    const size_t count = object->corner_count;
    cJSON *accessor = add_accessor(writer, attributes, forms[stream].attribute, stream,
                                   forms[stream].component, count);
    /* Room for every corner at once, so that the stream is not moved as it grows. */
    if (!writer->streams[stream].size)
        buffer_reserve(&writer->streams[stream],
                       (writer->scene->corner_count - object->first_corner) * forms[stream].stride);
    uint8_t *out = buffer_extend(&writer->streams[stream], count * forms[stream].stride);
    if (!out)
        return;
    const struct box bounds = store_vertices(writer, *object, stream, out);
    if (stream == POSITIONS) {
        glb_add_vec3(&writer->json, accessor, "min", bounds.low);
        glb_add_vec3(&writer->json, accessor, "max", bounds.high);
    }
    if (stream == COLOURS)
        tree_add_true(&writer->json, accessor, "normalized");
}

static void add_indices(struct glb_writer *writer, const struct scene_object *object,
                        cJSON *primitive, const struct triangle *triangles, size_t count)
{
    const uint32_t first = object->first_corner;
    const size_t width = object->corner_count < UINT16_MAX ? 2 : 4;
    add_accessor(writer, primitive, "indices", INDICES,
                 width == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, 3 * count);
    uint8_t *restrict out = buffer_extend(&writer->streams[INDICES], 3 * count * width);
    for (size_t i = 0; out && i < count; i++) {
        for (size_t k = 0; k < 3; k++, out += width) {
            const uint32_t index = scene_own_corner(object, &triangles[i], k) - first;
            if (width == 2)
                store_u16(out, index);
            else
                store_u32(out, index);
        }
    }
    buffer_align(&writer->streams[INDICES], 4, 0);
}

/* The primitives of a mesh share its vertices, which keeps the JSON short. */
size_t glb_add_mesh(struct glb_writer *writer, const struct scene_object *object)
{
    const struct triangle *const triangles = &writer->scene->triangles[object->first];
    const struct triangle *const end = triangles + object->count;
    bool present[INDICES] = {true, object->traits & HAS_NORMALS, false,
                             object->traits & HAS_COLOURS, object->traits & HAS_SURFACES};
    for (const struct triangle *triangle = triangles; triangle < end && !present[UVS]; triangle++)
        present[UVS] = writer->scene->materials[triangle->material].has_uv;
    struct json_tree *json = &writer->json;
    cJSON *mesh = tree_add_object(json, writer->meshes, NULL);
    tree_add_string(json, mesh, "name", object->name);
    cJSON *primitives = tree_add_array(json, mesh, "primitives");
    cJSON *attributes = tree_add_object(json, NULL, NULL);
    for (size_t stream = 0; stream < INDICES; stream++)
        if (present[stream])
            add_attribute(writer, object, attributes, stream);
    for (size_t first = object->first, next = 0; first < object->first + object->count;
         first = next) {
        const struct triangle *start = &writer->scene->triangles[first];
        next = scene_end_of_group(writer->scene, object, first);
        cJSON *primitive = tree_add_object(json, primitives, NULL);
        tree_add_shared(json, primitive, "attributes", attributes);
        add_indices(writer, object, primitive, start, next - first);
        tree_add_whole(json, primitive, "material", start->material);
    }
    return writer->mesh_count++;
}

cJSON *glb_add_view(struct json_tree *json, cJSON *views, size_t offset, size_t length)
{
    cJSON *view = tree_add_object(json, views, NULL);
    tree_add_whole(json, view, "buffer", 0);
    tree_add_whole(json, view, "byteOffset", offset);
    tree_add_whole(json, view, "byteLength", length);
    return view;
}

size_t glb_add_stream_views(struct glb_writer *writer, cJSON *views)
{
    struct json_tree *json = &writer->json;
    size_t offset = 0;
    for (size_t number = 0; number < writer->view_count; number++) {
        for (size_t i = 0, before = 0; i < STREAMS; before += writer->streams[i++].size) {
            if (!writer->streams[i].size || writer->views[i] != number)
                continue;
            cJSON *view = glb_add_view(json, views, before, writer->streams[i].size);
            tree_add_whole(json, view, "target",
                           i == INDICES ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER);
            if (i != INDICES)
                tree_add_whole(json, view, "byteStride", forms[i].stride);
            offset += writer->streams[i].size;
        }
    }
    return offset;
}
