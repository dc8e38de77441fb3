/* Measures how much a test reads. */
#ifndef SUPPORT_READS_H
#define SUPPORT_READS_H

#include "support/support.h"

#include <stdlib.h>

static inline uint64_t bytes_read_so_far(void)
{
    const char *counters = (const char *)load_file("/proc/self/io").data;
    assert_contains(counters, "rchar: ");
    return strtoull(counters + strlen("rchar: "), NULL, 10);
}

#endif
