#include "tool/ls.h"

#include "tool/path.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct listing {
    const struct invocation *invocation;
    json_t *rows;
    enum exit_status status;
};

static void show(struct listing *listing, const char *path, const struct eden_entry *entry)
{
    const bool is_folder = eden_type(entry->node) == EDEN_FOLDER;
    struct eden_error error;
    uint64_t size = 0;
    if ((listing->rows || listing->invocation->is_long) && !eden_stat(entry->node, &size, &error))
        listing->status = cli_fail_with(path, &error);
    else if (listing->rows)
        json_array_append_new(
            listing->rows,
            cli_need(json_pack("{ss ss ss sI}", "path", path, "name", entry->name, "type",
                               is_folder ? "folder" : "file", "size", (json_int_t)size)));
    else if (listing->invocation->is_long)
        printf("%c %11" PRIu64 " %s\n", is_folder ? 'd' : '-', size, path);
    else
        printf("%s\n", path);
}

static void list_folder(struct listing *listing, const char *path, struct eden_node *folder)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    struct eden_error error;
    if (!eden_list(folder, &entries, &count, &error) || !eden_is_complete(folder, &error))
        listing->status = cli_fail_with(*path ? path : listing->invocation->source, &error);
    for (size_t i = 0; i < count; i++) {
        char *inner = path_join(path, entries[i].name);
        show(listing, inner, &entries[i]);
        if (listing->invocation->recursive && eden_type(entries[i].node) == EDEN_FOLDER)
            list_folder(listing, inner, entries[i].node);
        free(inner);
    }
}

enum exit_status command_ls(const struct invocation *invocation)
{
    const char *path = invocation->operand_count ? invocation->operands[0] : "";
    struct eden_error error;
    struct eden_node *node = eden_find(invocation->tree, path, &error);
    if (!node)
        return cli_fail_with(path, &error);
    struct listing listing = {invocation, invocation->as_json ? cli_need(json_array()) : NULL,
                              EXIT_DONE};
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (eden_type(node) == EDEN_FOLDER)
        list_folder(&listing, "", node);
    else
        show(&listing, name, &(struct eden_entry){name, NULL, node});
    if (listing.rows) {
        json_dumpf(listing.rows, stdout, JSON_INDENT(2));
        printf("\n");
    }
    json_decref(listing.rows);
    return listing.status;
}
