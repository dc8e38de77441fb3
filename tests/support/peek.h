/* Looks inside a tree without counting as a reader. It is apart from the tests, since the tree's
 * own headers and the writer's use the same names. */
#ifndef SUPPORT_PEEK_H
#define SUPPORT_PEEK_H

#include <eden/eden.h>

bool peek_is_listed(const struct eden_node *folder);
bool peek_is_ready(const struct eden_node *folder, const char *name);
size_t peek_waiting_bytes(const struct eden_tree *tree);

/* Waits for the workers, and returns how many files they have made. */
size_t peek_settle(struct eden_tree *tree);

/* As if readers were decoding on every core, or had ended that. */
void peek_occupy_cores(struct eden_tree *tree, bool is_occupied);

/* Keeps workers from filling this folder, or lets them. */
void peek_hold(struct eden_node *folder, bool is_held);

/* As if a reader were waiting for the worker that is filling it, once there is one; or had it. */
void peek_wait_for(struct eden_node *folder, bool is_waiting);

#endif
