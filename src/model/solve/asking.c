#include "model/solve/asking.h"

double ask(struct solving *solving, const struct question *question)
{
    struct ranking ranking;
    const double score = question_ask(&solving->bench, question, &ranking);
    struct ranking *kept = ranking.count ? ARENA_NEW(solving->arena, struct ranking, 1) : NULL;
    if (kept)
        *kept = ranking;
    for (size_t i = 0; i < MOST_FIELDS && question->fields[i]; i++)
        solving->rankings[question->fields[i]] = kept;
    return score;
}
