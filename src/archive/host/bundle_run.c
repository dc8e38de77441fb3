/*
 * A 7z is a row of blocks, each of which can be decoded only from its start. Whatever a decoder
 * passes is kept, so that reading files in any order takes one pass.
 */
#include "archive/host/bundle_run.h"

#include <libdeflate.h>
#include <stdlib.h>

/* Decoding this much costs about as much as finding out whether it can be left out. */
enum { SHORT_WAY_BYTES = 4 << 20 };
enum { MOST_TAKEN_SINGLY = 1000 };

bool packed_file_check(const struct packed_file *file, struct error *error)
{
    const struct error *problem = file->problem;
    if (problem)
        *error = *problem;
    return !problem;
}

bool packed_file_spoil(struct packed_file *file, struct error *error)
{
    if (error_is_transient(error))
        return false;
    if (file->problem)
        return true;
    struct error *kept = malloc(sizeof *kept);
    if (!kept)
        return fail_memory(error);
    *kept = *error;
    file->problem = kept;
    return true;
}

/* libarchive does not say which block a file is in, but shows it by the offset it asks for. */
static bool find_block(const struct run *run, size_t index, uint64_t *block, struct error *error)
{
    struct error refusal = {0};
    struct decoder *decoder = decoder_open(run->archive, NULL, &refusal);
    *block = 0;
    if (decoder && decoder_go_to(decoder, run->files[index].number, &refusal)) {
        decoder->refuses_input = true;
        decoder_read(decoder, 1, &refusal);
        *block = decoder->refused_at;
    }
    decoder_close(decoder);
    if (error_is_transient(&refusal))
        *error = refusal;
    return !error_is_transient(&refusal);
}

/* Moves `edge` towards file `index` until it is in the same block. Blocks by a method that is not
 * read all give offset 0, so their files are taken singly unless that would take too long. */
static bool find_block_edge(const struct run *run, size_t index, size_t *edge, struct error *error)
{
    uint64_t wanted = 0;
    if (*edge != index && !find_block(run, index, &wanted, error))
        return false;
    if (!wanted && run->count <= MOST_TAKEN_SINGLY)
        *edge = index;
    for (size_t inside = index; inside != *edge;) {
        const bool is_later = *edge > inside;
        const size_t middle = (inside + *edge + is_later) / 2;
        uint64_t block = 0;
        if (!find_block(run, middle, &block, error))
            return false;
        if (block == wanted)
            inside = middle;
        else
            *edge = is_later ? middle - 1 : middle + 1;
    }
    return true;
}

/* A failure in a file costs the rest of its block. */
static bool spoil_block(struct run *run, size_t index, struct error *error)
{
    size_t last = run->count - 1;
    if (error_is_transient(error) || !find_block_edge(run, index, &last, error))
        return false;
    for (struct packed_file *file = run->files + index; file <= run->files + last; file++) {
        if (!packed_file_spoil(file, error))
            return false;
        file->stops_decoder = true;
    }
    return true;
}

static bool is_barrier(const struct packed_file *file)
{
    return file->stops_decoder || file->entry->is_encrypted;
}

static uint64_t position_of(const struct run *run, const struct decoder *decoder)
{
    return run->files[decoder->index].before + decoder->produced;
}

/* The file from which to decode, given a decoder that has not passed `index`, or NULL. */
static bool choose_start(const struct run *run, const struct decoder *decoder, size_t index,
                         size_t *start, struct error *error)
{
    const size_t earliest = decoder ? decoder->index : 0;
    for (*start = index; *start > earliest; --*start)
        if (is_barrier(&run->files[*start - 1]))
            break;
    const uint64_t from =
        decoder && *start == earliest ? position_of(run, decoder) : run->files[*start].before;
    return run->files[index].before <= from + SHORT_WAY_BYTES ||
           find_block_edge(run, index, start, error);
}

static bool keep(struct packed_file *file, uint64_t at, struct span bytes, struct error *error)
{
    struct spill *spill = &file->run->unpacker->spill;
    if (at < file->ready || file->problem)
        return true;
    /* No place is 0, so that a range is reserved once even if its first write fails. */
    if (!file->place)
        file->place = spill_reserve(spill, file->source.size + 1) + 1;
    if (!spill_write(spill, file->place + at, bytes, error))
        return false;
    file->ready = at + bytes.size;
    return true;
}

/* Decodes one piece. A wrong CRC spoils its file, and is no failure of the decoder. */
static bool step(struct run *run, struct decoder *decoder, struct error *error)
{
    struct packed_file *file = &run->files[decoder->index];
    const bool is_zip = decoder->kind != DECODER_7Z;
    const uint64_t rest = file->source.size - decoder->produced;
    const struct span piece = {decoder->output, rest < DECODER_STEP ? (size_t)rest : DECODER_STEP};
    bool is_sound = decoder_go_to(decoder, is_zip ? 0 : file->number, error) &&
                    decoder_read(decoder, piece.size, error);
    if (is_sound && is_zip) {
        decoder->crc = libdeflate_crc32(decoder->crc, piece.data, piece.size);
        is_sound = piece.size < rest || decoder->crc == file->entry->crc || bundle_fail_crc(error);
    }
    if (is_sound ? !keep(file, decoder->produced, piece, error)
                 : error->cause != CAUSE_CRC || decoder->input_error.cause ||
                       !packed_file_spoil(file, error))
        return false;
    decoder->produced += piece.size;
    if (!is_sound || piece.size == rest) {
        decoder->index++;
        decoder->produced = 0;
    }
    return true;
}

/* Takes over the decoder. Fails only on a transient error: any other becomes a file's problem. */
static bool advance(struct packed_file *file, struct decoder *decoder, uint64_t end,
                    struct error *error)
{
    struct run *run = file->run;
    /* A decoder that had to start again goes as much further as it repeated, so that readers who
     * keep displacing each other's decoders still take linear time. */
    uint64_t repeated = 0;
    bool done = true;
    while (done && decoder->index < run->count) {
        const struct packed_file *current = &run->files[decoder->index];
        const uint64_t rest = current->source.size - decoder->produced;
        const uint64_t length = rest < DECODER_STEP ? rest : DECODER_STEP;
        if (file->ready < end && !file->problem)
            repeated += decoder->produced < current->ready ? length : 0;
        else if (repeated >= length && !is_barrier(current))
            repeated -= length;
        else
            break;
        done = step(run, decoder, error);
    }
    const size_t index = decoder->index;
    if (done && index < run->count)
        decoders_leave(&run->unpacker->idle, run, decoder);
    else
        decoder_close(decoder);
    return done || spoil_block(run, index, error) || file->ready >= end;
}

bool run_unpack(struct packed_file *file, uint64_t end, struct error *error)
{
    struct run *run = file->run;
    const size_t index = (size_t)(file - run->files);
    /* A second round comes only after a failure in an earlier block. */
    while (file->ready < end && !file->problem) {
        struct decoder *decoder = decoders_take(&run->unpacker->idle, run);
        size_t start = 0;
        const bool is_behind = decoder && decoder->index <= index;
        const bool is_chosen = choose_start(run, is_behind ? decoder : NULL, index, &start, error);
        if (!is_chosen || !is_behind || start != decoder->index) {
            decoder_close(decoder);
            if (!is_chosen)
                return false;
            decoders_make_way(&run->unpacker->idle, file->entry->kind);
            decoder = decoder_open(run->archive, file->entry, error);
            if (!decoder)
                return packed_file_spoil(file, error) && packed_file_check(file, error);
            decoder->index = start;
        }
        if (!advance(file, decoder, end, error))
            return false;
    }
    return packed_file_check(file, error);
}
