/* A run is the files that one decoder gives in turn: one member of a ZIP, or all of a 7z. */
#ifndef ARCHIVE_HOST_BUNDLE_RUN_H
#define ARCHIVE_HOST_BUNDLE_RUN_H

#include "archive/host/bundle_decoder.h"
#include "archive/host/spill.h"

/* What all the bundles of a tree share. */
struct unpacker {
    struct spill spill;
    struct idle_decoders idle;
    bool checks_first; /* even a large file is checked whole before it is served */
};

struct packed_file {
    struct source source;
    const struct bundle_entry *entry;
    size_t number;   /* of the entry */
    uint64_t before; /* bytes of the run's earlier files */
    struct run *run;
    uint64_t place; /* in the spill, or in the archive if the entry is plain; set before `ready` */
    _Atomic uint64_t ready; /* bytes that can be read there; all, only once the CRC has held */
    struct error *_Atomic problem;
    bool stops_decoder; /* the problem also keeps a decoder from getting past it */
};

struct run {
    pthread_mutex_t lock;
    struct unpacker *unpacker;
    const struct source *archive;
    struct packed_file *files; /* none is empty */
    size_t count;
};

/* Both need the run's lock. The first makes `end` bytes ready, or fails. */
bool run_unpack(struct packed_file *file, uint64_t end, struct error *error);
/* Remembers the error as the problem. Fails on a transient one, and for want of memory. */
bool packed_file_spoil(struct packed_file *file, struct error *error);

/* Fails if the file has a problem. */
bool packed_file_check(const struct packed_file *file, struct error *error);

#endif
