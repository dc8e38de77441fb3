/* NFS5 tracks, version 0x15. */
#ifndef MODEL_READ_NFS5_TRACK_H
#define MODEL_READ_NFS5_TRACK_H

#include "model/format.h"

extern const struct model_format nfs5_track_format;

#endif
