#include "archive/disc/unread.h"

#include "archive/disc/ripped.h"

#include <stdlib.h>

#define MAGIC(text) .magic = (text), .magic_size = sizeof(text) - 1
#define TO_CUE(tool) "convert it to a cue sheet and bin with " tool
#define UNPACK(tool) "unpack it first, with " tool

enum { UIF_FOOTER_BYTES = 64 };

struct format {
    const char *name, *way_out;
    const char *magic; /* at the start */
    size_t magic_size;
    bool (*confirm)(struct ends ends); /* where that is not enough */
};

/* A count of tracks, then the first one's row: number 1, address 0, kind, sector size and file. */
static bool is_gdi(struct ends ends)
{
    char text[64] = {0};
    if (!ripped_text_starts_with(ends.head, "0123456789"))
        return false;
    memcpy(text, ends.head.data, min_size(ends.head.size, sizeof text - 1));
    char *rest = text + strspn(text, "\xEF\xBB\xBF");
    const unsigned long count = strtoul(rest, &rest, 10);
    const bool ends_row = strspn(rest, " \t\r\n") > strspn(rest, " \t");
    unsigned long row[4];
    for (size_t i = 0; i < COUNT_OF(row); i++)
        row[i] = strtoul(rest, &rest, 10);
    return count >= 1 && count <= MOST_TRACKS && ends_row && row[0] == 1 && row[1] == 0 &&
           row[2] == 4 && (row[3] == SECTOR_RAW || row[3] == SECTOR_DATA);
}

/* A version and an offset end it. They are few bytes, so it must also start with a blank pregap. */
static bool is_cdi(struct ends ends)
{
    static const uint8_t blank[SECTOR_DATA - SECTOR_HEADER - SECTOR_SUBHEADER];
    const uint32_t version = span_u32(ends.tail, ends.tail.size - 8);
    return version >= 0x80000004 && version <= 0x80000006 &&
           span_u32(ends.tail, ends.tail.size - 4) &&
           span_matches(ends.head, SECTOR_HEADER + SECTOR_SUBHEADER, blank, sizeof blank);
}

static bool is_uif(struct ends ends)
{
    return span_matches(ends.tail, ends.tail.size - UIF_FOOTER_BYTES, "bbis", 4);
}

static bool is_later_mds(struct ends ends)
{
    return span_u8(ends.head, 16) >= 2;
}

/* The header's size, which some writers leave 0, and a block size of whole sectors. */
static bool has_cso_header(struct ends ends)
{
    const uint32_t size = span_u32(ends.head, 4);
    const uint32_t block = span_u32(ends.head, 16);
    return (size == 0 || size == 24) && block && block % SECTOR_DATA == 0;
}

static bool has_cdz_chunk(struct ends ends)
{
    return span_matches(ends.head, 4, "ZLIB", 4) || span_matches(ends.head, 16, "ZLIB", 4);
}

/* Three bytes are too few, so the flags, the level and the system must also be defined ones. */
static bool has_gzip_header(struct ends ends)
{
    const uint8_t system = span_u8(ends.head, 9);
    return ends.head.size >= 18 && span_u8(ends.head, 3) < 0x20 && span_u8(ends.head, 8) <= 4 &&
           (system <= 19 || system == 255);
}

static bool has_bzip2_block(struct ends ends)
{
    return span_matches(ends.head, 4, "1AY&SY", 6);
}

static bool is_ace(struct ends ends)
{
    return span_matches(ends.head, 7, "**ACE**", 7);
}

static const struct format formats[] = {
    {"a PSP package (PBP)", TO_CUE("PSXPackager"), MAGIC("\0PBP")},
    {"a Dreamcast GDI sheet", "open a PlayStation or PC edition of the game", .confirm = is_gdi},
    {"a DiscJuggler image (CDI)", "extract its tracks with cdirip", .confirm = is_cdi},
    {"a DAEMON Tools image (MDX, or MDS version 2)", TO_CUE("DAEMON Tools"),
     MAGIC("MEDIA DESCRIPTOR"), is_later_mds},
    {"a CSO image", UNPACK("maxcso --decompress"), MAGIC("CISO"), has_cso_header},
    {"a ZSO image", UNPACK("maxcso --decompress"), MAGIC("ZISO"), has_cso_header},
    {"an UltraISO image (ISZ)", UNPACK("UltraISO or isz2iso"), MAGIC("IsZ!")},
    {"a PowerISO image (DAA)", UNPACK("daa2iso"), MAGIC("DAA\0\0\0\0\0\0\0\0\0\0\0\0\0")},
    {"a gBurner image (GBI)", UNPACK("daa2iso"), MAGIC("GBI\0\0\0\0\0\0\0\0\0\0\0\0\0")},
    {"a MagicISO image (UIF)", UNPACK("uif2iso"), .confirm = is_uif},
    {"a BlindWrite image (BWT)", TO_CUE("Aaru"), MAGIC("BLINDWRITE TOC FILE")},
    {"a BlindWrite image (B5T or B6T)", TO_CUE("Aaru"), MAGIC("BWT5 STREAM SIGN")},
    {"a pSX image (CDZ)", UNPACK("cdztool"), MAGIC("CDZ"), has_cdz_chunk},
    {"a RAR archive", UNPACK("unrar x"), MAGIC("Rar!\x1A\x07")},
    {"an ACE archive", UNPACK("unace x"), .confirm = is_ace},
    {"a file packed with gzip", UNPACK("gzip -dk"), MAGIC("\x1F\x8B\x08"), has_gzip_header},
    {"a file packed with xz", UNPACK("xz -dk"), MAGIC("\3757zXZ\0")},
    {"a file packed with bzip2", UNPACK("bzip2 -dk"), MAGIC("BZh"), has_bzip2_block},
    {"a file packed with zstd", UNPACK("zstd -d"), MAGIC("\x28\xB5\x2F\xFD")},
};

static const struct format *find_format(struct ends ends)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++)
        if ((!format->magic || span_matches(ends.head, 0, format->magic, format->magic_size)) &&
            (!format->confirm || format->confirm(ends)))
            return format;
    return NULL;
}

bool unread_recognise(struct arena *arena, struct ends ends)
{
    (void)arena;
    return find_format(ends) != NULL;
}

bool unread_refuse(struct arena *arena, const struct placed *file, struct error *error)
{
    const uint64_t size = file->file->size;
    const size_t head = min_size(size, ENDS_HEAD_BYTES);
    const size_t tail = min_size(head, ENDS_TAIL_BYTES);
    struct ends ends = {0};
    if (!source_load(arena, file->file, 0, head, &ends.head, error))
        return false;
    /* The tail of a packed file is costly, so it is read only if the head does not tell. */
    if (!find_format(ends) && !source_load(arena, file->file, size - tail, tail, &ends.tail, error))
        return false;
    const struct format *format = find_format(ends);
    if (!format)
        return fail(error, CAUSE_CHANGED, "the file has changed since it was listed");
    return fail(error, CAUSE_FOREIGN, "%s is not read; %s", format->name, format->way_out);
}
