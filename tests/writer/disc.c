/* ISO 9660 with one level of folders. It has no path tables, which edenfs does not read. */
#include "writer/archives.h"

#include <string.h>

enum { DATA = 2048, MODE2 = 2336, SUBHEADER = 8, FIRST_DESCRIPTOR = 16, FOLDER_SECTORS = 4 };

struct disc {
    struct bytes sectors; /* of MODE2 bytes each */
    const struct stored_file *files;
    uint32_t *starts;
    int count;
};

static uint32_t put_sectors(struct disc *disc, struct bytes data)
{
    const uint32_t first = (uint32_t)(disc->sectors.size / MODE2);
    for (size_t at = 0; at < data.size; at += DATA) {
        put_data(&disc->sectors, (const uint8_t[]){0, 0, 8, 0, 0, 0, 8, 0}, SUBHEADER);
        put_data(&disc->sectors, data.data + at, data.size - at < DATA ? data.size - at : DATA);
        put_align(&disc->sectors, MODE2);
    }
    return first;
}

static void put_record(struct bytes *folder, struct bytes name, uint32_t sector, size_t size,
                       bool is_folder, bool is_form2)
{
    struct bytes record = {0};
    put16(&record, 0);
    put32(&record, sector);
    put32(&record, __builtin_bswap32(sector));
    put32(&record, (int64_t)size);
    put32(&record, __builtin_bswap32((uint32_t)size));
    put_zeros(&record, 7);
    put8(&record, is_folder ? 2 : 0);
    put_zeros(&record, 6);
    put8(&record, (int64_t)name.size);
    put_bytes(&record, name);
    put_align(&record, 2);
    put_data(
        &record,
        (const uint8_t[]){0, 0, 0, 0, is_form2 ? 0x35 : 0x0D, 0x55, 'X', 'A', 0, 0, 0, 0, 0, 0},
        14);
    record.data[0] = (uint8_t)record.size;
    if (folder->size % DATA + record.size > DATA)
        put_align(folder, DATA);
    put_bytes(folder, record);
}

/* Names are CP1252. The primary volume has them in upper case, and Joliet as they are. */
static struct bytes encode_name(const char *name, bool joliet)
{
    struct bytes out = {0};
    for (; *name; name++) {
        if (joliet)
            put8(&out, 0);
        put8(&out, !joliet && *name >= 'a' && *name <= 'z' ? *name - 32 : *name);
    }
    return out;
}

static uint32_t put_folder(struct disc *disc, const char *prefix, bool joliet)
{
    struct bytes records = {0};
    const char *last_folder = "";
    put_record(&records, bytes_of("\0", 1), 0, 0, true, false);
    put_record(&records, bytes_of("\1", 1), 0, 0, true, false);
    for (int i = 0; i < disc->count; i++) {
        const struct stored_file *file = &disc->files[i];
        if (strncmp(file->path, prefix, strlen(prefix)) != 0)
            continue;
        const char *name = file->path + strlen(prefix);
        const char *folder = writer_format("%.*s", (int)strcspn(name, "/"), name);
        if (!strchr(name, '/'))
            put_record(&records, encode_name(writer_format("%s;1", name), joliet), disc->starts[i],
                       file->is_form2 ? file->bytes.size / MODE2 * DATA : file->bytes.size, false,
                       file->is_form2);
        else if (strcmp(folder, last_folder) != 0)
            put_record(&records, encode_name(folder, joliet),
                       put_folder(disc, writer_format("%s%s/", prefix, folder), joliet),
                       (size_t)FOLDER_SECTORS * DATA, true, false);
        last_folder = folder;
    }
    put_align(&records, (size_t)FOLDER_SECTORS * DATA);
    return put_sectors(disc, records);
}

static void set_descriptor(struct disc *disc, size_t number, uint8_t type, uint32_t root)
{
    uint8_t *descriptor = disc->sectors.data + (FIRST_DESCRIPTOR + number) * MODE2 + SUBHEADER;
    struct bytes record = {0};
    put_record(&record, bytes_of("\0", 1), root, (size_t)FOLDER_SECTORS * DATA, true, false);
    memcpy(descriptor, (const uint8_t[]){type, 'C', 'D', '0', '0', '1', 1}, 7);
    memcpy(descriptor + 88, (const uint8_t[]){'%', '/', 'E'}, type == 2 ? 3 : 0);
    memcpy(descriptor + 156, record.data, 34);
}

struct bytes make_sectors_raw(struct bytes sectors)
{
    struct bytes out = {0};
    for (size_t at = 0; at < sectors.size; at += MODE2) {
        put_data(&out, "\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\2\0\2", 16);
        put_data(&out, sectors.data + at, MODE2);
    }
    return out;
}

struct bytes write_disc(const struct stored_file *files, int count, enum disc_form form,
                        bool joliet)
{
    struct disc disc = {.files = files, .starts = NEW(uint32_t, count), .count = count};
    /* The folders come before the files, as on a real disc, so a first pass finds their size. */
    for (int pass = 0; pass < 2; pass++) {
        disc.sectors.size = 0;
        put_zeros(&disc.sectors, (FIRST_DESCRIPTOR + 3) * (size_t)MODE2);
        set_descriptor(&disc, 0, 1, put_folder(&disc, "", false));
        set_descriptor(&disc, 1, joliet ? 2 : 255, joliet ? put_folder(&disc, "", true) : 0);
        set_descriptor(&disc, 2, 255, 0);
        for (int i = 0; i < count; i++)
            disc.starts[i] = files[i].is_form2 ? put_bytes(&disc.sectors, files[i].bytes) / MODE2
                                               : put_sectors(&disc, files[i].bytes);
    }
    if (form == DISC_MODE2 || form == DISC_MODE2_2336)
        return form == DISC_MODE2 ? make_sectors_raw(disc.sectors) : disc.sectors;
    struct bytes out = {0};
    for (size_t at = 0; at < disc.sectors.size; at += MODE2) {
        put_data(&out, "\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\2\0\1",
                 form == DISC_MODE1 ? 16 : 0);
        put_data(&out, disc.sectors.data + at + SUBHEADER, DATA);
        put_zeros(&out, form == DISC_MODE1 ? 288 : 0);
    }
    return out;
}
