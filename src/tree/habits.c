#include "tree/habits.h"

/* A kind is wanted while it is among this many files last taken, which is three blocks' worth. */
enum { REMEMBERED_FILES = 128 };

enum { STRETCHES_OF_A_SWEEP = 8 };

/* A reader that goes in order needs only this much ready, and memory that is reused is faster than
 * fresh. One that jumps about is served better by more, up to a share of the budget. */
enum { USUAL_ROOM = 48 << 20, BUDGET_FOR_ROOM = 3 };

enum { HIT_EARNS = 2, MISS_EARNS = 8, HITS_FOR_LESS_ROOM = 8, MOST_CREDIT = 64 << 20 };

static size_t most_room(const struct habits *habits)
{
    return *habits->budget / BUDGET_FOR_ROOM;
}

/* The bytes that may wait for a reader. */
static size_t room(const struct habits *habits)
{
    return min_size(USUAL_ROOM + habits->extra_room, most_room(habits));
}

static void move_to_front(struct habits *habits, struct folder *stretch)
{
    size_t at = 0;
    while (at + 1 < RECENT_STRETCHES && habits->recent[at] != stretch)
        at++;
    habits->stretches += habits->recent[at] != stretch;
    const struct folder *latest = habits->recent[0];
    habits->has_gone_back |= habits->recent[at] != stretch && latest &&
                             latest->parent == stretch->parent &&
                             latest->position > stretch->position;
    for (; at; at--)
        habits->recent[at] = habits->recent[at - 1];
    habits->recent[0] = stretch;
}

bool habits_learn(struct habits *habits, struct sighting sighting, size_t waiting)
{
    const size_t bytes = min_size(sighting.bytes, MOST_CREDIT);
    if (sighting.kind != KIND_OF_LISTING)
        habits->last_seen[sighting.kind] = ++habits->sightings;
    move_to_front(habits, sighting.stretch);
    if (!habits->recent[1])
        return false;
    habits->credit += (int64_t)bytes * (sighting.readiness == READY ? HIT_EARNS : MISS_EARNS);
    habits->credit = habits->credit < MOST_CREDIT ? habits->credit : MOST_CREDIT;
    if (sighting.readiness == READY)
        habits->extra_room -= min_size(bytes / HITS_FOR_LESS_ROOM, habits->extra_room);
    else if (waiting >= room(habits))
        habits->extra_room += min_size(bytes * MISS_EARNS, most_room(habits) - room(habits));
    return true;
}

void habits_assume_all(struct habits *habits)
{
    habits->sightings++;
    for (size_t kind = 0; kind < FILE_KINDS; kind++)
        habits->last_seen[kind] = habits->sightings;
    habits->credit = MOST_CREDIT;
}

bool habits_want(const struct habits *habits, unsigned kind)
{
    return habits->last_seen[kind] &&
           habits->sightings - habits->last_seen[kind] < REMEMBERED_FILES;
}

bool habits_show_sweep(const struct habits *habits)
{
    return habits->stretches >= STRETCHES_OF_A_SWEEP;
}

bool habits_allow_work(const struct habits *habits, size_t waiting)
{
    return habits->credit > 0 && waiting < room(habits);
}
