#include "archive/disc/libsndfile.h"

#include "base/span.h"

struct libsndfile libsndfile;

#define IMPORT(name) {#name, &libsndfile.name},

bool libsndfile_load(struct error *error)
{
    static const struct import imports[] = {LIBSNDFILE_FUNCTIONS(IMPORT)};
    static struct library library = {"libsndfile.so.1", imports, COUNT_OF(imports), false};
    return library_load(&library, error);
}
