/* A resource of one or more scenes, as models. */
#ifndef MODEL_DECODE_MODELS_H
#define MODEL_DECODE_MODELS_H

#include "media/format.h"

bool models_decode(struct decode *decode, struct error *error);

#endif
