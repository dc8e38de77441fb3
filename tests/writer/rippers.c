#include "writer/rippers.h"

#include "writer/sectors.h"

#include <string.h>

enum { RAW = 2352, SUBCHANNELS = 96, PREGAP = 150 };

static int length_of(const struct rip *rip, int index)
{
    return (int)(rip->tracks[index].sectors.size / RAW);
}

static bool is_first(const struct rip *rip, int index)
{
    return index == 0 || rip->tracks[index].opens_session;
}

/* The index after the last track of that one's session. */
static int session_end(const struct rip *rip, int index)
{
    do
        index++;
    while (index < rip->count && !is_first(rip, index));
    return index;
}

int rip_address(const struct rip *rip, int index)
{
    int address = 0;
    int between = 6750 + 4500 + PREGAP;
    for (int i = 1; i <= index; i++) {
        address += length_of(rip, i - 1) + (is_first(rip, i) ? between : rip->tracks[i].gap);
        between = is_first(rip, i) ? 2250 + 4500 + PREGAP : between;
    }
    return address;
}

static int lead_out(const struct rip *rip, int index)
{
    const int last = session_end(rip, index) - 1;
    return rip_address(rip, last) + length_of(rip, last);
}

static int bcd(int value)
{
    return value / 10 * 16 + value % 10;
}

static void put_time(struct bytes *out, int address, bool is_bcd)
{
    const int time = address + PREGAP;
    const int parts[] = {time / 4500, time / 75 % 60, time % 75};
    for (size_t i = 0; i < LENGTH_OF(parts); i++)
        put8(out, is_bcd ? bcd(parts[i]) : parts[i]);
}

static int main_size(const struct rip *rip, int index)
{
    return rip->tracks[index].is_audio ? RAW : rip->data_size;
}

static int stored_size(const struct rip *rip, int index)
{
    return main_size(rip, index) + (rip->has_subchannels ? SUBCHANNELS : 0);
}

/* With `gap` sectors of noise before it. Returns where its INDEX 01 is. */
static uint32_t put_track(struct bytes *out, const struct rip *rip, int index, int gap, bool swaps)
{
    const struct rip_track *track = &rip->tracks[index];
    const size_t size = (size_t)main_size(rip, index);
    struct rng rng = {7};
    put_bytes(out, rng_bytes(&rng, (size_t)gap * (size_t)stored_size(rip, index)));
    const uint32_t start = (uint32_t)out->size;
    for (int i = 0; i < length_of(rip, index); i++) {
        const uint8_t *raw = track->sectors.data + (size_t)i * RAW;
        const uint32_t at = put_data(out, raw + (size == RAW ? 0 : size == 2048 ? 24 : 16), size);
        struct bytes time = {0};
        put_time(&time, rip_address(rip, index) + i, true);
        if (!track->is_audio && size == RAW)
            memcpy(out->data + at + 12, time.data, time.size);
        for (size_t k = 0; swaps && track->is_audio && k < size; k++)
            out->data[at + k] = raw[k ^ 1];
        put_bytes(out, rng_bytes(&rng, (size_t)stored_size(rip, index) - size));
    }
    return start;
}

static int stored_gap(const struct rip *rip, int index)
{
    return rip->omits_gaps ? 0 : rip->tracks[index].gap;
}

static void put_ccd_entry(struct bytes *out, int number, int session, int point, bool is_audio,
                          int address)
{
    const int time = address + PREGAP;
    put_text(out, writer_format("[Entry %d]\r\nSession=%d\r\nPoint=0x%02x\r\nADR=0x01\r\n"
                                "Control=0x%02x\r\nTrackNo=0\r\nALBA=-150\r\nPMin=%d\r\nPSec=%d\r\n"
                                "PFrame=%d\r\nPLBA=%d\r\n",
                                number, session, point, is_audio ? 0 : 4, time / 4500,
                                time / 75 % 60, time % 75, address));
}

/* Now and then a sector gives the catalogue number and no position. */
static void put_subchannels(struct bytes *out, int track, int index, int count)
{
    for (int i = 0; i < count; i++) {
        const uint32_t at = put_zeros(out, SUBCHANNELS);
        set_number(out, at + 12, 4, i % 5 == 2 ? 2 : 1 | bcd(track) << 8 | index << 16);
    }
}

