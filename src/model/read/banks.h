/* Which texture bank of its block a model uses. */
#ifndef MODEL_READ_BANKS_H
#define MODEL_READ_BANKS_H

#include "media/bank.h"
#include "model/format.h"

/* The bank of one sub-block, which has no uploads if that holds none. */
bool bank_load(struct decode *decode, uint32_t sub_block, struct bank *bank, struct error *error);

/* The nearest bank before a sub-block. A damaged one is not passed over for an earlier one. */
bool bank_before(struct decode *decode, uint32_t sub_block, const struct model_format *format,
                 struct bank *bank, struct error *why);

/* How many palettes lie side by side in a PlayStation bank. */
uint32_t bank_palettes_across(const struct bank *bank);

#endif
