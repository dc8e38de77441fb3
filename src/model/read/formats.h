/* The six model formats, each in a file of this folder. */
#ifndef MODEL_READ_FORMATS_H
#define MODEL_READ_FORMATS_H

#include "model/format.h"

extern const struct model_format pc_car_format;
extern const struct model_format vr2_car_format, nfs5_car_format;
extern const struct model_format pc_track_format;
extern const struct model_format vr2_track_format;
extern const struct model_format nfs5_track_format;

#endif
