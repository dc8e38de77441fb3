/* V-Rally 2 PC cars, version 0x12. All is stated but whether a mesh has a transform. */
#ifndef MODEL_READ_PC_CAR_H
#define MODEL_READ_PC_CAR_H

#include "model/format.h"

extern const struct model_format pc_car_format;

#endif
