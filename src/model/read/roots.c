#include "model/read/roots.h"

#include "model/materials.h"
#include "model/objects.h"
#include "model/read/formats.h"

enum { TYPE_CAR_LOW = 2, TYPE_CAR_HIGH = 5, TYPE_CAR_MEDIUM = 6 };
enum { LOWEST_VERSION = 0x10 };
enum { LONG_STRETCH = 512, SHORT_STRETCH = 32 };
enum { ENVELOPE_OBJECT = 2, ENVELOPE_GROUP = 16 };
/* Five PC track roots have this version, which the research did not decode. */
enum { UNDECODED_PC_VERSION = 0x27 };
/* Every described root of a track starts with this many pairs of a pointer and a count. */
enum { LEADING_PAIRS = 5, PAIRS_END = 4 + 8 * LEADING_PAIRS };

const struct model_format *const model_formats[MODEL_FORMATS] = {
    &pc_car_format,   &vr2_car_format,   &nfs5_car_format,
    &pc_track_format, &vr2_track_format, &nfs5_track_format};

static uint32_t stated_word(struct span root, const struct model_format *format, enum field field)
{
    return span_u32(root, place_of(&format->blank, field)->offset);
}

static size_t mappings_that_lead_on(struct span root, const struct model_format *format)
{
    const uint64_t at = stated_word(root, format, ROOT_MAPPINGS);
    const size_t count = min_size(stated_word(root, format, ROOT_MAPPING_COUNT), LIMIT_MATERIALS);
    size_t leading = 0;
    struct mapping mapping;
    for (size_t i = 0; i < count; i++)
        leading +=
            mapping_follow(root, at + i * record_size(&format->blank, RECORD_MAPPING), &mapping);
    return leading;
}

static const struct model_format *format_of(struct span root, bool long_records)
{
    const struct model_format *format = NULL;
    for (size_t i = 0; !format && i < MODEL_FORMATS; i++)
        if (model_formats[i]->is_track == (span_u16(root, ROOT_TYPE) == TYPE_TRACK) &&
            model_formats[i]->version ==
                (span_u16(root, ROOT_VERSION) & ~model_formats[i]->variant_bits))
            format = model_formats[i];
    if (format != &vr2_car_format)
        return format;
    /* The size of a car's mappings names the game. With one mapping or none, the archive does. */
    const size_t as_vr2 = mappings_that_lead_on(root, &vr2_car_format);
    const size_t as_nfs5 = mappings_that_lead_on(root, &nfs5_car_format);
    return (as_nfs5 == as_vr2 ? long_records : as_nfs5 > as_vr2) ? &nfs5_car_format : format;
}

bool roots_probe(struct probe *probe)
{
    static const enum kind kinds[] = {[TYPE_TRACK] = KIND_TRACK,
                                      [TYPE_CAR_LOW] = KIND_CAR_LOW,
                                      [TYPE_CAR_HIGH] = KIND_CAR_HIGH,
                                      [TYPE_CAR_MEDIUM] = KIND_CAR_MEDIUM};
    if (has_envelope(probe->head, 0, ENVELOPE_GROUP)) {
        /* V-Rally 2's PlayStation archives are told by their 16-byte records. */
        probe->kind = KIND_TRACK;
        probe->platform = PLATFORM_PC;
        /* NFS5's support resources have this envelope too, and can be too small for any scene. */
        return probe->source->size >= ENVELOPE_BYTES + PAIRS_END + VR2_OBJECT_BYTES;
    }
    const struct span root = span_from(probe->head, ENVELOPE_BYTES);
    const struct model_format *format = format_of(root, false);
    probe->kind =
        span_u16(root, ROOT_TYPE) < COUNT_OF(kinds) ? kinds[span_u16(root, ROOT_TYPE)] : KIND_DATA;
    probe->platform = !format                  ? PLATFORM_UNKNOWN
                      : format->game == VR2_PC ? PLATFORM_PC
                                               : PLATFORM_PSX;
    return has_envelope(probe->head, 0, ENVELOPE_OBJECT) && probe->kind != KIND_DATA;
}

static bool follows_envelope(struct span bytes, size_t at)
{
    /* The type, a count of one, a tag, and the size of the object. */
    return span_u32(bytes, at - 16) == ENVELOPE_OBJECT && span_u32(bytes, at - 12) == 1 &&
           span_u32(bytes, at - 8) == 0 && span_u32(bytes, at - 4) > ENVELOPE_BYTES;
}

