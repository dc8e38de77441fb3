/* Writes a disc as CloneCD, Alcohol, Nero and cdrdao store it. */
#ifndef WRITER_RIPPERS_H
#define WRITER_RIPPERS_H

#include "writer/bytes.h"

struct rip_track {
    struct bytes sectors; /* from INDEX 01 on: raw if they are data, little-endian if music */
    bool is_audio, opens_session;
    int gap; /* of a track that opens no session */
};

struct rip {
    struct rip_track tracks[8];
    int count;
    int data_size; /* of a stored sector of data: 2048, 2336 or 2352 */
    bool has_subchannels, omits_gaps;
    bool is_old; /* CCD version 2, Nero's 32-bit chunks, or 8-bit names in an MDS */
};

struct ripped {
    struct bytes sheet, sectors, subchannels;
};

/* Of the track's INDEX 01. */
int rip_address(const struct rip *rip, int index);

/* The sectors are always raw, and the subchannels apart. */
struct ripped write_ccd(const struct rip *rip);
struct ripped write_mds(const struct rip *rip, const char *stored_name);
struct ripped write_toc(const struct rip *rip, const char *stored_name);

/* Track-at-once never stores a gap, and needs each to be 150 sectors. */
struct bytes write_nrg(const struct rip *rip, bool is_track_at_once);

#endif
