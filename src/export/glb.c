#include "base/json.h"
#include "export/model.h"
#include "export/png.h"

#include <stdlib.h>

enum { GL_UNSIGNED_BYTE = 5121, GL_UNSIGNED_SHORT = 5123, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum {
    GL_NEAREST = 9728,
    GL_LINEAR = 9729,
    GL_LINEAR_MIPMAP_LINEAR = 9987,
    GL_ARRAY_BUFFER = 34962,
    GL_ELEMENT_ARRAY_BUFFER = 34963
};
enum { FILE_HEADER = 12, CHUNK_HEADER = 8 };

/* Each is one buffer view, which all primitives share. */
enum { POSITIONS, NORMALS, UVS, COLOURS, SURFACES, INDICES, STREAMS };

static const struct {
    const char *attribute, *type;
    int component, stride;
} forms[STREAMS] = {
    {"POSITION", "VEC3", GL_FLOAT, 12},  {"NORMAL", "VEC3", GL_FLOAT, 12},
    {"TEXCOORD_0", "VEC2", GL_FLOAT, 8}, {"COLOR_0", "VEC4", GL_UNSIGNED_BYTE, 4},
    {"_SURFACE", "SCALAR", GL_FLOAT, 4}, {NULL, "SCALAR", GL_UNSIGNED_SHORT, 0},
};

struct writer {
    struct buffer *out;
    const struct scene *scene;
    double scale;
    struct buffer streams[STREAMS];
    json_int_t views[STREAMS]; /* numbered in order of first use */
    json_int_t view_count;
    uint32_t *vertex_of; /* a corner's place in `corners`, plus one */
    uint32_t *corners;   /* every vertex so far, as the corner that it is */
    uint32_t vertex_count;
    json_t *accessors;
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

static json_t *json_vec3(struct vec3 v)
{
    return json_pack("[fff]", (double)v.x, (double)v.y, (double)v.z);
}

/* For what is about to be appended to the stream. */
static json_t *new_accessor(struct writer *writer, size_t stream, int component, size_t count)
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

static uint8_t *store_vertex(const struct writer *writer, size_t stream,
                             const struct corner *corner, uint8_t *out, struct box *bounds)
{
    switch (stream) {
    case POSITIONS: {
        const struct vec3 position =
            vec3_scale(writer->scene->positions[corner->position], (float)writer->scale);
        box_include(bounds, position);
        return store_vec3(out, position);
    }
    case NORMALS:
        return store_vec3(out, writer->scene->normals[corner->normal]);
    case UVS:
        return store_float(store_float(out, corner->u), corner->v);
    case COLOURS:
        memcpy(out, corner->colour, 3);
        out[3] = OPAQUE;
        return out + 4;
    default:
        return store_float(out, corner->surface);
    }
}

static void add_attribute(struct writer *writer, json_t *attributes, size_t stream, uint32_t first)
{
    const size_t count = writer->vertex_count - first;
    json_t *accessor = new_accessor(writer, stream, forms[stream].component, count);
    uint8_t *out = buffer_extend(&writer->streams[stream], count * (size_t)forms[stream].stride);
    struct box bounds = box_empty();
    for (uint32_t i = first; out && i < writer->vertex_count; i++)
        out =
            store_vertex(writer, stream, &writer->scene->corners[writer->corners[i]], out, &bounds);
    if (stream == POSITIONS) {
        json_put(writer->out, accessor, "min", json_vec3(bounds.low));
        json_put(writer->out, accessor, "max", json_vec3(bounds.high));
    }
    if (stream == COLOURS)
        json_put(writer->out, accessor, "normalized", json_true());
    json_put(writer->out, attributes, forms[stream].attribute,
             json_integer(json_push(writer->out, writer->accessors, accessor)));
}

/* A corner belongs to one object, so it is one vertex of the whole file. */
static void number_vertices(struct writer *writer, const struct triangle *triangles, size_t count)
{
    for (size_t i = 0; i < 3 * count; i++) {
        const uint32_t corner = triangles[i / 3].corners[i % 3];
        if (!writer->vertex_of[corner]) {
            writer->corners[writer->vertex_count++] = corner;
            writer->vertex_of[corner] = writer->vertex_count;
        }
    }
}

static json_int_t add_indices(struct writer *writer, const struct triangle *triangles, size_t count,
                              uint32_t first)
{
    const size_t width = writer->vertex_count - first < UINT16_MAX ? 2 : 4;
    json_t *accessor =
        new_accessor(writer, INDICES, width == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, 3 * count);
    uint8_t *out = buffer_extend(&writer->streams[INDICES], 3 * count * width);
    for (size_t i = 0; out && i < 3 * count; i++, out += width)
        (width == 2 ? store_u16 : store_u32)(
            out, writer->vertex_of[triangles[i / 3].corners[i % 3]] - 1 - first);
    buffer_align(&writer->streams[INDICES], 4, 0);
    return json_push(writer->out, writer->accessors, accessor);
}

/* The primitives of a mesh share its vertices, which keeps the JSON short. */
static json_t *make_mesh(struct writer *writer, const struct scene_object *object)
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
            add_attribute(writer, attributes, stream, first);
    for (const struct triangle *start = triangles, *next = start; start < end; start = next) {
        while (next < end && next->material == start->material)
            next++;
        json_t *primitive = json_object();
        json_put(writer->out, primitive, "attributes", json_incref(attributes));
        json_put(writer->out, primitive, "indices",
                 json_integer(add_indices(writer, start, (size_t)(next - start), first)));
        json_put_number(writer->out, primitive, "material", start->material);
        json_push(writer->out, primitives, primitive);
    }
    json_decref(attributes);
    return json_pack("{ss so}", "name", object->name, "primitives", primitives);
}

/* glTF factors are linear light, while stored colours are as the screen showed them. */
static double to_linear(uint8_t value)
{
    const double level = value / 255.0;
    return level <= 0.04045 ? level / 12.92 : fmin(1, pow((level + 0.055) / 1.055, 2.4));
}

static json_t *make_materials(struct buffer *out, const struct scene *scene)
{
    static const char *const modes[] = {
        [ALPHA_NONE] = "OPAQUE", [ALPHA_CUT_OUT] = "MASK", [ALPHA_BLENDED] = "BLEND"};
    json_t *materials = json_array();
    for (const struct material *material = scene->materials;
         material < scene->materials + scene->material_count; material++) {
        json_t *surface = json_pack("{s[ffff] sf}", "baseColorFactor",
                                    to_linear(material->colour[0]), to_linear(material->colour[1]),
                                    to_linear(material->colour[2]), 1.0, "metallicFactor", 0.0);
        if (material->texture != NO_INDEX)
            json_put(out, surface, "baseColorTexture",
                     json_pack("{si}", "index", (int)material->texture));
        json_push(out, materials,
                  json_pack("{ss so ss sb}", "name", material->name, "pbrMetallicRoughness",
                            surface, "alphaMode", modes[material->alpha], "doubleSided", true));
    }
    return materials;
}

static json_t *new_view(size_t offset, size_t length)
{
    return json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)offset, "byteLength",
                     (json_int_t)length);
}

