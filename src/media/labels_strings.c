/* Labels from strings that stand in binary data: NFS5's compiled scripts, and build paths. */
#include "media/labels.h"

#include "base/text.h"

enum { SHORTEST_STRING = 4, LONGEST_STRING = 260 };
/* The stated corrections to ROOTCARS.SCC. */
enum { BLOCK_WITHOUT_ROW = 262, FIRST_SWAPPED = 102, SECOND_SWAPPED = 103 };
#define ROW_WITHOUT_BLOCK "TYPE10_H00"

struct names {
    const char **items;
    size_t count;
};

/* The next run of printable ASCII, or NULL. */
static char *next_string(struct arena *arena, struct span bytes, size_t *at)
{
    while (*at < bytes.size) {
        const size_t start = *at;
        while (*at < bytes.size && bytes.data[*at] >= ' ' && bytes.data[*at] <= '~')
            ++*at;
        const size_t length = (*at)++ - start;
        if (length >= SHORTEST_STRING && length <= LONGEST_STRING)
            return arena_format(arena, "%.*s", (int)length, (const char *)bytes.data + start);
    }
    return NULL;
}

static const char *find_folded(const char *text, const char *wanted)
{
    for (; *text; text++)
        if (text_starts_folded(text, wanted))
            return text;
    return NULL;
}

/* "TYPE23\A00", wherever it stands in the string. */
static const char *car_name(struct arena *arena, const char *text)
{
    const char *type = find_folded(text, "TYPE");
    const size_t digits = type ? strspn(type + 4, "0123456789") : 0;
    if (!digits || (type[4 + digits] != '\\' && type[4 + digits] != '/'))
        return NULL;
    const char *variant = type + 4 + digits + 1;
    return arena_format(arena, "%.*s_%.*s", (int)(4 + digits), type, (int)strcspn(variant, "\\/."),
                        variant);
}

/* "_GSCOTRACK2", alone or as a component of a path. */
static const char *course_name(struct arena *arena, const char *text)
{
    for (const char *part = text; part; part = strpbrk(part, "\\/")) {
        part += strspn(part, "\\/");
        const size_t length = strcspn(part, "\\/. ");
        if (*part == '_' && length >= SHORTEST_STRING)
            return arena_format(arena, "%.*s", (int)length, part);
    }
    return NULL;
}

/* A resource may be named by several strings in a row. */
static void add_name(struct arena *arena, struct names *names, const char *name)
{
    if (name && (!names->count || text_compare_folded(names->items[names->count - 1], name) != 0))
        *ARENA_PUSH(arena, names->items, names->count) = name;
}

static bool assign(const struct names *names, bool are_cars, const bool *occupied,
                   const char **labels, uint32_t count, struct error *error)
{
    size_t next = 0;
    for (uint32_t block = 0; block <= count; block++) {
        while (are_cars && next < names->count &&
               text_compare_folded(names->items[next], ROW_WITHOUT_BLOCK) == 0)
            next++;
        if (block == count || !occupied[block] || (are_cars && block == BLOCK_WITHOUT_ROW))
            continue;
        labels[block] = next < names->count ? names->items[next] : NULL;
        next++;
    }
    if (next != names->count) {
        memset(labels, 0, count * sizeof *labels);
        return fail(error, CAUSE_UNRESOLVED, "it has %zu names, and the occupied blocks need %zu",
                    names->count, next);
    }
    if (are_cars && count > SECOND_SWAPPED && labels[FIRST_SWAPPED] && labels[SECOND_SWAPPED]) {
        const char *first = labels[FIRST_SWAPPED];
        labels[FIRST_SWAPPED] = labels[SECOND_SWAPPED];
        labels[SECOND_SWAPPED] = first;
    }
    return true;
}

bool labels_from_compiled_script(struct arena *arena, struct span script, const bool *occupied,
                                 const char **labels, uint32_t count, struct error *error)
{
    struct names cars = {0};
    struct names courses = {0};
    size_t at = 0;
    for (const char *text = next_string(arena, script, &at); text;
         text = next_string(arena, script, &at)) {
        add_name(arena, &cars, car_name(arena, text));
        add_name(arena, &courses, course_name(arena, text));
    }
    const bool are_cars = cars.count > courses.count;
    return assign(are_cars ? &cars : &courses, are_cars, occupied, labels, count, error);
}

static bool says_nothing(const char *part)
{
    static const char *const words[] = {"grp", "track", "tracks", "special",   "speciale",
                                        "car", "cars",  "hires",  "background"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_compare_folded(part, words[i]) == 0)
            return true;
    return false;
}

const char *label_from_build_path(struct arena *arena, struct span head, bool *is_background)
{
    size_t at = 0;
    const char *found = NULL;
    for (const char *text = next_string(arena, head, &at); text && !found;
         text = next_string(arena, head, &at))
        found = find_folded(text, "GRP\\");
    if (!found)
        return NULL;
    char *path = arena_copy_text(arena, found);
    char *file = strrchr(path, '\\') + 1;
    file[strcspn(file, ".")] = '\0';
    /* SBKG01 is a background that many stages share: its country and weather name it, not its
     * number. */
    *is_background = find_folded(path, "\\background\\") || text_starts_folded(file, "SBKG");
    if (*is_background)
        *file = '\0';
    const char *label = *is_background ? "background" : "";
    char *position = NULL;
    for (const char *part = strtok_r(path, "\\", &position); part;
         part = strtok_r(NULL, "\\", &position))
        if (!says_nothing(part))
            label = arena_format(arena, "%s%s%s", label, *label ? " " : "", part);
    return *label ? label : NULL;
}
