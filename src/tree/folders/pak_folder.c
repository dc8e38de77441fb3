#include "tree/folders/pak_folder.h"

#include "base/json.h"
#include "base/text.h"
#include "media/labels.h"
#include "repack/archives.h"
#include "tree/folders/detail_levels.h"
#include "tree/folders/gallery.h"
#include "tree/folders/layouts.h"
#include "tree/folders/pak_labels.h"
#include "tree/folders/resource_folder.h"
#include "tree/problem.h"

struct block_folder {
    struct folder folder;
    struct block block;
    struct error *problem; /* set if its record table or first bytes cannot be read */
    const char *name;
};

struct archive_info {
    struct file file;
    const struct pak *pak;
    struct block_folder **blocks; /* NULL for an empty one */
    struct label *labels;
    const char *label_problem; /* why a script was not used, or NULL */
    size_t votes[PLATFORM_PSX + 1];
    struct cache_slot slot;
};

static json_t *describe_block(struct buffer *out, const struct archive_info *info, uint32_t number)
{
    const struct pak_block *place = &info->pak->blocks[number];
    const struct block_folder *block = info->blocks[number];
    json_t *object =
        json_pack("{si sI sI si si}", "number", (int)number, "offset", (json_int_t)place->offset,
                  "size", (json_int_t)place->size, "leader_size", (int)place->leader_size,
                  "sub_blocks", block ? (int)block->block.count : 0);
    if (block)
        json_put(out, object, "folder", json_string(block->name));
    if (block && info->labels[number].text) {
        json_put(out, object, "label", json_string(info->labels[number].text));
        json_put(out, object, "label_from", json_string(info->labels[number].origin));
    }
    if (block && block->problem)
        json_put(out, object, "problem", json_string(block->problem->text));
    return object;
}

/* NFS5 shares its record size with V-Rally 2 PC, so the payloads tell them apart. */
static void put_game(struct buffer *out, json_t *root, const struct archive_info *info)
{
    const bool is_short = info->pak->record_size == PAK_SHORT_RECORD;
    const bool is_nfs5 = !is_short && info->votes[PLATFORM_PSX] > info->votes[PLATFORM_PC];
    const bool is_known = is_short || info->votes[PLATFORM_PSX] != info->votes[PLATFORM_PC];
    json_put(out, root, "game",
             !is_known ? json_null()
                       : json_string(is_nfs5 ? "Need for Speed: Porsche Unleashed" : "V-Rally 2"));
    json_put(out, root, "platform",
             !is_known ? json_null() : json_string(is_short || is_nfs5 ? "PlayStation" : "PC"));
}

static struct cache_value *make_archive_info(void *context, struct error *error)
{
    const struct archive_info *info = context;
    const struct pak *pak = info->pak;
    struct buffer out = {0};
    json_t *root =
        json_pack("{ss sI sI si sb sb sb si si}", "format", "pak", "size",
                  (json_int_t)pak->file->size, "checksum", (json_int_t)pak->checksum, "type",
                  pak->type, "monobloc", pak->type & PAK_MONOBLOC, "overlapped",
                  pak->type & PAK_OVERLAPPED, "preloaded", pak->type & PAK_PRELOADED, "record_size",
                  (int)pak->record_size, "block_count", (int)pak->block_count);
    put_game(&out, root, info);
    if (info->label_problem)
        json_put(&out, root, "label_problem", json_string(info->label_problem));
    json_t *blocks = json_array();
    for (uint32_t i = 0; i < pak->block_count; i++)
        json_push(&out, blocks, describe_block(&out, info, i));
    json_put(&out, root, "blocks", blocks);
    json_append(&out, root, true);
    return blob_of(&out, error);
}

static bool open_archive_info(struct file *file, struct content *content, struct error *error)
{
    struct archive_info *info = (struct archive_info *)file;
    return blob_open(&file->node.tree->cache, &info->slot, make_archive_info, info, content, error);
}

static json_t *describe_for_gallery(struct buffer *out, const struct block_folder *self,
                                    const char *label)
{
    json_t *parts = json_array();
    for (uint32_t i = 0; i < self->block.count; i++) {
        const struct probe *probe = &self->block.resources[i].probe;
        json_t *path = json_sprintf("%s/%02u_%s", self->name, i, kind_name(probe->kind));
        json_push(out, parts, gallery_part(out, path, probe));
    }
    json_t *entry = json_pack("{ss si ss so}", "type", "parts", "number", (int)self->block.number,
                              "path", self->name, "parts", parts);
    if (label)
        json_put(out, entry, "name", json_string(label));
    if (self->problem)
        json_put(out, entry, "problem", json_string(self->problem->text));
    return entry;
}

static bool list_blocks(void *context, struct buffer *out, json_t *entries, json_t *notes,
                        struct error *error)
{
    (void)error;
    const struct archive_info *info = context;
    for (uint32_t i = 0; i < info->pak->block_count; i++)
        if (info->blocks[i])
            json_push(out, entries,
                      describe_for_gallery(out, info->blocks[i], info->labels[i].text));
    if (info->label_problem)
        json_push(out, notes, json_sprintf("Names are missing: %s", info->label_problem));
    return true;
}

