#include "fuzz/targets_bundle.h"

#include "writer/bundles.h"
#include "writer/media.h"

static struct bytes seed_with(struct bytes (*write)(const struct bundled *, int), int number)
{
    const struct bytes picture =
        write_tim(2, (struct bytes){0}, rng_bytes(&(struct rng){1}, 48), 6);
    const struct stored_file on_disc = {"a.tim", picture, false};
    const struct bundled files[] = {
        {.path = "game/a.bin",
         .bytes = number == 1 ? write_disc(&on_disc, 1, DISC_MODE2, false) : picture,
         .method = number == 2 ? UNPACKED : DEFLATED},
        {.path = "game\\caf\x82.txt", .bytes = bytes_of_text("text"), .unicode_path = "game/é.txt"},
        {.path = "game/a.cue",
         .bytes = number == 1
                      ? bytes_of_text("FILE a.bin BINARY\nTRACK 1 MODE2/2352\nINDEX 1 0:0:0")
                      : picture,
         .starts_block = number > 1},
    };
    return write(files, LENGTH_OF(files));
}

struct bytes seed_zip(const struct target *target, int number)
{
    (void)target;
    return seed_with(number == 3 ? write_streamed_zip64 : write_zip, number);
}

struct bytes seed_7z(const struct target *target, int number)
{
    (void)target;
    return seed_with(write_7z, number);
}
