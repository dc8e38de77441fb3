#include "tree/folders/derived.h"

#include "export/png.h"
#include "tree/folders/frame_check.h"
#include "tree/folders/info.h"

#include <stdio.h>

static struct file_name name_plain(const struct derived_type *type, const struct asset *asset,
                                   size_t index)
{
    (void)asset;
    (void)index;
    struct file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", type->stem, type->extension);
    return name;
}

static struct file_name name_picture(const struct derived_type *type, const struct asset *asset,
                                     size_t index)
{
    static const char *const stems[] = {[PICTURE_PAGE] = "page",
                                        [PICTURE_INDICES] = "indices",
                                        [PICTURE_PALETTES] = "palettes",
                                        [PICTURE_VARIANT] = "palette"};
    const struct picture *picture = &asset->pictures[index];
    struct file_name name;
    if (picture->role == PICTURE_IMAGE && !picture->level)
        snprintf(name.text, sizeof name.text, "image%s", type->extension);
    else if (picture->role == PICTURE_IMAGE)
        snprintf(name.text, sizeof name.text, "image_%u%s", picture->level + 1, type->extension);
    else if (picture->role == PICTURE_VARIANT && picture->level)
        snprintf(name.text, sizeof name.text, "image_%u_palette_%02u%s", picture->level + 1,
                 picture->number, type->extension);
    else if (picture->role == PICTURE_MIP)
        snprintf(name.text, sizeof name.text, "page_%02u_%u%s", picture->number, picture->level,
                 type->extension);
    else
        snprintf(name.text, sizeof name.text, "%s_%02u%s", stems[picture->role], picture->number,
                 type->extension);
    return name;
}

static struct file_name name_sound(const struct derived_type *type, const struct asset *asset,
                                   size_t index)
{
    struct file_name name;
    snprintf(name.text, sizeof name.text, "%s_%03u%s", type->stem, asset->sounds[index].number,
             type->extension);
    return name;
}

/* Meshes that could not be placed get another name, so that nobody takes them for the whole car. */
static struct file_name name_model(const struct derived_type *type, const struct asset *asset,
                                   size_t index)
{
    char number[16] = "";
    struct file_name name;
    if (index)
        snprintf(number, sizeof number, "_%u", (unsigned)index + 1);
    snprintf(name.text, sizeof name.text, "%s%s%s%s", type->stem, number,
             asset->models[index].unplaced ? "_unplaced" : "", type->extension);
    return name;
}

static struct file_name name_atlas(const struct derived_type *type, const struct asset *asset,
                                   size_t index)
{
    (void)type;
    struct file_name name;
    snprintf(name.text, sizeof name.text, "%s", asset->models[index].scene->textures[0].name);
    return name;
}

static struct file_name name_main_file(const struct asset *asset, enum item item, size_t index)
{
    const struct derived_type *type = derived_main_type(item);
    return type->name(type, asset, index);
}

static bool is_mip(const struct asset *asset, size_t index)
{
    return asset->pictures[index].role == PICTURE_MIP;
}

static bool is_full_size(const struct asset *asset, size_t index)
{
    return !is_mip(asset, index);
}

/* The images of a file that has several count as its variants. */
static bool is_variant(const struct asset *asset, size_t index)
{
    return asset->pictures[index].role == PICTURE_VARIANT ||
           asset->pictures[asset->picture_count - 1].level;
}

static bool has_scene(const struct asset *asset, size_t index)
{
    return asset->models[index].scene != NULL;
}

/* A scene's textures are either one atlas of its own, or pages of a bank. */
static bool has_atlas(const struct asset *asset, size_t index)
{
    const struct scene *scene = asset->models[index].scene;
    return scene && scene->texture_count && scene->textures[0].sub_block == NO_INDEX;
}

static const struct model *model_of(const struct derived *file)
{
    return &file->decoded->asset.models[file->index];
}

static struct export_options model_options(const struct derived *file)
{
    struct export_options options = *file->options;
    options.scale = model_of(file)->scale;
    return options;
}

static const struct image *picture_of(const struct derived *file)
{
    return file->decoded ? &file->decoded->asset.pictures[file->index].image
                         : &file->resource->probe.shape;
}

static const struct image *atlas_of(const struct derived *file)
{
    return &model_of(file)->scene->textures[0].image;
}

static uint64_t size_png(const struct derived *file, const struct image *image)
{
    return file->options->compress
               ? SIZE_UNKNOWN
               : png_stored_size(image->width, image->height, image_channels(image));
}

static uint64_t size_picture(const struct derived *file)
{
    return size_png(file, picture_of(file));
}

static uint64_t size_atlas(const struct derived *file)
{
    return size_png(file, atlas_of(file));
}

