/*
 * Seeded property tests: archives of random designs are written in a random layout. The models
 * must come back right or be admitted, and the solved layout must be the written one.
 *
 * EDEN_TEST_ROUNDS multiplies the number of seeds. EDEN_TEST_KEEP names a folder, by its absolute
 * path, in which each archive that is reported is saved.
 */
#include "support/judge.h"
#include "support/layout_check.h"
#include "writer/models.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SEVERAL = 3 };

static const char *const kind_names[MODEL_KINDS] = {"pc_car",   "vr2_car",   "nfs5_car",
                                                    "pc_track", "vr2_track", "nfs5_track"};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of a report. */
struct trial {
    enum model_kind kind;
    uint64_t rough;
    enum field_name erased;
    uint64_t seed;
    int scenes; /* at most SEVERAL */
};

struct score {
    enum verdict tolerated; /* anything worse is reported */
    size_t models, verdicts[VERDICTS];
    size_t layouts, wrong_layouts;
};

static uint64_t seeds(uint64_t usual)
{
    const char *rounds = getenv("EDEN_TEST_ROUNDS");
    return usual * (rounds ? strtoull(rounds, NULL, 10) : 1);
}

static void report(struct trial trial, struct bytes pak, const char *folder, const char *why)
{
    const char *keep = getenv("EDEN_TEST_KEEP");
    const char *name = writer_format("%s-rough_0x%" PRIX64 "-erased_%d-seed_%" PRIu64 "-scenes_%d",
                                     kind_names[trial.kind], trial.rough, (int)trial.erased,
                                     trial.seed, trial.scenes);
    print_message("%s, %s: %.500s\n", name, folder, why);
    if (keep)
        bytes_save(pak, writer_format("%s/%s.pak", keep, name));
}

/* False unless every model is whole. Only the first bad one is reported. */
static bool judge_models(struct trial trial, const struct design *designs, struct bytes pak,
                         struct score *score)
{
    enum verdict worst = WHOLE;
    for (int i = 0; i < trial.scenes; i++) {
        const char *folder = writer_format("%03d/02", i);
        const struct judgement judgement = judge_model(&designs[i], folder);
        score->models++;
        score->verdicts[judgement.verdict]++;
        if (judgement.verdict > score->tolerated && judgement.verdict > worst)
            report(trial, pak, folder, judgement.why);
        worst = judgement.verdict > worst ? judgement.verdict : worst;
    }
    return worst == WHOLE;
}

static void try_archive(struct trial trial, struct score *score)
{
    struct rng rng = {trial.seed * 1000003 + trial.rough * 31 + trial.erased};
    const struct written_layout layout =
        choose_layout(trial.kind, trial.rough, rng_next(&rng), trial.erased);
    struct design designs[SEVERAL];
    struct block_design blocks[SEVERAL];
    for (int i = 0; i < trial.scenes; i++) {
        designs[i] = design_random(trial.kind, &rng, trial.rough, 0);
        const struct written_model written = write_scene(&designs[i], &layout);
        if (i == 0 && trial.erased != FIELD_NONE && !written.has_erased) {
            writer_free_all();
            return;
        }
        blocks[i] = plain_block(written);
    }
    const struct bytes pak = write_pak(blocks, trial.scenes, record_size_of(trial.kind), MULTIBLOC);
    open_bytes("MODELS.PAK", pak, NULL);
    if (judge_models(trial, designs, pak, score) && trial.erased == FIELD_NONE &&
        trial.scenes > 1) {
        const char *differences = layout_differences(&layout, "000/02");
        score->layouts++;
        score->wrong_layouts += *differences != '\0';
        if (*differences)
            report(trial, pak, "the layout", differences);
    }
    close_tree();
    writer_free_all();
}

static void assert_never_wrong(const struct score *score, size_t percent_whole)
{
    print_message(
        "%zu whole, %zu with an admitted gap, %zu refused, %zu wrong; %zu of %zu layouts differ\n",
        score->verdicts[WHOLE], score->verdicts[ADMITTED], score->verdicts[REFUSED],
        score->verdicts[WRONG], score->wrong_layouts, score->layouts);
    assert_true(score->models > 0);
    assert_int_equal(score->verdicts[WRONG], 0);
    /* Among many more seeds, a few archives are too small to decide. */
    percent_whole -= percent_whole == 100 && seeds(1) > 1;
    assert_true(100 * score->verdicts[WHOLE] >= percent_whole * score->models);
    assert_int_equal(score->wrong_layouts, 0);
}

/* Each kind of roughness with a chance of one in three. */
static uint64_t random_roughness(struct rng *rng)
{
    uint64_t rough = 0;
    for (int bit = 0; bit < ROUGH_KINDS; bit++)
        rough |= rng_chance(rng, 33) ? ROUGH(bit) : 0;
    return rough;
}

DEFINE_TEST(tidy_archives_come_back_whole)
{
    struct score score = {.tolerated = WHOLE};
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++)
        for (uint64_t seed = 0; seed < seeds(10); seed++)
            try_archive((struct trial){kind, 0, FIELD_NONE, seed, SEVERAL}, &score);
    assert_never_wrong(&score, 100);
}

DEFINE_TEST(a_tidy_scene_needs_no_neighbours)
{
    struct score score = {.tolerated = WHOLE};
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++)
        for (uint64_t seed = 0; seed < seeds(20); seed++)
            try_archive((struct trial){kind, 0, FIELD_NONE, seed, 1}, &score);
    assert_never_wrong(&score, 100);
}

DEFINE_TEST(each_roughness_comes_back_whole)
{
    struct score score = {.tolerated = WHOLE};
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++)
        for (int bit = 0; bit < ROUGH_KINDS; bit++)
            for (uint64_t seed = 0; seed < seeds(1); seed++)
                try_archive((struct trial){kind, ROUGH(bit), FIELD_NONE, seed, SEVERAL}, &score);
    assert_never_wrong(&score, 100);
}

