/* Finds what may be banks in a type-16 group, where other data stands before and after them. */
#ifndef MEDIA_BANK_SEARCH_H
#define MEDIA_BANK_SEARCH_H

#include "base/arena.h"
#include "base/span.h"

/* Weakest first. The size identity is that the header's total equals its count of track pages. */
enum bank_evidence {
    EVIDENCE_NONE,
    EVIDENCE_SIZE,  /* the size identity alone, which eight bytes of anything may satisfy */
    EVIDENCE_TABLE, /* the zero word, and a first record that points to the first pixel */
    EVIDENCE_SIZE_AND_PAGES, /* the size identity and a track page's record; may be a damaged bank
                              */
    EVIDENCE_SIZE_AND_TABLE,
};

struct bank_hit {
    size_t at;
    uint64_t size;
    enum bank_evidence evidence;
    bool is_psx;
};

struct bank_hits {
    struct bank_hit *items; /* in stored order; none overlaps another */
    size_t count;
};

/* A hit of EVIDENCE_SIZE is given only alone, where it is the best sign of a bank. */
struct bank_hits bank_search(struct arena *arena, struct span group);

#endif
