#include "repack/sound_entries.h"

enum { WIDEST_ALIGNMENT = 4 };

/* Entries that all happen to be aligned leave it open whether the game pads them. */
static size_t widest_alignment(const struct group_walk *walk)
{
    uint64_t bits = WIDEST_ALIGNMENT;
    for (uint32_t i = 0; i < walk->found; i++)
        bits |= walk->entries[i].at;
    return (size_t)(bits & -bits);
}

struct span group_rewrite(struct arena *arena, struct span stored, const struct group_walk *walk,
                          const struct group_payload *payloads)
{
    const size_t widest = widest_alignment(walk);
    size_t room = stored.size;
    for (uint32_t i = 0; i < walk->found; i++)
        room += payloads[i].bytes.size + WIDEST_ALIGNMENT - payloads[i].old_size;
    uint8_t *const out = ARENA_NEW(arena, uint8_t, room);
    uint8_t *end = out;
    size_t copied = 0;
    for (uint32_t i = 0; i < walk->found; i++) {
        const struct span bytes = payloads[i].bytes;
        const size_t at = (size_t)walk->entries[i].at;
        if (!bytes.size)
            continue;
        uint8_t *const payload = mempcpy(end, stored.data + copied, at - copied);
        end = mempcpy(payload, bytes.data, bytes.size);
        copied = at + payloads[i].old_size;
        if (bytes.size == payloads[i].old_size)
            continue;
        size_t size = bytes.size;
        if (i + 1 < walk->found) {
            /* Zeros within the stated size put the next entry where any reading finds it. */
            size = widest > walk->alignment ? (size_t)align_up(size, widest) : size;
            end = payload + align_up(size, widest);
            copied = (size_t)walk->entries[i + 1].at - ENTRY_HEADER;
        }
        store_u32(payload - ENTRY_HEADER + ENTRY_SIZE, (uint32_t)size);
    }
    end = mempcpy(end, stored.data + copied, stored.size - copied);
    return (struct span){out, (size_t)(end - out)};
}
