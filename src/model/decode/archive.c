#include "model/decode/archive.h"

#include "model/read/banks.h"
#include "model/survey.h"

/* Scenes that fail alike would teach nothing new, and would crowd out those that can. */
enum { SCENES_A_FIELD = 4 };

struct sampler {
    struct arena *arena;
    const struct model_format *format;
    struct sampling *sampling;
    size_t count, bytes;
    size_t loaded;        /* bytes, with those of banks */
    bool takes_every_one; /* or only the scenes that the layout falls short of */
    bool needs_every_one; /* of the resources that it visits to be readable */
    uint8_t taken_for[FIELD_COUNT];
};

static struct bank_facts find_bank(struct sampler *sampler, struct decode *decode,
                                   struct arena *arena)
{
    struct bank bank;
    struct error ignored;
    /* A PC car's questions have no use for its bank, which is many times its size. */
    if ((sampler->format->game == VR2_PC && !sampler->format->is_track) ||
        !bank_before(decode, decode->block->self, sampler->format, &bank, &ignored))
        return (struct bank_facts){0};
    sampler->loaded += (size_t)decode->block->look(decode->block, bank.sub_block)->source->size;
    return bank_facts_of(arena, &bank);
}

static bool is_wanted(struct sampler *sampler, struct decode *decode, struct span bytes)
{
    if (sampler->count == LIMIT_SAMPLED_SCENES || sampler->bytes + bytes.size > LIMIT_SAMPLED_BYTES)
        return false;
    if (sampler->takes_every_one)
        return true;
    const struct bank_facts bank = find_bank(sampler, decode, decode->scratch);
    const enum field field = layout_falls_short(
        survey_scene(decode->scratch, sampler->format, &sampler->sampling->solution.layout, bytes),
        &bank);
    if (!field || sampler->taken_for[field] == SCENES_A_FIELD)
        return false;
    sampler->taken_for[field]++;
    return true;
}

static void take_scenes(struct decode *decode, void *context)
{
    struct sampler *sampler = context;
    const struct roots roots = roots_of(decode->block, decode->block->self, decode->bytes);
    /* The visit holds cached bytes, so it must be the one that a shortage of memory ends. */
    arena_join_run(sampler->arena, decode->scratch);
    for (size_t i = 0; i < roots.count && !roots.has_more; i++) {
        const struct span bytes = roots.items[i].bytes;
        if (roots.items[i].format != sampler->format || !is_wanted(sampler, decode, bytes))
            continue;
        sampler->sampling->samples[sampler->count] =
            (struct sample){{ARENA_COPY(sampler->arena, bytes.data, bytes.size), bytes.size},
                            find_bank(sampler, decode, sampler->arena)};
        sampler->count++;
        sampler->bytes += bytes.size;
        sampler->loaded += bytes.size;
    }
}

static size_t common_divisor(size_t a, size_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Steps of about the golden ratio visit every resource once, and spread the first few evenly. */
static size_t step_through(size_t count)
{
    size_t step = count * 618 / 1000 + 1;
    while (common_divisor(step, count) > 1 && count)
        step++;
    return step;
}

static void visit(struct sampler *sampler, const struct model_archive *archive, size_t turn)
{
    const size_t index = turn * step_through(archive->count) % archive->count;
    const struct arena own_run = *sampler->arena;
    struct error error;
    if (kind_is_track(archive->kinds[index]) != sampler->format->is_track)
        return;
    const bool done = archive->visit(archive, index, take_scenes, sampler, &error);
    arena_join_run(sampler->arena, &own_run);
    /* An unreadable block costs no other. Only the whole archive's last word must wait for it. */
    if (!done && (sampler->needs_every_one || error.cause == CAUSE_MEMORY))
        arena_abandon(sampler->arena, &error);
}

static bool has_run_out_of_steps(const struct layout *layout)
{
    for (enum field field = NO_FIELD; field < FIELD_COUNT; field++)
        if (layout->of[field].obstacle == OUT_OF_STEPS)
            return true;
    return false;
}

const struct sampling *archive_solve(struct arena *arena, const struct model_archive *archive,
                                     size_t format, enum reach reach)
{
    static const struct layout no_pins;
    const struct layout *pins = archive->pins ? &archive->pins->of[format] : &no_pins;
    struct sampling *sampling = ARENA_NEW(arena, struct sampling, 1);
    struct solution *solution = &sampling->solution;
    struct sampler sampler = {arena, model_formats[format], sampling, .takes_every_one = true,
                              .needs_every_one = reach == WHOLE_ARCHIVE};
    size_t turn = 0;
    while (turn < archive->count && sampler.count < SAMPLE_SCENES && sampler.loaded < SAMPLE_SIZE)
        visit(&sampler, archive, turn++);
    layout_solve(arena, sampler.format, pins, sampling->samples, sampler.count, solution);
    sampler.takes_every_one = false;
    while (reach == WHOLE_ARCHIVE && turn < archive->count &&
           !has_run_out_of_steps(&solution->layout)) {
        visit(&sampler, archive, turn++);
        if (sampler.count > solution->scenes)
            layout_solve(arena, sampler.format, pins, sampling->samples, sampler.count, solution);
    }
    return sampling;
}
