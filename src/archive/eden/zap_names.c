#include "archive/eden/zap_names.h"

#include "base/limits.h"

enum { COUNT_LEB128 = 0 };
/* As many folders as a path has room for, and an extension. The tree shows the first 32 levels. */
enum { DEEPEST_GROUP = LIMIT_PATH_BYTES / 2 + 1 };

/* One guess at the tree's form. Eden's later BNK archives are LEB128, direct, and signed (0x80). */
struct form {
    uint32_t count_width;
    bool counts_leaves; /* a group's count is of all leaves under it, not of direct children */
    uint8_t first_group_byte;
};

struct walk {
    struct arena *arena;
    struct form form;
    struct span tree;
    size_t at;
    struct zap_name *names;
    uint32_t count, wanted;
};

static bool read_count(struct walk *walk, uint32_t *count)
{
    const uint32_t width = walk->form.count_width;
    if (width != COUNT_LEB128) {
        *count = span_uint(walk->tree, walk->at, width);
        walk->at += width;
        return walk->at <= walk->tree.size;
    }
    *count = 0;
    for (uint32_t shift = 0; shift < 28 && walk->at < walk->tree.size; shift += 7) {
        const uint8_t byte = walk->tree.data[walk->at++];
        *count |= (byte & 0x7FU) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static bool read_text(struct walk *walk, size_t length, struct span *text)
{
    *text = span_slice(walk->tree, walk->at, length);
    walk->at += length;
    return text->size == length;
}

/* Only a dot and plain characters: "..\x" is a folder name that tries to escape. */
static bool is_extension(struct span text)
{
    return text.data[0] == '.' && span_u8(text, 1) != '.' && !memchr(text.data, '\\', text.size) &&
           !memchr(text.data, '/', text.size);
}

static struct zap_name name_in(struct zap_name *folder, struct span stem, struct span extension)
{
    struct zap_name name = {folder, stem, extension, NULL, folder ? folder->unprintable : 0};
    for (size_t i = 0; i < stem.size; i++)
        name.unprintable += stem.data[i] < ' ';
    return name;
}

static bool read_node(struct walk *walk, struct zap_name *folder, struct span extension, int depth)
{
    if (walk->at >= walk->tree.size || depth > DEEPEST_GROUP)
        return false;
    const uint8_t lead = walk->tree.data[walk->at++];
    struct span text;
    if (lead < walk->form.first_group_byte) {
        if (walk->count == walk->wanted || !read_text(walk, lead, &text))
            return false;
        walk->names[walk->count++] = name_in(folder, text, extension);
        return true;
    }
    uint32_t children = 0;
    if (!read_count(walk, &children) || !read_text(walk, 256U - lead, &text))
        return false;
    if (is_extension(text)) {
        extension = text;
    } else {
        struct zap_name *inner = ARENA_NEW(walk->arena, struct zap_name, 1);
        *inner = name_in(folder, text, (struct span){0});
        folder = inner;
    }
    const uint32_t first = walk->count;
    uint32_t done = 0;
    while (done < children) {
        if (!read_node(walk, folder, extension, depth + 1))
            return false;
        done = walk->form.counts_leaves ? walk->count - first : done + 1;
    }
    return done == children;
}

static bool read_tree(struct walk *walk)
{
    while (walk->count < walk->wanted || span_u8(walk->tree, walk->at) != 0)
        if (!read_node(walk, NULL, (struct span){0}, 0))
            return false;
    /* What remains is the closing zero and padding. */
    for (; walk->at < walk->tree.size; walk->at++)
        if (walk->tree.data[walk->at])
            return false;
    return true;
}

static bool same_span(struct span a, struct span b)
{
    return a.data == b.data && a.size == b.size;
}

static bool same_name(const struct zap_name *a, const struct zap_name *b)
{
    for (; a && b; a = a->parent, b = b->parent)
        if (!same_span(a->stem, b->stem) || !same_span(a->extension, b->extension))
            return false;
    return !a && !b;
}

static size_t count_unprintable(const struct zap_name *names, uint32_t count)
{
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += names[i].unprintable + (names[i].stem.size == 0);
    return total;
}

const struct zap_name *zap_read_names(struct arena *arena, struct span tree, uint32_t count)
{
    static const uint32_t widths[] = {COUNT_LEB128, 1, 2, 4};
    const struct zap_name *best = NULL;
    struct zap_name *room = NULL;
    size_t fewest = SIZE_MAX;
    bool tied = false;
    for (size_t i = 0; i < 4 * COUNT_OF(widths); i++) {
        room = room == best ? ARENA_NEW(arena, struct zap_name, count) : room;
        struct walk walk = {
            .arena = arena,
            .form = {widths[i / 4], i & 1, i & 2 ? 0xF0 : 0x80},
            .tree = tree,
            .names = room,
            .wanted = count,
        };
        /* Nested groups often parse both ways; BNK's direct count then stands. */
        if ((best && walk.form.counts_leaves) || !read_tree(&walk))
            continue;
        const size_t unprintable = count_unprintable(walk.names, count);
        if (unprintable < fewest) {
            best = walk.names;
            fewest = unprintable;
            tied = false;
        }
        for (uint32_t k = 0; best && unprintable == fewest && k < count; k++)
            tied |= !same_name(&best[k], &walk.names[k]);
    }
    return tied ? NULL : best;
}