static bool fill_block(struct folder *folder, struct error *error)
{
    const struct block_folder *self = (const struct block_folder *)folder;
    if (self->problem)
        return fail(error, self->problem->cause, "%s cannot be read: %s",
                    folder->node.is_gap ? "the block" : "its record table", self->problem->text);
    for (uint32_t i = 0; i < self->block.count; i++) {
        struct resource *resource = &self->block.resources[i];
        resource->place = arena_format(&folder->arena, "%s, sub-block %02u", folder->place, i);
        folder_add_numbered(folder, arena_format(&folder->arena, "%02u", i),
                            kind_name(resource->probe.kind), resource_folder_new(folder, resource));
    }
    return true;
}

/* Prefers a model's build path. A background's ranks last, since stages hold backgrounds too. */
static void consider_build_path(struct arena *arena, const struct resource *resource,
                                struct span head, struct label *label, int *best_rank)
{
    bool is_background = false;
    const char *text = label_from_build_path(arena, head, &is_background);
    const int rank = 1 + kind_is_model(resource->probe.kind) + (is_background ? 0 : 2);
    if (text && rank > *best_rank) {
        *best_rank = rank;
        *label = (struct label){text, "build path"};
    }
}

static bool probe_block(struct folder *folder, struct archive_info *info, struct block *block,
                        const struct pak_table *table, struct error *error)
{
    struct label *label = &info->labels[block->number];
    const bool needs_label = !label->text;
    int best_rank = 0;
    block->resources = ARENA_NEW(&folder->arena, struct resource, table->count);
    block->count = table->count;
    for (uint32_t i = 0; i < table->count; i++) {
        const struct pak_record *record = &table->records[i];
        struct resource *resource = &block->resources[i];
        uint8_t bytes[PROBE_BYTES];
        struct span head;
        *resource = (struct resource){.raw = stored_new(folder, &record->unpacked, record->problem),
                                      .block = block,
                                      .record = record};
        resource->raw->place = pak_place(block->number, i);
        resource->raw->is_editable = true;
        if (!resource_probe(resource, &record->unpacked, bytes, &head, error))
            return false;
        info->votes[resource->probe.platform]++;
        if (needs_label)
            consider_build_path(&folder->arena, resource, head, label, &best_rank);
    }
    detail_levels_name(block);
    return true;
}

static void add_block(struct folder *folder, struct archive_info *info, uint32_t number)
{
    struct arena *arena = &folder->arena;
    struct pak_table table;
    struct error error;
    const bool is_readable = pak_read_table(arena, info->pak, number, &table, &error);
    if (is_readable && !table.count)
        return;
    struct block_folder *self =
        folder_new(folder, sizeof *self, fill_block,
                   arena_format(arena, "%s, block %03u", folder->place, number));
    self->block =
        (struct block){.number = number, .long_records = info->pak->record_size == PAK_LONG_RECORD};
    if (!is_readable || !probe_block(folder, info, &self->block, &table, &error)) {
        self->problem = arena_copy_error(arena, &error);
        self->block.count = 0;
        self->folder.node.is_gap = error_is_transient(&error);
    }
    if (self->folder.node.is_gap)
        folder_note_gap(folder, &error);
    const char *label = info->labels[number].text;
    self->block.title = label ? label : self->folder.place;
    folder_add_numbered(folder, arena_format(arena, "%03u", number),
                        label ? text_label(arena, label) : NULL, &self->folder);
    self->name = folder->entries[folder->count - 1].name;
    info->blocks[number] = self;
}

static void note_label_problem(struct folder *folder, struct archive_info *info,
                               const struct error *problem)
{
    info->label_problem = text_make_printable(arena_copy_text(&folder->arena, problem->text));
    if (!error_is_transient(problem))
        return;
    folder_note_gap(folder, problem);
    problem_add(folder, "labels.error.txt", folder->place, problem);
    folder->entries[folder->count - 1].node->is_gap = true;
}

bool pak_folder_fill(struct folder *folder, const struct pak *pak, const struct holding *holding,
                     struct error *error)
{
    struct archive_info *info =
        file_new(folder, sizeof *info, EDEN_ARCHIVE_INFO, SIZE_UNKNOWN, open_archive_info);
    info->pak = pak;
    info->blocks = ARENA_NEW(&folder->arena, struct block_folder *, pak->block_count);
    info->labels = ARENA_NEW(&folder->arena, struct label, pak->block_count);
    folder->archive_file = stored_file(folder, EDEN_STORED, pak->file);
    folder_add(folder, "archive.json", &info->file.node);
    struct eden_node *gallery = gallery_new(folder, list_blocks, info);
    folder_add(folder, GALLERY_NAME, gallery);
    if (!pak_labels_from_scripts(folder, pak, holding, info->labels, error))
        note_label_problem(folder, info, error);
    struct block **occupied = ARENA_NEW(&folder->arena, struct block *, pak->block_count);
    size_t count = 0;
    for (uint32_t i = 0; i < pak->block_count; i++) {
        add_block(folder, info, i);
        if (info->blocks[i])
            occupied[count++] = &info->blocks[i]->block;
    }
    info->file.node.is_gap = gallery->is_gap = folder->gap != NULL;
    layouts_attach(folder, folder, occupied, count);
    return true;
}
