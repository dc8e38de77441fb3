/* Layout files: what `edentool layout` prints, and `-o layout=` reads. See edenfs-layout(5). */
#ifndef MODEL_DECODE_LAYOUT_FILE_H
#define MODEL_DECODE_LAYOUT_FILE_H

#include "base/buffer.h"
#include "model/decode/archive.h"

/* Appends the layout of each format that the archive has. */
bool layout_file_write(struct buffer *out, const struct model_archive *archive, bool with_columns,
                       struct error *error);

/* `pins` starts as all zero, and `text` is changed. An error names the line or key at fault. */
bool layout_file_read(char *text, struct pins *pins, struct error *error);

#endif
