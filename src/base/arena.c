#include "base/arena.h"

#include "base/heap.h"
#include "base/limits.h"
#include "base/span.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum { SMALLEST_BLOCK = 1024, LARGEST_SHARED_BLOCK = 64 << 10, FIRST_CAPACITY = 8 };

struct arena_block {
    struct arena_block *next;
    size_t used, size;
    _Alignas(max_align_t) uint8_t data[];
};

struct arena_cleanup {
    struct arena_cleanup *older;
    void (*run)(void *context);
    void *context;
};

bool arena_run(struct arena *arena, arena_job *job, void *context, struct error *error)
{
    jmp_buf *const outer_escape = arena->escape;
    struct error *const outer_error = arena->error;
    jmp_buf escape;
    volatile bool done = false;
    arena->escape = &escape;
    arena->error = error;
    if (setjmp(escape) == 0)
        done = job(arena, context, error);
    arena->escape = outer_escape;
    arena->error = outer_error;
    return done;
}

void arena_abandon(struct arena *arena, const struct error *error)
{
    if (arena->error != error)
        *arena->error = *error;
    longjmp(*arena->escape, 1);
}

void arena_over_limit(struct arena *arena, const char *what, size_t limit)
{
    fail(arena->error, CAUSE_LIMIT, "past the limit of %zu %s", limit, what);
    arena_abandon(arena, arena->error);
}

/* A block that one item fills goes second, so that the first keeps serving small items. */
static void link_block(struct arena *arena, struct arena_block *block, bool is_filled)
{
    struct arena_block **link = arena->blocks && is_filled ? &arena->blocks->next : &arena->blocks;
    block->next = *link;
    *link = block;
    arena->bytes += block->size;
}

_Noreturn static void refuse_size(struct arena *arena)
{
    arena_over_limit(arena, "bytes of memory for one resource", LIMIT_DECODE_BYTES);
}

static void check_limit(struct arena *arena, size_t more)
{
    if (more > LIMIT_DECODE_BYTES - arena->bytes)
        refuse_size(arena);
}

/* Zeroes only a block that the item fills, since calloc() need not clear fresh pages. */
static struct arena_block *add_block(struct arena *arena, size_t needed, bool wants_zeros)
{
    const size_t usual = min_size(max_size(arena->bytes, SMALLEST_BLOCK), LARGEST_SHARED_BLOCK);
    const size_t size = max_size(needed, usual);
    const bool is_filled = size == needed;
    check_limit(arena, size);
    struct arena_block *block =
        wants_zeros && is_filled ? calloc(1, sizeof *block + size) : malloc(sizeof *block + size);
    if (!block) {
        fail_memory(arena->error);
        arena_abandon(arena, arena->error);
    }
    heap_note_allocated(block, size);
    ASAN_POISON_MEMORY_REGION(block->data, size);
    block->size = size;
    block->used = 0;
    link_block(arena, block, is_filled);
    return block;
}

/* The spare byte lets AddressSanitizer see an overrun. */
static size_t pad(size_t bytes)
{
    return (size_t)align_up(bytes + 1, _Alignof(max_align_t));
}

static void *allocate(struct arena *arena, size_t count, size_t size, bool wants_zeros)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > LIMIT_DECODE_BYTES)
        refuse_size(arena);
    const size_t padded = pad(bytes);
    struct arena_block *block = arena->blocks;
    const bool fits = block && block->size - block->used >= padded;
    if (!fits)
        block = add_block(arena, padded, wants_zeros);
    void *item = block->data + block->used;
    block->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(item, bytes);
    const bool is_zeroed = !fits && block->size == padded;
    return wants_zeros && !is_zeroed ? memset(item, 0, bytes) : item;
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
    return allocate(arena, count, size, true);
}

void *arena_room(struct arena *arena, size_t count, size_t size)
{
    return allocate(arena, count, size, false);
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_room(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_copy_text(struct arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1, 1);
}

void *arena_move(struct arena *arena, struct arena *from, void *items, size_t count, size_t size)
{
    struct arena_block **link = &from->blocks;
    while (*link && (*link)->data != items)
        link = &(*link)->next;
    struct arena_block *block = *link;
    if (!block || block->size <= LARGEST_SHARED_BLOCK)
        return arena_copy(arena, items, count, size);
    const size_t kept = pad(count * size);
    check_limit(arena, kept);
    *link = block->next;
    from->bytes -= block->size;
    ASAN_UNPOISON_MEMORY_REGION(block->data, block->size);
    struct arena_block *smaller = realloc(block, sizeof *block + kept);
    block = smaller ? smaller : block;
    block->size = block->used = kept;
    ASAN_POISON_MEMORY_REGION(block->data + count * size, kept - count * size);
    link_block(arena, block, true);
    return block->data;
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
    const bool full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!full)
        return items;
    void *larger = arena_array(arena, max_size(2 * count, FIRST_CAPACITY), size);
    return count ? memcpy(larger, items, count * size) : larger;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    char brief[256];
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(brief, sizeof brief, format, arguments) + 1;
    va_end(arguments);
    if (size <= sizeof brief)
        return arena_copy(arena, brief, size, 1);
    char *text = ARENA_NEW(arena, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

struct error *arena_copy_error(struct arena *arena, const struct error *error)
{
    return ARENA_COPY(arena, error, 1);
}

void arena_on_free(struct arena *arena, void (*cleanup)(void *context), void *context)
{
    struct arena_cleanup *added = ARENA_NEW(arena, struct arena_cleanup, 1);
    *added = (struct arena_cleanup){arena->cleanups, cleanup, context};
    arena->cleanups = added;
}

void arena_join_run(struct arena *arena, const struct arena *running)
{
    arena->escape = running->escape;
    arena->error = running->error;
}

void arena_reset(struct arena *arena)
{
    struct arena_block *kept = arena->blocks;
    if (!kept || !kept->used)
        return;
    arena->blocks = kept->next;
    arena_free(arena);
    ASAN_POISON_MEMORY_REGION(kept->data, kept->used);
    kept->next = NULL;
    kept->used = 0;
    arena->blocks = kept;
    arena->bytes = kept->size;
}

void arena_free(struct arena *arena)
{
    for (; arena->cleanups; arena->cleanups = arena->cleanups->older)
        arena->cleanups->run(arena->cleanups->context);
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->bytes = 0;
}
