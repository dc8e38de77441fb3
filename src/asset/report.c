#include "asset/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_SENTENCE = 640 };

void report_problem(struct report *report, enum cause cause, const char *format, ...)
{
    char text[LONGEST_SENTENCE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const struct problem problem = {cause, arena_copy_text(report->arena, text)};
    *ARENA_PUSH(report->arena, report->problems, report->problem_count) = problem;
}

void report_note(struct report *report, const char *format, ...)
{
    char text[LONGEST_SENTENCE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *note = arena_copy_text(report->arena, text);
    *ARENA_PUSH(report->arena, report->notes, report->note_count) = note;
}

void report_assumption(struct report *report, const char *text)
{
    report_note(report, "%s", text);
    *ARENA_PUSH(report->arena, report->assumptions, report->assumption_count) =
        report->notes[report->note_count - 1];
}

static struct fact *find_fact(struct report *report, const char *name)
{
    for (size_t i = 0; i < report->fact_count; i++)
        if (strcmp(report->facts[i].name, name) == 0)
            return &report->facts[i];
    struct fact *fact = ARENA_PUSH(report->arena, report->facts, report->fact_count);
    fact->name = name;
    return fact;
}

void report_count(struct report *report, const char *name, uint64_t number)
{
    find_fact(report, name)->number += number;
}

void report_text(struct report *report, const char *name, const char *text)
{
    const char *kept = arena_copy_text(report->arena, text);
    find_fact(report, name)->text = kept;
}

void report_layer(struct report *report, const char *name, enum basis basis)
{
    for (size_t i = 0; i < report->layer_count; i++) {
        struct layer *layer = &report->layers[i];
        if (strcmp(layer->name, name) == 0) {
            layer->basis = basis > layer->basis ? basis : layer->basis;
            return;
        }
    }
    *ARENA_PUSH(report->arena, report->layers, report->layer_count) = (struct layer){name, basis};
}

void report_gap(struct report *report, const char *layer, const char *missing,
                const struct error *why)
{
    report_layer(report, layer, BASIS_UNRESOLVED);
    report_problem(report, why->cause, "%s: %s: %s", layer, missing, why->text);
}
