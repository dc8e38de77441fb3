/* A texture bank as pictures. A PlayStation one takes its colours from the models that use it. */
#ifndef MODEL_DECODE_TEXTURES_H
#define MODEL_DECODE_TEXTURES_H

#include "media/format.h"

bool textures_probe(struct probe *probe);
bool textures_decode(struct decode *decode, struct error *error);

#endif
