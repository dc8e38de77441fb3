#include "tree/pins.h"

#include "base/text.h"
#include "model/decode/layout_file.h"

#include <errno.h>
#include <stdio.h>

struct loading {
    const char *path;
    struct pins *pins;
};

static bool load_job(struct arena *arena, void *context, struct error *error)
{
    const struct loading *loading = context;
    uint8_t *bytes = ARENA_NEW(arena, uint8_t, LIMIT_TEXT_BYTES + 1);
    FILE *file = fopen(loading->path, "rbe");
    const size_t size = file ? fread(bytes, 1, LIMIT_TEXT_BYTES + 1, file) : 0;
    const int failure = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (failure)
        return fail(error, CAUSE_MISSING, "%s", strerror(failure));
    if (size > LIMIT_TEXT_BYTES)
        return fail(error, CAUSE_LIMIT, "past the limit of %d bytes", LIMIT_TEXT_BYTES);
    return layout_file_read(text_decode_file(arena, (struct span){bytes, size}, "UTF-8"),
                            loading->pins, error);
}

const struct pins *pins_load(struct arena *arena, const char *path, struct error *error)
{
    struct loading loading = {path, ARENA_NEW(arena, struct pins, 1)};
    struct arena scratch = {0};
    struct error why;
    const bool done = arena_run(&scratch, load_job, &loading, &why);
    arena_free(&scratch);
    if (!done)
        fail(error, why.cause, "layout file %.160s: %s", path, why.text);
    return done ? loading.pins : NULL;
}
