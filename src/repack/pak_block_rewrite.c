/* What follows a new sub-block moves by whole sectors, with its padding and any damage. */
#include "repack/pak_block_rewrite.h"

#include "archive/eden/lz77.h"
#include "repack/lz77_pack.h"

struct block_job {
    struct pak_rewriting *whole;
    const struct pak_block *block;
    struct pak_table table;
    uint64_t leader_size;
    int64_t shift; /* of what follows the sub-blocks replaced so far */
};

/*
 * The references call `overlap` the extra space for unpacking in place, nominally one window. They
 * do not say whether the window comes on top of the margin, or whether the stream is loaded in
 * whole sectors, which may cost two. The margin plus a window is enough either way.
 */
static void set_overlap(const struct pak_rewriting *job, const char *name, uint32_t margin,
                        struct pak_record *record)
{
    const uint32_t enough = (uint32_t)align_up(margin + LZ77_WINDOW, sizeof(uint32_t));
    record->overlap = enough > record->overlap ? enough : record->overlap;
    if (job->pak->record_size == PAK_SHORT_RECORD && job->pak->type & PAK_OVERLAPPED &&
        margin > LZ77_WINDOW)
        report_note(job->report,
                    "%s needs %u spare bytes to be unpacked in place, which %s has no field to "
                    "state; the game may allow only %d",
                    name, margin, job->name, LZ77_WINDOW);
}

static bool renew_record(const struct pak_rewriting *job, const struct replacement *replacement,
                         struct pak_record *record, struct error *error)
{
    if (record->problem)
        return fail(error, CAUSE_EDIT, "%s cannot be replaced: %s", replacement->name,
                    record->problem->text);
    if (!replacement_check_size(replacement, error))
        return false;
    record->stored = replacement->bytes;
    if (record->flags & PAK_PACKED) {
        struct packed packed;
        if (!replacement_pack(job->arena, replacement, &packed, error))
            return false;
        record->stored = source_of_span(job->arena, packed.stream);
        set_overlap(job, replacement->name, packed.margin, record);
    }
    record->stored_size = (uint32_t)record->stored->size;
    record->unpacked.size = replacement->bytes->size;
    return pak_crc(record->stored, &record->crc, error);
}

static bool lies_apart(const struct block_job *job, const struct pak_record *record)
{
    return job->whole->pak->leaders_apart && record->offset < job->block->offset;
}

/* A leader that lies apart keeps its room, so that the leaders and blocks after it stay. */
static void splice_apart(struct block_job *job, const struct pak_record *old,
                         const struct source *stored)
{
    const uint64_t room = job->block->leader_offset + job->block->leader_size - old->offset;
    const uint64_t written = max_size(old->stored_size, (size_t)stored->size);
    const uint64_t length = written < room ? written : room;
    splices_add(job->whole->arena, &job->whole->head,
                (struct splice){old->offset, length, stored, written - stored->size});
    job->leader_size += written - length;
}

/* A leader that covered the old bytes covers the new ones. Any other size is kept. */
static void resize_leader(struct block_job *job, const struct pak_record *old, uint64_t end,
                          int64_t shift)
{
    const uint64_t old_end = old->offset + old->stored_size;
    const uint64_t leader_end = job->block->offset + job->block->leader_size;
    const bool is_first = old == job->table.records;
    if (job->whole->pak->leaders_apart || leader_end < old_end ||
        (!is_first && leader_end == old->offset))
        return;
    if (leader_end != old_end && leader_end >= align_up(old_end, PAK_SECTOR))
        job->leader_size += (uint64_t)shift;
    else
        job->leader_size += end - leader_end;
}

static void splice_in_block(struct block_job *job, const struct pak_record *old,
                            const struct source *stored)
{
    const uint64_t old_end = old->offset + old->stored_size;
    const uint64_t end = old->offset + stored->size;
    const int64_t shift =
        (int64_t)align_up(end, PAK_SECTOR) - (int64_t)align_up(old_end, PAK_SECTOR);
    const uint64_t later_end = old_end > end ? old_end : end;
    const uint64_t old_stop = shift ? align_up(old_end, PAK_SECTOR) : later_end;
    const uint64_t stop = old_stop + (uint64_t)shift;
    splices_add(job->whole->arena, &job->whole->body,
                (struct splice){old->offset, old_stop - old->offset, stored, stop - end});
    resize_leader(job, old, end, shift);
    job->shift += shift;
}

/* Gives spare sectors to the end of the block, or takes them from there. */
static bool fit_allocation(const struct block_job *job, const char *name, uint64_t *allocation,
                           struct error *error)
{
    const struct pak_block *block = job->block;
    const uint64_t end = block->offset + block->size / PAK_SECTOR * PAK_SECTOR;
    uint64_t used = block->offset;
    for (uint32_t i = 0; i < job->table.count; i++) {
        const struct pak_record *record = &job->table.records[i];
        if (job->shift < 0 && record->stored->size < record->stored_size)
            return fail(error, CAUSE_EDIT,
                        "%s cannot shrink, since padding would stand for the bytes that sub-block "
                        "%u of its block lacks",
                        name, i);
        /* A damaged record may own more than it says, so then no sector is spare. */
        const uint64_t stop =
            record->problem ? end : align_up(record->offset + record->stored_size, PAK_SECTOR);
        used = stop > used ? stop : used;
    }
    const uint64_t spare = end > used ? end - used : 0;
    const uint64_t needed = job->shift > 0 ? (uint64_t)job->shift : 0;
    const uint64_t taken = needed < spare ? needed : spare;
    const uint64_t freed = needed - (uint64_t)job->shift;
    if (taken || freed)
        splices_add(job->whole->arena, &job->whole->body,
                    (struct splice){used, taken, NULL, freed});
    *allocation = block->size + needed - taken;
    return true;
}

bool pak_rewrite_block(struct pak_rewriting *job, const struct replacement *replacements,
                       size_t count, struct block_sizes *sizes, struct error *error)
{
    const struct pak *pak = job->pak;
    const struct pak_block *block = &pak->blocks[replaced_block(replacements)];
    struct block_job own = {job, block, {0}, block->leader_size, 0};
    if (!pak_read_table(job->arena, pak, replaced_block(replacements), &own.table, error))
        return false;
    const size_t records_size = (size_t)own.table.count * pak->record_size;
    uint8_t *records = ARENA_NEW(job->arena, uint8_t, records_size);
    for (size_t i = 0; i < own.table.count; i++)
        pak_store_record(&own.table.records[i], pak->record_size, records + i * pak->record_size);
    splices_add(job->arena, pak->leaders_apart ? &job->head : &job->body,
                (struct splice){block->leader_offset + PAK_COUNT_SIZE, records_size,
                                source_of_span(job->arena, (struct span){records, records_size}),
                                0});
    for (size_t i = 0; i < count; i++) {
        const size_t index = pak_place_sub_block(replacements[i].place);
        if (index >= own.table.count)
            return fail(error, CAUSE_CHANGED, "%s has changed since it was listed", job->name);
        const struct pak_record *old = &own.table.records[index];
        struct pak_record record = *old;
        if (!renew_record(job, &replacements[i], &record, error))
            return false;
        pak_store_record(&record, pak->record_size, records + index * pak->record_size);
        (lies_apart(&own, old) ? splice_apart : splice_in_block)(&own, old, record.stored);
    }
    sizes->leader = own.leader_size;
    return fit_allocation(&own, replacements->name, &sizes->allocation, error);
}