static uint64_t size_preview(const struct derived *file)
{
    return file->options->compress ? SIZE_UNKNOWN
                                   : png_stored_size(PREVIEW_WIDTH, PREVIEW_HEIGHT, 4);
}

static uint64_t size_stream(const struct derived *file)
{
    return file->decoded ? file->type->stream(file)->size : SIZE_UNKNOWN;
}

static bool make_info(struct buffer *out, const struct derived *file, struct error *error)
{
    return info_append(out, file->resource, file->decoded, name_main_file, error);
}

static bool make_picture(struct buffer *out, const struct derived *file, struct error *error)
{
    (void)error;
    png_append(out, picture_of(file), file->options->compress);
    return true;
}

static bool make_obj(struct buffer *out, const struct derived *file, struct error *error)
{
    (void)error;
    const struct derived_type mtl = {.stem = file->type->stem, .extension = ".mtl"};
    const struct export_options options = model_options(file);
    obj_append(out, &file->arranged, name_model(&mtl, &file->decoded->asset, file->index).text,
               &options);
    return true;
}

static bool make_mtl(struct buffer *out, const struct derived *file, struct error *error)
{
    (void)error;
    mtl_append(out, file->arranged.scene);
    return true;
}

static bool make_glb(struct buffer *out, const struct derived *file, struct error *error)
{
    (void)error;
    const struct export_options options = model_options(file);
    const char *title = file->resource->block->title;
    glb_append(out, &file->arranged, title ? title : file->resource->place, &options);
    return true;
}

static bool make_preview(struct buffer *out, const struct derived *file, struct error *error)
{
    (void)error;
    preview_append(out, model_of(file)->scene, file->options->compress);
    return true;
}

static bool make_atlas(struct buffer *out, const struct derived *file, struct error *error)
{
    (void)error;
    png_append(out, atlas_of(file), file->options->compress);
    return true;
}

static bool make_frame_check(struct buffer *out, const struct derived *file, struct error *error)
{
    return frame_check_append(out, file->decoded->asset.video, error);
}

static const struct source *stream_video(const struct derived *file)
{
    return file->decoded->avi;
}

static const struct source *stream_movie(const struct derived *file)
{
    return file->decoded->asset.movie;
}

static const struct source *stream_sound(const struct derived *file)
{
    return file->decoded->wavs[file->index];
}

/* The first row for each kind of item is its main file. */
const struct derived_type derived_types[] = {
    {ITEM_RESOURCE, "info", ".json", name_plain, .make = make_info, .is_info = true},
    {ITEM_PICTURE, NULL, ".png", name_picture, is_full_size, size_picture, .make = make_picture,
     .image = picture_of},
    {ITEM_PICTURE, NULL, ".png", name_picture, is_mip, size_picture, .make = make_picture,
     .image = picture_of, .listing = LISTED_MIPS},
    {ITEM_PICTURE, NULL, ".png", name_picture, is_variant, size_picture, .make = make_picture,
     .image = picture_of, .listing = LISTED_VARIANTS},
    {ITEM_VIDEO, "movie", ".avi", name_plain, .size = size_stream, .stream = stream_video},
    /* Its size is known only after reading every frame, which no listing should wait for. */
    {ITEM_VIDEO, "frames", ".json", name_plain, .make = make_frame_check, .listing = UNLISTED,
     .is_info = true},
    {ITEM_MOVIE, "movie", ".str", name_plain, .size = size_stream, .stream = stream_movie},
    {ITEM_SOUND, "sample", ".wav", name_sound, .size = size_stream, .stream = stream_sound},
    {ITEM_MODEL, "model", ".obj", name_model, has_scene, .make = make_obj, .is_arranged = true},
    {ITEM_MODEL, "model", ".mtl", name_model, has_scene, .make = make_mtl, .is_arranged = true},
    {ITEM_MODEL, "model", ".glb", name_model, has_scene, .make = make_glb, .is_arranged = true},
    {ITEM_MODEL, "preview", ".png", name_model, has_scene, size_preview, .make = make_preview},
    {ITEM_MODEL, NULL, ".png", name_atlas, has_atlas, size_atlas, .make = make_atlas,
     .image = atlas_of, .listing = LISTED_TEXTURES},
};

_Static_assert(COUNT_OF(derived_types) < FILE_KINDS, "each row is a kind of file");

const size_t derived_type_count = COUNT_OF(derived_types);

const struct derived_type *derived_main_type(enum item item)
{
    const struct derived_type *type = derived_types;
    while (type->item != item)
        type++;
    return type;
}

struct file_name derived_name_of_page(uint32_t number)
{
    struct picture page = {.role = PICTURE_PAGE, .number = number};
    return name_main_file(&(struct asset){.pictures = &page}, ITEM_PICTURE, 0);
}
