/*
 * What readers have been doing, and so how much work ahead they have earned. It has no lock, thread
 * or clock.
 *
 * Nothing is earned within one stretch. After that, each file earns twice its size, and one
 * that was not ready earns more. So work ahead never exceeds a multiple of what was really read.
 */
#ifndef TREE_HABITS_H
#define TREE_HABITS_H

#include "tree/file.h"

enum { RECENT_STRETCHES = 4, LISTING_BYTES = 256 << 10 };

/* A reader has listed a folder, or taken a file's size or all its bytes. */
struct sighting {
    struct folder *stretch;
    unsigned kind; /* of the file, or KIND_OF_LISTING */
    size_t bytes;
    enum readiness readiness;
};

enum { KIND_OF_LISTING = FILE_KINDS };

struct habits {
    const size_t *budget; /* the cache's own, which may be lowered before reading begins */
    int64_t credit;       /* bytes that may still be made */
    size_t extra_room;    /* bytes that may wait for a reader, beyond the usual */
    uint64_t sightings, last_seen[FILE_KINDS];
    size_t stretches;                        /* that readers have entered */
    bool has_gone_back;                      /* since work ahead last started over */
    struct folder *recent[RECENT_STRETCHES]; /* the latest first */
};

/* `waiting` is what has been made ahead and not yet taken. Returns whether readers have now left
 * their first stretch. */
bool habits_learn(struct habits *habits, struct sighting sighting, size_t waiting);

/* As if a reader had been taking every kind of file. */
void habits_assume_all(struct habits *habits);

bool habits_want(const struct habits *habits, unsigned kind);
/* Whether so much has been read that the next archive will be too. */
bool habits_show_sweep(const struct habits *habits);
bool habits_allow_work(const struct habits *habits, size_t waiting);

#endif
