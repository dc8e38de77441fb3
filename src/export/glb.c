#include "export/glb_writer.h"
#include "export/model.h"
#include "export/png.h"

#include <stdlib.h>

enum { GL_NEAREST = 9728, GL_LINEAR = 9729, GL_LINEAR_MIPMAP_LINEAR = 9987 };
enum { FILE_HEADER = 12, CHUNK_HEADER = 8 };

/* glTF colours are linear light, while stored colours are as the screen showed them. */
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

/* Stored PNGs have a known size and are later written in place;
 * compressed ones wait in `packed`. */
static size_t add_textures(struct glb_writer *writer, json_t *root, json_t *views, size_t offset,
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
        const json_int_t view = json_push(out, views, glb_new_view(offset, size));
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

static json_t *make_root(struct glb_writer *writer, const struct model *model, const char *title)
{
    struct buffer *out = writer->out;
    const struct scene *scene = writer->scene;
    json_t *gaps = json_array();
    writer->accessors = json_array();
    writer->meshes = json_array();
    for (size_t i = 0; i < model->report.problem_count; i++)
        json_push(out, gaps, json_string(model->report.problems[i].text));
    json_t *root = json_object();
    json_put(out, root, "asset",
             json_pack("{ss ss s{ss so}}", "version", "2.0", "generator", "edenfs", "extras",
                       "format", model->format, "incomplete", gaps));
    json_put_number(out, root, "scene", 0);
    json_put(out, root, "scenes", json_pack("[{ss s[i]}]", "name", title, "nodes", 0));
    json_put(out, root, "nodes", glb_make_nodes(writer, title));
    json_put(out, root, "meshes", writer->meshes);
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

void glb_append(struct buffer *out, const struct model *model, const char *title,
                const struct export_options *options)
{
    const struct scene *scene = model->scene;
    struct glb_writer writer = {.out = out,
                                .scene = scene,
                                .scale = (float)options->scale,
                                .turns_about = !scene->is_track && scene->forward.z < 0};
    for (size_t i = 0; i < COUNT_OF(writer.linear); i++)
        writer.linear[i] = (uint16_t)lround(UINT16_MAX * to_linear((uint8_t)i));
    writer.vertex_of = calloc(2 * scene->corner_count, sizeof *writer.vertex_of);
    if (!writer.vertex_of) {
        buffer_fail(out, CAUSE_MEMORY);
        return;
    }
    writer.corners = writer.vertex_of + scene->corner_count;
    struct buffer packed = {0};
    json_t *root = make_root(&writer, model, title);
    json_t *views = json_array();
    const size_t binary_size =
        add_textures(&writer, root, views, glb_add_stream_views(&writer, views),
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
