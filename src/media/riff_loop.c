#include "media/riff_loop.h"

enum { FIRST_CHUNK = 12, CHUNK_SIZE = 4, CHUNK_HEADER = 8, MOST_CHUNKS = 32 };
enum { LOOP_COUNT = 36, LOOP_START = 52, LOOP_LAST = 56, SAMPLER_BYTES = 68 };

bool riff_find_loop(const struct source *file, struct loop *loop, struct error *error)
{
    uint64_t at = FIRST_CHUNK;
    for (size_t i = 0; i < MOST_CHUNKS && at + SAMPLER_BYTES <= file->size; i++) {
        uint8_t chunk[SAMPLER_BYTES];
        if (!source_read(file, at, chunk, sizeof chunk, error))
            return false;
        const uint64_t size = CHUNK_HEADER + (uint64_t)load_u32(chunk + CHUNK_SIZE);
        const uint64_t start = load_u32(chunk + LOOP_START);
        const uint64_t last = load_u32(chunk + LOOP_LAST);
        if (memcmp(chunk, "smpl", 4) == 0 && size >= SAMPLER_BYTES &&
            load_u32(chunk + LOOP_COUNT) && start < last)
            *loop = (struct loop){start, last + 1};
        at += align_up(size, 2);
    }
    return true;
}
