#include "base/heap.h"

#include "base/span.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

enum { BYTES_BETWEEN_LOOKS = 1 << 20, LEAST_SLACK = 12 << 20, BUDGET_FOR_SLACK = 16 };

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

void heap_note_freed(struct heap_watch *watch, size_t bytes, size_t used, size_t budget)
{
    if (atomic_fetch_add(&watch->freed, bytes) + bytes < BYTES_BETWEEN_LOOKS)
        return;
    atomic_store(&watch->freed, 0);
    size_t resident = resident_bytes();
    size_t other = atomic_load(&watch->other);
    if (resident > other + max_size(used, budget) + LEAST_SLACK + budget / BUDGET_FOR_SLACK) {
#ifdef __GLIBC__
        malloc_trim(0);
#endif
        other = resident = resident_bytes();
    }
    atomic_store(&watch->other, min_size(other, resident - min_size(resident, used)));
}
