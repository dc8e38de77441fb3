/* The rows of a PNG, in the form that deflates best. */
#ifndef EXPORT_PNG_ROWS_H
#define EXPORT_PNG_ROWS_H

#include "asset/image.h"
#include "base/buffer.h"

/* Each row follows its filter type. Returns the channels, which are 3 if no pixel needs alpha. */
uint32_t png_rows_append(struct buffer *out, const struct image *image);

#endif
