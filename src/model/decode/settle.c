#include "model/decode/settle.h"

#include "model/decode/neighbours.h"

static void pool_bases(struct decode *decode, const struct model_format *format,
                       const struct bank *bank, struct bank_facts facts, struct layout *layout)
{
    const struct neighbours users = bank_users(decode, bank->sub_block);
    struct sample *samples = ARENA_NEW(decode->scratch, struct sample, users.count);
    size_t count = 0;
    for (size_t i = 0; i < users.count; i++)
        if (users.items[i].root.format == format)
            samples[count++] = (struct sample){users.items[i].root.bytes, facts};
    layout_solve_bank(decode->scratch, format, samples, count, layout);
}

const struct shared_layout *shared_layout_of(struct decode *decode,
                                             const struct model_format *format, enum reach reach)
{
    struct error error;
    size_t index = 0;
    while (model_formats[index] != format)
        index++;
    const struct shared_layout *shared =
        decode->archive->layout(decode->archive, index, reach, &error);
    if (!shared)
        arena_abandon(decode->scratch, &error);
    return shared;
}

struct survey *scene_settle(struct decode *decode, struct root root, const struct bank *bank,
                            surveyor *survey_of)
{
    const struct bank_facts facts = bank_facts_of(decode->scratch, bank);
    struct layout *layout = ARENA_NEW(decode->scratch, struct layout, 1);
    struct survey *survey = NULL;
    /* Most scenes need only the first sample, which spares their reader the whole archive. */
    for (enum reach reach = FIRST_SAMPLE; reach < REACHES; reach++) {
        *layout = shared_layout_of(decode, root.format, reach)->layout;
        if (bank->upload_count && format_leaves_open(root.format, FIRST_PAGE))
            pool_bases(decode, root.format, bank, facts, layout);
        survey = survey_of(decode->scratch, root.format, layout, root.bytes);
        if (!layout_falls_short(survey, &facts))
            break;
    }
    return survey;
}
