#include "export/glb_writer.h"
#include "export/model.h"
#include "export/png.h"

enum { GL_NEAREST = 9728, GL_LINEAR = 9729, GL_LINEAR_MIPMAP_LINEAR = 9987 };
enum { FILE_HEADER = 12, CHUNK_HEADER = 8 };

/* One export, which is an arena job. The buffers outlive it, since it may be abandoned. */
struct glb_job {
    struct buffer *out;
    const struct model *model;
    const char *title;
    const struct export_options *options;
    struct glb_writer writer;
    struct buffer
        packed; /* compressed PNGs; stored ones have a known size and are written in place */
};

static void add_material(struct json_tree *json, cJSON *materials, const struct material *material)
{
    static const char *const modes[] = {
        [ALPHA_NONE] = "OPAQUE", [ALPHA_CUT_OUT] = "MASK", [ALPHA_BLENDED] = "BLEND"};
    cJSON *object = tree_add_object(json, materials, NULL);
    tree_add_string(json, object, "name", material->name);
    cJSON *surface = tree_add_object(json, object, "pbrMetallicRoughness");
    const uint8_t *colour = material->colour;
    tree_add_reals(
        json, surface, "baseColorFactor",
        (const double[]){glb_linear(colour[0]), glb_linear(colour[1]), glb_linear(colour[2]), 1},
        4);
    tree_add_real(json, surface, "metallicFactor", 0);
    if (material->texture != NO_INDEX)
        tree_add_whole(json, tree_add_object(json, surface, "baseColorTexture"), "index",
                       material->texture);
    tree_add_string(json, object, "alphaMode", modes[material->alpha]);
    tree_add_true(json, object, "doubleSided");
}

/* Returns the object in a new array of one. */
static cJSON *add_lone_object(struct json_tree *json, cJSON *root, const char *key)
{
    return tree_add_object(json, tree_add_array(json, root, key), NULL);
}

