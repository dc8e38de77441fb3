#include "archive/host/libarchive.h"

#include "base/span.h"

struct libarchive libarchive;

#define IMPORT(name) {#name, &libarchive.name},

bool libarchive_load(struct error *error)
{
    static const struct import imports[] = {LIBARCHIVE_FUNCTIONS(IMPORT)};
    static struct library library = {"libarchive.so.13", imports, COUNT_OF(imports), false};
    return library_load(&library, error);
}
