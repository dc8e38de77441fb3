#include "archive/disc/chd_hunks.h"

#include "archive/disc/chd_bits.h"
#include "archive/disc/chd_codecs.h"
#include "archive/disc/chd_map.h"
#include "base/text.h"

#include <stdlib.h>

struct chd_hunks {
    struct chd_header header;
    struct chd_map map;
    struct cache *cache;
    /* One for each hunk: under 1 MB for a whole disc, and resident only where hunks were read. */
    struct cache_slot *slots;
};

struct unpacked_hunk {
    struct cache_value value;
    uint8_t frames[];
};

struct request {
    const struct chd_hunks *hunks;
    uint32_t number;
};

struct sectors {
    struct source source;
    const struct chd_hunks *hunks;
    uint32_t first_frame, sector_size;
};

static bool fail_hunk(const struct chd_header *header, uint32_t number, const char *how,
                      struct error *error)
{
    return fail(error, CAUSE_CRC, "the CHD \"%s\" is damaged: hunk %u %s", header->name, number,
                how);
}

static bool unpack_hunk(const struct chd_hunks *hunks, uint32_t number, uint8_t *out,
                        struct error *error)
{
    const struct chd_header *header = &hunks->header;
    const struct chd_hunk *hunk = &hunks->map.hunks[number];
    const struct chd_codec *codec = chd_find_codec(header->codecs[hunk->storage]);
    if (!codec) {
        char tag[CHD_TAG + 1];
        memcpy(tag, header->codecs[hunk->storage], sizeof tag);
        return fail(error, CAUSE_VERSION,
                    "the CHD \"%s\" uses the codec \"%s\", which is not read; convert it with "
                    "`chdman copy -c cdlz,cdzl,cdfl`",
                    header->name, text_make_printable(tag));
    }
    uint8_t *packed = malloc(max_size(hunk->length, 1));
    if (!packed)
        return fail_memory(error);
    const bool is_read = chd_read(header, hunk->at, packed, hunk->length, "a hunk", error);
    const enum cause cause =
        is_read ? chd_unpack(codec, (struct span){packed, hunk->length}, out, header->hunk_size)
                : CAUSE_NONE;
    free(packed);
    if (cause == CAUSE_MEMORY)
        return fail_memory(error);
    return cause == CAUSE_NONE ? is_read : fail_hunk(header, number, "does not unpack", error);
}

static bool read_hunk(const struct chd_hunks *hunks, uint32_t number, uint8_t *out,
                      struct error *error)
{
    const struct chd_header *header = &hunks->header;
    const struct chd_hunk *hunk = &hunks->map.hunks[number];
    if (hunk->storage == CHD_ZEROS) {
        memset(out, 0, header->hunk_size);
        return true;
    }
    if (hunk->storage < CHD_CODECS
            ? !unpack_hunk(hunks, number, out, error)
            : !chd_read(header, hunk->at, out, hunk->length, "a hunk", error))
        return false;
    return hunk->storage == CHD_STORED_WITHOUT_CRC ||
           chd_crc(CHD_CRC_START, (struct span){out, header->hunk_size}) == hunk->crc ||
           fail_hunk(header, number, "differs from its CRC", error);
}

static void destroy_hunk(struct cache_value *value)
{
    free(value);
}

static struct cache_value *make_hunk(void *context, struct error *error)
{
    const struct request *request = context;
    const size_t cost = sizeof(struct unpacked_hunk) + request->hunks->header.hunk_size;
    struct unpacked_hunk *made = malloc(cost);
    if (!made) {
        fail_memory(error);
        return NULL;
    }
    made->value = (struct cache_value){cost, destroy_hunk};
    if (read_hunk(request->hunks, request->number, made->frames, error))
        return &made->value;
    free(made);
    return NULL;
}

static bool read_sectors(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                         struct error *error)
{
    const struct sectors *sectors = (const struct sectors *)source;
    const struct chd_hunks *hunks = sectors->hunks;
    const uint32_t frames_a_hunk = hunks->header.hunk_size / CHD_FRAME;
    uint32_t frame = sectors->first_frame + (uint32_t)(at / sectors->sector_size);
    size_t skipped = (size_t)(at % sectors->sector_size);
    while (length) {
        struct request request = {hunks, frame / frames_a_hunk};
        if (hunks->map.hunks[request.number].storage == CHD_COPY)
            request.number = (uint32_t)hunks->map.hunks[request.number].at;
        struct cache_slot *slot = &hunks->slots[request.number];
        const struct unpacked_hunk *hunk = (const struct unpacked_hunk *)cache_acquire(
            hunks->cache, slot, make_hunk, &request, error);
        if (!hunk)
            return false;
        for (size_t i = frame % frames_a_hunk; i < frames_a_hunk && length; i++, frame++) {
            const size_t part = min_size(sectors->sector_size - skipped, length);
            memcpy(out, hunk->frames + i * CHD_FRAME + skipped, part);
            out += part;
            length -= part;
            skipped = 0;
        }
        cache_release(hunks->cache, slot);
    }
    return true;
}

const struct source *chd_sectors(struct arena *arena, const struct chd_hunks *hunks,
                                 uint32_t first_frame, uint32_t frames, uint32_t sector_size)
{
    struct sectors *made = ARENA_NEW(arena, struct sectors, 1);
    *made = (struct sectors){{.size = (uint64_t)frames * sector_size, .read = read_sectors},
                             hunks,
                             first_frame,
                             sector_size};
    return &made->source;
}

static void forget_hunks(void *context)
{
    const struct chd_hunks *hunks = context;
    for (uint32_t i = 0; i < hunks->map.count; i++)
        cache_forget(hunks->cache, &hunks->slots[i]);
}

bool chd_open_hunks(struct arena *arena, const struct chd_header *header, struct cache *cache,
                    const struct chd_hunks **hunks, struct error *error)
{
    struct chd_hunks *made = ARENA_NEW(arena, struct chd_hunks, 1);
    *made = (struct chd_hunks){.header = *header, .cache = cache};
    if (!chd_read_map(arena, header, &made->map, error))
        return false;
    made->slots = ARENA_NEW(arena, struct cache_slot, made->map.count);
    arena_on_free(arena, forget_hunks, made);
    *hunks = made;
    return true;
}
