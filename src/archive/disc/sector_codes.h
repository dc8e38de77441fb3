/* The error codes of data sectors, as ECMA-130 defines them: a checksum (EDC) and parity (ECC). */
#ifndef ARCHIVE_DISC_SECTOR_CODES_H
#define ARCHIVE_DISC_SECTOR_CODES_H

#include "archive/disc/sector.h"

enum sector_kind { SECTOR_MODE1, SECTOR_FORM1, SECTOR_FORM2 };

/* Continues a checksum, which starts at 0. */
uint32_t sector_edc(uint32_t so_far, struct span bytes);

/* Sets the sync bytes and the P and Q parity, for the mode that the sector's header names. */
void sector_set_parity(uint8_t sector[SECTOR_RAW]);

/* Given its address, any subheader and its user data, sets all the rest. */
void sector_complete(uint8_t sector[SECTOR_RAW], enum sector_kind form);

#endif
