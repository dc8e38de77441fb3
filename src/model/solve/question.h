/* A question about a few unstated fields, and what it takes to judge a candidate answer. */
#ifndef MODEL_SOLVE_QUESTION_H
#define MODEL_SOLVE_QUESTION_H

#include "model/records.h"
#include "model/solve/sample.h"

enum { MOST_FIELDS = 5 };

/* Too small to outweigh one record, so that it only orders candidates that reach the same ones. */
#define TIE_BREAKER 1e-7

/* One scene under one candidate. What a judge adds to the survey is taken back afterwards. */
struct trial {
    struct survey *survey; /* its layout holds the candidate */
    const struct bank_facts *bank;
    const struct question *question;
    /* Set by `prepare`: how many records speak to the question, and whatever the judge needs. */
    double cases;
    void *notes;
};

struct evidence {
    double score;
    const char *objection; /* why the candidate cannot be right in this scene, or NULL */
    uint64_t digest;       /* of the result; 0 to go by the values that the fields hold */
};

struct question {
    enum field fields[MOST_FIELDS]; /* candidates are all their combinations */
    /* False if the scene has nothing to say. The survey has the question's fields open. */
    bool (*prepare)(struct trial *trial);
    /* Optional. Objects to a field as soon as it is set, so that the
     * later ones need not be tried. */
    const char *(*screen)(struct trial *trial, enum field field);
    struct evidence (*judge)(struct trial *trial);
    bool is_exact;     /* scores are counts with no luck in them, so any lead decides */
    bool is_unanimous; /* one scene's objection rules a candidate out */
    bool is_rare;      /* one scene may be all that shows the answer */
    bool has_default;  /* the first candidate stands unless it is clearly beaten */
    bool needs_only_materials;
};

static inline struct evidence objection(const char *why)
{
    return (struct evidence){.objection = why};
}

static inline const struct place *tried(const struct trial *trial, enum field field)
{
    return place_of(trial->survey->layout, field);
}

/* The index of the `i`th of `count` records that are spread evenly over `total`. */
static inline size_t spread_index(size_t i, size_t count, size_t total)
{
    return i * total / count;
}

/* 1 for no miss, and less the larger the miss is for `size`. */
static inline double closeness(double miss, double size)
{
    return miss > 0 ? HALVING_MISS * size / (HALVING_MISS * size + miss) : 1;
}

#endif
