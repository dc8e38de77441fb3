/* Finds the scenes in a resource, and runs the right decoder on each. */
#include "format/models.h"

#include "base/limits.h"

enum {
    ROOT_TYPE = 0,
    ROOT_VERSION = 2,
    TYPE_TRACK = 1,
    TYPE_CAR_LOW = 2,
    TYPE_CAR_HIGH = 5,
    TYPE_CAR_MEDIUM = 6
};
enum { LOWEST_VERSION = 0x10, HIGHEST_VERSION = 0x1FF };
enum { ENVELOPE_OBJECT = 2, ENVELOPE_GROUP = 16 };
/* Five PC track roots have this version, which the research did not decode. */
enum { UNDECODED_PC_VERSION = 0x27 };

static const struct model_format *const formats[] = {
    &pc_car_format, &psx_car_format, &pc_track_format, &psx_track_format, &nfs5_track_format};

/* Under this share of a scene's bytes, the layout that won may be only part of the truth. */
static const double least_explained_of_car = 0.4;
static const double least_explained_of_track = 0.2;

struct root {
    size_t at;
    const struct model_format *format; /* NULL for an unknown version */
};

struct roots {
    struct root items[LIMIT_SCENES];
    size_t count;
};

static const struct model_format *format_of(struct span root)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->is_track == (span_u16(root, ROOT_TYPE) == TYPE_TRACK) &&
            formats[i]->version == (span_u16(root, ROOT_VERSION) & ~formats[i]->variant_bits))
            return formats[i];
    return NULL;
}

bool models_probe(struct probe *probe)
{
    static const enum kind kinds[] = {[TYPE_TRACK] = KIND_TRACK,
                                      [TYPE_CAR_LOW] = KIND_CAR_LOW,
                                      [TYPE_CAR_HIGH] = KIND_CAR_HIGH,
                                      [TYPE_CAR_MEDIUM] = KIND_CAR_MEDIUM};
    if (has_envelope(probe->head, 0, ENVELOPE_GROUP)) {
        /* Only V-Rally 2 has these groups, and its PlayStation archives have 16-byte records. */
        probe->kind = KIND_TRACK;
        probe->platform = PLATFORM_PC;
        return true;
    }
    const struct span root = span_from(probe->head, ENVELOPE_BYTES);
    const struct model_format *format = format_of(root);
    probe->kind =
        span_u16(root, ROOT_TYPE) < COUNT_OF(kinds) ? kinds[span_u16(root, ROOT_TYPE)] : KIND_DATA;
    probe->platform = !format                 ? PLATFORM_UNKNOWN
                      : format->find_mappings ? PLATFORM_PSX
                                              : PLATFORM_PC;
    return has_envelope(probe->head, 0, ENVELOPE_OBJECT) && probe->kind != KIND_DATA;
}

static bool follows_envelope(struct span bytes, size_t at)
{
    /* The type, a count of one, a tag, and the size of the object. */
    return span_u32(bytes, at - 16) == ENVELOPE_OBJECT && span_u32(bytes, at - 12) == 1 &&
           span_u32(bytes, at - 8) == 0 && span_u32(bytes, at - 4) > ENVELOPE_BYTES;
}

static bool starts_with_pairs(struct span root)
{
    size_t filled = 0;
    for (uint32_t offset = 4; offset < 44; offset += 8) {
        const struct table table = read_table(root, offset);
        if (table.count && (table.at < 44 || table.at % 4 || table.count > LIMIT_RECORDS ||
                            !span_holds(root, table.at, table.count, 4)))
            return false;
        filled += table.count != 0;
    }
    return filled >= 3;
}

static void add_root(struct decode *decode, struct roots *roots, struct root root)
{
    if (roots->count == LIMIT_SCENES)
        arena_over_limit(decode->scratch, "scenes in one resource", LIMIT_SCENES);
    roots->items[roots->count++] = root;
}

/* A root's first four bytes also occur in descriptors, so each hit must be borne out. */
static void scan_for_roots(struct decode *decode, struct span bytes, struct roots *roots)
{
    struct root doubtful = {0};
    for (size_t at = ENVELOPE_BYTES; at + 4 <= bytes.size; at++) {
        /* Type and version are tested as one number, since either alone is common. */
        const uint32_t word = load_u32(bytes.data + at);
        const uint32_t version = word >> 16;
        if ((word << 16 | version) - (TYPE_TRACK << 16 | LOWEST_VERSION) >
                HIGHEST_VERSION - LOWEST_VERSION ||
            version == 0x100)
            continue;
        const struct span rest = span_from(bytes, at);
        const struct root root = {at, format_of(rest)};
        struct solver glance = {.scratch = decode->scratch, .bytes = rest, .steps = &decode->steps};
        solver_spend(&glance, 16);
        if (follows_envelope(bytes, at) || (root.format && root.format->recognise(&glance)) ||
            (version == UNDECODED_PC_VERSION && starts_with_pairs(rest)))
            add_root(decode, roots, root);
        else if (!doubtful.at && starts_with_pairs(rest))
            doubtful = root;
    }
    if (!roots->count && doubtful.at)
        add_root(decode, roots, doubtful);
}

