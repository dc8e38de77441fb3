#include "media/bank_search.h"

#include "base/limits.h"
#include "media/format.h"
#include "media/upload.h"

enum { PLAIN_TRACK_PAGE = 131072, MIPPED_TRACK_PAGE = 174762 };

static bool is_track_page(struct span bank, uint32_t index)
{
    struct upload upload;
    struct error ignored;
    /* A record whose offset is damaged still has its size and format. */
    (void)upload_read(bank, index, 0, &upload, &ignored);
    return upload.kind == UPLOAD_PAGE && upload.image.format == PIXELS_PC16 &&
           upload.image.width == PAGE_SIDE && upload.image.height == PAGE_SIDE;
}

static bool has_sound_table(struct span bank, size_t at, struct upload *first)
{
    const uint32_t offset = upload_offset(bank, 0);
    const size_t lead = offset == BANK_PIXELS ? 0 : at - ENVELOPE_BYTES;
    struct error ignored;
    return span_u32(bank, span_u32(bank, BANK_TOTAL)) == 0 && offset == lead + BANK_PIXELS &&
           upload_read(bank, 0, lead, first, &ignored) && first->kind != UPLOAD_UNKNOWN;
}

static struct bank_hit examine(struct span group, size_t at)
{
    const struct span bank = span_from(group, at);
    const uint32_t total = span_u32(bank, BANK_TOTAL);
    const uint32_t count = span_u16(bank, BANK_COUNT);
    if (!count || count > LIMIT_PICTURES)
        return (struct bank_hit){0};
    const bool has_size = total == BANK_PIXELS + count * PLAIN_TRACK_PAGE ||
                          total == BANK_PIXELS + count * MIPPED_TRACK_PAGE;
    struct bank_hit hit = {at, upload_table_end(bank), has_size ? EVIDENCE_SIZE : EVIDENCE_NONE,
                           false};
    struct upload first;
    if (!upload_table_fits(bank))
        return hit;
    if (has_sound_table(bank, at, &first)) {
        hit.evidence = has_size ? EVIDENCE_SIZE_AND_TABLE : EVIDENCE_TABLE;
        hit.is_psx = first.kind != UPLOAD_PAGE;
    } else if (has_size && (is_track_page(bank, 0) || is_track_page(bank, count - 1))) {
        hit.evidence = EVIDENCE_SIZE_AND_PAGES;
    }
    return hit;
}

/* A size word just before a bank can lead to the same table, so the inner hit wins that tie. */
static bool displaces(const struct bank_hit *inner, const struct bank_hit *outer, struct span group)
{
    const bool shares_table = inner->at + span_u32(group, inner->at + BANK_TOTAL) ==
                              outer->at + span_u32(group, outer->at + BANK_TOTAL);
    return inner->evidence > outer->evidence ||
           (inner->evidence == outer->evidence && shares_table);
}

/* Every PC track bank has the size identity. If only a bare header has it, that is the bank, with
 * its table cut off or overwritten, and a lesser PC bank must not be served in its place. */
static bool explains_group(const struct bank_hits *hits)
{
    for (size_t i = 0; i < hits->count; i++)
        if (hits->items[i].is_psx || hits->items[i].evidence > EVIDENCE_TABLE)
            return true;
    return false;
}

struct bank_hits bank_search(struct arena *arena, struct span group)
{
    struct bank_hits hits = {0};
    struct bank_hit bare = {0};
    for (size_t at = ENVELOPE_BYTES; at < group.size; at++) {
        const struct bank_hit hit = examine(group, at);
        if (hit.evidence == EVIDENCE_NONE)
            continue;
        struct bank_hit *last = hits.count ? &hits.items[hits.count - 1] : NULL;
        if (last && at < last->at + last->size) {
            if (displaces(&hit, last, group))
                *last = hit;
        } else if (hit.evidence != EVIDENCE_SIZE) {
            *ARENA_PUSH(arena, hits.items, hits.count) = hit;
        } else if (bare.evidence == EVIDENCE_NONE) {
            bare = hit;
        }
        /* Nothing displaces it, so its megabytes of pixels need not be searched. */
        if (hit.evidence == EVIDENCE_SIZE_AND_TABLE)
            at += (size_t)hit.size - 1;
    }
    if (bare.evidence != EVIDENCE_NONE && !explains_group(&hits)) {
        hits = (struct bank_hits){0};
        *ARENA_PUSH(arena, hits.items, hits.count) = bare;
    }
    return hits;
}
