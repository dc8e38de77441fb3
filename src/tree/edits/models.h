/* Tells a model's file that is as it was extracted from one that was edited. */
#ifndef TREE_EDITS_MODELS_H
#define TREE_EDITS_MODELS_H

#include "base/span.h"

/* For an OBJ, MTL or GLB. */
bool model_files_agree(struct span offered, struct span served);

#endif
