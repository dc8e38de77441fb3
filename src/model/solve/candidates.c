#include "model/solve/candidates.h"

/* The places of the other fields that are known. */
struct surroundings {
    const struct model_format *format;
    const struct layout *layout;
    struct place taken[FIELD_COUNT];
    size_t count;
};

struct listing {
    struct arena *arena;
    struct surroundings surroundings;
    struct candidates found;
};

static bool is_faces_of_type(enum field field)
{
    return field >= FACES_OF_TYPE && field < FACES_OF_TYPE + FACE_TYPES;
}

/* Several types may share one pointer, and triangles and quads one material in their descriptor. */
static bool may_share(enum field a, enum field b)
{
    return (is_faces_of_type(a) && is_faces_of_type(b)) ||
           (a == TRIANGLE_MATERIAL && b == QUAD_MATERIAL) ||
           (a == QUAD_MATERIAL && b == TRIANGLE_MATERIAL);
}

/* A number's upper bytes may be another field that is always zero, so only its first is its own. */
static struct place core_of(struct place place)
{
    place.width =
        place.form.shape == SHAPE_NUMBER ? (uint8_t)min_size(place.width, 1) : place.width;
    return place;
}

/* An end mark is a value that the record's own fields take, and so takes no room. */
static void find_surroundings(struct surroundings *found, const struct model_format *format,
                              const struct layout *layout, enum field field)
{
    _Static_assert(RECORD_KINDS <= 32, "a bit for each");
    uint32_t records = 0;
    for (const struct form *form = fields[field].forms; form->shape != SHAPE_END; form++)
        records |= 1U << form->record;
    found->format = format;
    found->layout = layout;
    found->count = 0;
    for (enum field other = NO_FIELD; other < FIELD_COUNT; other++) {
        const struct place *place = place_of(layout, other);
        if (place->form.record && records >> place->form.record & 1 && other != field &&
            place->form.shape != SHAPE_MARK && !may_share(field, other))
            found->taken[found->count++] = core_of(*place);
    }
}

static bool is_vacant(const struct surroundings *surroundings, const struct place *place)
{
    const enum record record = place->form.record;
    const uint32_t stated_from = surroundings->format->stated_bytes[record].from;
    const uint32_t stated_to = surroundings->format->stated_bytes[record].to;
    if (!record)
        return true;
    if (place_end(place) > record_size(surroundings->layout, record) ||
        (stated_to && place_covers(place, stated_from, stated_to - stated_from)))
        return false;
    for (size_t i = 0; place->form.shape != SHAPE_MARK && i < surroundings->count; i++)
        if (places_overlap(&surroundings->taken[i], place))
            return false;
    return true;
}

bool place_is_vacant(const struct model_format *format, const struct layout *layout,
                     enum field field, const struct place *place)
{
    struct surroundings surroundings;
    find_surroundings(&surroundings, format, layout, field);
    return is_vacant(&surroundings, place);
}

static void add(struct listing *listing, struct place place)
{
    if (is_vacant(&listing->surroundings, &place))
        *ARENA_PUSH(listing->arena, listing->found.places, listing->found.count) = place;
}

/* Pairs on even bytes, however far apart: a GPU packet has other words between them. */
static void add_even_uvs(struct listing *listing, struct place place, uint32_t corner,
                         uint32_t from)
{
    if (corner >= COUNT_OF(place.corners) || corner == shapes[place.form.shape].items) {
        place.offset = place.corners[0];
        add(listing, place);
        return;
    }
    for (uint32_t at = from; at < record_size(listing->surroundings.layout, place.form.record);
         at += 2) {
        place.corners[corner] = (uint8_t)at;
        add_even_uvs(listing, place, corner + 1, at + 2);
    }
}

static void add_uvs(struct listing *listing, struct form form)
{
    struct place place = {.form = form, .width = 1};
    add_even_uvs(listing, place, 0, 0);
    /* Byte indices before or between the pairs put them on odd bytes too. */
    for (uint32_t step = 2; step <= 4; step++) {
        for (uint32_t at = step != 3; at < record_size(listing->surroundings.layout, form.record);
             at += step == 3 ? 1 : 2) {
            for (uint32_t i = 0; i < shapes[form.shape].items; i++)
                place.corners[i] = (uint8_t)(at + i * step);
            place.offset = (uint16_t)at;
            add(listing, place);
        }
    }
}

static void add_aligned(struct listing *listing, struct form form)
{
    const struct shape_info *shape = &shapes[form.shape];
    const uint32_t size = record_size(listing->surroundings.layout, form.record);
    for (size_t w = 0; w < COUNT_OF(shape->widths) && shape->widths[w]; w++) {
        for (size_t s = 0; s < COUNT_OF(shape->steps) && (s == 0 || shape->steps[s]); s++) {
            struct place place = {.form = form, .width = shape->widths[w], .step = shape->steps[s]};
            for (; place.offset < size && place.step % place.width == 0;
                 place.offset += place.width)
                add(listing, place);
        }
    }
}

struct candidates candidates_of(struct arena *arena, const struct model_format *format,
                                const struct layout *layout, enum field field)
{
    const struct field_info *info = &fields[field];
    struct listing listing = {.arena = arena};
    find_surroundings(&listing.surroundings, format, layout, field);
    for (const struct form *form = info->forms; form->shape != SHAPE_END; form++) {
        if (!format_allows(format, *form))
            continue;
        if (form->shape == SHAPE_NOWHERE)
            add(&listing, (struct place){.form = *form});
        else if (form->shape == SHAPE_VALUE)
            for (uint16_t value = info->lowest; value <= info->highest; value += info->interval)
                add(&listing, (struct place){.form = *form, .value = value});
        else if (shape_is_uvs(form->shape))
            add_uvs(&listing, *form);
        else
            add_aligned(&listing, *form);
    }
    return listing.found;
}
