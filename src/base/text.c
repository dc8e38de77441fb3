#include "base/text.h"

#include "base/limits.h"

#include <errno.h>
#include <iconv.h>

enum { INVALID_CODE = 0x110000 };

static iconv_t open_converter(struct arena *arena, const char *to, const char *from)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1) {
        struct error error;
        fail(&error, CAUSE_SYSTEM, "iconv cannot read %s as %s: %s", from, to, strerror(errno));
        arena_abandon(arena, &error);
    }
    return converter;
}

/* A NUL becomes `for_nul`, or is dropped if that is NUL too. */
static char *decode(struct arena *arena, struct span bytes, const char *encoding, char stand_in,
                    char for_nul)
{
    /* No input byte of the encodings in use becomes more than three of UTF-8. */
    size_t room = 3 * bytes.size;
    char *const text = ARENA_NEW(arena, char, room + 1);
    iconv_t converter = open_converter(arena, "UTF-8", encoding);
    char *in = (char *)bytes.data;
    char *out = text;
    size_t left = bytes.size;
    while (left && iconv(converter, &in, &left, &out, &room) == (size_t)-1) {
        const size_t unit = min_size(left, text_starts_folded(encoding, "UTF-16") ? 2 : 1);
        in += unit;
        left -= unit;
        *out++ = stand_in;
        room--;
    }
    iconv_close(converter);
    char *end = text;
    for (const char *c = text; c < out; c++)
        if (*c || for_nul)
            *end++ = (char)(*c ? *c : for_nul);
    *end = '\0';
    return text;
}

char *text_decode(struct arena *arena, struct span bytes, const char *encoding, char stand_in)
{
    return decode(arena, bytes, encoding, stand_in, stand_in);
}

char *text_encode(struct arena *arena, const char *text, const char *encoding)
{
    size_t left = strlen(text);
    size_t room = left;
    char *const bytes = ARENA_NEW(arena, char, room + 1);
    char *out = bytes;
    iconv_t converter = open_converter(arena, encoding, "UTF-8");
    const bool done = iconv(converter, (char **)&text, &left, &out, &room) == 0;
    iconv_close(converter);
    return done ? bytes : NULL;
}

char *text_decode_file(struct arena *arena, struct span bytes, const char *otherwise)
{
    static const struct {
        const char *mark, *encoding;
    } marks[] = {{"\xEF\xBB\xBF", "UTF-8"}, {"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const size_t length = strlen(marks[i].mark);
        if (span_matches(bytes, 0, marks[i].mark, length))
            return decode(arena, span_from(bytes, length), marks[i].encoding, ' ', '\0');
    }
    return decode(arena, bytes, otherwise, ' ', '\0');
}

static int fold(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (uint8_t)c;
}

static bool starts_between_zeros(const uint8_t *at, const uint8_t *end, const char *word)
{
    for (; *word && at < end; at++)
        if (*at && fold((char)*at) != *word++)
            return false;
    return !*word;
}

bool text_file_may_hold(struct span bytes, const char *word)
{
    if (!bytes.size)
        return false;
    const uint8_t *const end = bytes.data + bytes.size;
    const int initials[] = {*word, *word - 'a' + 'A'};
    for (size_t i = 0; i < COUNT_OF(initials); i++)
        for (const uint8_t *at = bytes.data; (at = memchr(at, initials[i], (size_t)(end - at)));
             at++)
            if (starts_between_zeros(at, end, word))
                return true;
    return false;
}

char *text_of_field(struct arena *arena, struct span field)
{
    const size_t length = field.size ? strnlen((const char *)field.data, field.size) : 0;
    return text_make_printable(text_decode(arena, span_slice(field, 0, length), "CP1252", '_'));
}

/* The code point at `text`, whose bytes number `*length`. */
static uint32_t next_code(const char *text, size_t *length)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *length = 1;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return INVALID_CODE;
    const size_t count = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7FU >> count);
    for (size_t i = 1; i < count; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return INVALID_CODE;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < smallest[count] || code >= INVALID_CODE || (code >= 0xD800 && code < 0xE000))
        return INVALID_CODE;
    *length = count;
    return code;
}

static bool is_printable(uint32_t code)
{
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return !control && !breaks_or_reorders && code != INVALID_CODE;
}

char *text_make_printable(char *text)
{
    char *out = text;
    size_t length = 0;
    for (const char *in = text; *in; in += length) {
        if (is_printable(next_code(in, &length)))
            out = (char *)memmove(out, in, length) + length;
        else
            *out++ = '_';
    }
    *out = '\0';
    return text;
}

static void shorten(char *text, size_t limit)
{
    if (strlen(text) <= limit)
        return;
    while (((uint8_t)text[limit] & 0xC0) == 0x80)
        limit--;
    text[limit] = '\0';
}

char *text_file_name(struct arena *arena, const char *name)
{
    char *safe = text_make_printable(arena_copy_text(arena, *name ? name : "_"));
    const bool reserved = strcmp(safe, ".") == 0 || strcmp(safe, "..") == 0;
    for (char *c = safe; *c; c++)
        if (reserved || *c == '/')
            *c = '_';
    shorten(safe, LIMIT_NAME_BYTES);
    return safe;
}

char *text_join_name(struct arena *arena, const char *stem, size_t stem_length, const char *suffix)
{
    char *start = arena_format(arena, "%.*s", (int)stem_length, stem);
    shorten(start, LIMIT_NAME_BYTES - strlen(suffix));
    return arena_format(arena, "%s%s", start, suffix);
}

static bool stays_in_label(uint32_t code)
{
    if (code < 0x80)
        return (code >= '0' && code <= '9') || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z') ||
               strchr("-.+()", (int)code);
    /* Latin, Greek and Cyrillic letters with their accents, kana, and CJK ideographs. */
    static const uint32_t letters[][2] = {{0xAA, 0xAA},     {0xBA, 0xBA},     {0xC0, 0xD6},
                                          {0xD8, 0xF6},     {0xF8, 0x2AF},    {0x300, 0x52F},
                                          {0x1E00, 0x1FFF}, {0x3041, 0x30FF}, {0x4E00, 0x9FFF}};
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (code >= letters[i][0] && code <= letters[i][1])
            return true;
    return false;
}

char *text_label(struct arena *arena, const char *text)
{
    char *const label = ARENA_NEW(arena, char, strlen(text) + 1);
    char *out = label;
    bool gap = false;
    size_t length = 0;
    for (const char *in = text; *in; in += length) {
        if (!stays_in_label(next_code(in, &length))) {
            gap = out != label;
            continue;
        }
        if (gap)
            *out++ = '_';
        out = (char *)memcpy(out, in, length) + length;
        gap = false;
    }
    shorten(label, LIMIT_LABEL_BYTES);
    return *label ? label : NULL;
}

int text_compare_folded(const char *a, const char *b)
{
    while (*a && fold(*a) == fold(*b)) {
        a++;
        b++;
    }
    return fold(*a) - fold(*b);
}

bool text_starts_folded(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (fold(*text) != fold(*prefix))
            return false;
    return true;
}