/* They start at `offset` in the binary chunk. Returns where they end. */
static size_t add_textures(struct glb_job *job, cJSON *root, cJSON *views, size_t offset)
{
    const struct scene *scene = job->writer.scene;
    struct json_tree *json = &job->writer.json;
    if (!scene->texture_count)
        return offset;
    cJSON *images = tree_add_array(json, root, "images");
    cJSON *textures = tree_add_array(json, root, "textures");
    for (size_t n = 0; n < scene->texture_count; n++) {
        const struct image *image = &scene->textures[n].image;
        size_t size = (size_t)png_stored_size(image->width, image->height, image_channels(image));
        if (job->options->compress) {
            const size_t before = job->packed.size;
            if (job->options->append_page && scene->textures[n].sub_block != NO_INDEX)
                job->options->append_page(&job->packed, &scene->textures[n],
                                          job->options->page_context);
            else
                png_append(&job->packed, image, true);
            size = job->packed.size - before;
        }
        glb_add_view(json, views, offset, size);
        cJSON *source = tree_add_object(json, images, NULL);
        tree_add_string(json, source, "name", scene->textures[n].name);
        tree_add_string(json, source, "mimeType", "image/png");
        tree_add_whole(json, source, "bufferView", job->writer.view_count++);
        cJSON *texture = tree_add_object(json, textures, NULL);
        tree_add_whole(json, texture, "sampler", 0);
        tree_add_whole(json, texture, "source", n);
        offset += size;
    }
    const bool is_psx = scene->textures[0].image.format == PIXELS_ATLAS;
    cJSON *sampler = add_lone_object(json, root, "samplers");
    tree_add_whole(json, sampler, "magFilter", is_psx ? GL_NEAREST : GL_LINEAR);
    tree_add_whole(json, sampler, "minFilter", is_psx ? GL_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
    return offset;
}

static void add_asset(struct json_tree *json, cJSON *root, const struct model *model)
{
    cJSON *asset = tree_add_object(json, root, "asset");
    tree_add_string(json, asset, "version", "2.0");
    tree_add_string(json, asset, "generator", "edenfs");
    cJSON *extras = tree_add_object(json, asset, "extras");
    tree_add_string(json, extras, "format", model->format);
    cJSON *gaps = tree_add_array(json, extras, "incomplete");
    for (size_t i = 0; i < model->report.problem_count; i++)
        tree_add_string(json, gaps, NULL, model->report.problems[i].text);
}

static void add_scene(struct glb_writer *writer, cJSON *root, const char *title)
{
    struct json_tree *json = &writer->json;
    tree_add_whole(json, root, "scene", 0);
    cJSON *scene = add_lone_object(json, root, "scenes");
    tree_add_string(json, scene, "name", title);
    tree_add_whole(json, tree_add_array(json, scene, "nodes"), NULL, 0);
    cJSON *nodes = tree_add_array(json, root, "nodes");
    writer->meshes = tree_add_array(json, root, "meshes");
    cJSON *materials = tree_add_array(json, root, "materials");
    writer->accessors = tree_add_array(json, root, "accessors");
    glb_add_nodes(writer, nodes, title);
    for (size_t i = 0; i < writer->scene->material_count; i++)
        add_material(json, materials, &writer->scene->materials[i]);
}

static void append_buffer(struct buffer *out, const struct buffer *part)
{
    if (part->failure)
        buffer_fail(out, part->failure);
    buffer_append(out, part->data, part->size);
}

static void store_header(uint8_t *out, const char tag[4], size_t length)
{
    store_u32(out, (uint32_t)length);
    memcpy(out + 4, tag, 4);
}

static void append_chunks(const struct glb_job *job, cJSON *root, size_t binary_size)
{
    struct buffer *out = job->out;
    const struct scene *scene = job->writer.scene;
    /* In one piece, so that the buffer is not moved as it grows. */
    buffer_reserve(out, FILE_HEADER + 2 * (CHUNK_HEADER + 3) + tree_usual_size(&job->writer.json) +
                            binary_size);
    buffer_extend(out, FILE_HEADER + CHUNK_HEADER);
    tree_append(out, &job->writer.json, root);
    buffer_align(out, 4, ' ');
    const size_t binary_at = out->size;
    buffer_extend(out, CHUNK_HEADER);
    for (size_t i = 0; i < STREAMS; i++)
        append_buffer(out, &job->writer.streams[i]);
    append_buffer(out, &job->packed);
    for (size_t i = 0; i < scene->texture_count && !job->options->compress; i++)
        png_append(out, &scene->textures[i].image, false);
    buffer_align(out, 4, 0);
    if (out->failure)
        return;
    memcpy(out->data, "glTF\2\0\0", 8);
    store_u32(out->data + 8, (uint32_t)out->size);
    store_header(out->data + FILE_HEADER, "JSON", binary_at - FILE_HEADER - CHUNK_HEADER);
    store_header(out->data + binary_at, "BIN", out->size - binary_at - CHUNK_HEADER);
}

static bool write_glb(struct arena *arena, void *context, struct error *error)
{
    (void)error;
    struct glb_job *job = context;
    struct glb_writer *writer = &job->writer;
    struct json_tree *json = &writer->json;
    json->arena = arena;
    cJSON *root = tree_add_object(json, NULL, NULL);
    cJSON *views = tree_add_array(json, NULL, NULL);
    add_asset(json, root, job->model);
    add_scene(writer, root, job->title);
    const size_t binary_size = add_textures(job, root, views, glb_add_stream_views(writer, views));
    tree_add_shared(json, root, "bufferViews", views);
    tree_add_whole(json, add_lone_object(json, root, "buffers"), "byteLength", binary_size);
    append_chunks(job, root, binary_size);
    return true;
}

void glb_append(struct buffer *out, const struct model *model, const char *title,
                const struct export_options *options)
{
    const struct scene *scene = model->scene;
    struct glb_job job = {out, model, title, options,
                          .writer = {.scene = scene,
                                     .scale = (float)options->scale,
                                     .turns_about = !scene->is_track && scene->forward.z < 0}};
    struct arena arena = {0};
    struct error error;
    if (!arena_run(&arena, write_glb, &job, &error))
        buffer_fail(out, error.cause);
    arena_free(&arena);
    for (size_t i = 0; i < STREAMS; i++)
        buffer_free(&job.writer.streams[i]);
    buffer_free(&job.packed);
}
