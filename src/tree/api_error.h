/* Failures as the public API reports them. */
#ifndef TREE_API_ERROR_H
#define TREE_API_ERROR_H

#include "base/error.h"
#include "eden/eden.h"

/* Both fill in `error` unless it is NULL, and return NULL for the caller to return. */
void *api_refuse(struct eden_error *error, enum eden_status status, const char *text);
void *api_fail(struct eden_error *error, const struct error *inner);

#endif
