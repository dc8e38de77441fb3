#include "model/strips.h"

enum {
    STRIPS_STREAM = 0,
    STRIPS_COUNT = 4,
    STRIPS_CORNERS = 6,
    STRIPS_FLAGS = 8,
    STRIPS_TEXTURE = 9
};
enum { FLAGS_PLAIN = 4, FIRST_AUXILIARY = 5, LAST_AUXILIARY = 11 };

struct strips strips_describe(const struct survey *survey, uint32_t descriptor)
{
    const struct span record = span_from(survey->bytes, descriptor);
    const uint8_t flags = span_u8(record, STRIPS_FLAGS);
    return (struct strips){
        .at = span_u32(record, STRIPS_STREAM),
        .count = span_u16(record, STRIPS_COUNT),
        .corners = span_u16(record, STRIPS_CORNERS),
        .texture = span_u8(record, STRIPS_TEXTURE),
        .is_textured =
            flags == 0 || flags == 2 || flags == 12 || (flags == 1 && survey->format->is_track),
        .is_plain = flags == FLAGS_PLAIN,
        .is_auxiliary = flags >= FIRST_AUXILIARY && flags <= LAST_AUXILIARY,
    };
}

bool strips_measure(const struct survey *survey, struct strips *strips)
{
    uint64_t at = strips->at;
    uint32_t found = 0;
    if (!at || !(strips->is_textured || strips->is_plain))
        return false;
    for (uint32_t i = 0; i < strips->count; i++) {
        const uint32_t corners = span_u16(survey->bytes, at);
        spend(survey, 1);
        if (!span_holds(survey->bytes, at + STRIP_HEADER, corners, strips_corner_bytes(strips)))
            return false;
        found += corners;
        strips->triangles += corners > 2 ? corners - 2 : 0;
        at += STRIP_HEADER + (uint64_t)corners * strips_corner_bytes(strips);
    }
    /* In a track, the sum is the evidence that this is a descriptor at all. */
    const bool is_sound = !survey->format->is_track || found == strips->corners;
    strips->bytes = (uint32_t)(at - strips->at);
    strips->corners = found;
    return is_sound;
}

struct face_list {
    struct face *faces;
    uint32_t count;
};

static uint32_t index_of_corner(void *context, struct span corner)
{
    (void)context;
    return span_u16(corner, CORNER_POSITION);
}

static void list_face(void *context, uint32_t a, uint32_t b, uint32_t c)
{
    struct face_list *list = context;
    if (a != b && a != c && b != c)
        list->faces[list->count++] =
            (struct face){{(uint16_t)a, (uint16_t)b, (uint16_t)c, (uint16_t)c}};
}

uint32_t strips_faces(const struct survey *survey, uint32_t descriptor, struct face *faces)
{
    const struct strips strips = strips_describe(survey, descriptor);
    struct face_list list = {faces, 0};
    strips_expand(survey->bytes, &strips, (struct expander){index_of_corner, list_face, &list});
    return list.count;
}
