/* The smaller levels of a PC page. */
#ifndef REPACK_PICTURES_MIPS_H
#define REPACK_PICTURES_MIPS_H

#include "repack/pictures/canvas.h"

/* Rebuilds those of every page that has changed, but for levels that were edited themselves. */
void mips_rebuild(struct canvas *canvas);

#endif
