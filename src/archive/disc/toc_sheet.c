#include "archive/disc/toc_sheet.h"

#include "archive/disc/ripped.h"
#include "base/limits.h"
#include "base/text.h"

#include <stdlib.h>

#define BLANKS " \t\r\n\f\x1A"

enum { SAMPLE_BYTES = 4, MOST_DIGITS = 12 };

struct mode {
    const char *name;
    uint32_t sector_size;
};

static const struct mode modes[] = {
    {"AUDIO", 2352},       {"MODE0", 2336},          {"MODE1", 2048},
    {"MODE1_RAW", 2352},   {"MODE2", 2336},          {"MODE2_FORM1", 2048},
    {"MODE2_FORM2", 2324}, {"MODE2_FORM_MIX", 2336}, {"MODE2_RAW", 2352},
};

/* Word processors curl them. The last two pairs are such marks in UTF-8, read as CP1252. */
static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"},    {"“", "”"},    {"„", "“"},
                                        {"‘", "’"},   {"â€œ", "â€"}, {"â€˜", "â€™"}};

enum token { END, WORD, STRING, OPEN_STRING };

struct parser {
    struct arena *arena;
    const char *rest;
    uint32_t line;
    /* The token that is next to be taken, without any quotes. */
    enum token token;
    const char *text;
    size_t length;
    struct toc_sheet *sheet;
    struct toc_track *track; /* NULL in the header */
};

