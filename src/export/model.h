/* A scene as OBJ with MTL, as binary glTF, and as a picture. */
#ifndef EXPORT_MODEL_H
#define EXPORT_MODEL_H

#include "asset/asset.h"
#include "base/buffer.h"
#include "export/preview_size.h"

#define TEXTURE_FOLDER "textures"

struct export_options {
    double scale;
    bool z_up; /* OBJ only: glTF is always Y up */
    bool compress;
    /* If set, this gives a GLB the deflated PNG of a bank's page. */
    void (*append_page)(struct buffer *out, const struct texture *texture, void *context);
    void *page_context;
};

/* These three take an arranged scene. The header names what the model lacks. */
void obj_append(struct buffer *out, const struct model *model, const char *mtl_name,
                const struct export_options *options);
void mtl_append(struct buffer *out, const struct scene *scene);
/* `title` names the root node, and must be UTF-8. */
void glb_append(struct buffer *out, const struct model *model, const char *title,
                const struct export_options *options);

/* A PNG: a car from three quarters, a track from above. */
void preview_append(struct buffer *out, const struct scene *scene, bool compress);

#endif
