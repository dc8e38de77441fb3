#include "media/labels.h"

#include "base/text.h"

#include <stdlib.h>

#define SEPARATORS " \t\f\v,(=:"
#define KEYWORD_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"

enum rank { RANK_NONE, RANK_OTHER, RANK_ADD, RANK_STAGE };

struct row {
    enum rank rank;
    unsigned long block;
    const char *label;
};

/* Quoted text ends at its row, so that one stray quote spoils no other. */
static void blank_comments(char *text)
{
    bool quoted = false;
    for (char *c = text; *c; c++) {
        quoted = *c == '"' ? !quoted : quoted && *c != '\n' && *c != '\r';
        const char *end = c;
        if (!quoted && c[0] == '/' && c[1] == '*') {
            end = strstr(c + 2, "*/");
            end = end ? end + 2 : c + strlen(c);
        } else if (!quoted && (*c == ';' || *c == '#' || (c[0] == '/' && c[1] == '/'))) {
            end = c + strcspn(c, "\r\n");
        }
        for (char *blank = c; blank < end; blank++)
            if (*blank != '\n' && *blank != '\r')
                *blank = ' ';
    }
}

/* Only the stage keyword is stated. Of the rows about one block,
 * the first of the best rank counts. */
static enum rank rank_of(const char *keyword, size_t length)
{
    if (length == strlen("ADDSPECIALE") && text_starts_folded(keyword, "ADDSPECIALE"))
        return RANK_STAGE;
    return text_starts_folded(keyword, "ADD") ? RANK_ADD : RANK_OTHER;
}

static bool read_row(char *line, struct row *row)
{
    const char *keyword = line + strspn(line, " \t\f\v");
    const size_t length =
        strspn(keyword, KEYWORD_LETTERS) ? strspn(keyword, KEYWORD_LETTERS "0123456789") : 0;
    const char *number = keyword + length + strspn(keyword + length, SEPARATORS);
    if (!length || *number < '0' || *number > '9')
        return false;
    char *rest = NULL;
    *row = (struct row){.rank = rank_of(keyword, length), .block = strtoul(number, &rest, 10)};
    if (!strchr(SEPARATORS "\"", *rest))
        return false;
    for (char *open = strchr(rest, '"'); open; open = strchr(rest, '"')) {
        char *close = strchr(open + 1, '"');
        if (!close)
            return false;
        *close = '\0';
        rest = close + 1;
        row->label = open + 1;
        if (*row->label && !strchr(row->label, '\\'))
            return true;
    }
    return false;
}

void labels_from_script(struct arena *arena, struct span script, const char **labels,
                        uint32_t count)
{
    char *text = text_decode_file(arena, script, "CP1252");
    char *position = NULL;
    enum rank *ranks = ARENA_NEW(arena, enum rank, count);
    bool has_stages = false;
    blank_comments(text);
    for (char *line = strtok_r(text, "\r\n", &position); line;
         line = strtok_r(NULL, "\r\n", &position)) {
        struct row row;
        if (!read_row(line, &row))
            continue;
        has_stages |= row.rank == RANK_STAGE;
        if (row.block < count && row.rank > ranks[row.block]) {
            ranks[row.block] = row.rank;
            labels[row.block] = row.label;
        }
    }
    /* In a script of stages, the other rows number something else. */
    for (uint32_t i = 0; has_stages && i < count; i++)
        if (ranks[i] != RANK_STAGE)
            labels[i] = NULL;
}
