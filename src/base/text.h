/* Stored bytes as UTF-8, and text as names that are safe in a path, an OBJ file and a terminal. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"
#include "base/span.h"

/* `encoding` is an iconv name. NUL, and whatever the encoding does not define,
 * becomes `stand_in`. */
char *text_decode(struct arena *arena, struct span bytes, const char *encoding, char stand_in);

/* Into an encoding of one byte a character. NULL if that lacks one of them. */
char *text_encode(struct arena *arena, const char *text, const char *encoding);

/* A whole text file: in the encoding that its byte-order mark names, else in `otherwise`.
 * NULs are dropped, which removes padding and also reads Latin-1 text in UTF-16 that has no mark.
 */
char *text_decode_file(struct arena *arena, struct span bytes, const char *otherwise);

/* False only if text_decode_file() would not give this word in any case of its letters, which are
 * a to z. Far cheaper than decoding a binary file. */
bool text_file_may_hold(struct span bytes, const char *word);

/* A stored CP1252 field that ends at its first NUL, as one safe line. */
char *text_of_field(struct arena *arena, struct span field);

/* Replaces control characters and invalid UTF-8 with '_', in place. */
char *text_make_printable(char *text);

/* One path component: printable, with no slash, never empty, "." or "..", and of bounded length. */
char *text_file_name(struct arena *arena, const char *name);

/* `stem` then `suffix`, with the stem cut where both would be too long for a name. */
char *text_join_name(struct arena *arena, const char *stem, size_t stem_length, const char *suffix);

/* Letters, digits and "-.+()" stay, and any other run becomes one '_'. NULL if nothing stays. */
char *text_label(struct arena *arena, const char *text);

/* strcmp() that ignores ASCII case, whatever the locale. */
int text_compare_folded(const char *a, const char *b);
bool text_starts_folded(const char *text, const char *prefix);

#endif
