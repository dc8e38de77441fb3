/* Runs the record readers over a scene, as far as the known fields of a layout allow. */
#ifndef MODEL_SURVEY_H
#define MODEL_SURVEY_H

#include "model/records.h"

/* Reads only the root and the materials, which is all that colouring a bank needs. */
struct survey *survey_materials(struct arena *arena, const struct model_format *format,
                                const struct layout *layout, struct span bytes);

/* Also reads a track's objects and roads. */
struct survey *survey_roads(struct arena *arena, const struct model_format *format,
                            const struct layout *layout, struct span bytes);

struct survey *survey_scene(struct arena *arena, const struct model_format *format,
                            const struct layout *layout, struct span bytes);

/* An open field from `first` to `last`, at best one that the solver failed at; or NO_FIELD. */
enum field open_among(const struct layout *layout, enum field first, enum field last);

#endif