static struct roots find_roots(struct decode *decode, struct span bytes)
{
    struct roots roots = {0};
    if (has_envelope(bytes, 0, ENVELOPE_OBJECT))
        add_root(decode, &roots,
                 (struct root){ENVELOPE_BYTES, format_of(span_from(bytes, ENVELOPE_BYTES))});
    else
        scan_for_roots(decode, bytes, &roots);
    return roots;
}

static void read_materials(struct solver *solver, const struct model_format *format,
                           bool long_records, const struct bank *bank,
                           struct psx_materials *materials)
{
    struct mapping_tables tables = {0};
    if (format->find_mappings(solver, long_records, &tables, &materials->why))
        psx_materials_read(solver, &tables, bank, materials);
}

const struct psx_materials *models_read_materials(struct decode *decode, struct span bytes,
                                                  const struct bank *bank, size_t *count)
{
    const struct roots roots = find_roots(decode, bytes);
    struct psx_materials *materials = ARENA_NEW(decode->scratch, struct psx_materials, roots.count);
    struct report *unused = ARENA_NEW(decode->scratch, struct report, 1);
    unused->arena = decode->scratch;
    *count = roots.count;
    for (size_t i = 0; i < roots.count; i++) {
        const struct model_format *format = roots.items[i].format;
        struct solver solver;
        if (!format || !format->find_mappings)
            continue;
        solver_start(&solver, decode->scratch, span_from(bytes, roots.items[i].at), unused,
                     &decode->steps);
        read_materials(&solver, format, decode->block->long_records, bank, &materials[i]);
    }
    return materials;
}

static void finish_model(struct model_job *job, const struct model_format *format, size_t extent)
{
    struct model *model = job->model;
    struct report *report = job->report;
    const ptrdiff_t number = model - job->decode->asset->models + 1;
    atlas_finish(&job->atlas, &job->builder,
                 number > 1 ? arena_format(job->solver.scratch, "atlas_%td.png", number)
                            : "atlas.png");
    model->scene = builder_finish(&job->builder);
    model->explained = solver_explained(&job->solver, extent);
    if (!model->scene) {
        if (!report->problem_count)
            report_problem(report, CAUSE_MALFORMED, "it has no face that can be drawn");
        return;
    }
    report_count(report, "triangles", model->scene->triangle_count);
    if (job->atlas.count)
        report_count(report, "tiles", job->atlas.count);
    if (job->builder.collapsed)
        report_count(report, "degenerate_triangles", job->builder.collapsed);
    if (job->builder.unusable)
        report_problem(
            report, CAUSE_MALFORMED,
            "%zu triangles are left out for a coordinate that is infinite, absurd or no number",
            job->builder.unusable);
    if (job->bare_faces) {
        report_layer(report, "texture", BASIS_UNRESOLVED);
        report_problem(report, job->bare_reason.cause, "texture: %zu faces are untextured: %s",
                       job->bare_faces, job->bare_reason.text);
    }
    const bool is_solved = format != &pc_car_format;
    if (is_solved && !report->problem_count &&
        model->explained < (format->is_track ? least_explained_of_track : least_explained_of_car))
        report_problem(
            report, CAUSE_UNRESOLVED,
            "the best layout explains only %d%% of the resource, so parts may be missing",
            (int)(100 * model->explained));
}

static void decode_scene(struct decode *decode, struct root root, size_t extent,
                         struct model *model)
{
    const struct model_format *format = root.format;
    const struct span bytes = span_from(decode->bytes, root.at);
    model->report.arena = decode->arena;
    if (!format) {
        model->format = "unknown";
        report_problem(&model->report, CAUSE_VERSION,
                       "%s version 0x%X is not described by the format research, and is left raw",
                       span_u16(bytes, ROOT_TYPE) == TYPE_TRACK ? "track" : "car",
                       span_u16(bytes, ROOT_VERSION));
        return;
    }
    struct model_job *job = ARENA_NEW(decode->scratch, struct model_job, 1);
    *job = (struct model_job){
        .decode = decode,
        .model = model,
        .report = &model->report,
        .builder = {.arena = decode->arena,
                    .scratch = decode->scratch,
                    .axes = format->axes,
                    .draft.is_track = format->is_track},
    };
    model->format = format->name;
    solver_start(&job->solver, decode->scratch, bytes, job->report, &decode->steps);
    if (format->find_mappings) {
        struct bank bank;
        const bool has_bank = bank_before(decode, true, &bank, &job->bare_reason);
        read_materials(&job->solver, format, decode->block->long_records, has_bank ? &bank : NULL,
                       &job->materials);
        report_layer(job->report, "texture", BASIS_SOLVED);
    }
    struct error error;
    if (format->decode(job, &error))
        finish_model(job, format, extent);
    else
        report_problem(job->report, error.cause, "%s", error.text);
}

bool models_decode(struct decode *decode, struct error *error)
{
    const struct roots roots = find_roots(decode, decode->bytes);
    struct asset *asset = decode->asset;
    asset->models = ARENA_NEW(decode->arena, struct model, roots.count);
    asset->model_count = roots.count;
    for (size_t i = 0; i < roots.count; i++) {
        const size_t end = i + 1 < roots.count ? roots.items[i + 1].at : decode->bytes.size;
        decode_scene(decode, roots.items[i], end - roots.items[i].at, &asset->models[i]);
    }
    return roots.count ||
           fail(error, CAUSE_MALFORMED, "this track group holds no scene root of a known form");
}