/* These leave the layout a choice of forms, such as the order of types or the shape of a matrix. */
DEFINE_TEST(each_form_of_a_roughness_comes_back_whole)
{
    static const struct {
        enum model_kind kind;
        uint64_t rough;
    } cases[] = {
        {PC_CAR, ROUGH_PC_TRANSFORMS},       {VR2_CAR, ROUGH_TYPE_COUNTS},
        {NFS5_CAR, ROUGH_TYPE_LISTS},        {VR2_CAR, ROUGH_LOOSE_BOXES},
        {NFS5_TRACK, ROUGH_TYPE_COUNTS},     {VR2_TRACK, ROUGH_END_MARKS},
        {PC_TRACK, ROUGH_MATERIALS_APART},   {PC_TRACK, ROUGH_PC_RECTANGLES},
        {PC_TRACK, ROUGH_ROAD_MAP_POINTERS},
    };
    struct score score = {.tolerated = WHOLE};
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        for (uint64_t seed = seeds(1); seed < seeds(7); seed++)
            try_archive((struct trial){cases[i].kind, cases[i].rough, FIELD_NONE, seed, SEVERAL},
                        &score);
    assert_never_wrong(&score, 100);
}

static struct score try_mixed_roughness(int scenes)
{
    struct score score = {.tolerated = WHOLE};
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        for (uint64_t seed = 0; seed < seeds(20); seed++) {
            const uint64_t rough = random_roughness(&(struct rng){seed * MODEL_KINDS + kind});
            try_archive((struct trial){kind, rough, FIELD_NONE, seed, scenes}, &score);
        }
    }
    return score;
}

DEFINE_TEST(mixed_roughness_is_never_wrong_and_nearly_always_whole)
{
    const struct score score = try_mixed_roughness(SEVERAL);
    assert_never_wrong(&score, 95);
}

DEFINE_TEST(a_rough_scene_alone_is_never_wrong_and_mostly_whole)
{
    const struct score score = try_mixed_roughness(1);
    assert_never_wrong(&score, 85);
}

DEFINE_TEST(an_erased_field_never_gives_a_wrong_model)
{
    const uint64_t untidy =
        ROUGH_PADDING | ROUGH_COUNTS_APART | ROUGH_ROADS_SHUFFLED | ROUGH_SECOND_POOL;
    struct score score = {.tolerated = REFUSED};
    for (enum model_kind kind = VR2_CAR; kind < MODEL_KINDS; kind++)
        for (enum field_name field = FIELD_NONE + 1; field < FIELD_NAMES; field++)
            for (uint64_t seed = 0; seed < seeds(4); seed++)
                try_archive((struct trial){kind, seed % 2 ? untidy : 0, field, seed,
                                           seed % 4 < 2 ? 1 : SEVERAL},
                            &score);
    assert_never_wrong(&score, 0);
    assert_true(score.verdicts[WHOLE] < score.models / 2);
}

/* Seeds past the usual ones, at which a decoy comes closest to the true field. */
DEFINE_TEST(close_decoys_give_no_wrong_model)
{
    static const struct trial trials[] = {
        {PC_CAR, 0x649E1C091, FIELD_NONE, 128, SEVERAL},
        {PC_CAR, 0xF6C00241C, FIELD_NONE, 130, SEVERAL},
        {VR2_CAR, 0x400000, FIELD_NONE, 121, SEVERAL},
        {VR2_CAR, 0x80CA11461, FIELD_NONE, 271, SEVERAL},
        {VR2_CAR, 0x421B64547, FIELD_NONE, 245, 1},
        {VR2_CAR, 0x100103, MESH_TRANSLATION, 5, 1},
        {NFS5_CAR, 0x44022518, FIELD_NONE, 34, SEVERAL},
        {NFS5_CAR, 0xC844F5C40, FIELD_NONE, 70, SEVERAL},
        {NFS5_CAR, 0x168C54B9, FIELD_NONE, 136, 1},
        {NFS5_CAR, 0x160651432, FIELD_NONE, 237, 1},
        {NFS5_CAR, 0x804A61163, FIELD_NONE, 326, 1},
        {PC_TRACK, 0x100103, MATERIAL_PAGE, 73, 1},
        {VR2_TRACK, 0x100103, GROUP_COUNT, 21, 1},
        {NFS5_TRACK, 0x100103, GROUP_COUNT, 9, 1},
        {NFS5_TRACK, 0x100103, PROP_MATRIX, 35, SEVERAL},
    };
    struct score score = {.tolerated = REFUSED};
    for (size_t i = 0; i < LENGTH_OF(trials); i++)
        try_archive(trials[i], &score);
    assert_never_wrong(&score, 0);
}

DEFINE_TEST(retail_sized_models_come_back_whole)
{
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        const struct design design = design_random(kind, &(struct rng){kind}, ROUGH_PADDING, 1);
        open_bytes("MODEL.PAK", write_model_pak(&design, write_model(&design, 1, FIELD_NONE)),
                   NULL);
        assert_string_equal(judge_model(&design, "000/02").why, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(close_decoys_give_no_wrong_model),
        TEST(tidy_archives_come_back_whole),
        TEST(a_tidy_scene_needs_no_neighbours),
        TEST(each_roughness_comes_back_whole),
        TEST(each_form_of_a_roughness_comes_back_whole),
        TEST(mixed_roughness_is_never_wrong_and_nearly_always_whole),
        TEST(a_rough_scene_alone_is_never_wrong_and_mostly_whole),
        TEST(an_erased_field_never_gives_a_wrong_model),
        TEST(retail_sized_models_come_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
