#include "tree/folders/resource.h"

#include "export/avi.h"
#include "export/wav.h"

#include <stdlib.h>

struct job {
    struct block_view view;
    struct resource *resource;
    struct decoded *decoded;
    struct arena scratch;
    const struct error *failure;                           /* of the first attempt */
    void (*visitor)(struct decode *decode, void *context); /* instead of the format, if set */
    void *context;
};

bool resource_probe(struct resource *resource, const struct source *source,
                    uint8_t head[PROBE_BYTES], struct span *got, struct error *error)
{
    struct probe *probe = &resource->probe;
    *probe = (struct probe){.source = source, .is_loose = !resource->record};
    if (!source_peek(source, 0, head, PROBE_BYTES, got, error)) {
        got->size = 0;
        return !error_is_transient(error);
    }
    probe->head = *got;
    resource->format = formats_identify(probe);
    probe->head = (struct span){0};
    if (error_is_transient(&probe->problem))
        *error = probe->problem;
    return !error_is_transient(&probe->problem);
}

static const struct probe *look(const struct block_view *view, uint32_t index)
{
    return &((const struct job *)view)->resource->block->resources[index].probe;
}

static atomic_uint *note(const struct block_view *view, uint32_t index)
{
    return &((const struct job *)view)->resource->block->resources[index].note;
}

static bool load(const struct block_view *view, uint32_t index, struct span *bytes,
                 struct error *error)
{
    const struct job *job = (const struct job *)view;
    struct decoded *decoded = job->decoded;
    struct content content;
    /* Grown before pinning, so that running out of memory leaks no pin. */
    decoded->pins =
        arena_grow(&decoded->arena, decoded->pins, decoded->pin_count, sizeof(struct cache_slot *));
    if (!stored_hold(job->resource->block->resources[index].raw, &content, error)) {
        if (error_is_transient(error))
            arena_abandon(&decoded->arena, error);
        return false;
    }
    decoded->pins[decoded->pin_count++] = content.pin;
    *bytes = content.bytes;
    return true;
}

static bool decode_job(struct arena *scratch, void *context, struct error *error)
{
    struct job *job = context;
    const struct resource *resource = job->resource;
    struct decoded *decoded = job->decoded;
    const struct source *origin = resource->raw->origin;
    struct decode decode = {&decoded->arena,
                            scratch,
                            origin,
                            .block = &job->view,
                            .asset = &decoded->asset,
                            .archive = resource->block->archive};
    if (origin->unpack || (resource->format && !resource->format->streams)) {
        if (!load(&job->view, job->view.self, &decode.bytes, error)) {
            decoded->is_unread = resource->record != NULL;
            decoded->is_damaged = decoded->is_unread && error->cause != CAUSE_LIMIT;
            return false;
        }
        decode.source = source_of_span(&decoded->arena, decode.bytes);
    }
    if (job->visitor) {
        job->visitor(&decode, job->context);
        return true;
    }
    if (resource->format && !resource->format->decode(&decode, error))
        return false;
    decoded->wavs = ARENA_NEW(&decoded->arena, const struct source *, decoded->asset.sound_count);
    for (size_t i = 0; i < decoded->asset.sound_count; i++) {
        const struct sound *sound = &decoded->asset.sounds[i];
        decoded->wavs[i] = sound->is_riff ? sound->data : wav_wrap(&decoded->arena, sound);
    }
    if (decoded->asset.video)
        decoded->avi = avi_wrap(&decoded->arena, decoded->asset.video);
    return true;
}

static bool asset_job(struct arena *arena, void *context, struct error *error)
{
    struct job *job = context;
    job->decoded->asset = (struct asset){.report.arena = arena};
    if (!job->failure)
        return arena_run(&job->scratch, decode_job, job, error);
    report_problem(&job->decoded->asset.report, job->failure->cause, "%s", job->failure->text);
    return true;
}

static void empty_decoded(struct decoded *decoded)
{
    for (; decoded->pin_count; decoded->pin_count--)
        cache_release(decoded->cache, decoded->pins[decoded->pin_count - 1]);
    arena_free(&decoded->arena);
}

static void destroy_decoded(struct cache_value *value)
{
    empty_decoded((struct decoded *)value);
    free(value);
}

static struct job job_of(struct resource *resource, struct decoded *decoded)
{
    decoded->cache = resource->raw->cache;
    return (struct job){
        .view = {resource->block->count, resource_index(resource), resource->block->long_records,
                 look, note, load},
        .resource = resource,
        .decoded = decoded,
    };
}

bool resource_visit(struct resource *resource,
                    void (*visitor)(struct decode *decode, void *context), void *context,
                    struct error *error)
{
    struct decoded decoded = {0};
    struct job job = job_of(resource, &decoded);
    job.visitor = visitor;
    job.context = context;
    const bool done = arena_run(&decoded.arena, asset_job, &job, error);
    arena_free(&job.scratch);
    empty_decoded(&decoded);
    return done || !error_is_transient(error);
}

static struct cache_value *make_decoded(void *context, struct error *error)
{
    struct resource *resource = context;
    struct decoded *decoded = calloc(1, sizeof *decoded);
    if (!decoded) {
        fail_memory(error);
        return NULL;
    }
    struct job job = job_of(resource, decoded);
    bool done = arena_run(&decoded->arena, asset_job, &job, error);
    arena_free(&job.scratch);
    if (!done && !error_is_transient(error)) {
        const struct error failure = *error;
        empty_decoded(decoded);
        job.failure = &failure;
        done = arena_run(&decoded->arena, asset_job, &job, error);
    }
    if (!done) {
        destroy_decoded(&decoded->value);
        return NULL;
    }
    decoded->value = (struct cache_value){sizeof *decoded + decoded->arena.bytes, destroy_decoded};
    return &decoded->value;
}

const struct decoded *resource_acquire(struct resource *resource, struct error *error)
{
    return (const struct decoded *)cache_acquire(resource->raw->cache, &resource->slot,
                                                 make_decoded, resource, error);
}

void resource_release(struct resource *resource)
{
    cache_release(resource->raw->cache, &resource->slot);
}
