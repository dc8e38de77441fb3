/* The public view of the candidates for a PAK's main checksum. */
#include "archive/eden/pak_checksum.h"
#include "tree/api_error.h"
#include "tree/file.h"

struct trial {
    const struct content *content;
    struct pak_checksums sums;
};

static bool sum_content(struct arena *arena, void *context, struct error *error)
{
    struct trial *trial = context;
    const struct content *content = trial->content;
    return pak_checksums(content->stream ? content->stream : source_of_span(arena, content->bytes),
                         &trial->sums, error);
}

bool eden_try_checksums(struct eden_node *archive_file, struct eden_checksum *checksum,
                        struct eden_error *error)
{
    _Static_assert(PAK_CHECKSUM_CANDIDATES <= COUNT_OF(checksum->matches), "all may match");
    struct eden_file *file = eden_file_open(archive_file, error);
    if (!file)
        return false;
    struct trial trial = {.content = &file->content};
    struct arena arena = {0};
    struct error inner;
    const bool done = arena_run(&arena, sum_content, &trial, &inner);
    arena_free(&arena);
    eden_file_close(file);
    if (!done)
        return api_fail(error, &inner);
    *checksum = (struct eden_checksum){.tried = PAK_CHECKSUM_CANDIDATES};
    for (size_t i = 0; i < PAK_CHECKSUM_CANDIDATES; i++)
        if (trial.sums.candidates[i] == trial.sums.stored)
            checksum->matches[checksum->match_count++] = pak_checksum_name(i);
    return true;
}
