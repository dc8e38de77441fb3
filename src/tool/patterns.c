#include "tool/patterns.h"

#include "tool/path.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define WILDCARDS "*?[]\\"

struct spellings spellings_join(struct spellings folder, const struct eden_entry *entry)
{
    struct spellings path = {0};
    for (size_t i = 0; i < folder.count; i++)
        path.texts[path.count++] = path_join(folder.texts[i], entry->name);
    for (size_t i = 0; entry->alias && i < folder.count && path.count < MOST_SPELLINGS; i++)
        path.texts[path.count++] = path_join(folder.texts[i], entry->alias);
    return path;
}

void spellings_free(struct spellings path)
{
    for (size_t i = 0; i < path.count; i++)
        free(path.texts[i]);
}

struct patterns patterns_new(char **texts, size_t count)
{
    const struct patterns patterns = {cli_need(calloc(count + 1, sizeof *patterns.items)), count};
    for (size_t i = 0; i < count; i++) {
        const char *start =
            texts[i] + (strncmp(texts[i], "./", 2) == 0 ? 2 : strspn(texts[i], "/"));
        size_t length = strlen(start);
        while (length && start[length - 1] == '/')
            length--;
        patterns.items[i].text = cli_format("%.*s", (int)length, start);
    }
    return patterns;
}

void patterns_free(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        free(patterns->items[i].text);
    free(patterns->items);
}

/* A pattern with no slash may also be the last component, as in find -name. */
static bool matches(const char *pattern, const char *path)
{
    const char *slash = strrchr(path, '/');
    return fnmatch(pattern, path, FNM_CASEFOLD) == 0 ||
           (slash && !strchr(pattern, '/') && fnmatch(pattern, slash + 1, FNM_CASEFOLD) == 0);
}

static bool any_spelling(bool (*test)(const char *pattern, const char *path),
                         const struct pattern *pattern, struct spellings path)
{
    for (size_t i = 0; i < path.count; i++)
        if (test(pattern->text, path.texts[i]))
            return true;
    return false;
}

bool patterns_match(struct patterns *patterns, struct spellings path, bool is_in_vain)
{
    bool any = false;
    for (struct pattern *pattern = patterns->items; pattern < patterns->items + patterns->count;
         pattern++) {
        if (any_spelling(matches, pattern, path)) {
            atomic_store(is_in_vain ? &pattern->has_matched_in_vain : &pattern->has_matched, true);
            any = true;
        }
    }
    return any;
}

static bool start_allows(const char *pattern, const char *folder)
{
    const size_t fixed = strcspn(pattern, WILDCARDS);
    const size_t length = strlen(folder);
    if (!strchr(pattern, '/'))
        return true;
    return fixed <= length ? strncasecmp(pattern, folder, fixed) == 0
                           : strncasecmp(pattern, folder, length) == 0 && pattern[length] == '/';
}

bool patterns_may_match_inside(const struct patterns *patterns, struct spellings path,
                               const struct eden_node *folder)
{
    for (const struct pattern *pattern = patterns->items;
         pattern < patterns->items + patterns->count; pattern++) {
        const char *extension = strrchr(pattern->text, '.');
        const bool end_allows =
            !extension || strpbrk(extension, WILDCARDS "/") || eden_may_hold(folder, extension);
        if (end_allows && any_spelling(start_allows, pattern, path))
            return true;
    }
    return false;
}
