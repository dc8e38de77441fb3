#include "archive/disc/cue_sheet.h"

#include "archive/disc/ripped.h"
#include "base/text.h"

#include <stdlib.h>

#define BLANKS " \t\x1A"

struct parser {
    struct arena *arena;
    struct cue_sheet *sheet;
    const struct cue_file *file;
    struct cue_track *track;
    uint32_t line, postgap;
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

static const struct error *bad_row(const struct parser *parser, const char *form)
{
    struct error *error = ARENA_NEW(parser->arena, struct error, 1);
    fail(error, CAUSE_MALFORMED, "line %u of the cue sheet should read like %s", parser->line,
         form);
    return error;
}

static void spoil_track(const struct parser *parser, const char *form)
{
    if (!parser->track->problem)
        parser->track->problem = bad_row(parser, form);
}

/* Word processors curl the marks. The longer forms are those in UTF-8 when read as CP1252, where
 * the last byte of a closing mark is undefined and so becomes a blank. */
static char *unquote(char *name)
{
    static const char *const marks[] = {"\"",  "'",   "“",   "”",   "„",   "‘", "’",
                                        "â€œ", "â€ž", "â€˜", "â€™", "â€ ", "â€"};
    const char *opening = NULL;
    for (size_t i = 0; i < COUNT_OF(marks) && !opening; i++)
        opening = strncmp(name, marks[i], strlen(marks[i])) == 0 ? marks[i] : NULL;
    name += opening ? strlen(opening) : 0;
    const size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const size_t mark = strlen(marks[i]);
        if (mark <= length && strcmp(name + length - mark, marks[i]) == 0) {
            name[length - mark] = '\0';
            break;
        }
    }
    return name;
}

/* The name may be unquoted and still hold spaces, so the type is taken from the end. */
static void parse_file(struct parser *parser, char *rest)
{
    struct cue_sheet *sheet = parser->sheet;
    if (sheet->file_count == COUNT_OF(sheet->files))
        arena_over_limit(parser->arena, "files in a cue sheet", COUNT_OF(sheet->files));
    struct cue_file *file = &sheet->files[sheet->file_count++];
    char *name = rest + strspn(rest, BLANKS);
    char *type = trim_end(name, name + strlen(name));
    char *quote = *name == '"' ? strrchr(name + 1, '"') : NULL;
    if (quote) {
        *quote++ = '\0';
        type = next_word(&quote);
        name++;
    } else {
        char *const end = type;
        while (type > name && !strchr(BLANKS, type[-1]))
            type--;
        if (type == name || strchr(type, '.'))
            type = end;
        trim_end(name, type);
        name = unquote(name);
    }
    *file = (struct cue_file){name, *type ? type : "BINARY",
                              *name ? NULL : bad_row(parser, "FILE \"name.bin\" BINARY")};
    parser->file = file;
}

/* Of the same kind as the one before, until its row says otherwise. */
static void add_track(struct parser *parser)
{
    struct cue_sheet *sheet = parser->sheet;
    const struct cue_track *before = parser->track;
    if (sheet->count == MOST_TRACKS)
        arena_over_limit(parser->arena, "tracks on one disc", MOST_TRACKS);
    parser->track = &sheet->tracks[sheet->count++];
    *parser->track = (struct cue_track){.number = before ? before->number + 1 : 1,
                                        .sector_size = SECTOR_RAW,
                                        .unstored_gap = parser->postgap,
                                        .is_audio = before != NULL,
                                        .file = parser->file};
    parser->postgap = 0;
}

static void parse_track(struct parser *parser, char *rest)
{
    const char *digits = next_word(&rest);
    const char *mode = next_word(&rest);
    const char *size = strchr(mode, '/') ? strchr(mode, '/') + 1 : "";
    uint32_t number = 0;
    const bool has_number = read_number(&digits, '\0', MOST_TRACKS, &number);
    const bool is_repeated = has_number && parser->track && parser->track->number == number &&
                             !parser->track->start.file;
    if (!is_repeated)
        add_track(parser);
    struct cue_track *track = parser->track;
    track->number = has_number ? number : track->number;
    uint32_t sector_size = is_word(mode, "CDG") ? SECTOR_WITH_SUBCHANNELS : SECTOR_RAW;
    const bool is_audio = is_word(mode, "AUDIO") || is_word(mode, "CDG");
    const bool is_data = text_starts_folded(mode, "MODE") || text_starts_folded(mode, "CDI");
    /* The sectors of a data track show their size themselves. */
    if (is_data && (!read_number(&size, '\0', SECTOR_WITH_SUBCHANNELS, &sector_size) ||
                    sector_size < SECTOR_DATA))
        sector_size = SECTOR_RAW;
    track->sector_size = sector_size;
    if (is_audio || is_data)
        track->is_audio = is_audio;
    if (!parser->file || !has_number || !(is_audio || is_data))
        spoil_track(parser, "TRACK 01 MODE2/2352, after a FILE");
}