static bool starts_with_pairs(struct span root)
{
    size_t filled = 0;
    for (uint32_t offset = 4; offset < PAIRS_END; offset += 8) {
        const uint32_t at = span_u32(root, offset);
        const uint32_t count = span_u32(root, offset + 4);
        if (count &&
            (at < PAIRS_END || at % 4 || count > LIMIT_RECORDS || !span_holds(root, at, count, 4)))
            return false;
        filled += count != 0;
    }
    return 2 * filled > LEADING_PAIRS;
}

/* Whether a word of the root leads to an object. NFS5's roots always follow an envelope. */
static bool leads_to_objects(struct span root, const struct model_format *format)
{
    if (format->game == VR2_PC)
        return stated_word(root, format, ROOT_OBJECT_COUNT) &&
               object_is_sound(root, VR2_PC, stated_word(root, format, ROOT_OBJECTS));
    for (uint32_t offset = 4; offset < record_size(&format->blank, RECORD_ROOT); offset += 4)
        if (span_u32(root, offset) > offset &&
            object_is_sound(root, VR2_PSX, span_u32(root, offset)))
            return format->game == VR2_PSX;
    return false;
}

static void add_root(struct roots *roots, struct root root)
{
    roots->has_more = roots->count == LIMIT_SCENES;
    if (roots->has_more)
        return;
    if (roots->count)
        roots->items[roots->count - 1].extent -= root.bytes.size;
    root.extent = root.bytes.size;
    roots->items[roots->count++] = root;
}

/* TYPE_TRACK, then a version from LOWEST_VERSION to 0x1FF other than 0x100. It works on bytes and
 * has no branch, so that the compiler can test many places at a time. */
static uint8_t starts_like_track(const uint8_t *at)
{
    const uint8_t lowest = at[3] ? 1 : LOWEST_VERSION;
    const uint8_t strays = (uint8_t)((at[0] ^ TYPE_TRACK) | at[1] | (at[3] & 0xFE));
    return (strays == 0) & (at[2] >= lowest);
}

/* Passes over whole stretches of this length that hold no such place. */
static inline size_t skip_stretches(struct span bytes, size_t at, size_t length)
{
    for (; at + length + 3 <= bytes.size; at += length) {
        uint8_t any = 0;
        for (size_t i = 0; i < length; i++)
            any |= starts_like_track(bytes.data + at + i);
        if (any)
            break;
    }
    return at;
}

/* The first such place from `at` on, or else the size. */
static size_t next_candidate(struct span bytes, size_t at)
{
    at = skip_stretches(bytes, skip_stretches(bytes, at, LONG_STRETCH), SHORT_STRETCH);
    for (; at + 4 <= bytes.size; at++)
        if (bytes.data[at] == TYPE_TRACK && starts_like_track(bytes.data + at))
            return at;
    return bytes.size;
}

/* A root's first four bytes also occur in descriptors, so each hit must be borne out. */
static void scan_for_roots(struct span bytes, struct roots *roots)
{
    struct root doubtful = {0};
    for (size_t at = next_candidate(bytes, ENVELOPE_BYTES); at < bytes.size && !roots->has_more;
         at = next_candidate(bytes, at + 1)) {
        const uint32_t version = span_u16(bytes, at + ROOT_VERSION);
        const struct span rest = span_from(bytes, at);
        const struct root root = {.format = format_of(rest, false), .bytes = rest};
        if (follows_envelope(bytes, at) || (root.format && leads_to_objects(rest, root.format)) ||
            (version == UNDECODED_PC_VERSION && starts_with_pairs(rest)))
            add_root(roots, root);
        else if (!doubtful.bytes.size && starts_with_pairs(rest))
            doubtful = root;
    }
    if (!roots->count && doubtful.bytes.size)
        add_root(roots, doubtful);
}

struct roots roots_find(struct span bytes, bool long_records)
{
    struct roots roots = {0};
    const struct span first = span_from(bytes, ENVELOPE_BYTES);
    if (has_envelope(bytes, 0, ENVELOPE_OBJECT))
        add_root(&roots, (struct root){.format = format_of(first, long_records), .bytes = first});
    else
        scan_for_roots(bytes, &roots);
    return roots;
}

struct roots roots_of(const struct block_view *block, uint32_t index, struct span bytes)
{
    atomic_uint *lone_at = block->note(block, index);
    const struct span rest = span_from(bytes, atomic_load(lone_at));
    struct roots roots = {0};
    if (rest.size < bytes.size) {
        add_root(&roots,
                 (struct root){.format = format_of(rest, block->long_records), .bytes = rest});
        return roots;
    }
    roots = roots_find(bytes, block->long_records);
    if (roots.count == 1)
        atomic_store(lone_at, (unsigned)(bytes.size - roots.items[0].bytes.size));
    return roots;
}
