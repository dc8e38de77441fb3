#include "repack/sounds.h"

#include "base/limits.h"
#include "media/vag.h"
#include "repack/sound_entries.h"
#include "repack/sound_writers.h"

#include <inttypes.h>
#include <sndfile.h>

bool sound_differs(struct arena *scratch, const struct sound *sound, struct edit file,
                   bool *differs, struct error *error)
{
    struct pcm edited, old;
    *differs = true;
    if (!pcm_of_edit(scratch, file, &edited, error))
        return false;
    if (!pcm_of_sound(scratch, sound, &old, error))
        return error->cause == CAUSE_EDIT;
    *differs =
        edited.rate != old.rate || edited.frames != old.frames ||
        (edited.states_loop && !loop_equals(edited.loop, old.loop)) ||
        !pcm_set_channels(scratch, &edited, old.channels) ||
        memcmp(edited.samples, old.samples, old.frames * old.channels * sizeof *old.samples) != 0;
    return true;
}

/* Most editors drop the loop, and an engine that stops after a second is never what was meant. */
static void inherit_loop(struct sound_job *job, const struct pcm *old)
{
    struct pcm *pcm = &job->pcm;
    const uint64_t start = old->loop.start * pcm->rate / old->rate;
    const uint64_t end = old->loop.end * pcm->rate / old->rate;
    pcm->loop.end =
        old->loop.end >= old->frames || end > pcm->frames || end <= start ? pcm->frames : end;
    /* A sound that is cut to little more than the old lead-in loops whole. */
    pcm->loop.start =
        2 * (pcm->loop.end - min_size(start, pcm->loop.end)) >= end - start && start < pcm->loop.end
            ? start
            : 0;
    job->is_adapted = true;
    report_note(job->report,
                "%s: it states no loop, but the old sound has one, so it loops over samples "
                "%" PRIu64 "-%" PRIu64,
                job->file.name, pcm->loop.start, pcm->loop.end);
}

static bool settle_loop(struct sound_job *job, const struct pcm *old, struct error *error)
{
    struct pcm *pcm = &job->pcm;
    if (!pcm->states_loop && old->loop.end)
        inherit_loop(job, old);
    if (pcm->loop.end <= pcm->frames || job->old->stream)
        return true;
    if (pcm->loop.start >= pcm->frames)
        return fail(error, CAUSE_EDIT,
                    "%s: its loop starts at sample %" PRIu64 ", but it has only %zu",
                    job->file.name, pcm->loop.start, pcm->frames);
    pcm->loop.end = pcm->frames;
    job->is_adapted = true;
    report_note(job->report, "%s: its loop ran past its end, and now ends there", job->file.name);
    return true;
}