static bool read_time(const char *time, uint32_t *sectors)
{
    uint32_t minutes = 0;
    uint32_t seconds = 0;
    uint32_t frames = 0;
    const bool done = read_number(&time, ':', 999, &minutes) &&
                      read_number(&time, ':', 59, &seconds) &&
                      read_number(&time, '\0', SECTORS_A_SECOND - 1, &frames);
    *sectors = done ? ripped_sectors(minutes, seconds, frames) : 0;
    return done;
}

static void parse_index(struct parser *parser, char *rest)
{
    const char *digits = next_word(&rest);
    struct cue_time time = {parser->file, 0};
    uint32_t index = 0;
    const bool has_index = read_number(&digits, '\0', 99, &index);
    const bool has_time = read_time(next_word(&rest), &time.sector);
    if (has_index && index > 1)
        return;
    const struct cue_time *known = !parser->track ? NULL
                                   : index        ? &parser->track->start
                                                  : &parser->track->gap;
    if (known && has_time && known->file == time.file && known->sector == time.sector)
        return;
    /* A second start belongs to a track whose own row is lost. */
    if (!parser->track || (has_index && parser->track->start.file)) {
        add_track(parser);
        spoil_track(parser, "TRACK 02 AUDIO, before this INDEX");
    }
    struct cue_track *track = parser->track;
    if (has_index && has_time)
        *(index ? &track->start : &track->gap) = time;
    else if (has_index && index == 1)
        spoil_track(parser, "INDEX 01 00:00:00");
    else if (!track->start.file)
        track->has_bad_index = true;
}

/* Before the first track, a row is about the disc. */
static void parse_tag(struct parser *parser, char *rest, bool is_title)
{
    struct tags *tags = parser->track ? &parser->track->tags : &parser->sheet->tags;
    const char **tag = is_title ? &tags->title : &tags->artist;
    char *text = rest + strspn(rest, BLANKS);
    trim_end(text, text + strlen(text));
    /* An apostrophe may end a title that has no marks. */
    if (*text == '"' || (uint8_t)*text >= 0x80)
        text = unquote(text);
    trim_end(text, text + strlen(text));
    if (*text && !*tag)
        *tag = text_make_printable(text);
}

static void parse_flags(struct cue_track *track, char *rest)
{
    for (const char *word = next_word(&rest); *word; word = next_word(&rest))
        track->flags |= is_word(word, "PRE")   ? TRACK_EMPHASIS
                        : is_word(word, "DCP") ? TRACK_MAY_BE_COPIED
                        : is_word(word, "4CH") ? TRACK_FOUR_CHANNELS
                                               : 0;
}

static void end_track(const struct parser *parser, struct cue_track *track)
{
    struct error *error = ARENA_NEW(parser->arena, struct error, 1);
    if (!track->start.file)
        fail(error, CAUSE_MALFORMED, "track %u of the cue sheet has no INDEX 01", track->number);
    else if (track->gap.file == track->start.file && track->gap.sector > track->start.sector)
        track->has_bad_index = true;
    if (track->has_bad_index)
        track->gap.file = NULL;
    if (error->cause && !track->problem)
        track->problem = error;
}

void cue_sheet_parse(struct arena *arena, char *text, struct cue_sheet *sheet)
{
    struct parser parser = {.arena = arena, .sheet = sheet};
    for (parser.line = 1; *text; parser.line++) {
        char *rest = next_line(&text);
        const char *keyword = next_word(&rest);
        uint32_t gap = 0;
        if (is_word(keyword, "FILE"))
            parse_file(&parser, rest);
        else if (is_word(keyword, "TRACK"))
            parse_track(&parser, rest);
        else if (is_word(keyword, "INDEX"))
            parse_index(&parser, rest);
        else if (is_word(keyword, "TITLE") || is_word(keyword, "PERFORMER"))
            parse_tag(&parser, rest, is_word(keyword, "TITLE"));
        else if (is_word(keyword, "FLAGS") && parser.track)
            parse_flags(parser.track, rest);
        else if (is_word(keyword, "POSTGAP"))
            read_time(next_word(&rest), &parser.postgap);
        else if (is_word(keyword, "PREGAP") && parser.track && read_time(next_word(&rest), &gap))
            parser.track->unstored_gap += gap;
    }
    for (uint32_t i = 0; i < sheet->count; i++)
        end_track(&parser, &sheet->tracks[i]);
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