struct ripped write_ccd(const struct rip *rip)
{
    struct rip raw = *rip;
    raw.data_size = RAW;
    raw.has_subchannels = false;
    struct ripped out = {0};
    struct bytes tracks = {0};
    put_text(&out.sheet,
             writer_format("[CloneCD]\r\nVersion=%d\r\n[Disc]\r\nDataTracksScrambled=0\r\n",
                           rip->is_old ? 2 : 3));
    for (int i = 0, session = 0, entry = 0; i < rip->count; i++) {
        const struct rip_track *track = &rip->tracks[i];
        const int gap = stored_gap(rip, i);
        if (is_first(rip, i)) {
            put_ccd_entry(&out.sheet, entry++, ++session, 0xA1, true,
                          session_end(rip, i) * 4500 - PREGAP);
            put_ccd_entry(&out.sheet, entry++, session, 0xA2, true, lead_out(rip, i));
        }
        put_ccd_entry(&out.sheet, entry++, session, i + 1, track->is_audio, rip_address(rip, i));
        const int position = (int)put_track(&out.sectors, &raw, i, gap, false) / RAW;
        const int index1 = rip->omits_gaps ? position : rip_address(rip, i);
        put_subchannels(&out.subchannels, i + 1, 0, gap);
        put_subchannels(&out.subchannels, i + 1, 1, length_of(rip, i));
        put_text(&tracks,
                 writer_format("[TRACK %d]\r\nMODE=%d\r\n%sINDEX 1=%d\r\n", i + 1,
                               track->is_audio ? 0 : 2,
                               gap ? writer_format("INDEX 0=%d\r\n", index1 - gap) : "", index1));
    }
    if (!rip->is_old)
        put_bytes(&out.sheet, tracks);
    return out;
}

/* Returns where its block is. */
static uint32_t put_mds_track(struct ripped *out, const struct rip *rip, int index)
{
    struct bytes *sheet = &out->sheet;
    const bool is_audio = rip->tracks[index].is_audio;
    const uint32_t block = put8(sheet, is_audio ? 0xA9 : 0xEC);
    put8(sheet, rip->has_subchannels ? 8 : 0);
    put16(sheet, is_audio ? 0x10 : 0x14);
    put8(sheet, index + 1);
    put32(sheet, 0);
    put_time(sheet, rip_address(rip, index), false);
    put32(sheet, 0);
    put16(sheet, stored_size(rip, index));
    put_zeros(sheet, 0x12);
    put32(sheet, rip_address(rip, index));
    put32(sheet, put_track(&out->sectors, rip, index, stored_gap(rip, index), false));
    put32(sheet, 0);
    put32(sheet, 1);
    put_zeros(sheet, 0x1C);
    return block;
}

struct ripped write_mds(const struct rip *rip, const char *stored_name)
{
    struct ripped out = {.sheet = bytes_of_text("MEDIA DESCRIPTOR\1\3")};
    struct bytes *sheet = &out.sheet;
    uint32_t blocks[LENGTH_OF(rip->tracks)] = {0};
    int sessions = 0;
    for (int i = 0; i < rip->count; i++)
        sessions += is_first(rip, i);
    put_align(sheet, 0x58);
    set_number(sheet, 0x14, 2, sessions);
    uint32_t session = put_zeros(sheet, 0x18 * (size_t)sessions);
    set32(sheet, 0x50, session);
    for (int i = 0; i < rip->count; i++) {
        if (is_first(rip, i)) {
            const uint32_t facts = put_zeros(sheet, 3 * (size_t)0x50);
            for (uint32_t k = 0; k < 3; k++)
                set_number(sheet, facts + k * 0x50 + 4, 1, 0xA0 + k);
            set32(sheet, session, rip_address(rip, i) - PREGAP);
            set32(sheet, session + 4, lead_out(rip, i));
            set_number(sheet, session + 0x0A, 2, 3 + session_end(rip, i) - i + (3 << 8));
            set32(sheet, session + 0x14, facts);
            session += 0x18;
        }
        blocks[i] = put_mds_track(&out, rip, i);
    }
    for (int i = 0; i < rip->count; i++) {
        set32(sheet, blocks[i] + 0x0C,
              put32(sheet, is_first(rip, i) ? PREGAP : rip->tracks[i].gap));
        put32(sheet, length_of(rip, i));
    }
    const uint32_t names = put32(sheet, (int64_t)sheet->size + 16);
    put32(sheet, !rip->is_old);
    put_zeros(sheet, 8);
    for (size_t i = 0; i <= strlen(stored_name); i++)
        (rip->is_old ? put8 : put16)(sheet, (uint8_t)stored_name[i]);
    for (int i = 0; i < rip->count; i++)
        set32(sheet, blocks[i] + 0x34, names);
    return out;
}

