/* Rewrites a PAK's edited blocks, and then its descriptors and main checksum. */
#include "archive/eden/pak_checksum.h"
#include "repack/pak_block_rewrite.h"

#include <inttypes.h>
#include <stdlib.h>

struct header {
    uint8_t *bytes; /* with the descriptors */
    uint64_t leaders_growth;
    const char *leader_edit; /* an edit that made a leader grow */
};

static uint8_t *descriptor_of(const struct header *header, uint32_t block)
{
    return header->bytes + PAK_HEADER_SIZE + (size_t)block * PAK_DESCRIPTOR_SIZE;
}

/* As they lie in the file, which in a monobloc need not be by number. */
static int compare_places(const void *a, const void *b, void *context)
{
    const struct pak_block *blocks = context;
    const struct replacement *first = a;
    const struct replacement *second = b;
    const uint64_t first_offset = blocks[replaced_block(first)].offset;
    const uint64_t second_offset = blocks[replaced_block(second)].offset;
    if (first_offset != second_offset)
        return first_offset > second_offset ? 1 : -1;
    return (first->place > second->place) - (first->place < second->place);
}

static bool move_later_blocks(const struct pak_rewriting *job, const struct header *header,
                              const struct replacement *edit, uint64_t allocation,
                              struct error *error)
{
    const struct pak_block *grown = &job->pak->blocks[replaced_block(edit)];
    const uint64_t sectors = (allocation - grown->size) / PAK_SECTOR;
    for (uint32_t i = 0; sectors && i < job->pak->block_count; i++) {
        if (job->pak->blocks[i].offset <= grown->offset)
            continue;
        const uint64_t start = load_u32(descriptor_of(header, i)) + sectors;
        if (start > UINT32_MAX)
            return fail(error, CAUSE_EDIT,
                        "%s moves block %u past the last sector that %s can name", edit->name, i,
                        job->name);
        store_u32(descriptor_of(header, i), (uint32_t)start);
    }
    return true;
}

static bool store_size(uint8_t *field, uint64_t bytes, uint32_t unit, const char *edit,
                       const char *what, struct error *error)
{
    const uint64_t units = align_up(bytes, unit) / unit;
    store_u16(field, (uint32_t)units);
    return units <= UINT16_MAX ||
           fail(error, CAUSE_EDIT,
                "%s makes %s %" PRIu64 " bytes long, and this PAK can state only %u", edit, what,
                bytes, UINT16_MAX * unit);
}

static bool describe_block(const struct pak_rewriting *job, struct header *header,
                           const struct replacement *edit, struct block_sizes sizes,
                           struct error *error)
{
    const struct pak *pak = job->pak;
    const uint32_t old_leader = pak->blocks[replaced_block(edit)].leader_size;
    uint8_t *descriptor = descriptor_of(header, replaced_block(edit));
    if (pak->type & PAK_MONOBLOC)
        return move_later_blocks(job, header, edit, sizes.allocation, error);
    if (pak->leaders_apart && sizes.leader > old_leader) {
        header->leaders_growth += sizes.leader - old_leader;
        header->leader_edit = edit->name;
    }
    return store_size(descriptor, sizes.allocation, PAK_SECTOR, edit->name, "its block", error) &&
           store_size(descriptor + 2, sizes.leader, pak->type & PAK_PRELOADED ? 1 : PAK_SECTOR,
                      edit->name, "the leader of its block", error);
}

/* Leaders that lie apart grow into the padding before the first block, then by whole sectors. */
static bool pad_leaders(struct pak_rewriting *job, const struct header *header, struct error *error)
{
    const struct pak_block *last = &job->pak->blocks[job->pak->block_count - 1];
    const uint64_t old_end = last->leader_offset + last->leader_size;
    const uint64_t end = old_end + header->leaders_growth;
    if (old_end > job->pak->file->size)
        return fail(error, CAUSE_EDIT, "%s cannot grow, since %s is cut short among its leaders",
                    header->leader_edit, job->name);
    splices_add(job->arena, &job->head,
                (struct splice){old_end, align_up(old_end, PAK_SECTOR) - old_end, NULL,
                                align_up(end, PAK_SECTOR) - end});
    return true;
}

static bool rewrite_blocks(struct pak_rewriting *job, struct header *header,
                           const struct replacement *sorted, size_t count, struct error *error)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        const struct replacement *edit = &sorted[first];
        while (end < count && replaced_block(&sorted[end]) == replaced_block(edit))
            end++;
        struct block_sizes sizes;
        if (job->pak->blocks[replaced_block(edit)].offset < job->head.items[0].length)
            return fail(error, CAUSE_EDIT,
                        "%s cannot be replaced: its block overlaps the block table of %s",
                        edit->name, job->name);
        if (!pak_rewrite_block(job, edit, end - first, &sizes, error) ||
            !describe_block(job, header, edit, sizes, error))
            return false;
    }
    return !header->leaders_growth || pad_leaders(job, header, error);
}

/* The layout is told by evidence, of which an edit may have removed the last. */
static bool check_layout(const struct pak_rewriting *job, const struct source *result,
                         const char *edit, struct error *error)
{
    struct pak pak;
    const bool is_open = pak_open(job->arena, result, job->pak->ignore_crc, &pak, error);
    if (!is_open && error_is_transient(error))
        return false;
    return (is_open && pak.record_size == job->pak->record_size &&
            pak.leaders_apart == job->pak->leaders_apart) ||
           fail(error, CAUSE_EDIT, "%s leaves too little in %s to tell that it is a PAK", edit,
                job->name);
}

static bool renew_checksum(const struct pak_rewriting *job, const struct source *result,
                           uint8_t *field, struct error *error)
{
    struct pak_checksums sums;
    if (!pak_checksums(job->pak->file, &sums, error))
        return false;
    for (size_t i = 0; i < PAK_CHECKSUM_CANDIDATES; i++) {
        if (sums.candidates[i] != sums.stored)
            continue;
        if (!pak_checksums(result, &sums, error))
            return false;
        store_u32(field, sums.candidates[i]);
        return true;
    }
    report_note(job->report,
                "%s keeps its old main checksum, whose algorithm is unknown; the game may notice",
                job->name);
    return true;
}

bool pak_rewrite(struct arena *arena, const char *name, const struct pak *pak,
                 const struct replacement *replacements, size_t count, const struct source **out,
                 struct report *report, struct error *error)
{
    *out = pak->file;
    if (!count)
        return true;
    struct replacement *sorted = ARENA_COPY(arena, replacements, count);
    qsort_r(sorted, count, sizeof *sorted, compare_places, pak->blocks);
    const size_t size = PAK_HEADER_SIZE + (size_t)pak->block_count * PAK_DESCRIPTOR_SIZE;
    struct header header = {.bytes = ARENA_NEW(arena, uint8_t, size)};
    struct pak_rewriting job = {.arena = arena, .name = name, .pak = pak, .report = report};
    splices_add(
        arena, &job.head,
        (struct splice){0, size, source_of_span(arena, (struct span){header.bytes, size}), 0});
    if (!source_read(pak->file, 0, header.bytes, size, error) ||
        !rewrite_blocks(&job, &header, sorted, count, error))
        return false;
    for (size_t i = 0; i < job.body.count; i++)
        splices_add(arena, &job.head, job.body.items[i]);
    *out = source_splice(arena, pak->file, job.head.items, job.head.count);
    return check_layout(&job, *out, sorted->name, error) &&
           renew_checksum(&job, *out, header.bytes, error);
}
