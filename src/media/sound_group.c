#include "media/sound_group.h"

#include "base/limits.h"
#include "media/riff_loop.h"
#include "media/vag.h"

enum { GROUP_VERSION = 0, GROUP_TYPE = 4, GROUP_COUNT = 8, GROUP_HEADER = 12 };
enum { RIFF_SIZE = 4, RIFF_HEADER = 8 };

bool sound_group_probe(struct probe *probe)
{
    probe->kind = KIND_SOUNDS;
    probe->sound_count = (uint32_t)min_size(span_u32(probe->head, GROUP_COUNT), LIMIT_SOUNDS);
    return probe->head.size >= GROUP_HEADER && span_u32(probe->head, GROUP_VERSION) == 1 &&
           span_u32(probe->head, GROUP_TYPE) == 6;
}

static bool walk_entries(struct arena *arena, const struct source *source, uint32_t count,
                         uint32_t alignment, struct group_walk *walk, struct error *error)
{
    *walk = (struct group_walk){.entries = ARENA_NEW(arena, struct group_entry, count),
                                .count = count,
                                .alignment = alignment,
                                .end = GROUP_HEADER};
    while (walk->found < count) {
        uint8_t bytes[ENTRY_HEADER + VAG_HEADER_BYTES];
        struct span head;
        if (!source_peek(source, walk->end, bytes, sizeof bytes, &head, error))
            return false;
        if (head.size < ENTRY_HEADER)
            break;
        const struct span payload = span_slice(head, ENTRY_HEADER, span_u32(head, ENTRY_SIZE));
        struct group_entry *entry = &walk->entries[walk->found++];
        *entry = (struct group_entry){
            .tag = span_u32(head, ENTRY_TAG),
            .declared = span_u32(head, ENTRY_SIZE),
            .riff_size = span_u32(payload, RIFF_SIZE),
            .at = walk->end + ENTRY_HEADER,
            .is_riff = span_matches(payload, 0, "RIFF", 4) &&
                       span_matches(payload, RIFF_HEADER, "WAVE", 4),
            .is_vag = vag_has_header(payload),
        };
        walk->recognised += entry->is_riff || entry->is_vag;
        walk->end = align_up(entry->at + entry->declared, alignment);
    }
    return true;
}

bool sound_group_walk(struct arena *arena, const struct source *source, struct group_walk *out,
                      struct error *error)
{
    struct span header;
    if (!source_load(arena, source, 0, GROUP_HEADER, &header, error))
        return false;
    const uint32_t count = span_u32(header, GROUP_COUNT);
    if (count > LIMIT_SOUNDS)
        return fail(error, CAUSE_LIMIT, "%u samples are past the limit of %d", count, LIMIT_SOUNDS);
    /* Padding between entries is unstated: take the least that finds the most samples. */
    struct group_walk best = {0};
    for (uint32_t alignment = 1; alignment <= 4 && (!best.entries || best.recognised < count);
         alignment *= 2) {
        struct group_walk walk;
        if (!walk_entries(arena, source, count, alignment, &walk, error))
            return false;
        if (!best.entries || walk.recognised > best.recognised)
            best = walk;
    }
    *out = best;
    return true;
}

static bool add_sample(struct decode *decode, const struct group_entry *entry, uint32_t number,
                       struct error *error)
{
    struct asset *asset = decode->asset;
    const uint64_t present = decode->source->size - entry->at;
    const uint64_t riff_end = RIFF_HEADER + (uint64_t)entry->riff_size;
    bool is_cut = entry->declared > present;
    /* Where the entry's size overruns, a RIFF file's own keeps later entries out of it. */
    const uint64_t size = !is_cut                                ? entry->declared
                          : entry->is_riff && riff_end < present ? riff_end
                                                                 : present;
    struct sound sound = {
        .number = number,
        .data = source_slice(decode->arena, decode->source, entry->at, size),
        .is_riff = entry->is_riff,
        .origin = {{"bank", NULL, entry->tag >> 16}, {"sample", NULL, entry->tag & 0xFFFF}},
    };
    bool is_short = false;
    if (!entry->is_riff && !entry->is_vag)
        return fail(error, CAUSE_VERSION,
                    "it is neither RIFF nor under a VAG header, so its rate is unknown");
    if (entry->is_vag && !vag_open(decode->arena, sound.data, &sound, &is_short, error))
        return false;
    if (entry->is_riff && !riff_find_loop(sound.data, &sound.loop, error))
        return false;
    is_cut |= is_short;
    if (is_cut)
        report_note(&asset->report, "Sample %u is cut short; what there is of it is served.",
                    number);
    else if (entry->is_riff && riff_end > size)
        report_note(
            &asset->report,
            "The RIFF header of sample %u declares %u bytes too many; it is served unchanged.",
            number, (uint32_t)(riff_end - size));
    *ARENA_PUSH(decode->arena, asset->sounds, asset->sound_count) = sound;
    return true;
}

bool sound_group_decode(struct decode *decode, struct error *error)
{
    struct report *report = &decode->asset->report;
    struct group_walk best = {0};
    if (!sound_group_walk(decode->scratch, decode->source, &best, error))
        return false;
    for (uint32_t i = 0; i < best.found; i++) {
        if (!best.entries[i].declared)
            report_note(report, "Sample %u is empty.", i);
        else if (add_sample(decode, &best.entries[i], i, error))
            continue;
        else if (error_is_transient(error))
            return false;
        else
            report_problem(report, error->cause, "sample %u: %s", i, error->text);
    }
    if (best.found < best.count)
        report_problem(report, CAUSE_TRUNCATED, "the group ends after %u of its %u samples",
                       best.found, best.count);
    return true;
}
