#include "base/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static bool load(const struct library *library, struct error *error)
{
    void *handle = dlopen(library->soname, RTLD_LAZY | RTLD_LOCAL);
    void *function = handle;
    for (size_t i = 0; function && i < library->count; i++) {
        function = dlsym(handle, library->imports[i].symbol);
        memcpy(library->imports[i].pointer, &function, sizeof function);
    }
    return function || fail(error, CAUSE_SYSTEM, "cannot load a library: %s", dlerror());
}

bool library_load(struct library *library, struct error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const bool is_loaded = library->is_loaded = library->is_loaded || load(library, error);
    pthread_mutex_unlock(&lock);
    return is_loaded;
}
