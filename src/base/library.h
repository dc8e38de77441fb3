/* A shared library that is loaded when it is first needed, where loading it at every start would
 * take longer than opening an archive does. */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include "base/error.h"

#include <stddef.h>

/* Declares a pointer with the name and the type of a function. */
#define LIBRARY_POINTER(name) __typeof__(name) *(name);

struct import {
    const char *symbol;
    void *pointer; /* the address of the function pointer to set */
};

struct library {
    const char *soname;
    const struct import *imports;
    size_t count;
    bool is_loaded;
};

/* From any thread, any number of times. */
bool library_load(struct library *library, struct error *error);

#endif
