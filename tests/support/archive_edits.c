#include "support/archive_edits.h"

struct bytes filler(size_t size)
{
    return noise(size, size);
}

struct bytes random_content(struct rng *rng, int least)
{
    const int edge = SECTOR - (rng_chance(rng, 50) ? 0 : 4 * rng_range(rng, 5, 21));
    const int size = rng_chance(rng, 15)   ? least
                     : rng_chance(rng, 30) ? edge + rng_range(rng, -1, 1)
                                           : rng_range(rng, 1, 9000);
    struct bytes bytes = rng_bytes(rng, (size_t)size);
    for (int i = rng_range(rng, 0, 2 * size); i < size; i++)
        bytes.data[i] &= 1;
    return bytes;
}

const char *raw_path(int block, int index)
{
    return writer_format("%03d/%02d/raw.bin", block, index);
}

struct bytes even_content(int block, int index)
{
    return filler(100 + (size_t)block + 3000 * (size_t)index);
}

struct bytes even_pak(enum pak_form form)
{
    struct block_design blocks[3] = {0};
    for (int b = 0; b < 3; b++) {
        blocks[b].count = 2;
        for (int i = 0; i < 2; i++)
            blocks[b].payloads[i] = plain_payload(even_content(b, i));
    }
    return write_pak(blocks, 3, 20, form);
}

struct repack_result try_edit(const char *path, struct bytes bytes)
{
    return try_repack("out", &(struct edited_file){path, bytes}, 1);
}

struct bytes edited(const char *path, struct bytes bytes)
{
    repack("out", &(struct edited_file){path, bytes}, 1);
    return load_file("out");
}

void check_refusal(const char *path, struct bytes bytes, const char *reason)
{
    const struct eden_error error = try_edit(path, bytes).error;
    assert_int_equal(error.status, EDEN_BAD_EDIT);
    assert_contains(error.text, path);
    assert_contains(error.text, reason);
}
