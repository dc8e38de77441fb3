#include "writer/sectors.h"

#include <string.h>

enum { RAW = 2352, HEADER = 16, MODE2 = RAW - HEADER, SYNC = 12, LEAD_IN = 150 };
enum ecm_type { PLAIN, MODE1, FORM1, FORM2 };

static const uint8_t sync[SYNC] = {0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0};

static uint32_t edc_of(const uint8_t *data, size_t size)
{
    static uint32_t table[256];
    for (uint32_t i = table[255] ? 256 : 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] / 2 ^ table[i] % 2 * 0xD8018001;
    }
    uint32_t edc = 0;
    for (size_t i = 0; i < size; i++)
        edc = table[(uint8_t)edc ^ data[i]] ^ edc >> 8;
    return edc;
}

static uint8_t twice(unsigned value)
{
    return (uint8_t)(value * 2 ^ (value >> 7) * 0x11D);
}

/* The remainder of a vector divided by (x + 1)(x + 2), which is x^2 + 3x + 2. */
static void set_remainder(const uint8_t *area, size_t size, size_t at, size_t step, size_t count,
                          uint8_t *first, uint8_t *second)
{
    uint8_t high = 0, low = 0;
    for (size_t i = 0; i < count; i++, at += step) {
        at -= at >= size ? size : 0;
        const uint8_t carry = area[at] ^ high;
        high = low ^ twice(carry) ^ carry;
        low = twice(carry);
    }
    *first = high;
    *second = low;
}

static void set_parity(uint8_t *sector)
{
    uint8_t area[RAW - SYNC];
    memcpy(area, sector + SYNC, sizeof area);
    memset(area, 0, sector[15] == 2 ? 4 : 0);
    for (size_t i = 0; i < 86; i++)
        set_remainder(area, 2064, i, 86, 24, &area[2064 + i], &area[2150 + i]);
    for (size_t i = 0; i < 52; i++)
        set_remainder(area, 2236, i / 2 * 86 + i % 2, 88, 43, &area[2236 + i], &area[2288 + i]);
    memcpy(sector + HEADER, area + 4, MODE2);
    memcpy(sector, sync, SYNC);
}

bool has_right_parity(const uint8_t *sector)
{
    uint8_t right[RAW];
    set_parity(memcpy(right, sector, RAW));
    return memcmp(right, sector, RAW) == 0;
}

static void set_codes(uint8_t *sector, enum ecm_type type)
{
    const size_t start = type == MODE1 ? 0 : HEADER;
    const size_t end = type == MODE1 ? 2064 : type == FORM1 ? 2072 : 2348;
    memcpy(sector, sync, SYNC);
    sector[15] = type == MODE1 ? 1 : 2;
    memset(sector + end, 0, RAW - end);
    set32(&(struct bytes){sector, RAW, RAW}, end, edc_of(sector + start, end - start));
    if (type != FORM2)
        set_parity(sector);
}

void master_sectors(struct bytes raw)
{
    for (size_t i = 0; i < raw.size / RAW; i++) {
        uint8_t *sector = raw.data + i * RAW;
        const size_t time[] = {(i + LEAD_IN) / 4500, (i + LEAD_IN) / 75 % 60, (i + LEAD_IN) % 75};
        for (size_t k = 0; k < LENGTH_OF(time); k++)
            sector[SYNC + k] = (uint8_t)(time[k] / 10 * 16 + time[k] % 10);
        set_codes(sector, sector[15] == 1 ? MODE1 : sector[18] & 0x20 ? FORM2 : FORM1);
    }
}

const char *sheet_time(size_t sectors)
{
    return writer_format("%02zu:%02zu:%02zu", sectors / 4500, sectors / 75 % 60, sectors % 75);
}

static size_t size_of(enum ecm_type type)
{
    return type == PLAIN ? 1 : type == MODE1 ? RAW : MODE2;
}

static bool is_sector(const uint8_t *data, size_t size, enum ecm_type type)
{
    const size_t length = size_of(type);
    if (size < length ||
        memcmp(data, type == MODE1 ? sync : data + 4, type == MODE1 ? SYNC : 4) != 0)
        return false;
    uint8_t right[RAW] = {0};
    memcpy(right + RAW - length, data, length);
    set_codes(right, type);
    return memcmp(right + RAW - length, data, length) == 0;
}

static enum ecm_type type_at(struct bytes image, size_t at)
{
    for (enum ecm_type type = MODE1; type <= FORM2; type++)
        if (is_sector(image.data + at, image.size - at, type))
            return type;
    return PLAIN;
}

static void put_run_head(struct bytes *out, enum ecm_type type, uint32_t count)
{
    for (uint64_t head = (uint64_t)(uint32_t)(count - 1) * 4 + type;; head /= 128) {
        put8(out, (int64_t)(head % 128) + (head >= 128 ? 128 : 0));
        if (head < 128)
            return;
    }
}

struct bytes write_ecm(struct bytes image)
{
    struct bytes out = bytes_of("ECM", 4);
    for (size_t at = 0; at < image.size;) {
        const enum ecm_type type = type_at(image, at);
        size_t end = at + size_of(type);
        while (end < image.size && type_at(image, end) == type)
            end += size_of(type);
        put_run_head(&out, type, (uint32_t)((end - at) / size_of(type)));
        for (; at < end; at += size_of(type)) {
            const uint8_t *next = image.data + at;
            if (type == PLAIN) {
                put8(&out, *next);
            } else if (type == MODE1) {
                put_data(&out, next + SYNC, 3);
                put_data(&out, next + HEADER, 2048);
            } else {
                put_data(&out, next + 4, type == FORM1 ? 2052 : 2328);
            }
        }
    }
    put_run_head(&out, PLAIN, 0);
    put32(&out, edc_of(image.data, image.size));
    return out;
}
