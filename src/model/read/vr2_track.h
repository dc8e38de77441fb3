/* V-Rally 2 PlayStation tracks, versions 0x22 and 0x122. No field of the root is stated. */
#ifndef MODEL_READ_VR2_TRACK_H
#define MODEL_READ_VR2_TRACK_H

#include "model/format.h"

extern const struct model_format vr2_track_format;

#endif
