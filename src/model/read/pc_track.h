/* V-Rally 2 PC tracks, version 0x24. */
#ifndef MODEL_READ_PC_TRACK_H
#define MODEL_READ_PC_TRACK_H

#include "model/format.h"

extern const struct model_format pc_track_format;

#endif
