#include "tree/product.h"

#include "export/png.h"

#include <stdio.h>

struct product_node {
    struct file file;
    struct resource *resource;
    struct product product;
    struct cache_slot slot;
};

static void name_picture(struct product_name *name, const struct picture *picture)
{
    static const char *const stems[] = {[PICTURE_PAGE] = "page",
                                        [PICTURE_INDICES] = "indices",
                                        [PICTURE_PALETTES] = "palettes",
                                        [PICTURE_VARIANT] = "palette"};
    if (picture->role == PICTURE_IMAGE)
        snprintf(name->text, sizeof name->text, "image.png");
    else if (picture->role == PICTURE_MIP)
        snprintf(name->text, sizeof name->text, "page_%02u_%u.png", picture->number,
                 picture->level);
    else
        snprintf(name->text, sizeof name->text, "%s_%02u.png", stems[picture->role],
                 picture->number);
}

/* Meshes with no placement are no model of the car, and so do not take a model's name. */
static void name_model(struct product_name *name, const struct asset *asset, struct product product)
{
    static const char *const extensions[] = {[PRODUCT_OBJ] = "obj",
                                             [PRODUCT_MTL] = "mtl",
                                             [PRODUCT_GLB] = "glb",
                                             [PRODUCT_PREVIEW] = "png"};
    char number[16] = "";
    if (product.index)
        snprintf(number, sizeof number, "_%u", (unsigned)product.index + 1);
    snprintf(name->text, sizeof name->text, "%s%s%s.%s",
             product.kind == PRODUCT_PREVIEW ? "preview" : "model", number,
             asset->models[product.index].unplaced ? "_unplaced" : "", extensions[product.kind]);
}

struct product_name product_name(const struct asset *asset, struct product product)
{
    struct product_name name = {""};
    if (product.kind == PRODUCT_INFO || product.kind == PRODUCT_MOVIE)
        snprintf(name.text, sizeof name.text, "%s",
                 product.kind == PRODUCT_INFO ? "info.json" : "movie.str");
    else if (product.kind == PRODUCT_PICTURE)
        name_picture(&name, &asset->pictures[product.index]);
    else if (product.kind == PRODUCT_SOUND)
        snprintf(name.text, sizeof name.text, "sample_%03u.wav",
                 asset->sounds[product.index].number);
    else if (product.kind == PRODUCT_ATLAS)
        snprintf(name.text, sizeof name.text, "%s",
                 asset->models[product.index].scene->textures[0].name);
    else
        name_model(&name, asset, product);
    return name;
}

static const struct image *image_of(const struct asset *asset, struct product product)
{
    if (product.kind == PRODUCT_ATLAS)
        return &asset->models[product.index].scene->textures[0].image;
    return product.kind == PRODUCT_PICTURE ? &asset->pictures[product.index].image : NULL;
}

static const struct source *stream_of(const struct decoded *decoded, struct product product)
{
    return product.kind == PRODUCT_SOUND   ? decoded->wavs[product.index]
           : product.kind == PRODUCT_MOVIE ? decoded->asset.movie
                                           : NULL;
}

/* A file beside a loose one is listed on the probe's word, so the decode may yet have failed. */
static const struct decoded *acquire_for(const struct product_node *node, struct error *error)
{
    const struct decoded *decoded = resource_acquire(node->resource, error);
    const struct asset *asset = decoded ? &decoded->asset : NULL;
    if (!asset || !((node->product.kind == PRODUCT_PICTURE && !asset->picture_count) ||
                    (node->product.kind == PRODUCT_SOUND && !asset->sound_count)))
        return decoded;
    fail(error, asset->report.problems[0].cause, "%s", asset->report.problems[0].text);
    resource_release(node->resource);
    return NULL;
}

static bool generate(struct buffer *out, const struct product_node *node,
                     const struct decoded *decoded, struct error *error)
{
    const struct export_options *options = &node->file.node.tree->options.export;
    const struct asset *asset = &decoded->asset;
    const size_t index = node->product.index;
    switch (node->product.kind) {
    case PRODUCT_INFO:
        return info_append(out, node->resource, decoded, error);
    case PRODUCT_OBJ:
        obj_append(out, &asset->models[index],
                   product_name(asset, (struct product){PRODUCT_MTL, index}).text, options);
        break;
    case PRODUCT_MTL:
        mtl_append(out, asset->models[index].scene);
        break;
    case PRODUCT_GLB:
        glb_append(out, &asset->models[index], options);
        break;
    case PRODUCT_PREVIEW:
        preview_append(out, asset->models[index].scene, options->compress);
        break;
    default:
        png_append(out, image_of(asset, node->product), options->compress);
        break;
    }
    return true;
}

static struct cache_value *make_product(void *context, struct error *error)
{
    const struct product_node *node = context;
    const struct decoded *decoded = acquire_for(node, error);
    if (!decoded)
        return NULL;
    struct buffer out = {0};
    const bool done = generate(&out, node, decoded, error);
    resource_release(node->resource);
    if (!done)
        buffer_free(&out);
    return done ? blob_of(&out, error) : NULL;
}

static bool open_product(struct file *file, struct content *content, struct error *error)
{
    struct product_node *node = (struct product_node *)file;
    if (node->product.kind != PRODUCT_SOUND && node->product.kind != PRODUCT_MOVIE)
        return blob_open(&file->node.tree->cache, &node->slot, make_product, node, content, error);
    const struct decoded *decoded = acquire_for(node, error);
    if (decoded)
        *content = (struct content){.stream = stream_of(decoded, node->product),
                                    .pin = &node->resource->slot};
    return decoded != NULL;
}

static uint64_t known_size(const struct resource *resource, const struct decoded *decoded,
                           struct product product, bool compress)
{
    const struct source *stream = decoded ? stream_of(decoded, product) : NULL;
    const struct image *probed = product.kind == PRODUCT_PICTURE ? &resource->probe.shape : NULL;
    const struct image *image = decoded ? image_of(&decoded->asset, product) : probed;
    if (stream)
        return stream->size;
    if (image && !compress)
        return png_stored_size(image->width, image->height, image_channels(image));
    return product.kind == PRODUCT_PREVIEW && !compress
               ? png_stored_size(PREVIEW_WIDTH, PREVIEW_HEIGHT, 4)
               : SIZE_UNKNOWN;
}

struct eden_node *product_file(struct folder *parent, struct resource *resource,
                               const struct decoded *decoded, struct product product)
{
    const uint64_t size =
        known_size(resource, decoded, product, parent->node.tree->options.export.compress);
    struct product_node *node =
        file_new(parent, sizeof *node, product.kind == PRODUCT_INFO ? EDEN_INFO : EDEN_DECODED,
                 size, open_product);
    node->resource = resource;
    node->product = product;
    return &node->file.node;
}