static void skip_blanks(struct parser *parser)
{
    const char *c = parser->rest;
    while (*c) {
        if (c[0] == '/' && c[1] == '/')
            c += strcspn(c, "\r\n");
        else if (strchr(BLANKS, *c)) {
            parser->line += c[0] == '\n' || (c[0] == '\r' && c[1] != '\n');
            c++;
        } else
            break;
    }
    parser->rest = c;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_escape(const char *c)
{
    return c[0] == '\\' && (c[1] == '"' || c[1] == '\\');
}

/* A string ends with its line at the latest, so that a lost quote costs one row. */
static void read_string(struct parser *parser, const char *start, const char *closing)
{
    const char *c = start;
    while (*c && *c != '\r' && *c != '\n' && !starts_with(c, closing))
        c += is_escape(c) ? 2 : 1;
    const bool is_closed = starts_with(c, closing);
    parser->token = is_closed ? STRING : OPEN_STRING;
    parser->text = start;
    parser->length = (size_t)(c - start);
    parser->rest = is_closed ? c + strlen(closing) : c;
}

static void advance(struct parser *parser)
{
    skip_blanks(parser);
    const char *start = parser->rest;
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        if (starts_with(start, quotes[i][0])) {
            read_string(parser, start + strlen(quotes[i][0]), quotes[i][1]);
            return;
        }
    const size_t word = strcspn(start, BLANKS "\"{}#/");
    parser->token = *start ? WORD : END;
    parser->text = start;
    parser->length = word || !*start ? word : 1;
    parser->rest = start + parser->length;
}

static bool is_at(const struct parser *parser, const char *word)
{
    return parser->token == WORD && parser->length == strlen(word) &&
           text_starts_folded(parser->text, word);
}

static bool take(struct parser *parser, const char *word)
{
    const bool found = is_at(parser, word);
    if (found)
        advance(parser);
    return found;
}

static bool is_at_number(const struct parser *parser)
{
    return parser->token == WORD && parser->text[0] >= '0' && parser->text[0] <= '9';
}

/* A count of `unit` bytes, or a time in sectors of `sector_size`. A size of 0 forbids that form. */
static bool take_length(struct parser *parser, uint32_t unit, uint32_t sector_size, uint64_t *bytes)
{
    uint64_t numbers[3] = {0};
    size_t count = 0;
    const char *c = parser->text;
    if (!is_at_number(parser))
        return false;
    do {
        const size_t digits = strspn(c, "0123456789");
        if (!digits || digits > MOST_DIGITS || count == COUNT_OF(numbers))
            return false;
        numbers[count++] = strtoull(c, NULL, 10);
        c += digits;
    } while (*c++ == ':');
    const bool is_time = count == 3 && sector_size && numbers[0] < 1000 && numbers[1] < 60 &&
                         numbers[2] < SECTORS_A_SECOND;
    if (c - 1 != parser->rest || !(is_time || (count == 1 && unit)))
        return false;
    *bytes =
        is_time ? (uint64_t)sector_size * ripped_sectors((uint32_t)numbers[0], (uint32_t)numbers[1],
                                                         (uint32_t)numbers[2])
                : numbers[0] * unit;
    advance(parser);
    return true;
}

static const struct mode *mode_at(const struct parser *parser)
{
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (is_at(parser, modes[i].name))
            return &modes[i];
    return NULL;
}

/* The size of a sector in the mode that is named next, or `otherwise`. */
static uint32_t take_mode(struct parser *parser, uint32_t otherwise)
{
    const struct mode *mode = mode_at(parser);
    if (mode)
        advance(parser);
    const bool has_subchannels = take(parser, "RW") || take(parser, "RW_RAW");
    return mode ? mode->sector_size + (has_subchannels ? SECTOR_SUBCHANNELS : 0) : otherwise;
}

static bool add_piece(struct parser *parser, struct toc_piece piece)
{
    struct toc_sheet *sheet = parser->sheet;
    if (sheet->piece_count == LIMIT_TRACK_PIECES)
        arena_over_limit(parser->arena, "pieces of tracks in one sheet", LIMIT_TRACK_PIECES);
    *ARENA_PUSH(parser->arena, sheet->pieces, sheet->piece_count) = piece;
    parser->track->piece_count++;
    return true;
}

static uint32_t take_file_name(struct parser *parser)
{
    struct toc_sheet *sheet = parser->sheet;
    char *name = ARENA_NEW(parser->arena, char, parser->length + 1);
    for (size_t from = 0, to = 0; from < parser->length; from++) {
        from += is_escape(parser->text + from);
        name[to++] = parser->text[from];
    }
    advance(parser);
    for (uint32_t i = 0; i < sheet->file_count; i++)
        if (strcmp(sheet->files[i], name) == 0)
            return i;
    if (sheet->file_count == LIMIT_TRACK_PIECES)
        arena_over_limit(parser->arena, "files of one disc", LIMIT_TRACK_PIECES);
    *ARENA_PUSH(parser->arena, sheet->files, sheet->file_count) = name;
    return sheet->file_count - 1;
}

/* FILE counts in samples and has a start, while DATAFILE counts in bytes. */
static bool parse_file(struct parser *parser, bool is_samples)
{
    const uint32_t unit = is_samples ? SAMPLE_BYTES : 1;
    const uint32_t sector_size = parser->track->sector_size;
    if (parser->token != STRING || !parser->length)
        return false;
    struct toc_piece piece = {.file = take_file_name(parser)};
    piece.is_swapped = take(parser, "SWAP");
    return (!take(parser, "#") || take_length(parser, 1, 0, &piece.skipped)) &&
           (!is_samples || take_length(parser, unit, sector_size, &piece.start)) &&
           (!is_at_number(parser) || take_length(parser, unit, sector_size, &piece.length)) &&
           add_piece(parser, piece);
}

static bool parse_zeros(struct parser *parser, uint32_t unit)
{
    const uint32_t ours = parser->track->sector_size;
    const uint32_t theirs = take_mode(parser, ours);
    struct toc_piece piece = {.is_zeros = true};
    if (!take_length(parser, unit, theirs, &piece.length))
        return false;
    if (theirs != ours)
        piece.length = piece.length / theirs * ours;
    return add_piece(parser, piece);
}

static bool parse_start(struct parser *parser, bool may_have_time)
{
    struct toc_track *track = parser->track;
    uint64_t sectors = 0;
    if (track->gap_pieces || track->gap_sectors)
        return false;
    if (!may_have_time || !is_at_number(parser))
        track->gap_pieces = track->piece_count;
    else if (!take_length(parser, 0, 1, &sectors))
        return false;
    track->gap_sectors = (uint32_t)sectors;
    return true;
}

/* A track also ends it, so that a lost brace costs nothing further. */
static void skip_block(struct parser *parser)
{
    size_t depth = 0;
    while (parser->token != END && !is_at(parser, "TRACK") && (depth || is_at(parser, "{"))) {
        depth += is_at(parser, "{");
        depth -= is_at(parser, "}");
        advance(parser);
    }
}

static bool parse_statement(struct parser *parser)
{
    static const char *const flags[] = {"NO", "COPY", "PRE_EMPHASIS", "TWO_CHANNEL_AUDIO",
                                        "FOUR_CHANNEL_AUDIO"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (take(parser, flags[i]))
            return true;
    if (take(parser, "FILE") || take(parser, "AUDIOFILE"))
        return parse_file(parser, true);
    if (take(parser, "DATAFILE"))
        return parse_file(parser, false);
    if (take(parser, "SILENCE"))
        return parse_zeros(parser, SAMPLE_BYTES);
    if (take(parser, "ZERO"))
        return parse_zeros(parser, 1);
    if (take(parser, "PREGAP"))
        return !parser->track->piece_count && parse_zeros(parser, 0) && parse_start(parser, false);
    if (take(parser, "START"))
        return parse_start(parser, true);
    if (take(parser, "CD_TEXT")) {
        skip_block(parser);
        return true;
    }
    /* The value of these bears on nothing that is served. */
    const bool is_known = take(parser, "ISRC") || take(parser, "INDEX") || take(parser, "END");
    if (!is_known || parser->token != WORD || is_at_number(parser))
        advance(parser);
    return is_known;
}

static bool parse_track(struct parser *parser)
{
    struct toc_sheet *sheet = parser->sheet;
    if (sheet->track_count == MOST_TRACKS)
        arena_over_limit(parser->arena, "tracks on one disc", MOST_TRACKS);
    struct toc_track *track = parser->track = &sheet->tracks[sheet->track_count++];
    const bool has_mode = mode_at(parser) != NULL;
    track->first_piece = sheet->piece_count;
    track->is_audio = is_at(parser, "AUDIO");
    track->sector_size = take_mode(parser, SECTOR_RAW);
    return has_mode;
}

void toc_sheet_parse(struct arena *arena, const char *text, struct toc_sheet *sheet)
{
    struct parser parser = {.arena = arena, .rest = text, .line = 1, .sheet = sheet};
    advance(&parser);
    while (parser.token != END) {
        const uint32_t line = parser.line;
        struct parser ahead = parser;
        advance(&ahead);
        bool is_read = true;
        /* A mode after a misspelt TRACK still starts one, which keeps later numbers right. */
        const bool is_misspelt = mode_at(&ahead) && ahead.line == line && !is_at(&parser, "ZERO");
        if (is_at(&parser, "TRACK") || is_misspelt) {
            parser = ahead;
            is_read = parse_track(&parser);
        } else if (parser.track)
            is_read = parse_statement(&parser);
        else
            parser = ahead;
        if (!is_read && !parser.track->faulty_line)
            parser.track->faulty_line = line;
    }
}

bool toc_sheet_begins(struct arena *arena, const char *text, bool is_cut)
{
    struct parser parser = {.arena = arena, .rest = text};
    advance(&parser);
    if (take(&parser, "CATALOG"))
        advance(&parser);
    const bool has_header = take(&parser, "CD_DA") || take(&parser, "CD_ROM") ||
                            take(&parser, "CD_ROM_XA") || take(&parser, "CD_I") ||
                            take(&parser, "CD_TEXT");
    while (has_header && parser.token != END && !is_at(&parser, "TRACK"))
        advance(&parser);
    if (!take(&parser, "TRACK"))
        return has_header && is_cut;
    return has_header || mode_at(&parser);
}
