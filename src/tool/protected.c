#include "tool/protected.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct key {
    uint64_t device, inode;
};

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct key));
}

static void add(struct protected_set *set, struct key key)
{
    if (!tfind(&key, &set->root, compare_keys))
        cli_need(tsearch(memcpy(cli_need(malloc(sizeof key)), &key, sizeof key), &set->root,
                         compare_keys));
}

static bool add_node(struct protected_set *set, struct eden_node *node, struct eden_error *error)
{
    struct key key;
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    if (!eden_host_identity(node, &key.device, &key.inode))
        return true;
    add(set, key);
    if (eden_type(node) == EDEN_FOLDER && !eden_list(node, &entries, &count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_node(set, entries[i].node, error))
            return false;
    return true;
}

enum exit_status protected_survey(const struct invocation *invocation, struct protected_set *set)
{
    struct eden_error error;
    struct stat link;
    if (lstat(invocation->source, &link) == 0)
        add(set, (struct key){link.st_dev, link.st_ino});
    return add_node(set, eden_root(invocation->tree), &error)
               ? EXIT_DONE
               : cli_fail_with(invocation->source, &error);
}

bool protected_has(const struct protected_set *set, const struct stat *status)
{
    return tfind(&(struct key){status->st_dev, status->st_ino}, &set->root, compare_keys) != NULL;
}

void protected_free(struct protected_set *set)
{
    tdestroy(set->root, free);
}
