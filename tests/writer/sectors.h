/* Gives raw sectors their addresses and error codes, and packs them as ECM. */
#ifndef WRITER_SECTORS_H
#define WRITER_SECTORS_H

#include "writer/bytes.h"

/* In place, by each sector's mode and submode. The first is sector 0 of a disc. */
void master_sectors(struct bytes raw);

/* As minutes, seconds and frames, such as "00:02:00". */
const char *sheet_time(size_t sectors);

/* Whether a raw sector's sync bytes and parity are those that its contents call for. */
bool has_right_parity(const uint8_t *sector);

/* As the ecm program does, it looks for sectors with right codes and keeps all else as it is. */
struct bytes write_ecm(struct bytes image);

#endif
