#include "archive/disc/cue_sheet.h"

#include "archive/disc/sector.h"
#include "base/text.h"

#include <stdlib.h>

#define BLANKS " \t\x1A"

struct parser {
    struct cue_sheet *sheet;
    const char *file, *file_type;
    const char *gap_file; /* where the current track's INDEX 00 is */
};

static char *next_line(char **rest)
{
    char *line = *rest;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    return line;
}

static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, BLANKS);
    char *end = word + strcspn(word, BLANKS);
    *rest = end + (*end != '\0');
    *end = '\0';
    return word;
}

static bool is_word(const char *word, const char *keyword)
{
    return text_compare_folded(word, keyword) == 0;
}

/* Reads digits up to `ending`, and steps past it. */
static bool read_number(const char **text, char ending, uint32_t most, uint32_t *number)
{
    char *end = NULL;
    const unsigned long value = strtoul(*text, &end, 10);
    *number = (uint32_t)value;
    if (end == *text || *end != ending || value > most)
        return false;
    *text = end + (ending != '\0');
    return true;
}

static char *trim_end(const char *start, char *end)
{
    while (end > start && strchr(BLANKS, end[-1]))
        *--end = '\0';
    return end;
}

/* The name may be unquoted and still hold spaces, so the type is taken from the end. */
static bool parse_file(struct parser *parser, char *rest)
{
    char *name = rest + strspn(rest, BLANKS);
    char *type = trim_end(name, name + strlen(name));
    if (*name == '"') {
        char *quote = strrchr(++name, '"');
        if (!quote)
            return false;
        *quote++ = '\0';
        type = next_word(&quote);
    } else {
        while (type > name && !strchr(BLANKS, type[-1]))
            type--;
        if (trim_end(name, type) == name)
            return false;
    }
    parser->file = name;
    parser->file_type = *type ? type : "BINARY";
    return *name != '\0';
}

static bool parse_track(struct parser *parser, char *rest)
{
    struct cue_sheet *sheet = parser->sheet;
    const char *number = next_word(&rest);
    const char *mode = next_word(&rest);
    const char *size = strchr(mode, '/') ? strchr(mode, '/') + 1 : "";
    struct cue_track track = {.is_audio = is_word(mode, "AUDIO"), .sector_size = SECTOR_RAW};
    if (!parser->file || sheet->count == CUE_MOST_TRACKS ||
        !read_number(&number, '\0', CUE_MOST_TRACKS, &track.number))
        return false;
    if (!track.is_audio) {
        if (!read_number(&size, '\0', SECTOR_RAW, &track.sector_size) ||
            track.sector_size < SECTOR_DATA)
            return false;
    }
    sheet->tracks[sheet->count++] = track;
    parser->gap_file = NULL;
    return true;
}

static bool parse_index(struct parser *parser, char *rest)
{
    const char *number = next_word(&rest);
    const char *time = next_word(&rest);
    uint32_t index = 0;
    uint32_t minutes = 0;
    uint32_t seconds = 0;
    uint32_t frames = 0;
    if (!parser->sheet->count || !read_number(&number, '\0', 99, &index) ||
        !read_number(&time, ':', 999, &minutes) || !read_number(&time, ':', 59, &seconds) ||
        !read_number(&time, '\0', SECTORS_A_SECOND - 1, &frames))
        return false;
    struct cue_track *track = &parser->sheet->tracks[parser->sheet->count - 1];
    const uint32_t sector = (minutes * 60 + seconds) * SECTORS_A_SECOND + frames;
    if (index == 0) {
        parser->gap_file = parser->file;
        track->first_sector = sector;
    } else if (index == 1) {
        /* A gap may be stored at the end of the file before. */
        if (parser->gap_file != parser->file)
            track->first_sector = sector;
        track->file = parser->file;
        track->file_type = parser->file_type;
        track->start_sector = sector;
        track->has_start = true;
    }
    return true;
}

static bool check_tracks(const struct cue_sheet *sheet, struct error *error)
{
    for (uint32_t i = 0; i < sheet->count; i++) {
        const struct cue_track *track = &sheet->tracks[i];
        if (!track->has_start)
            return fail(error, CAUSE_MALFORMED, "track %u of the cue sheet has no INDEX 01",
                        track->number);
        const bool shares_file = i && track[-1].file == track->file;
        if (track->start_sector < track->first_sector ||
            (shares_file && track->first_sector < track[-1].start_sector))
            return fail(error, CAUSE_MALFORMED,
                        "the times of track %u of the cue sheet go backwards", track->number);
    }
    return sheet->count || fail(error, CAUSE_MALFORMED, "the cue sheet has no TRACK");
}

bool cue_sheet_parse(char *text, struct cue_sheet *sheet, struct error *error)
{
    struct parser parser = {.sheet = sheet};
    sheet->count = 0;
    for (uint32_t line = 1; *text; line++) {
        char *rest = next_line(&text);
        const char *keyword = next_word(&rest);
        const char *form = NULL;
        if (is_word(keyword, "FILE") && !parse_file(&parser, rest))
            form = "FILE \"name.bin\" BINARY";
        else if (is_word(keyword, "TRACK") && !parse_track(&parser, rest))
            form = "TRACK 01 MODE2/2352, after a FILE";
        else if (is_word(keyword, "INDEX") && !parse_index(&parser, rest))
            form = "INDEX 01 00:00:00, after a TRACK";
        if (form)
            return fail(error, CAUSE_MALFORMED, "line %u of the cue sheet should read like %s",
                        line, form);
    }
    return check_tracks(sheet, error);
}

/* Prose and scripts may also have rows that start with "File" and "Track". */
static bool names_a_track(char *rest)
{
    const char *number = next_word(&rest);
    const char *mode = next_word(&rest);
    return !number[strspn(number, "0123456789")] &&
           (is_word(mode, "AUDIO") || text_starts_folded(mode, "MODE") ||
            text_starts_folded(mode, "CD"));
}

bool cue_sheet_begins(char *text)
{
    bool has_file = false;
    while (*text) {
        char *rest = next_line(&text);
        const char *keyword = next_word(&rest);
        if (has_file && is_word(keyword, "TRACK") && names_a_track(rest))
            return true;
        has_file |= is_word(keyword, "FILE");
    }
    return false;
}
