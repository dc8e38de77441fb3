/* The answers of a layout as JSON, for info.json and for layout files. See edenfs-layout(5). */
#ifndef MODEL_LAYOUT_JSON_H
#define MODEL_LAYOUT_JSON_H

#include "base/json.h"
#include "model/format.h"

json_t *place_to_json(struct buffer *out, const struct place *place);

/* An object with each field that is unstated and has an answer. */
json_t *layout_to_json(struct buffer *out, const struct layout *layout);

/* Reads such an object into `pins`. An error starts with the key at fault, below `path`. */
bool pins_from_json(json_t *object, const struct model_format *format, const char *path,
                    struct layout *pins, struct error *error);

#endif
