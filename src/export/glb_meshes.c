/* The vertices and indices of a GLB. */
#include "export/glb_writer.h"

enum { GL_UNSIGNED_SHORT = 5123, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum { GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };

/* Linear colours take 16 bits, since 8 would merge the dark levels. */
static const struct {
    const char *attribute, *type;
    int component, stride;
} forms[STREAMS] = {
    {"POSITION", "VEC3", GL_FLOAT, 12},  {"NORMAL", "VEC3", GL_FLOAT, 12},
    {"TEXCOORD_0", "VEC2", GL_FLOAT, 8}, {"COLOR_0", "VEC4", GL_UNSIGNED_SHORT, 8},
    {"_SURFACE", "SCALAR", GL_FLOAT, 4}, {NULL, "SCALAR", GL_UNSIGNED_SHORT, 0},
};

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

/* For what is about to be appended to the stream. */
static json_t *new_accessor(struct glb_writer *writer, size_t stream, int component, size_t count)
{
    if (!writer->streams[stream].size)
        writer->views[stream] = writer->view_count++;
    /* There are thousands, so this spares json_pack() its parsing. */
    json_t *accessor = json_object();
    json_put(writer->out, accessor, "bufferView", json_integer(writer->views[stream]));
    json_put_number(writer->out, accessor, "byteOffset", writer->streams[stream].size);
    json_put(writer->out, accessor, "componentType", json_integer(component));
    json_put_number(writer->out, accessor, "count", count);
    json_put(writer->out, accessor, "type", json_string_nocheck(forms[stream].type));
    return accessor;
}

static uint8_t *store_vertex(const struct glb_writer *writer, const struct scene_object *object,
                             size_t stream, const struct corner *corner, uint8_t *out,
                             struct box *bounds)
{
    switch (stream) {
    case POSITIONS: {
        const struct vec3 position =
            glb_point(writer, scene_own_point(writer->scene, object, corner));
        box_include(bounds, position);
        return store_vec3(out, position);
    }
    case NORMALS:
        return store_vec3(out, glb_direction(writer, writer->scene->normals[corner->normal]));
    case UVS:
        return store_float(store_float(out, corner->u), corner->v);
    case COLOURS:
        for (size_t i = 0; i < 4; i++)
            store_u16(out + 2 * i, i < 3 ? writer->linear[corner->colour[i]] : UINT16_MAX);
        return out + 8;
    default:
        return store_float(out, corner->surface);
    }
}

static void add_attribute(struct glb_writer *writer, const struct scene_object *object,
                          json_t *attributes, size_t stream, uint32_t first)
{
    const size_t count = writer->vertex_count - first;
    json_t *accessor = new_accessor(writer, stream, forms[stream].component, count);
    uint8_t *out = buffer_extend(&writer->streams[stream], count * (size_t)forms[stream].stride);
    struct box bounds = box_empty();
    for (uint32_t i = first; out && i < writer->vertex_count; i++)
        out = store_vertex(writer, object, stream, &writer->scene->corners[writer->corners[i]], out,
                           &bounds);
    if (stream == POSITIONS) {
        json_put(writer->out, accessor, "min", glb_json_vec3(bounds.low));
        json_put(writer->out, accessor, "max", glb_json_vec3(bounds.high));
    }
    if (stream == COLOURS)
        json_put(writer->out, accessor, "normalized", json_true());
    json_put(writer->out, attributes, forms[stream].attribute,
             json_integer(json_push(writer->out, writer->accessors, accessor)));
}

/* A corner belongs to one object, so it is one vertex of the whole file. */
static void number_vertices(struct glb_writer *writer, const struct triangle *triangles,
                            size_t count)
{
    for (size_t i = 0; i < 3 * count; i++) {
        const uint32_t corner = triangles[i / 3].corners[i % 3];
        if (!writer->vertex_of[corner]) {
            writer->corners[writer->vertex_count++] = corner;
            writer->vertex_of[corner] = writer->vertex_count;
        }
    }
}

static json_int_t add_indices(struct glb_writer *writer, const struct scene_object *object,
                              const struct triangle *triangles, size_t count, uint32_t first)
{
    const size_t width = writer->vertex_count - first < UINT16_MAX ? 2 : 4;
    json_t *accessor =
        new_accessor(writer, INDICES, width == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, 3 * count);
    uint8_t *out = buffer_extend(&writer->streams[INDICES], 3 * count * width);
    for (size_t i = 0; out && i < 3 * count; i++, out += width)
        (width == 2 ? store_u16 : store_u32)(
            out, writer->vertex_of[scene_own_corner(object, &triangles[i / 3], i % 3)] - 1 - first);
    buffer_align(&writer->streams[INDICES], 4, 0);
    return json_push(writer->out, writer->accessors, accessor);
}

/* The primitives of a mesh share its vertices, which keeps the JSON short. */
json_int_t glb_add_mesh(struct glb_writer *writer, const struct scene_object *object)
{
    const struct triangle *const triangles = &writer->scene->triangles[object->first];
    const struct triangle *const end = triangles + object->count;
    bool present[INDICES] = {true, object->traits & HAS_NORMALS, false,
                             object->traits & HAS_COLOURS, object->traits & HAS_SURFACES};
    for (const struct triangle *triangle = triangles; triangle < end && !present[UVS]; triangle++)
        present[UVS] = writer->scene->materials[triangle->material].has_uv;
    const uint32_t first = writer->vertex_count;
    json_t *attributes = json_object();
    json_t *primitives = json_array();
    number_vertices(writer, triangles, object->count);
    for (size_t stream = 0; stream < INDICES; stream++)
        if (present[stream])
            add_attribute(writer, object, attributes, stream, first);
    for (const struct triangle *start = triangles, *next = start; start < end; start = next) {
        while (next < end && next->material == start->material)
            next++;
        json_t *primitive = json_object();
        json_put(writer->out, primitive, "attributes", json_incref(attributes));
        json_put(writer->out, primitive, "indices",
                 json_integer(add_indices(writer, object, start, (size_t)(next - start), first)));
        json_put_number(writer->out, primitive, "material", start->material);
        json_push(writer->out, primitives, primitive);
    }
    json_decref(attributes);
    return json_push(writer->out, writer->meshes,
                     json_pack("{ss so}", "name", object->name, "primitives", primitives));
}

json_t *glb_new_view(size_t offset, size_t length)
{
    return json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)offset, "byteLength",
                     (json_int_t)length);
}

size_t glb_add_stream_views(struct glb_writer *writer, json_t *views)
{
    size_t offset = 0;
    for (json_int_t number = 0; number < writer->view_count; number++) {
        for (size_t i = 0, before = 0; i < STREAMS; before += writer->streams[i++].size) {
            if (!writer->streams[i].size || writer->views[i] != number)
                continue;
            json_t *view = glb_new_view(before, writer->streams[i].size);
            json_put_number(writer->out, view, "target",
                            i == INDICES ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER);
            if (i != INDICES)
                json_put_number(writer->out, view, "byteStride", (uint64_t)forms[i].stride);
            json_push(writer->out, views, view);
            offset += writer->streams[i].size;
        }
    }
    return offset;
}
