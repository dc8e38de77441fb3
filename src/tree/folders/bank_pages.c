#include "tree/folders/bank_pages.h"

#include "tree/file.h"
#include "tree/fill.h"

struct eden_node *bank_page_find(const struct block *block, const struct texture *texture,
                                 struct error *error)
{
    struct folder *bank = block->resources[texture->sub_block].folder;
    if (!folder_ensure_filled(bank, error))
        return NULL;
    struct eden_node *node = folder_find(bank, derived_name_of_page(texture->page).text);
    if (!node)
        fail(error, CAUSE_MISSING, "the bank in sub-block %02u does not show page %u",
             texture->sub_block, texture->page);
    return node;
}

struct lender {
    const struct block *block;
    struct error *error;
    bool has_failed;
};

static void append_page(struct buffer *out, const struct texture *texture, void *context)
{
    struct lender *lender = context;
    if (lender->has_failed)
        return;
    struct eden_node *node = bank_page_find(lender->block, texture, lender->error);
    struct eden_file *file = node ? file_open((struct file *)node, lender->error) : NULL;
    lender->has_failed = !file;
    if (!file)
        return;
    buffer_append(out, file->content.bytes.data, file->content.bytes.size);
    file_close(file);
}

bool bank_pages_lend_and_make(struct buffer *out, struct derived file, struct error *error)
{
    struct lender lender = {file.resource->block, error, false};
    struct export_options options = *file.options;
    options.append_page = append_page;
    options.page_context = &lender;
    file.options = &options;
    return file.type->make(out, &file, error) && !lender.has_failed;
}
