/* Loads the layout file that an option names. */
#ifndef TREE_PINS_H
#define TREE_PINS_H

#include "base/arena.h"

struct pins;

/* NULL on failure, with an error that names the file. The path may be a pipe. */
const struct pins *pins_load(struct arena *arena, const char *path, struct error *error);

#endif
