/* PlayStation cars of V-Rally 2 and NFS5, version 0x11. No mesh or descriptor field is stated. */
#ifndef MODEL_READ_PSX_CAR_H
#define MODEL_READ_PSX_CAR_H

#include "model/format.h"

extern const struct model_format vr2_car_format, nfs5_car_format;

#endif
