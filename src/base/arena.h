/*
 * Memory that is freed all at once.
 *
 * Allocation is allowed only inside arena_run() and never returns NULL: when memory or a limit runs
 * out, the whole job is abandoned. A shortage can therefore never turn into a different result. The
 * price is that a job must hold no lock, descriptor or heap block of its own while it allocates.
 */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/error.h"

#include <setjmp.h>
#include <stddef.h>

struct arena_block;
struct arena_cleanup;

/* All zero is an empty arena. One thread at a time may allocate from it. */
struct arena {
    struct arena_block *blocks;
    struct arena_cleanup *cleanups;
    size_t bytes;
    jmp_buf *escape;
    struct error *error;
};

typedef bool arena_job(struct arena *arena, void *context, struct error *error);

/* Returns the job's result, or false if it was abandoned. Runs may nest. */
bool arena_run(struct arena *arena, arena_job *job, void *context, struct error *error);

/* Ends the innermost run with this error. */
_Noreturn void arena_abandon(struct arena *arena, const struct error *error);
_Noreturn void arena_over_limit(struct arena *arena, const char *what, size_t limit);

/* Zeroed room for `count` items. */
void *arena_array(struct arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))

/* The same, but not zeroed. */
void *arena_room(struct arena *arena, size_t count, size_t size);
#define ARENA_ROOM(arena, type, count) ((type *)arena_room(arena, count, sizeof(type)))

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);
#define ARENA_COPY(arena, items, count) arena_copy(arena, items, count, sizeof *(items))
char *arena_copy_text(struct arena *arena, const char *text);

/* Takes the first `count` items of an array in `from`, which may no longer be used there. A large
 * one is not copied. */
void *arena_move(struct arena *arena, struct arena *from, void *items, size_t count, size_t size);
#define ARENA_MOVE(arena, from, items, count) arena_move(arena, from, items, count, sizeof *(items))

/* Makes room for item number `count` of an array that has only ever grown through this call. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size);
#define ARENA_PUSH(arena, items, count)                                                            \
    ((items) = arena_grow(arena, items, count, sizeof *(items)), &(items)[(count)++])

char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

struct error *arena_copy_error(struct arena *arena, const struct error *error);

/* Has arena_free() call `cleanup`, newest first, for what the arena's objects hold outside it.
 * This allocates, so call it before acquiring that. */
void arena_on_free(struct arena *arena, void (*cleanup)(void *context), void *context);

/* Lets `arena` allocate inside the current run of another, which a shortage then abandons. */
void arena_join_run(struct arena *arena, const struct arena *running);

/* Like arena_free(), but keeps a block for what is allocated next. */
void arena_reset(struct arena *arena);

void arena_free(struct arena *arena);

#endif
