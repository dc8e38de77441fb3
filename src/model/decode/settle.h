/* Gives a scene its layout: the archive's, with the bases of the scene's own bank. */
#ifndef MODEL_DECODE_SETTLE_H
#define MODEL_DECODE_SETTLE_H

#include "media/bank.h"
#include "model/decode/archive.h"
#include "model/records.h"

typedef struct survey *surveyor(struct arena *arena, const struct model_format *format,
                                const struct layout *layout, struct span bytes);

/* Abandons the decode where there is none. */
const struct shared_layout *shared_layout_of(struct decode *decode,
                                             const struct model_format *format, enum reach reach);

/* The survey and its layout lie in the decode's scratch. `bank` may have no uploads. */
struct survey *scene_settle(struct decode *decode, struct root root, const struct bank *bank,
                            surveyor *survey_of);

#endif
