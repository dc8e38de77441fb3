#include "tree/options.h"

#include "base/text.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_CACHE = 256 << 20, LONGEST_OPTION = PATH_MAX };

enum name { CACHE, UP, SCALE, WHEELS, LAYOUT, COMPRESS, MIPS, IGNORE_CRC, CHECK_FIRST, UNKNOWN };

static const struct {
    const char *name, *takes;
} known[UNKNOWN] = {
    {"cache", "a size such as 512k, 64M or 1G"},
    {"up", "y or z"},
    {"scale", "auto, or a number from 0.000001 to 1000000, with a point for decimals"},
    {"wheels", "arches or stored"},
    {"layout", "the path of a layout file"},
    {"compress", "no value"},
    {"mips", "no value"},
    {"ignore_crc", "no value"},
    {"check_first", "no value"},
};

static enum name find_name(const char *option)
{
    const size_t length = strcspn(option, "=");
    enum name name = CACHE;
    while (name < UNKNOWN &&
           (strlen(known[name].name) != length || strncmp(option, known[name].name, length) != 0))
        name++;
    return name;
}

bool options_know(const char *option)
{
    return find_name(option) != UNKNOWN;
}

/* In the C locale, whichever the program has chosen. NaN if there is no number. */
static double read_number(const char *text, char **end)
{
    *end = (char *)text;
    if (!strchr("0123456789.", *text))
        return NAN;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    const double value = strtod_l(text, end, plain);
    freelocale(plain);
    return *end == text ? NAN : value;
}

static bool read_size(const char *text, size_t *size)
{
    static const char units[] = "kKmMgG";
    char *end = NULL;
    double value = read_number(text, &end);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (unit) {
        value = ldexp(value, 10 * (1 + (int)(unit - units) / 2));
        end++;
    }
    if (*end || !(value <= (double)(SIZE_MAX / 4)))
        return false;
    *size = (size_t)value;
    return true;
}

static bool apply(enum name name, const char *value, struct options *options)
{
    char *end = NULL;
    switch (name) {
    case CACHE:
        options->is_cache_given = true;
        return value && read_size(value, &options->cache_bytes);
    case UP:
        options->export.z_up = value && (*value | 0x20) == 'z';
        return value && strlen(value) == 1 && strchr("yYzZ", *value);
    case SCALE:
        options->export.scale = read_number(value ? value : "", &end);
        if (!*end && options->export.scale >= 1e-6 && options->export.scale <= 1e6)
            return true;
        options->export.scale = SCALE_AUTO;
        return value && text_compare_folded(value, "auto") == 0;
    case WHEELS:
        options->keeps_wheels = value && text_compare_folded(value, "stored") == 0;
        return options->keeps_wheels || (value && text_compare_folded(value, "arches") == 0);
    case LAYOUT:
        snprintf(options->layout_path, sizeof options->layout_path, "%s", value ? value : "");
        return value && *value;
    case CHECK_FIRST:
        options->checks_first = true;
        return !value;
    default:
        *(name == COMPRESS ? &options->export.compress
          : name == MIPS   ? &options->mips
                           : &options->ignore_crc) = true;
        return !value;
    }
}

/* Up to the next comma. As in libfuse, a backslash makes the next character plain. */
static size_t take_option(const char **text, char option[LONGEST_OPTION])
{
    size_t length = 0;
    for (; **text && **text != ','; ++*text, length++) {
        *text += **text == '\\' && (*text)[1];
        option[min_size(length, LONGEST_OPTION - 1)] = **text;
    }
    option[min_size(length, LONGEST_OPTION - 1)] = '\0';
    *text += **text == ',';
    return length;
}

bool options_parse(const char *text, struct options *options, struct error *error)
{
    *options = (struct options){.cache_bytes = DEFAULT_CACHE, .export.scale = SCALE_AUTO};
    while (text && *text) {
        char option[LONGEST_OPTION];
        const size_t length = take_option(&text, option);
        const enum name name = find_name(option);
        const char *equals = strchr(option, '=');
        if (length && name == UNKNOWN)
            return fail(error, CAUSE_MALFORMED, "unknown option \"%.64s\"%s", option,
                        *options->layout_path ? "; write a comma in a path as \\," : "");
        if (length &&
            (length >= sizeof option || !apply(name, equals ? equals + 1 : NULL, options)))
            return fail(error, CAUSE_MALFORMED, "bad option \"%.64s\": %s takes %s", option,
                        known[name].name, known[name].takes);
    }
    return true;
}
