/* Threads that list the folders and make the files that readers are about to ask for. */
#ifndef TREE_WORK_AHEAD_H
#define TREE_WORK_AHEAD_H

#include "tree/habits.h"

struct work_ahead *work_ahead_new(struct arena *arena, struct cache *cache);

/* Until this is called nothing is learnt, and no thread starts. */
void work_ahead_enable(struct work_ahead *ahead);

/* `sighting.stretch` may be any folder within the stretch. */
void work_ahead_note(struct work_ahead *ahead, struct sighting sighting);

/* For a program that says itself that it reads everything from this folder on. */
void work_ahead_follow(struct work_ahead *ahead, struct folder *folder);

/* Around a reader's request for a node that is not ready. Work ahead takes only the cores that
 * readers leave, and a reader that waits for a worker leaves its own. */
enum readiness work_ahead_yield(struct work_ahead *ahead, const struct eden_node *wanted);
void work_ahead_resume(struct work_ahead *ahead, enum readiness readiness);

/* Waits until there is nothing that may be done, and returns how many files have been made. */
size_t work_ahead_settle(struct work_ahead *ahead);

void work_ahead_stop(struct work_ahead *ahead);

#endif
