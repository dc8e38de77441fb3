/* An image as PNG. */
#ifndef EXPORT_PNG_H
#define EXPORT_PNG_H

#include "asset/image.h"
#include "base/buffer.h"

/* The size of an uncompressed PNG, which its shape alone gives. */
uint64_t png_stored_size(uint32_t width, uint32_t height, uint32_t channels);

void png_append(struct buffer *out, const struct image *image, bool compress);

#endif
