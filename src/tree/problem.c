#include "tree/problem.h"

#include "base/text.h"
#include "tree/stored.h"

static const char *advice_for(enum cause cause)
{
    switch (cause) {
    case CAUSE_CRC:
        return "Copy or rip the archive again. If you edited it on purpose, use -o ignore_crc. "
               "stored.bin has the bytes as they are.";
    case CAUSE_TRUNCATED:
        return "Copy or rip the source again; this copy is incomplete.";
    case CAUSE_MALFORMED:
        return "Try another copy of the source. If this is an unmodified game, please post the "
               "output of `edentool verify`.";
    case CAUSE_VERSION:
        return "The stored bytes are still there for other tools. Please post the output of "
               "`edentool verify`, which holds no game content.";
    case CAUSE_UNRESOLVED:
        return "Run `edentool layout SOURCE` to see the candidates, and choose one with `-o "
               "layout=FILE`; see edenfs-layout(5). If none is right, post the output of "
               "`edentool layout --columns SOURCE`, which holds no game content.";
    case CAUSE_MISSING:
        return "Open the whole archive or game, with all its parts present and readable.";
    case CAUSE_LIMIT:
        return "See LIMITS in edenfs(1). If this is an unmodified game, please post the output of "
               "`edentool verify`.";
    case CAUSE_SKIPPED:
        return "Nothing, unless you meant it to be shown; then open what it leads to directly.";
    case CAUSE_FOREIGN:
        return "Convert it, or open it with another tool.";
    default:
        return "Check that the source is readable, then open or mount it again.";
    }
}

const char *problem_text(struct arena *arena, const char *place, enum cause cause, const char *text)
{
    return arena_format(arena, "Place: %s\nCause: %s\nProblem: %s\nWhat to do: %s\n", place,
                        cause_name(cause), text_make_printable(arena_copy_text(arena, text)),
                        advice_for(cause));
}

void problem_add_text(struct folder *folder, const char *name, const char *text)
{
    const struct source *bytes =
        source_of_span(&folder->arena, (struct span){(const uint8_t *)text, strlen(text)});
    folder_add(folder, name, stored_file(folder, EDEN_PROBLEM, bytes));
}

void problem_add(struct folder *folder, const char *name, const char *place,
                 const struct error *problem)
{
    problem_add_text(folder, name,
                     problem_text(&folder->arena, place, problem->cause, problem->text));
}