/* Only a RIFF file's samples are read. One that does not read is taken for 16-bit PCM. */
static bool describe_old(const struct sound_job *job, struct pcm *old, struct error *error)
{
    const struct sound *sound = job->old;
    if (!sound->is_riff) {
        *old = pcm_describe(sound);
        return true;
    }
    if (pcm_of_sound(job->scratch, sound, old, error))
        return true;
    *old = (struct pcm){.rate = job->pcm.rate,
                        .channels = job->pcm.channels,
                        .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    return error->cause == CAUSE_EDIT;
}

static bool prepare(struct sound_job *job, struct pcm *old, struct error *error)
{
    struct pcm *pcm = &job->pcm;
    const char *name = job->file.name;
    if (!pcm_of_edit(job->scratch, job->file, pcm, error) || !describe_old(job, old, error))
        return false;
    if (!pcm->frames)
        return fail(error, CAUSE_EDIT, "%s has no samples; to mute a sound, save silence", name);
    if (pcm->rate < VAG_LOWEST_RATE || pcm->rate > LIMIT_SAMPLE_RATE)
        return fail(error, CAUSE_EDIT, "%s: its rate of %u Hz is not between %d and %d", name,
                    pcm->rate, VAG_LOWEST_RATE, LIMIT_SAMPLE_RATE);
    job->is_adapted = pcm->channels != old->channels;
    if (!pcm_set_channels(job->scratch, pcm, old->channels))
        return fail(error, CAUSE_EDIT, "%s has %u channels, and the old sound has %u", name,
                    pcm->channels, old->channels);
    if (job->is_adapted)
        report_note(job->report, "%s: made %s, like the old sound", name,
                    old->channels == 1 ? "mono" : "stereo");
    if (pcm->clipped)
        report_note(job->report, "%s: %zu samples were past full scale, and are clipped", name,
                    pcm->clipped);
    if (pcm->rate != old->rate && !job->old->stream)
        report_note(job->report, "%s: its rate of %u Hz replaces the old %u Hz", name, pcm->rate,
                    old->rate);
    return settle_loop(job, old, error);
}

struct rewriting {
    struct arena *arena;
    struct span stored;
    struct group_walk walk;
    struct group_payload *payloads; /* of a group */
    uint8_t *sectors;               /* of an XA or STR file */
    struct span result;
};

static uint8_t *copy_of(struct arena *arena, struct span bytes)
{
    return ARENA_COPY(arena, bytes.data, bytes.size);
}

static bool write_entry(struct rewriting *rewriting, struct sound_job *job, int old_format,
                        struct error *error)
{
    const struct sound *sound = job->old;
    const struct group_entry *entry = &rewriting->walk.entries[sound->number];
    const struct span old = span_slice(rewriting->stored, entry->at,
                                       sound->is_riff ? sound->data->size : entry->declared);
    struct span bytes;
    if (!(sound->is_riff ? sound_write_riff(job, old_format, &bytes, error)
                         : sound_write_vag(job, old, false, &bytes, error)))
        return false;
    if (!sound->is_riff && bytes.size > old.size)
        report_note(job->report,
                    "%s: it takes %zu bytes more of the console's sound memory, which may not "
                    "have them",
                    job->file.name, bytes.size - old.size);
    rewriting->payloads[sound->number] =
        (struct group_payload){old.size, {copy_of(rewriting->arena, bytes), bytes.size}};
    return true;
}

static bool write_sound(struct rewriting *rewriting, struct sound_job *job, struct error *error)
{
    struct pcm old;
    if (!prepare(job, &old, error))
        return false;
    if (rewriting->payloads)
        return write_entry(rewriting, job, old.format, error);
    if (rewriting->sectors)
        return sound_write_xa(job, rewriting->sectors, error);
    if (!sound_write_vag(job, rewriting->stored, true, &rewriting->result, error))
        return false;
    rewriting->result.data = copy_of(rewriting->arena, rewriting->result);
    return true;
}

static void free_scratch(void *scratch)
{
    arena_free(scratch);
}

bool sounds_apply(struct arena *arena, const struct sound_store *store, struct sound_edit *edits,
                  size_t count, struct span *out, struct report *report, struct error *error)
{
    struct rewriting rewriting = {.arena = arena, .stored = store->stored, .result = store->stored};
    struct arena *scratch = ARENA_NEW(arena, struct arena, 1);
    arena_on_free(arena, free_scratch, scratch);
    if (strcmp(store->format, "sound_group") == 0) {
        if (!sound_group_walk(arena, source_of_span(arena, store->stored), &rewriting.walk, error))
            return false;
        rewriting.payloads = ARENA_NEW(arena, struct group_payload, rewriting.walk.found);
    } else if (strcmp(store->format, "cd_stream") == 0) {
        rewriting.result.data = rewriting.sectors = copy_of(arena, store->stored);
    }
    for (struct sound_edit *edit = edits; edit < edits + count; edit++) {
        struct sound_job job = {.scratch = scratch,
                                .file = edit->file,
                                .old = &store->asset->sounds[edit->index],
                                .report = report};
        arena_join_run(scratch, arena);
        if (!write_sound(&rewriting, &job, error))
            return false;
        edit->is_exact = job.is_exact && !job.is_adapted;
        arena_reset(scratch);
    }
    *out = rewriting.payloads
               ? group_rewrite(arena, store->stored, &rewriting.walk, rewriting.payloads)
               : rewriting.result;
    return true;
}
