/* Debian has no library for these codes. */
#include "archive/disc/sector_codes.h"

#include <pthread.h>

#define EDC_POLYNOMIAL 0xD8018001U

enum { EDC_STEP = 16, EDC_BYTES = 4 };
enum { ADDRESS_AND_MODE = 4, MODE1_SPARE = 8 };
/* From the address on, a sector is rows of 16-bit words. P protects the columns, and adds two rows.
 * Q protects the diagonals of all those rows. */
enum { COLUMNS = 43, ROW_BYTES = 2 * COLUMNS, P_ROWS = 24, Q_ROWS = 26 };
enum { P_AT = P_ROWS * ROW_BYTES, Q_AT = Q_ROWS * ROW_BYTES, DIAGONALS_BYTES = 2 * Q_ROWS };
/* In the field of 256 elements, less the polynomial's highest term. */
enum { FIELD_POLYNOMIAL = 0x1D, ONE_THIRD = 0xF4 };

typedef uint8_t lanes __attribute__((vector_size(16)));

/* The checksum of each byte, when as many zeros follow it as the first index says. */
static uint32_t edc_tables[EDC_STEP][256];

static void fill_edc_tables(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t edc = byte;
        for (size_t zeros = 0; zeros < EDC_STEP; zeros++) {
            for (int bit = 0; bit < 8; bit++)
                edc = edc >> 1 ^ (edc & 1 ? EDC_POLYNOMIAL : 0);
            edc_tables[zeros][byte] = edc;
        }
    }
}

static uint32_t edc_of_word(uint32_t word, size_t zeros)
{
    return edc_tables[zeros + 3][word & 0xFF] ^ edc_tables[zeros + 2][word >> 8 & 0xFF] ^
           edc_tables[zeros + 1][word >> 16 & 0xFF] ^ edc_tables[zeros][word >> 24];
}

uint32_t sector_edc(uint32_t so_far, struct span bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_edc_tables);
    size_t at = 0;
    for (; bytes.size - at >= EDC_STEP; at += EDC_STEP) {
        const uint8_t *next = bytes.data + at;
        so_far = edc_of_word(load_u32(next + 12), 0) ^ edc_of_word(load_u32(next + 8), 4) ^
                 edc_of_word(load_u32(next + 4), 8) ^ edc_of_word(load_u32(next) ^ so_far, 12);
    }
    for (; at < bytes.size; at++)
        so_far = so_far >> 8 ^ edc_tables[0][(so_far ^ bytes.data[at]) & 0xFF];
    return so_far;
}

static lanes doubled(lanes value)
{
    return (value + value) ^ ((lanes)(value > 0x7F) & FIELD_POLYNOMIAL);
}

static lanes third_of(lanes value)
{
    lanes product = {0};
    for (int bit = 7; bit >= 0; bit--)
        product = ONE_THIRD >> bit & 1 ? doubled(product) ^ value : doubled(product);
    return product;
}

/* Two rows of Reed-Solomon parity for the columns of `count` rows of `width` bytes. */
static void protect_columns(const uint8_t *rows, size_t count, size_t width, uint8_t *parity)
{
    for (size_t next = 0; next < width; next += sizeof(lanes)) {
        const size_t column = min_size(next, width - sizeof(lanes));
        lanes sum = {0}, weighted = {0};
        for (size_t row = 0; row < count; row++) {
            lanes value;
            memcpy(&value, rows + row * width + column, sizeof value);
            sum ^= value;
            weighted = doubled(weighted ^ value);
        }
        const lanes first = third_of(doubled(weighted) ^ sum), second = first ^ sum;
        memcpy(parity + column, &first, sizeof first);
        memcpy(parity + width + column, &second, sizeof second);
    }
}

static void protect_diagonals(uint8_t *rows)
{
    /* With the rows repeated, no diagonal wraps around. */
    uint16_t repeated[2 * Q_ROWS][COLUMNS], upright[COLUMNS][Q_ROWS];
    memcpy(repeated, rows, Q_AT);
    memcpy(repeated + Q_ROWS, rows, Q_AT);
    for (size_t column = 0; column < COLUMNS; column++)
        for (size_t diagonal = 0; diagonal < Q_ROWS; diagonal++)
            upright[column][diagonal] = repeated[column % Q_ROWS + diagonal][column];
    protect_columns((const uint8_t *)upright, COLUMNS, DIAGONALS_BYTES, rows + Q_AT);
}

static void set_sync(uint8_t *sector)
{
    memcpy(sector, SECTOR_SYNC, sizeof SECTOR_SYNC - 1);
}

void sector_set_parity(uint8_t sector[SECTOR_RAW])
{
    uint8_t *const rows = sector + SECTOR_ADDRESS_AT;
    uint8_t header[ADDRESS_AND_MODE];
    memcpy(header, rows, sizeof header);
    /* Mode 2 leaves its header out, so that a sector can move. */
    if (sector[SECTOR_MODE_AT] == 2)
        memset(rows, 0, sizeof header);
    protect_columns(rows, P_ROWS, ROW_BYTES, rows + P_AT);
    protect_diagonals(rows);
    memcpy(rows, header, sizeof header);
    set_sync(sector);
}

void sector_complete(uint8_t sector[SECTOR_RAW], enum sector_kind form)
{
    const size_t start = form == SECTOR_MODE1 ? 0 : SECTOR_HEADER;
    const size_t end =
        SECTOR_HEADER + (form == SECTOR_MODE1   ? SECTOR_DATA
                         : form == SECTOR_FORM1 ? SECTOR_SUBHEADER + SECTOR_DATA
                                                : SECTOR_SUBHEADER + SECTOR_FORM2_DATA);
    set_sync(sector);
    sector[SECTOR_MODE_AT] = form == SECTOR_MODE1 ? 1 : 2;
    store_u32(sector + end, sector_edc(0, (struct span){sector + start, end - start}));
    if (form == SECTOR_MODE1)
        memset(sector + end + EDC_BYTES, 0, MODE1_SPARE);
    if (form != SECTOR_FORM2)
        sector_set_parity(sector);
}
