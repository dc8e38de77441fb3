/* Seeded property tests: designs go through random layouts, and must come back right or be
 * admitted. */
#include "support/judge.h"
#include "writer/models.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const kind_names[MODEL_KINDS] = {"PC car",   "VR2 car",   "NFS5 car",
                                                    "PC track", "VR2 track", "NFS5 track"};

struct trial {
    enum model_kind kind;
    unsigned rough;
    enum field_name erased;
    uint64_t seed;
};

/* EDEN_TEST_ROUNDS multiplies the number of seeds. */
static uint64_t seeds(uint64_t usual)
{
    const char *rounds = getenv("EDEN_TEST_ROUNDS");
    return usual * (rounds ? strtoull(rounds, NULL, 10) : 1);
}

/* Counts the verdict, and prints it if it is worse than `tolerated`. */
static void try_model(struct trial trial, enum verdict tolerated, size_t counts[VERDICTS])
{
    struct rng rng = {trial.seed * 1000003 + trial.rough * (uint64_t)31 + trial.erased};
    const struct design design = design_random(trial.kind, &rng, trial.rough, 0);
    const struct written_model written = write_model(&design, rng_next(&rng), trial.erased);
    if (written.has_erased || trial.erased == FIELD_NONE) {
        open_bytes("MODEL.PAK", write_model_pak(&design, written), NULL);
        const struct judgement judgement = judge_model(&design, "000/02");
        counts[judgement.verdict]++;
        if (judgement.verdict > tolerated)
            print_message("%s, rough 0x%X, erased %d, seed %u: %.300s\n", kind_names[trial.kind],
                          trial.rough, trial.erased, (unsigned)trial.seed, judgement.why);
        close_tree();
    }
    writer_free_all();
}

static size_t print_counts(const size_t counts[VERDICTS])
{
    print_message("%zu whole, %zu with an admitted gap, %zu refused, %zu wrong\n", counts[WHOLE],
                  counts[ADMITTED], counts[REFUSED], counts[WRONG]);
    return counts[WHOLE] + counts[ADMITTED] + counts[REFUSED] + counts[WRONG];
}

DEFINE_TEST(tidy_files_come_back_whole)
{
    size_t counts[VERDICTS] = {0};
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++)
        for (uint64_t seed = 0; seed < seeds(25); seed++)
            try_model((struct trial){kind, 0, FIELD_NONE, seed}, WHOLE, counts);
    assert_int_equal(print_counts(counts), counts[WHOLE]);
}

DEFINE_TEST(each_roughness_comes_back_whole)
{
    size_t counts[VERDICTS] = {0};
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++)
        for (unsigned bit = 0; bit < ROUGH_KINDS; bit++)
            for (uint64_t seed = 0; seed < seeds(2); seed++)
                try_model((struct trial){kind, 1U << bit, FIELD_NONE, seed}, WHOLE, counts);
    assert_int_equal(print_counts(counts), counts[WHOLE]);
}

DEFINE_TEST(mixed_roughness_is_never_wrong_and_nearly_always_whole)
{
    size_t counts[VERDICTS] = {0};
    struct rng rng = {7};
    for (enum model_kind kind = VR2_CAR; kind < MODEL_KINDS; kind++)
        for (uint64_t seed = 0; seed < seeds(40); seed++)
            try_model((struct trial){kind, rng_next(&rng) % (1U << ROUGH_KINDS), FIELD_NONE, seed},
                      WHOLE, counts);
    assert_true(100 * counts[WHOLE] >= 95 * print_counts(counts));
    assert_int_equal(counts[WRONG], 0);
}

DEFINE_TEST(an_erased_field_never_gives_a_wrong_model)
{
    size_t counts[VERDICTS] = {0};
    for (enum model_kind kind = VR2_CAR; kind < MODEL_KINDS; kind++)
        for (enum field_name field = FIELD_NONE + 1; field < FIELD_NAMES; field++)
            for (uint64_t seed = 0; seed < seeds(4); seed++)
                try_model((struct trial){kind,
                                         seed % 2 ? ROUGH_PADDING | ROUGH_COUNTS_APART |
                                                        ROUGH_ROADS_SHUFFLED | ROUGH_SECOND_POOL
                                                  : 0,
                                         field, seed},
                          REFUSED, counts);
    assert_true(counts[ADMITTED] + counts[REFUSED] > print_counts(counts) / 2);
    assert_int_equal(counts[WRONG], 0);
}

DEFINE_TEST(retail_sized_models_come_back_whole)
{
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        const struct design design = design_random(kind, &(struct rng){kind}, ROUGH_PADDING, 1);
        open_bytes("MODEL.PAK", write_model_pak(&design, write_model(&design, 1, FIELD_NONE)),
                   NULL);
        const struct judgement judgement = judge_model(&design, "000/02");
        assert_string_equal(judgement.why, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tidy_files_come_back_whole),
        TEST(each_roughness_comes_back_whole),
        TEST(mixed_roughness_is_never_wrong_and_nearly_always_whole),
        TEST(an_erased_field_never_gives_a_wrong_model),
        TEST(retail_sized_models_come_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
