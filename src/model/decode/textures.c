#include "model/decode/textures.h"

#include "base/limits.h"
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
    uint32_t sub_block; /* the model's */
    size_t later_frames;
    bool has_unknown_users;
};

static void add_tile(struct colouring *colouring, struct tile tile, size_t material, bool is_drawn)
{
    struct image *page = &colouring->pages[tile.page - colouring->bank->pages];
    const struct tile **list = is_drawn ? &page->tiles : &page->later_frames;
    size_t *count = is_drawn ? &page->tile_count : &page->later_frame_count;
    struct tile *tiles =
        arena_grow(colouring->decode->arena, (struct tile *)*list, *count, sizeof *tiles);
    tile.sub_block = colouring->sub_block;
    tile.material = (uint32_t)material;
    tiles[(*count)++] = tile;
    *list = tiles;
}

static void add_later_frames(struct colouring *colouring, struct survey *survey, size_t material)
{
    const struct mapping *first = &survey->mappings[material];
    const uint32_t count = first->rectangle_at ? mapping_frame_count(survey->bytes, first) : 0;
    for (uint32_t frame = 1; frame < count; frame++) {
        if (++colouring->later_frames > LIMIT_RECORDS) {
            colouring->has_unknown_users = true;
            return;
        }
        const struct mapping mapping = mapping_at_frame(survey, *first, frame);
        const struct tile tile = tile_of_mapping(survey, colouring->bank, &mapping);
        if (tile.page)
            add_tile(colouring, tile, material, false);
    }
}

static bool colour_by_model(struct arena *scratch, void *context, struct error *error)
{
    (void)scratch;
    struct colouring *colouring = context;
    const struct bank *bank = colouring->bank;
    struct survey *survey =
        scene_settle(colouring->decode, colouring->model, bank, survey_materials);
    const struct tile *used = tiles_read(survey, bank, error);
    colouring->has_unknown_users |= !used;
    for (size_t i = 0; used && i < survey->mapping_records.count; i++) {
        const struct tile *tile = &used[i];
        add_later_frames(colouring, survey, i);
        if (!tile->page)
            continue;
        add_tile(colouring, *tile, i, true);
        colouring->tiles++;
        if (tile->upper_layer)
            colouring->shown = bank_layered_pages(bank);
    }
    return true;
}

/* An upload has no right colours without the mappings of the models that use it. */
static void add_coloured_pages(struct decode *decode, const struct bank *bank)
{
    struct colouring colouring = {decode, bank,
                                  .pages = ARENA_NEW(decode->arena, struct image, bank->page_count),
                                  .shown = bank->page_count};
    for (size_t i = 0; i < bank->page_count; i++) {
        colouring.pages[i] = bank->pages[i];
        colouring.pages[i].format = PIXELS_PAGE;
    }
    const struct neighbours users = bank_users(decode, bank->sub_block);
    for (size_t i = 0; i < users.count; i++) {
        struct error damage = {0};
        colouring.model = users.items[i].root;
        colouring.sub_block = users.items[i].sub_block;
        if (colouring.model.format &&
            arena_run(decode->scratch, colour_by_model, &colouring, &damage))
            continue;
        if (error_is_transient(&damage))
            arena_abandon(decode->scratch, &damage);
        colouring.has_unknown_users = true;
        /* The model's own folder has the error; it does not cost the bank. */
        report_note(&decode->asset->report,
                    "The model in sub-block %02u cannot be read, so it colours no page.",
                    users.items[i].sub_block);
    }
    if (!colouring.tiles)
        report_note(&decode->asset->report, "No model after this bank says which palette goes "
                                            "where, so there are no coloured pages.");
    for (uint32_t i = 0; colouring.tiles && i < colouring.shown; i++) {
        colouring.pages[i].has_unknown_users = colouring.has_unknown_users;
        add_picture(decode, (struct picture){PICTURE_PAGE, i, 0, colouring.pages[i]});
    }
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
