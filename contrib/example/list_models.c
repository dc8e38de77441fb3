/*
 * Prints the size and first line of every OBJ file in a source.
 *
 *     cc list_models.c $(pkg-config --cflags --libs eden) -o list_models
 */
#include <eden/eden.h>

#include <stdio.h>
#include <string.h>

static bool print_model(const struct eden_entry *entry, const char *folder,
                        struct eden_error *error)
{
    char start[80] = "";
    size_t got = 0;
    struct eden_file *file = eden_file_open(entry->node, error);
    const bool done = file && eden_file_read(file, 0, start, sizeof start - 1, &got, error);
    if (done)
        printf("%s/%s: %llu bytes, %.*s\n", folder, entry->name,
               (unsigned long long)eden_file_size(file), (int)strcspn(start, "\n"), start);
    eden_file_close(file);
    return done;
}

static bool walk(struct eden_node *folder, const char *name, struct eden_error *error)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    bool done = eden_list(folder, &entries, &count, error);
    for (size_t i = 0; done && i < count; i++) {
        if (eden_may_hold(entries[i].node, ".obj"))
            done = walk(entries[i].node, entries[i].name, error);
        else if (eden_type(entries[i].node) == EDEN_DECODED && strstr(entries[i].name, ".obj"))
            done = print_model(&entries[i], name, error);
    }
    return done;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: list_models SOURCE\n");
        return 2;
    }
    struct eden_error error;
    struct eden_tree *tree = eden_open(argv[1], "cache=64M", &error);
    const bool done = tree && walk(eden_root(tree), ".", &error);
    if (!done)
        fprintf(stderr, "list_models: %s\n", error.text);
    eden_close(tree);
    return done ? 0 : 1;
}