/* Returns the bytes of geometry, which come first in the binary chunk. */
static size_t add_stream_views(struct writer *writer, json_t *views)
{
    size_t offset = 0;
    for (json_int_t number = 0; number < writer->view_count; number++) {
        for (size_t i = 0, before = 0; i < STREAMS; before += writer->streams[i++].size) {
            if (!writer->streams[i].size || writer->views[i] != number)
                continue;
            json_t *view = new_view(before, writer->streams[i].size);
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

/* Stored PNGs have a known size and are later written in place;
 * compressed ones wait in `packed`. */
static size_t add_textures(struct writer *writer, json_t *root, json_t *views, size_t offset,
                           struct buffer *packed)
{
    const struct scene *scene = writer->scene;
    if (!scene->texture_count)
        return offset;
    struct buffer *out = writer->out;
    json_t *images = json_array();
    json_t *textures = json_array();
    for (size_t n = 0; n < scene->texture_count; n++) {
        const struct texture *texture = &scene->textures[n];
        const struct image *image = &texture->image;
        size_t size = (size_t)png_stored_size(image->width, image->height, image_channels(image));
        if (packed) {
            const size_t before = packed->size;
            png_append(packed, image, true);
            size = packed->size - before;
        }
        const json_int_t view = json_push(out, views, new_view(offset, size));
        const json_int_t source = json_push(out, images,
                                            json_pack("{ss ss sI}", "name", texture->name,
                                                      "mimeType", "image/png", "bufferView", view));
        json_push(out, textures, json_pack("{si sI}", "sampler", 0, "source", source));
        offset += size;
    }
    const bool is_psx = scene->textures[0].image.format == PIXELS_ATLAS;
    json_put(out, root, "images", images);
    json_put(out, root, "textures", textures);
    json_put(out, root, "samplers",
             json_pack("[{si si}]", "magFilter", is_psx ? GL_NEAREST : GL_LINEAR, "minFilter",
                       is_psx ? GL_NEAREST : GL_LINEAR_MIPMAP_LINEAR));
    return offset;
}

static json_t *make_root(struct writer *writer, const struct model *model)
{
    struct buffer *out = writer->out;
    const struct scene *scene = writer->scene;
    json_t *meshes = json_array();
    json_t *nodes = json_array();
    json_t *shown = json_array();
    json_t *gaps = json_array();
    writer->accessors = json_array();
    for (const struct scene_object *object = scene->objects;
         object < scene->objects + scene->object_count; object++) {
        const json_int_t mesh = json_push(out, meshes, make_mesh(writer, object));
        json_push(out, shown,
                  json_integer(json_push(
                      out, nodes, json_pack("{ss sI}", "name", object->name, "mesh", mesh))));
    }
    for (size_t i = 0; i < model->report.problem_count; i++)
        json_push(out, gaps, json_string(model->report.problems[i].text));
    json_t *root = json_object();
    json_put(out, root, "asset",
             json_pack("{ss ss s{ss so}}", "version", "2.0", "generator", "edenfs", "extras",
                       "format", model->format, "incomplete", gaps));
    json_put_number(out, root, "scene", 0);
    json_put(out, root, "scenes", json_pack("[{so}]", "nodes", shown));
    json_put(out, root, "nodes", nodes);
    json_put(out, root, "meshes", meshes);
    json_put(out, root, "materials", make_materials(out, scene));
    json_put(out, root, "accessors", writer->accessors);
    return root;
}

static void append_buffer(struct buffer *out, struct buffer *part)
{
    if (part->failure)
        buffer_fail(out, part->failure);
    buffer_append(out, part->data, part->size);
    buffer_free(part);
}

static void store_header(uint8_t *out, const char tag[4], size_t length)
{
    store_u32(out, (uint32_t)length);
    memcpy(out + 4, tag, 4);
}

void glb_append(struct buffer *out, const struct model *model, const struct export_options *options)
{
    const struct scene *scene = model->scene;
    struct writer writer = {.out = out, .scene = scene, .scale = options->scale};
    writer.vertex_of = calloc(2 * scene->corner_count, sizeof *writer.vertex_of);
    if (!writer.vertex_of) {
        buffer_fail(out, CAUSE_MEMORY);
        return;
    }
    writer.corners = writer.vertex_of + scene->corner_count;
    struct buffer packed = {0};
    json_t *root = make_root(&writer, model);
    json_t *views = json_array();
    const size_t binary_size = add_textures(&writer, root, views, add_stream_views(&writer, views),
                                            options->compress ? &packed : NULL);
    json_put(out, root, "bufferViews", views);
    json_put(out, root, "buffers", json_pack("[{sI}]", "byteLength", (json_int_t)binary_size));
    free(writer.vertex_of);

    buffer_extend(out, FILE_HEADER + CHUNK_HEADER);
    json_append(out, root, false);
    buffer_align(out, 4, ' ');
    const size_t binary_at = out->size;
    buffer_reserve(out, CHUNK_HEADER + binary_size + 3);
    buffer_extend(out, CHUNK_HEADER);
    for (size_t i = 0; i < STREAMS; i++)
        append_buffer(out, &writer.streams[i]);
    append_buffer(out, &packed);
    for (size_t i = 0; i < scene->texture_count && !options->compress; i++)
        png_append(out, &scene->textures[i].image, false);
    buffer_align(out, 4, 0);
    if (out->failure)
        return;
    memcpy(out->data, "glTF\2\0\0", 8);
    store_u32(out->data + 8, (uint32_t)out->size);
    store_header(out->data + FILE_HEADER, "JSON", binary_at - FILE_HEADER - CHUNK_HEADER);
    store_header(out->data + binary_at, "BIN", out->size - binary_at - CHUNK_HEADER);
}
