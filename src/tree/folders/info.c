#include "tree/folders/info.h"

#include "model/layout_json.h"

static void put_facts(struct buffer *out, json_t *object, const struct fact *facts, size_t count)
{
    for (size_t i = 0; i < count && facts[i].name; i++)
        json_put(out, object, facts[i].name,
                 facts[i].text ? json_string(facts[i].text)
                               : json_integer((json_int_t)facts[i].number));
}

static void put_remarks(struct buffer *out, json_t *object, const struct report *report)
{
    json_t *problems = json_array();
    json_t *notes = json_array();
    for (size_t i = 0; i < report->problem_count; i++)
        json_push(out, problems,
                  json_pack("{ss ss}", "cause", cause_name(report->problems[i].cause), "text",
                            report->problems[i].text));
    for (size_t i = 0; i < report->note_count; i++)
        json_push(out, notes, json_string(report->notes[i]));
    json_put(out, object, "problems", problems);
    json_put(out, object, "notes", notes);
}

static json_t *describe_model(struct buffer *out, const struct asset *asset, size_t index,
                              const char *file)
{
    static const char *const bases[] = {"stated", "solved", "assumed", "unresolved"};
    const struct model *model = &asset->models[index];
    const struct report *report = &model->report;
    json_t *counts = json_object();
    json_t *layers = json_object();
    put_facts(out, counts, report->facts, report->fact_count);
    for (size_t i = 0; i < report->layer_count; i++)
        json_put(out, layers, report->layers[i].name, json_string(bases[report->layers[i].basis]));
    json_t *object = json_object();
    json_put(out, object, "file", model->scene ? json_string(file) : json_null());
    json_put(out, object, "format", json_string(model->format));
    json_put(out, object, "explained", json_share(model->explained));
    if (model->scene)
        json_put(out, object, "scale", json_real(model->scale));
    json_put(out, object, "counts", counts);
    json_put(out, object, "layers", layers);
    json_put(out, object, "layout",
             model->layout ? layout_to_json(out, model->layout) : json_object());
    put_remarks(out, object, report);
    return object;
}

static json_t *describe_sound(struct buffer *out, const struct asset *asset, size_t index,
                              const char *file)
{
    const struct sound *sound = &asset->sounds[index];
    json_t *object =
        json_pack("{ss ss}", "file", file, "encoding", sound->is_riff ? "riff" : "adpcm");
    put_facts(out, object, sound->origin, COUNT_OF(sound->origin));
    if (!sound->is_riff) {
        json_put_number(out, object, "rate", sound->rate);
        json_put_number(out, object, "channels", sound->channels);
        json_put_number(out, object, "frames", sound->data->size / 2 / sound->channels);
    }
    return object;
}

static json_t *describe_picture(struct buffer *out, const struct asset *asset, size_t index,
                                const char *file)
{
    (void)out;
    const struct image *image = &asset->pictures[index].image;
    return json_pack("{ss si si}", "file", file, "width", (int)image->width, "height",
                     (int)image->height);
}

typedef json_t *item_describer(struct buffer *out, const struct asset *asset, size_t index,
                               const char *file);

static void put_list(struct buffer *out, json_t *root, const char *key, const struct asset *asset,
                     enum item item, item_describer *describe, item_namer *name_of)
{
    const size_t count = item_count(asset, item);
    if (!count)
        return;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        if (item != ITEM_PICTURE || asset->pictures[i].role != PICTURE_MIP)
            json_push(out, list, describe(out, asset, i, name_of(asset, item, i).text));
    json_put(out, root, key, list);
}

static const char *status_of(const struct decoded *decoded)
{
    const struct asset *asset = &decoded->asset;
    size_t problems = asset->report.problem_count;
    size_t results = asset->picture_count + asset->sound_count + (asset->movie != NULL);
    for (size_t i = 0; i < asset->model_count; i++) {
        problems += asset->models[i].report.problem_count;
        results += asset->models[i].scene != NULL;
    }
    if (decoded->is_damaged)
        return "damaged";
    if (problems)
        return results ? "partial" : "undecoded";
    return results || asset->report.fact_count ? "whole" : "raw";
}

static bool put_record(struct buffer *out, json_t *root, const struct resource *resource,
                       const struct decoded *decoded, struct error *error)
{
    const struct pak_record *record = resource->record;
    bool crc_matches = true;
    size_t early_matches = 0;
    if (((record->ignore_crc || decoded->is_unread) &&
         !pak_check_crc(record, &crc_matches, error)) ||
        !pak_count_early_matches(record, &early_matches, error))
        return false;
    json_put_number(out, root, "block", resource->block->number);
    json_put_number(out, root, "sub_block", resource_index(resource));
    json_put_number(out, root, "offset", record->offset);
    json_put_number(out, root, "stored_size", record->stored_size);
    json_put_number(out, root, "flags", record->flags);
    json_put(out, root, "packed", json_boolean(record->flags & PAK_PACKED));
    if (resource->block->long_records)
        json_put_number(out, root, "overlap", record->overlap);
    json_put_number(out, root, "crc", record->crc);
    json_put(out, root, "crc_matches", json_boolean(crc_matches));
    if (early_matches)
        json_put_number(out, root, "matches_before_start", early_matches);
    return true;
}

bool info_append(struct buffer *out, const struct resource *resource, const struct decoded *decoded,
                 item_namer *name_of, struct error *error)
{
    const struct asset *asset = &decoded->asset;
    json_t *root =
        json_pack("{ss so ss sI}", "kind", kind_name(resource->probe.kind), "format",
                  resource->format ? json_string(resource->format->name) : json_null(), "status",
                  status_of(decoded), "size", (json_int_t)resource->raw->source.size);
    if (resource->record && !put_record(out, root, resource, decoded, error)) {
        json_decref(root);
        return false;
    }
    put_facts(out, root, asset->report.facts, asset->report.fact_count);
    put_list(out, root, "pictures", asset, ITEM_PICTURE, describe_picture, name_of);
    put_list(out, root, "sounds", asset, ITEM_SOUND, describe_sound, name_of);
    put_list(out, root, "models", asset, ITEM_MODEL, describe_model, name_of);
    put_remarks(out, root, &asset->report);
    json_append(out, root, true);
    return true;
}
