/* A sub-block or a loose file, and what it decodes into. */
#ifndef TREE_FOLDERS_RESOURCE_H
#define TREE_FOLDERS_RESOURCE_H

#include "archive/eden/pak.h"
#include "tree/folders/formats.h"
#include "tree/stored.h"

struct resource;

/* The resources that may refer to each other. */
struct block {
    struct resource *resources;
    uint32_t count, number;
    bool long_records;
    const char *title; /* its label, or else its archive and number; NULL for a loose file */
    const struct model_archive *archive;
};

struct resource {
    struct stored *raw;
    const struct format *format; /* NULL for data of no known kind */
    struct probe probe;          /* its `head` is no longer valid */
    struct block *block;
    const struct pak_record *record; /* NULL for a loose file */
    const char *place;
    struct folder *folder;
    atomic_uint note;
    struct cache_slot slot, arranged;
};

/* A cache value. It pins the raw bytes that its asset points into. */
struct decoded {
    struct cache_value value;
    struct cache *cache;
    struct arena arena;
    struct asset asset; /* with only a problem, if the decode failed */
    bool is_unread;     /* the raw bytes are damaged, or past a limit */
    bool is_damaged;
    const struct source **wavs; /* one for each sound */
    const struct source *avi;
    struct cache_slot **pins;
    size_t pin_count;
};

/* Looks at the first bytes, which `head` then holds. Fails only on a transient error. */
bool resource_probe(struct resource *resource, const struct source *source,
                    uint8_t head[PROBE_BYTES], struct span *got, struct error *error);

/* Pinned until resource_release(). Fails only on a transient error. */
const struct decoded *resource_acquire(struct resource *resource, struct error *error);
void resource_release(struct resource *resource);

/* Lends the bytes and the block to `visitor`, unless they are damaged. Fails only on a transient
 * error. */
bool resource_visit(struct resource *resource,
                    void (*visitor)(struct decode *decode, void *context), void *context,
                    struct error *error);

static inline uint32_t resource_index(const struct resource *resource)
{
    return (uint32_t)(resource - resource->block->resources);
}

#endif
