#include "model/read/banks.h"

/* A damaged sub-block smaller than this was no bank, whatever its first bytes now say. */
enum { SMALLEST_LIKELY_BANK = 4096 };

static bool load_bank(struct decode *decode, uint32_t sub_block, struct bank *bank,
                      bool *is_in_group, struct error *error)
{
    const struct block_view *block = decode->block;
    const struct probe *probe = block->look(block, sub_block);
    const bool may_have_been_bank =
        probe->kind == KIND_DATA && probe->source->size >= SMALLEST_LIKELY_BANK;
    struct span bytes = {0};
    *bank = (struct bank){0};
    if (probe->kind != KIND_TEXTURES && !may_have_been_bank)
        return true;
    const bool done = block->load(block, sub_block, &bytes, error) &&
                      bank_parse(decode->arena, bytes, block->long_records, bank, error);
    bank->sub_block = sub_block;
    *is_in_group = has_envelope(bytes, 1, 16);
    return done;
}

bool bank_load(struct decode *decode, uint32_t sub_block, struct bank *bank, struct error *error)
{
    bool is_in_group = false;
    return load_bank(decode, sub_block, bank, &is_in_group, error);
}

bool bank_before(struct decode *decode, uint32_t sub_block, const struct model_format *format,
                 struct bank *bank, struct error *why)
{
    *bank = (struct bank){0};
    for (uint32_t i = sub_block; i-- > 0;) {
        struct error damage;
        struct bank found;
        bool is_in_group = false;
        if (bank->upload_count && kind_is_model(decode->block->look(decode->block, i)->kind))
            break;
        if (!load_bank(decode, i, &found, &is_in_group, &damage)) {
            *bank = (struct bank){0};
            return fail(why, CAUSE_MISSING,
                        "their bank may be sub-block %02u, which cannot be read", i);
        }
        /* In NFS5 a group between a bank and its scene is a support resource, whatever it holds. */
        const bool is_support = is_in_group && format->game == NFS5;
        if (found.upload_count && !(is_support && bank->upload_count))
            *bank = found;
        if (found.upload_count && !is_support)
            break;
    }
    if (!bank->upload_count)
        return fail(why, CAUSE_MISSING, "no texture bank stands before this model in its block");
    if (bank->is_psx == (format->game != VR2_PC))
        return true;
    fail(why, CAUSE_MISSING, "the bank in sub-block %02u is for another platform", bank->sub_block);
    *bank = (struct bank){0};
    return false;
}

uint32_t bank_palettes_across(const struct bank *bank)
{
    const struct upload *upload = bank_first(bank, UPLOAD_PALETTES);
    return upload ? (uint32_t)max_size(2 * upload->words / PALETTE_BYTES, 1) : 1;
}
