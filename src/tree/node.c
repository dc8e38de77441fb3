#include "tree/node.h"

#include "base/text.h"

enum { LONGEST_EXTENSION = 16, FIRST_CAPACITY = 16 };

struct name_slot {
    const char *name;
    struct eden_node *node;
    unsigned copies; /* later entries that wanted this name */
};

/* A successor is known to callers by its original. */
static struct folder *as_known(struct folder *folder)
{
    return folder->original ? folder->original : folder;
}

static void node_init(struct eden_node *node, struct folder *parent, enum eden_type type)
{
    struct eden_tree *tree = parent->node.tree;
    *node = (struct eden_node){.tree = tree,
                               .type = type,
                               .is_private = parent->node.is_private,
                               .id = atomic_fetch_add(&tree->last_id, 1) + 1};
    parent->node_count++;
    atomic_fetch_add(&tree->node_count, 1);
}

void *folder_new(struct folder *parent, size_t size, bool (*fill)(struct folder *, struct error *),
                 const char *place)
{
    struct folder *folder = arena_array(&parent->arena, 1, size);
    node_init(&folder->node, parent, EDEN_FOLDER);
    folder->parent = as_known(parent);
    folder->size = size;
    folder->fill = fill;
    folder->place = place;
    folder->depth = parent->depth + 1;
    folder->archive_depth = parent->archive_depth;
    folder->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return folder;
}

void *file_new(struct folder *parent, size_t size, enum eden_type type, uint64_t known_size,
               bool (*open)(struct file *, struct content *, struct error *))
{
    struct file *file = arena_array(&parent->arena, 1, size);
    node_init(&file->node, parent, type);
    atomic_init(&file->size, known_size);
    file->owner = as_known(parent);
    file->open = open;
    return file;
}

/* The slot that has the name, or the empty one where it would go. */
static struct name_slot *find_slot(struct name_slot *slots, size_t capacity, const char *name)
{
    uint64_t hash = 0;
    for (const char *c = name; *c; c++)
        hash = (hash ^ (uint8_t)*c) * 0x100000001B3U;
    size_t at = (size_t)(hash ^ hash >> 32) % capacity;
    while (slots[at].name && strcmp(slots[at].name, name) != 0)
        at = (at + 1) % capacity;
    return &slots[at];
}

static void remember_name(struct folder *folder, const char *name, struct eden_node *node)
{
    if (2 * folder->name_count >= folder->name_capacity) {
        const size_t capacity = max_size(2 * folder->name_capacity, FIRST_CAPACITY);
        struct name_slot *slots = ARENA_NEW(&folder->arena, struct name_slot, capacity);
        for (size_t i = 0; i < folder->name_capacity; i++)
            if (folder->names[i].name)
                *find_slot(slots, capacity, folder->names[i].name) = folder->names[i];
        folder->names = slots;
        folder->name_capacity = capacity;
    }
    *find_slot(folder->names, folder->name_capacity, name) = (struct name_slot){name, node, 0};
    folder->name_count++;
    if (node->type == EDEN_FOLDER)
        ((struct folder *)node)->name = name;
}

bool folder_has(const struct folder *folder, const char *name)
{
    return folder->name_capacity && find_slot(folder->names, folder->name_capacity, name)->name;
}

const char *folder_add(struct folder *folder, const char *name, struct eden_node *node)
{
    const char *unique = name;
    while (folder_has(folder, unique)) {
        const unsigned copy = ++find_slot(folder->names, folder->name_capacity, name)->copies + 1;
        const char *dot = strrchr(name, '.');
        const char *extension =
            dot && dot != name && strlen(dot) <= LONGEST_EXTENSION ? dot : name + strlen(name);
        unique = text_join_name(&folder->arena, name, (size_t)(extension - name),
                                arena_format(&folder->arena, " (%u)%s", copy, extension));
    }
    remember_name(folder, unique, node);
    *ARENA_PUSH(&folder->arena, folder->entries, folder->count) =
        (struct eden_entry){unique, NULL, node};
    return unique;
}

void folder_add_unlisted(struct folder *folder, const char *name, struct eden_node *node)
{
    if (folder_has(folder, name))
        return;
    remember_name(folder, name, node);
    *ARENA_PUSH(&folder->arena, folder->unlisted, folder->unlisted_count) =
        (struct eden_entry){name, NULL, node};
}

void folder_add_numbered(struct folder *folder, const char *number, const char *label,
                         struct folder *child)
{
    const char *name =
        folder_add(folder, label ? arena_format(&folder->arena, "%s_%s", number, label) : number,
                   &child->node);
    if (!label)
        return;
    struct alias *alias = ARENA_NEW(&folder->arena, struct alias, 1);
    node_init(&alias->node, folder, EDEN_ALIAS);
    alias->target = name;
    folder->entries[folder->count - 1].alias = number;
    remember_name(folder, number, &alias->node);
}

struct eden_node *folder_find(const struct folder *folder, const char *name)
{
    if (folder_has(folder, name))
        return find_slot(folder->names, folder->name_capacity, name)->node;
    struct name_index named = name_index_find(folder->folded, name);
    if (!named.count)
        named = name_index_find(folder->folded_unlisted, name);
    return named.count ? ((const struct eden_entry *)named.items[0])->node : NULL;
}

void folder_note_gap(struct folder *folder, const struct error *error)
{
    if (error->cause == CAUSE_MEMORY)
        arena_abandon(&folder->arena, error);
    if (!folder->gap_count++)
        folder->gap = arena_copy_error(&folder->arena, error);
}
