/* The loop that a stored RIFF file states. */
#ifndef MEDIA_RIFF_LOOP_H
#define MEDIA_RIFF_LOOP_H

#include "asset/asset.h"

/* Leaves `loop` alone if there is none. Fails only if the file cannot be read. */
bool riff_find_loop(const struct source *file, struct loop *loop, struct error *error);

#endif
