#include "base/heap.h"

#include "base/span.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BYTES_BETWEEN_LOOKS = 1 << 20, LEAST_SLACK = 8 << 20, BUDGET_FOR_SLACK = 7 };

/* This changes no byte, so neither a refusal nor a race with the heap's growth matters. */
void heap_note_allocated(void *block, size_t size)
{
#ifdef MADV_POPULATE_WRITE
    enum { SPARE_GROWTH = 128 << 10 }; /* what malloc() adds, and the next small blocks use */
    static atomic_uintptr_t last_end;
    uintptr_t known = atomic_load(&last_end);
    const uintptr_t end = (uintptr_t)sbrk(0);
    if (end == known || !atomic_compare_exchange_strong(&last_end, &known, end))
        return;
    /* Growth elsewhere is for others, who may never use it, as with libfuse's buffers. */
    const uintptr_t at = (uintptr_t)block;
    const uintptr_t start = align_up(max_size(known, at), (size_t)sysconf(_SC_PAGESIZE));
    const uintptr_t stop = min_size(end, at + size + SPARE_GROWTH);
    if (start < stop && at + size > known)
        (void)madvise((char *)block + (start - at), stop - start, MADV_POPULATE_WRITE);
#else
    (void)block;
    (void)size;
#endif
}

/* 0 if it cannot be told. */
static size_t resident_bytes(void)
{
    char text[128] = "";
    const int descriptor = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    const char *pages = read(descriptor, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
    close(descriptor);
    return pages ? strtoul(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

void heap_note_freed(struct heap_watch *watch, size_t bytes, size_t used)
{
    const size_t budget = watch->budget;
    if (atomic_fetch_add(&watch->freed, bytes) + bytes < BYTES_BETWEEN_LOOKS)
        return;
    atomic_store(&watch->freed, 0);
    size_t resident = resident_bytes();
    size_t other = atomic_load(&watch->other);
    if (resident >
        other + max_size(used, budget) + max_size(LEAST_SLACK, budget / BUDGET_FOR_SLACK)) {
#ifdef __GLIBC__
        malloc_trim(0);
#endif
        other = resident = resident_bytes();
    }
    atomic_store(&watch->other, min_size(other, resident - min_size(resident, used)));
}
