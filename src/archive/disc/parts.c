#include "archive/disc/parts.h"

#include "archive/disc/ecm.h"
#include "base/limits.h"
#include "base/text.h"

#include <stdlib.h>

#define DIGITS "0123456789"

const char *part_base_name(const char *path)
{
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\')
            path = c + 1;
    return path;
}

static const char *extension_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

/* Decoding has made a space of each byte that CP1252 leaves undefined, and UTF-8 uses those. This
 * tries them for the spaces from `at` on, for as long as some member begins that way. */
static const struct member *find_by_bytes(const struct members *members, char *bytes, size_t at)
{
    at += strcspn(bytes + at, " ");
    if (!bytes[at])
        return members_find(members, bytes);
    const struct member *found = NULL;
    const char next = bytes[at + 1];
    for (const char *byte = " \x81\x8D\x8F\x90\x9D"; *byte && !found; byte++) {
        bytes[at] = *byte;
        bytes[at + 1] = '\0';
        const bool may_match = name_index_has_prefix(members->index, bytes);
        bytes[at + 1] = next;
        found = may_match ? find_by_bytes(members, bytes, at + 1) : NULL;
    }
    bytes[at] = ' ';
    return found;
}

/* A sheet with no byte-order mark is CP1252 or the host's UTF-8, so both spellings are sought. */
static const struct member *find_member(struct arena *arena, const struct members *members,
                                        const char *name)
{
    const struct member *found = members_find(members, name);
    char *bytes = found ? NULL : text_encode(arena, name, "CP1252");
    return bytes ? find_by_bytes(members, bytes, 0) : found;
}

/* By its path below the sheet; else by its name alone, since sheets carry their writer's folders.
 */
static const struct member *find_stored(struct arena *arena, const struct members *beside,
                                        const char *path)
{
    const struct member *found = NULL;
    struct members members = *beside;
    const char *rest = path;
    for (unsigned depth = 0; depth < LIMIT_FOLDER_DEPTH && *rest; depth++) {
        const size_t length = strcspn(rest, "/\\");
        const char *name = arena_format(arena, "%.*s", (int)length, rest);
        rest += length + (rest[length] != '\0');
        if (strcmp(name, ".") == 0)
            continue;
        const struct member *member = find_member(arena, &members, name);
        struct error error;
        members = (struct members){0};
        if (!*rest)
            found = member;
        else if (!member || !member->folder)
            break;
        else if (!catalog_search(member->folder, arena, &members, &error)) {
            if (error_is_transient(&error))
                arena_abandon(arena, &error);
            break;
        }
    }
    found = found && !found->folder ? found : find_member(arena, beside, part_base_name(path));
    return found && !found->folder ? found : NULL;
}

/* The files that a part may have been renamed to. Two leave doubt. */
struct guesses {
    struct arena *arena;
    const struct members *beside;
    const char *sheet_name, *extension;
    const struct member *found, *other;
};

static void guess(struct guesses *guesses, const char *stem, const char *extension)
{
    const char *name = arena_format(guesses->arena, "%s%s", stem, extension);
    const struct member *member = members_find(guesses->beside, name);
    if (!member)
        member = members_find(guesses->beside, arena_format(guesses->arena, "%s.ecm", name));
    if (!member || member->folder || member == guesses->found ||
        strcmp(member->name, guesses->sheet_name) == 0)
        return;
    *(guesses->found ? &guesses->other : &guesses->found) = member;
}

/* With the part's own extension, else with another that the same kind of file has. */
static void guess_stem(struct guesses *guesses, const char *stem)
{
    static const char *const kinds[][4] = {{".bin", ".img", ".mdf", ".iso"},
                                           {".wav", ".flac", ".aiff", ".ape"}};
    const struct member *before = guesses->found;
    guess(guesses, stem, guesses->extension);
    if (guesses->found != before)
        return;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        bool is_of_kind = false;
        for (size_t i = 0; i < COUNT_OF(kinds[0]); i++)
            is_of_kind |= text_compare_folded(kinds[kind][i], guesses->extension) == 0;
        for (size_t i = 0; is_of_kind && i < COUNT_OF(kinds[0]); i++)
            guess(guesses, stem, kinds[kind][i]);
    }
}

