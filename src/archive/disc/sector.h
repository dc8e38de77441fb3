/* CD-ROM sectors, as discs, XA files and movies store them. */
#ifndef ARCHIVE_DISC_SECTOR_H
#define ARCHIVE_DISC_SECTOR_H

#include "base/span.h"

enum {
    SECTOR_RAW = 2352,       /* sync, address and mode, then the rest */
    SECTOR_MODE2 = 2336,     /* from the subheader on */
    SECTOR_DATA = 2048,      /* user data alone */
    SECTOR_SUBCHANNELS = 96, /* which some images store after each sector */
    SECTOR_WITH_SUBCHANNELS = SECTOR_RAW + SECTOR_SUBCHANNELS,
    SECTOR_HEADER = SECTOR_RAW - SECTOR_MODE2,
    SECTOR_ADDRESS_AT = 12,
    SECTOR_MODE_AT = 15,
    SECTOR_SUBHEADER = 8,  /* file, channel, submode and coding, twice */
    SECTOR_SUBMODE_AT = 2, /* in the subheader */
    SECTOR_FORM2_DATA = 2324,
    SECTORS_A_SECOND = 75,
};

enum {
    SUBMODE_END_OF_RECORD = 1,
    SUBMODE_VIDEO = 2,
    SUBMODE_AUDIO = 4,
    SUBMODE_DATA = 8,
    SUBMODE_FORM2 = 0x20,
    SUBMODE_REAL_TIME = 0x40,
    SUBMODE_END_OF_FILE = 0x80
};

#define SECTOR_SYNC "\x00\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x00"

static inline bool sector_has_sync(struct span sector)
{
    return span_matches(sector, 0, SECTOR_SYNC, sizeof SECTOR_SYNC - 1);
}

#endif
