/* The decoding options, as given after -o. */
#ifndef TREE_OPTIONS_H
#define TREE_OPTIONS_H

#include "export/model.h"

#include <linux/limits.h>

struct options {
    size_t cache_bytes;
    bool is_cache_given;
    struct export_options export;
    bool mips, ignore_crc, checks_first, keeps_wheels;
    char layout_path[PATH_MAX]; /* empty for none */
};

bool options_know(const char *option);

/* `text` is a list with commas, or NULL. */
bool options_parse(const char *text, struct options *options, struct error *error);

#endif