/* Of several files, each keeps the number that ends its stored stem, and what marks it. */
static void guess_numbered(struct guesses *guesses, const char *own, const char *stored)
{
    struct arena *arena = guesses->arena;
    const char *number = NULL;
    for (const char *c = stored + strcspn(stored, DIGITS); *c; c += strcspn(c, DIGITS)) {
        number = c;
        c += strspn(c, DIGITS);
    }
    if (!number)
        return;
    for (const char *start = stored; start <= number; start++) {
        const char *stem = arena_format(arena, "%s%s", own, start);
        /* "Rally 2.bin" is no track of "Rally.cue" if it has a sheet of its own, or if the names
         * differ only by the "Track" of "Rally Track 2.bin". */
        const bool is_bare = start + strspn(start, " _-") == number;
        const char *sheet = arena_format(arena, "%s%s", stem, extension_of(guesses->sheet_name));
        if (!is_bare || !(text_starts_folded(stored, own) || members_find(guesses->beside, sheet)))
            guess_stem(guesses, stem);
    }
    for (int width = 1; width <= 2; width++)
        guess_stem(guesses,
                   arena_format(arena, "%s (Track %0*lu)", own, width, strtoul(number, NULL, 10)));
}

static char *stem_of(struct arena *arena, const char *name)
{
    return arena_format(arena, "%.*s",
                        (int)min_size((size_t)(extension_of(name) - name), LIMIT_NAME_BYTES), name);
}

static void guess_all(struct guesses *guesses, struct part_name name)
{
    const char *own = stem_of(guesses->arena, guesses->sheet_name);
    const char *stored = name.stored ? stem_of(guesses->arena, part_base_name(name.stored)) : own;
    /* As in "game.bin.cue". */
    if (text_compare_folded(extension_of(own), guesses->extension) == 0)
        own = stem_of(guesses->arena, own);
    guess_stem(guesses, stored);
    if (!guesses->found && name.count > 1)
        guess_numbered(guesses, own, stored);
    /* Beside "game (Track 2).bin", a "game.bin" is another rip and not the missing first track. */
    const bool is_other_rip = name.count > 1 && text_starts_folded(stored, own);
    if (!guesses->found && name.index == 0 && !is_other_rip)
        guess_stem(guesses, own);
}

const struct member *part_find(struct arena *arena, const struct placed *sheet,
                               struct part_name name, struct error *error)
{
    struct members beside;
    if (!catalog_search(sheet->beside, arena, &beside, error)) {
        if (error_is_transient(error))
            arena_abandon(arena, error);
        return NULL;
    }
    const char *wanted =
        name.stored ? part_base_name(name.stored)
                    : arena_format(arena, "%s%s", stem_of(arena, sheet->name), name.extension);
    struct guesses guesses = {arena, &beside, sheet->name, extension_of(wanted), NULL, NULL};
    if (name.stored && !(guesses.found = find_stored(arena, &beside, name.stored)))
        guesses.found = find_stored(arena, &beside, arena_format(arena, "%s.ecm", name.stored));
    if (!guesses.found)
        guess_all(&guesses, name);
    const struct member *part = guesses.found;
    if (part && part->problem && error_is_transient(part->problem))
        arena_abandon(arena, part->problem);
    if (!part)
        fail(error, CAUSE_MISSING,
             "the sheet names \"%s\", which is not beside it; put it there, or correct the sheet",
             wanted);
    else if (guesses.other)
        fail(error, CAUSE_MISSING,
             "the sheet names \"%s\", which is not beside it, and could mean \"%s\" or \"%s\"; "
             "correct the sheet",
             wanted, part->name, guesses.other->name);
    else if (part->problem)
        fail(error, CAUSE_MISSING, "the sheet names \"%s\", but %s", wanted, part->problem->text);
    return part && part->file && !guesses.other && !part->problem ? part : NULL;
}

bool part_open(struct arena *arena, const struct placed *sheet, const struct member *part,
               const struct source **bytes, struct error *error)
{
    const struct placed packed = {.name = part->name, .file = part->file, .cache = sheet->cache};
    uint8_t magic[4];
    struct span head;
    *bytes = part->file;
    return source_peek(part->file, 0, magic, sizeof magic, &head, error) &&
           (!ecm_has_magic(head) || ecm_open(arena, &packed, bytes, error));
}

bool sheet_read_text(struct arena *arena, const struct placed *sheet, char **text,
                     struct error *error)
{
    struct span bytes;
    if (sheet->file->size > LIMIT_TEXT_BYTES)
        return fail(error, CAUSE_LIMIT, "the sheet is past the limit of %d bytes",
                    LIMIT_TEXT_BYTES);
    if (!source_load(arena, sheet->file, 0, (size_t)sheet->file->size, &bytes, error))
        return false;
    *text = text_decode_file(arena, bytes, "CP1252");
    return true;
}
