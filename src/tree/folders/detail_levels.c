#include "tree/folders/detail_levels.h"

/* NFS5's small support resources look like tracks in their first bytes. */
enum { MOST_TIMES_SMALLER = 50 };

static uint64_t size_of(const struct resource *resource)
{
    return resource->raw->source.size;
}

static bool is_pass(const struct resource *resource, uint64_t largest)
{
    return kind_is_track(resource->probe.kind) && size_of(resource) >= largest / MOST_TIMES_SMALLER;
}

/* By falling size, and in stored order where sizes are equal. */
static void name_passes(const struct block *block)
{
    const struct resource *largest = NULL;
    const struct resource *smallest = NULL;
    struct resource *const end = block->resources + block->count;
    for (const struct resource *resource = block->resources; resource < end; resource++)
        if (kind_is_track(resource->probe.kind) &&
            (!largest || size_of(resource) > size_of(largest)))
            largest = resource;
    for (const struct resource *resource = block->resources; largest && resource < end; resource++)
        if (is_pass(resource, size_of(largest)) &&
            (!smallest || size_of(resource) <= size_of(smallest)))
            smallest = resource;
    for (struct resource *resource = block->resources; largest != smallest && resource < end;
         resource++)
        if (is_pass(resource, size_of(largest)))
            resource->probe.kind = resource == largest    ? KIND_TRACK_HIGH
                                   : resource == smallest ? KIND_TRACK_LOW
                                                          : KIND_TRACK_MEDIUM;
}

/* All of NFS5's cars have the type that V-Rally 2 gives to its coarsest. */
static void name_nfs5_cars(const struct block *block)
{
    for (uint32_t i = 0; i < block->count; i++)
        if (block->resources[i].probe.kind == KIND_CAR_HIGH ||
            block->resources[i].probe.kind == KIND_CAR_MEDIUM)
            return;
    for (uint32_t i = 0; i < block->count; i++) {
        struct probe *probe = &block->resources[i].probe;
        if (probe->kind == KIND_CAR_LOW && probe->platform == PLATFORM_PSX && block->long_records)
            probe->kind = KIND_CAR;
    }
}

void detail_levels_name(const struct block *block)
{
    name_passes(block);
    name_nfs5_cars(block);
}
