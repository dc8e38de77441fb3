#include "model/decode/textures.h"

#include "model/decode/neighbours.h"
#include "model/decode/settle.h"
#include "model/read/tiles.h"
#include "model/survey.h"

bool textures_probe(struct probe *probe)
{
    enum { SMALLEST_GROUP_WITH_BANK = PROBE_BYTES };
    const bool is_group = has_envelope(probe->head, 1, 16);
    probe->kind = KIND_TEXTURES;
    return has_envelope(probe->head, 1, 1) ||
           (is_group && probe->source->size >= SMALLEST_GROUP_WITH_BANK);
}

static void add_picture(struct decode *decode, struct picture picture)
{
    struct asset *asset = decode->asset;
    *ARENA_PUSH(decode->arena, asset->pictures, asset->picture_count) = picture;
}

/* The largest level is taken to come first. */
static void add_page(struct decode *decode, const struct upload *upload, uint32_t number)
{
    struct image image = upload->image;
    const size_t pixel_bytes = image.stride / image.width;
    size_t at = 0;
    add_picture(decode, (struct picture){PICTURE_PAGE, number, 0, image});
    for (uint32_t level = 1; level < upload->levels && image.width * image.height > 1; level++) {
        at += image.stride * image.height;
        image.width = (uint32_t)max_size(image.width / 2, 1);
        image.height = (uint32_t)max_size(image.height / 2, 1);
        image.stride = image.width * pixel_bytes;
        if (!span_has(upload->data, at, (uint64_t)image.stride * image.height))
            break;
        image.pixels = upload->data.data + at;
        add_picture(decode, (struct picture){PICTURE_MIP, number, level, image});
    }
}

struct colouring {
    struct decode *decode;
    const struct bank *bank;
    struct root model;
    struct image *pages; /* one for each page of the bank */
    size_t shown;        /* a second layer is drawn onto the first, and is no page of its own */
    size_t tiles;
};

static bool colour_by_model(struct arena *scratch, void *context, struct error *error)
{
    (void)scratch;
    struct colouring *colouring = context;
    const struct bank *bank = colouring->bank;
    struct survey *survey =
        scene_settle(colouring->decode, colouring->model, bank, survey_materials);
    const struct tile *used = tiles_read(survey, bank, error);
    for (size_t i = 0; used && i < survey->mapping_records.count; i++) {
        const struct tile *tile = &used[i];
        if (!tile->page)
            continue;
        struct image *page = &colouring->pages[tile->page - bank->pages];
        struct tile *tiles = arena_grow(colouring->decode->arena, (struct tile *)page->tiles,
                                        page->tile_count, sizeof *tiles);
        tiles[page->tile_count++] = *tile;
        page->tiles = tiles;
        colouring->tiles++;
        if (tile->upper_layer)
            colouring->shown = bank_layered_pages(bank);
    }
    return true;
}

/* An upload has no right colours without the mappings of the models that use it. */
static void add_coloured_pages(struct decode *decode, const struct bank *bank)
{
    struct colouring colouring = {
        decode,           bank, {0}, ARENA_NEW(decode->arena, struct image, bank->page_count),
        bank->page_count, 0};
    for (size_t i = 0; i < bank->page_count; i++) {
        colouring.pages[i] = bank->pages[i];
        colouring.pages[i].format = PIXELS_PAGE;
    }
    const struct neighbours users = bank_users(decode, bank->sub_block);
    for (size_t i = 0; i < users.count; i++) {
        struct error damage = {0};
        colouring.model = users.items[i].root;
        if (colouring.model.format &&
            arena_run(decode->scratch, colour_by_model, &colouring, &damage))
            continue;
        if (error_is_transient(&damage))
            arena_abandon(decode->scratch, &damage);
        /* The model's own folder has the error; it does not cost the bank. */
        report_note(&decode->asset->report,
                    "The model in sub-block %02u cannot be read, so it colours no page.",
                    users.items[i].sub_block);
    }
    if (!colouring.tiles)
        report_note(&decode->asset->report, "No model after this bank says which palette goes "
                                            "where, so there are no coloured pages.");
    for (uint32_t i = 0; colouring.tiles && i < colouring.shown; i++)
        add_picture(decode, (struct picture){PICTURE_PAGE, i, 0, colouring.pages[i]});
}

bool textures_decode(struct decode *decode, struct error *error)
{
    struct report *report = &decode->asset->report;
    struct bank bank;
    if (!bank_parse(decode->arena, decode->bytes, decode->block->long_records, &bank, error))
        return false;
    bank.sub_block = decode->block->self;
    if (!bank.upload_count) {
        report_note(report, "This resource group holds no texture bank.");
        return true;
    }
    report_text(report, "platform", bank.is_psx ? "PlayStation" : "PC");
    report_count(report, "pages", bank.page_count);
    for (uint32_t i = 0; i < bank.upload_count; i++) {
        const struct upload *upload = &bank.uploads[i];
        if (upload->kind == UPLOAD_UNKNOWN)
            report_problem(report, CAUSE_VERSION, "texture %u has the unknown format 0x%X", i,
                           upload->format);
        else if (upload->kind == UPLOAD_PAGE)
            add_page(decode, upload, i);
        else
            add_picture(decode, (struct picture){upload->kind == UPLOAD_INDICES ? PICTURE_INDICES
                                                                                : PICTURE_PALETTES,
                                                 i, 0, upload->image});
        if (upload->kind == UPLOAD_PALETTES)
            report_count(report, "palettes", upload->image.height);
    }
    if (bank.is_psx)
        add_coloured_pages(decode, &bank);
    return true;
}