struct ripped write_toc(const struct rip *rip, const char *stored_name)
{
    struct ripped out = {.sheet = bytes_of_text("CD_ROM_XA\n")};
    for (int i = 0; i < rip->count; i++) {
        const struct rip_track *track = &rip->tracks[i];
        const int gap = stored_gap(rip, i);
        const bool is_samples = track->is_audio && !rip->has_subchannels;
        const char *mode = track->is_audio          ? "AUDIO"
                           : rip->data_size == RAW  ? "MODE2_RAW"
                           : rip->data_size == 2048 ? "MODE2_FORM1"
                                                    : "MODE2_FORM_MIX";
        put_text(&out.sheet, writer_format("\n// Track %d\nTRACK %s%s\nNO COPY\n", i + 1, mode,
                                           rip->has_subchannels ? " RW_RAW" : ""));
        if (track->gap > gap)
            put_text(&out.sheet, writer_format("PREGAP %s\n", sheet_time((size_t)track->gap)));
        put_text(&out.sheet,
                 writer_format("%s \"%s\" #%zu %s%s\n", is_samples ? "FILE" : "DATAFILE",
                               stored_name, out.sectors.size, is_samples ? "0 " : "",
                               sheet_time((size_t)gap + track->sectors.size / RAW)));
        if (gap)
            put_text(&out.sheet, writer_format("START %s\n", sheet_time((size_t)gap)));
        put_track(&out.sectors, rip, i, gap, true);
    }
    return out;
}

static void put_chunk(struct bytes *out, const char *name, struct bytes content)
{
    put_text(out, name);
    put_big(out, 4, content.size);
    put_bytes(out, content);
}

static int nrg_mode(const struct rip *rip, int index)
{
    if (rip->tracks[index].is_audio)
        return rip->has_subchannels ? 0x10 : 7;
    return rip->has_subchannels ? 0x11 : rip->data_size == RAW ? 6 : rip->data_size == 2048 ? 2 : 3;
}

static void put_cue(struct bytes *out, const struct rip *rip, int track, int index, int address)
{
    put_big(out, 4, (uint32_t)(0x01000000 | track << 16 | index << 8));
    if (!rip->is_old) {
        put_big(out, 4, (uint32_t)address);
        return;
    }
    put8(out, 0);
    put_time(out, address, true);
}

static void put_disc_at_once(struct bytes *out, struct bytes *chunks, const struct rip *rip,
                             int first)
{
    const size_t width = rip->is_old ? 4 : 8;
    struct bytes cues = {0};
    struct bytes table = {0};
    put_zeros(&table, 20);
    put8(&table, first + 1);
    put8(&table, session_end(rip, first));
    put_cue(&cues, rip, 0, 0, rip_address(rip, first) - PREGAP);
    for (int i = first; i < session_end(rip, first); i++) {
        const int gap = i == first ? PREGAP : rip->tracks[i].gap;
        put_cue(&cues, rip, bcd(i + 1), 0, rip_address(rip, i) - gap);
        put_cue(&cues, rip, bcd(i + 1), 1, rip_address(rip, i));
        put_zeros(&table, 12);
        put_big(&table, 2, (uint16_t)stored_size(rip, i));
        put_big(&table, 4, (uint32_t)nrg_mode(rip, i) << 24 | 1);
        put_big(&table, width, out->size);
        put_big(&table, width, put_track(out, rip, i, rip->omits_gaps ? 0 : gap, false));
        put_big(&table, width, out->size);
    }
    put_cue(&cues, rip, 0xAA, 1, lead_out(rip, first));
    put_chunk(chunks, rip->is_old ? "CUES" : "CUEX", cues);
    put_chunk(chunks, rip->is_old ? "DAOI" : "DAOX", table);
}

static void put_track_at_once(struct bytes *out, struct bytes *chunks, const struct rip *rip,
                              int first)
{
    const size_t width = rip->is_old ? 4 : 8;
    struct bytes table = {0};
    for (int i = first; i < session_end(rip, first); i++) {
        const uint32_t start = put_track(out, rip, i, 0, false);
        put_big(&table, width, start);
        put_big(&table, width, out->size - start);
        put_big(&table, 4, (uint32_t)nrg_mode(rip, i));
        put_big(&table, 4, (uint32_t)(rip_address(rip, i) - (i - first) * PREGAP));
        put_big(&table, width, 0);
    }
    put_chunk(chunks, rip->is_old ? "ETNF" : "ETN2", table);
}

struct bytes write_nrg(const struct rip *rip, bool is_track_at_once)
{
    struct bytes out = {0};
    struct bytes chunks = {0};
    for (int i = 0; i < rip->count; i = session_end(rip, i))
        (is_track_at_once ? put_track_at_once : put_disc_at_once)(&out, &chunks, rip, i);
    put_chunk(&chunks, "MTYP", bytes_of("\0\0\0\1", 4));
    put_chunk(&chunks, "END!", (struct bytes){0});
    const uint32_t start = put_bytes(&out, chunks);
    put_text(&out, rip->is_old ? "NERO" : "NER5");
    put_big(&out, rip->is_old ? 4 : 8, start);
    return out;
}
