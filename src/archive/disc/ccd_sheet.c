#include "archive/disc/ccd_sheet.h"

#include "archive/disc/ripped.h"
#include "base/text.h"

#include <stdlib.h>

enum { POINT_LAST_TRACK = 0xA1, POINT_LEAD_OUT = 0xA2, MOST_NUMBER = 1 << 24 };

enum key {
    SESSION,
    POINT,
    ADR,
    CONTROL,
    PMIN,
    PSEC,
    PFRAME,
    PLBA,
    MODE,
    INDEX0,
    INDEX1,
    SCRAMBLED,
    KEYS
};

static const char *const key_names[KEYS] = {"Session", "Point",  "ADR",    "Control",
                                            "PMin",    "PSec",   "PFrame", "PLBA",
                                            "MODE",    "INDEX0", "INDEX1", "DataTracksScrambled"};

struct section {
    const char *name;
    int32_t values[KEYS];
};

/* The next row that is not empty, without its blanks or remark. NULL at the end. */
static char *next_row(char **rest)
{
    for (char *row = strsep(rest, "\r\n"); row; row = strsep(rest, "\r\n")) {
        char *end = row;
        for (const char *c = row; *c && *c != ';'; c++)
            if (!strchr(" \t\x1A", *c))
                *end++ = *c;
        *end = '\0';
        if (*row)
            return row;
    }
    return NULL;
}

static int32_t read_number(const char *text, const char *ending)
{
    char *end = NULL;
    const long value = strtol(text, &end, text_starts_folded(text, "0x") ? 16 : 10);
    const bool is_read = end != text && strcmp(end, ending) == 0;
    return is_read && value >= 0 && value <= MOST_NUMBER ? (int32_t)value : CCD_FAULTY;
}

static void read_value(struct section *section, char *row)
{
    const char *name = strsep(&row, "=");
    if (text_starts_folded(name, "INDEX0") && name[6] >= '0' && name[6] <= '9')
        name = name[7] ? "" : name[6] == '0' ? "INDEX0" : name[6] == '1' ? "INDEX1" : "";
    for (enum key key = 0; key < KEYS; key++)
        if (text_compare_folded(name, key_names[key]) == 0)
            section->values[key] = row ? read_number(row, "") : CCD_FAULTY;
}

static int32_t time_address(const int32_t *values)
{
    if (values[PMIN] < 0 || values[PMIN] > 255 || values[PSEC] < 0 || values[PSEC] > 59 ||
        values[PFRAME] < 0 || values[PFRAME] >= SECTORS_A_SECOND)
        return CCD_FAULTY;
    const uint32_t time =
        ripped_sectors((uint32_t)values[PMIN], (uint32_t)values[PSEC], (uint32_t)values[PFRAME]);
    return time < RIPPED_PREGAP ? CCD_FAULTY : (int32_t)time - RIPPED_PREGAP;
}

static bool is_track_number(int32_t number)
{
    return number >= 1 && number <= MOST_TRACKS;
}

static void keep_entry(struct ccd_sheet *sheet, const int32_t *values)
{
    const int32_t session = is_track_number(values[SESSION]) ? values[SESSION] : CCD_ABSENT;
    /* Entries of mode 5 use the numbers of tracks for something else. */
    if (values[ADR] == 5)
        return;
    if (values[POINT] == POINT_LEAD_OUT && session > 0)
        sheet->lead_outs[session] = values[PLBA] >= 0 ? values[PLBA] : time_address(values);
    if (values[POINT] == POINT_LAST_TRACK && is_track_number(values[PMIN]))
        sheet->tracks[values[PMIN]].is_listed = true;
    if (!is_track_number(values[POINT]))
        return;
    struct ccd_track *track = &sheet->tracks[values[POINT]];
    track->is_listed = true;
    track->session = session;
    track->control = values[CONTROL];
    track->address = values[PLBA];
    track->time_address = time_address(values);
}

static void keep_section(struct ccd_sheet *sheet, const struct section *section)
{
    sheet->is_scrambled |= section->values[SCRAMBLED] > 0;
    if (text_starts_folded(section->name, "[Entry"))
        keep_entry(sheet, section->values);
    if (!text_starts_folded(section->name, "[TRACK"))
        return;
    const int32_t number = read_number(section->name + strlen("[TRACK"), "]");
    if (!is_track_number(number))
        return;
    struct ccd_track *track = &sheet->tracks[number];
    track->is_listed = true;
    track->mode = section->values[MODE];
    track->index0 = section->values[INDEX0];
    track->index1 = section->values[INDEX1];
}

static struct section new_section(const char *name)
{
    struct section section = {.name = name};
    for (enum key key = 0; key < KEYS; key++)
        section.values[key] = CCD_ABSENT;
    return section;
}

/* A track whose rows are lost must not pass for part of the one before, nor must its gap. */
static void mark_lost_rows(struct ccd_sheet *sheet)
{
    struct ccd_track *last = &sheet->tracks[MOST_TRACKS];
    while (last > sheet->tracks && !last->is_listed)
        last--;
    bool has_indexes = false;
    for (struct ccd_track *track = &sheet->tracks[1]; track <= last; track++) {
        track->is_listed |= track[-1].is_listed;
        if (has_indexes && track->index0 == CCD_ABSENT && track->index1 == CCD_ABSENT)
            track->index0 = CCD_FAULTY;
        has_indexes |= track->index1 >= 0;
    }
}

void ccd_sheet_parse(char *text, struct ccd_sheet *sheet)
{
    sheet->is_scrambled = false;
    for (size_t i = 0; i <= MOST_TRACKS; i++) {
        sheet->tracks[i] = (struct ccd_track){false,      CCD_ABSENT, CCD_ABSENT, CCD_ABSENT,
                                              CCD_ABSENT, CCD_ABSENT, CCD_ABSENT, CCD_ABSENT};
        sheet->lead_outs[i] = CCD_ABSENT;
    }
    struct section section = new_section("");
    for (char *row = next_row(&text); row; row = next_row(&text)) {
        /* A damaged heading also ends a section, whose values would else be overwritten. */
        if (!strpbrk(row, "[]")) {
            read_value(&section, row);
            continue;
        }
        keep_section(sheet, &section);
        section = new_section(row);
    }
    keep_section(sheet, &section);
    mark_lost_rows(sheet);
}

bool ccd_sheet_begins(char *text)
{
    const char *row = next_row(&text);
    return row && text_compare_folded(row, "[CloneCD]") == 0;
}
