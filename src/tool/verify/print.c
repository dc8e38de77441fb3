#include "tool/verify/print.h"

#include "tool/verify/layouts.h"
#include "tool/verify/members.h"

#include <stdio.h>
#include <string.h>

enum { LINE_WIDTH = 96 };

static void print_causes(json_t *causes)
{
    const char *cause = NULL;
    json_t *group = NULL;
    json_object_foreach(causes, cause, group)
    {
        const json_t *examples = json_object_get(group, "examples");
        const json_int_t more = number_at(group, "count") - (json_int_t)json_array_size(examples);
        printf("  cause \"%s\": %lld\n", cause, number_at(group, "count"));
        for (size_t i = 0; i < json_array_size(examples); i++)
            printf("    %s: %s\n", text_at(json_array_get(examples, i), "place"),
                   text_at(json_array_get(examples, i), "text"));
        if (more)
            printf("    and %lld more\n", more);
    }
}

static void print_tally(const json_t *tally)
{
    const json_t *resources = json_object_get(tally, "resources");
    printf("  decoded: %lld wholly, %lld in part, %lld not at all; %lld damaged; %lld of no known "
           "kind\n",
           number_at(resources, "whole"), number_at(resources, "partial"),
           number_at(resources, "undecoded"), number_at(resources, "damaged"),
           number_at(resources, "raw"));
    print_causes(json_object_get(tally, "causes"));
    const char *name = NULL;
    json_t *value = NULL;
    int column = printf("  totals:");
    json_object_foreach(json_object_get(tally, "totals"), name, value)
    {
        if (column + (int)strlen(name) > LINE_WIDTH - 12)
            column = printf("\n         ");
        column += printf(" %s=%lld", name, json_integer_value(value));
    }
    printf("\n");
}

static void print_retail(const json_t *rows)
{
    if (json_array_size(rows))
        printf("  %-42s %10s %10s\n", "beside the published retail totals:", "found", "retail");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        printf("    %-40s %10lld %10lld%s\n", text_at(row, "total"), number_at(row, "found"),
               number_at(row, "retail"),
               number_at(row, "found") == number_at(row, "retail") ? "  same" : "");
    }
}

static void print_archive(const json_t *archive)
{
    const json_t *checksum = json_object_get(archive, "main_checksum");
    const json_t *matches = json_object_get(checksum, "matches");
    const json_t *totals = json_object_get(archive, "totals");
    printf("\n%s: %s%s%s, %lld-byte records, type %lld\n",
           text_at(archive, *text_at(archive, "path") ? "path" : "name"),
           *text_at(archive, "game") ? text_at(archive, "game") : "unknown game",
           *text_at(archive, "platform") ? ", " : "", text_at(archive, "platform"),
           number_at(archive, "record_size"), number_at(archive, "type"));
    printf("  CRCs: %lld of %lld match\n", number_at(totals, "matching_crcs"),
           number_at(totals, "sub_blocks"));
    print_tally(archive);
    print_retail(json_object_get(archive, "retail"));
    if (checksum && !json_array_size(matches))
        printf("  main checksum %08llX: none of %lld candidates matches\n",
               (unsigned long long)number_at(checksum, "stored"),
               number_at(checksum, "candidates"));
    for (size_t i = 0; i < json_array_size(matches); i++)
        printf("  main checksum %08llX: matches %s\n",
               (unsigned long long)number_at(checksum, "stored"),
               json_string_value(json_array_get(matches, i)));
}

static void print_offsets(const json_t *offsets, const char *before, const char *between)
{
    for (size_t i = 0; i < json_array_size(offsets); i++)
        printf("%s0x%02llX", i ? between : before,
               (unsigned long long)json_integer_value(json_array_get(offsets, i)));
}

static void print_answer(const char *name, const json_t *answer, bool is_disputed)
{
    printf("  %c %-30s %5lld  %6.3f ", is_disputed ? '!' : ' ', name, number_at(answer, "models"),
           json_number_value(json_object_get(answer, "least_margin")));
    if (json_object_get(answer, "corners"))
        print_offsets(json_object_get(answer, "corners"), " ", ", ");
    else
        print_offsets(json_object_get(answer, "offsets"), " ", " or ");
    if (number_at(answer, "width"))
        printf(" (%lld-bit)", 8 * number_at(answer, "width"));
    if (json_object_get(answer, "step"))
        printf(" step %lld", number_at(answer, "step"));
    if (*text_at(answer, "in"))
        printf(" in the %s", text_at(answer, "in"));
    if (json_object_get(answer, "value"))
        printf(" %lld", number_at(answer, "value"));
    printf("%s%s\n", *text_at(answer, "choice") ? " " : "", text_at(answer, "choice"));
}

static void print_fields(json_t *fields)
{
    const char *name = NULL;
    json_t *answers = NULL;
    if (json_object_size(fields))
        printf("    %-29s %s  %s  %s\n", "field", "models", "margin", "answer");
    json_object_foreach(fields, name, answers)
    {
        const bool is_disputed = json_array_size(answers) > 1 && layouts_field_must_agree(name);
        for (size_t i = 0; i < json_array_size(answers); i++)
            print_answer(name, json_array_get(answers, i), is_disputed);
    }
}

static void print_layout(const char *name, const json_t *format)
{
    const json_int_t results = number_at(format, "whole") + number_at(format, "partial");
    printf("\nModels of %s: %lld whole, %lld partial, %lld failed\n", name,
           number_at(format, "whole"), number_at(format, "partial"), number_at(format, "failed"));
    if (number_at(format, "unresolved"))
        printf("  The layout is unresolved for %lld. To see which fields are open, run: edentool "
               "layout SOURCE\n",
               number_at(format, "unresolved"));
    if (results)
        printf("  Of the %lld with a result, the least explained is %.0f%%", results,
               100 * json_number_value(json_object_get(format, "least_explained")));
    if (results > 1)
        printf(", and their layouts %s", json_is_true(json_object_get(format, "agree"))
                                             ? "agree"
                                             : "DISAGREE where marked with ! below");
    if (results)
        printf(".\n");
    print_fields(json_object_get(format, "fields"));
}

void print_report(json_t *report)
{
    const json_t *archives = json_object_get(report, "archives");
    const json_t *others = json_object_get(report, "other_files");
    const char *name = NULL;
    json_t *value = NULL;
    printf(
        "edentool %s verify. This report holds structure and counts, and no game content.\n"
        "A total that differs from retail is information, not damage: regions and versions vary.\n",
        text_at(report, "edentool"));
    for (size_t i = 0; i < json_array_size(archives); i++)
        print_archive(json_array_get(archives, i));
    if (json_object_size(json_object_get(others, "totals")) ||
        json_object_size(json_object_get(others, "causes"))) {
        printf("\nFiles outside PAK archives\n");
        print_tally(others);
    }
    json_object_foreach(json_object_get(report, "games"), name, value)
    {
        printf("\nAll archives of %s\n", name);
        print_retail(value);
    }
    json_object_foreach(json_object_get(report, "layouts"), name, value)
    {
        print_layout(name, value);
    }
    printf("\nResult: %s\n", text_at(report, "result"));
}
