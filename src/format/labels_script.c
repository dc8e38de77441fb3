#include "format/labels.h"

#include "base/text.h"

#include <stdlib.h>

#define SEPARATORS " \t\f\v,(=:"
#define KEYWORD_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"

struct row {
    int rank;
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
            *blank = *blank == '\n' || *blank == '\r' ? *blank : ' ';
    }
}

/* Only the stage keyword is stated. Rows of a lesser rank count only in a script with no better. */
static int rank_of(const char *keyword, size_t length)
{
    if (length == strlen("ADDSPECIALE") && text_starts_folded(keyword, "ADDSPECIALE"))
        return 3;
    return text_starts_folded(keyword, "ADD") ? 2 : 1;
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
    int best_rank = 0;
    blank_comments(text);
    for (char *line = strtok_r(text, "\r\n", &position); line;
         line = strtok_r(NULL, "\r\n", &position)) {
        struct row row;
        if (!read_row(line, &row) || row.rank < best_rank)
            continue;
        if (row.rank > best_rank)
            memset(labels, 0, count * sizeof *labels);
        best_rank = row.rank;
        if (row.block < count && !labels[row.block])
            labels[row.block] = row.label;
    }
}
