#include "asset/face_alpha.h"

#include "base/limits.h"

enum { BAND_ROWS = 8, MOST_MEMO_BITS = 13 };

/* In texels. A face that ends on the edge of its picture does not use the one next to it. */
#define GRAZE (1.0 / 64)

/* Where one texture is not opaque. */
struct alpha_map {
    uint32_t width, height;
    size_t stride;          /* in words */
    uint64_t *rows, *bands; /* a band has the marks of BAND_ROWS rows, for passing over them */
    enum alpha most;
    uint32_t materials[ALPHA_BLENDED + 1]; /* NO_INDEX until a face needs it */
};

/* Inclusive, and not yet wrapped into the texture. */
struct range {
    int64_t first, last;
};

struct texel_point {
    double x, y;
};

/* Faces share their UVs all over a scene, so each answer is kept until another takes its slot. */
struct memo {
    uint64_t uvs[3];
    uint32_t work;    /* 0 in an empty slot */
    uint16_t texture; /* a scene has fewer than it has materials */
    uint8_t alpha;
};

static enum alpha alpha_of_marks(uint64_t marks)
{
    return marks & MARKS_TRANSLUCENT ? ALPHA_BLENDED : marks ? ALPHA_CUT_OUT : ALPHA_NONE;
}

static struct alpha_map map_texture(struct arena *scratch, const struct image *image)
{
    struct alpha_map map = {image->width, image->height, image->width / MARKS_A_WORD + 1,
                            .materials = {NO_INDEX, NO_INDEX, NO_INDEX}};
    map.rows = ARENA_NEW(scratch, uint64_t, map.stride * map.height);
    map.most = alpha_of_marks(image_mark_alpha(image, map.rows, map.stride));
    if (map.most == ALPHA_NONE)
        return map;
    map.bands = ARENA_NEW(scratch, uint64_t, map.stride * (map.height / BAND_ROWS + 1));
    for (size_t y = 0; y < map.height; y++)
        for (size_t i = 0; i < map.stride; i++)
            map.bands[y / BAND_ROWS * map.stride + i] |= map.rows[y * map.stride + i];
    return map;
}

static int64_t round_down(double value)
{
    const int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
}

/* A face with next to no extent may be sampled on either side of an edge. */
static struct range texels_between(double a, double b, double c)
{
    const double low = a < b ? (a < c ? a : c) : (b < c ? b : c);
    const double high = a > b ? (a > c ? a : c) : (b > c ? b : c);
    const double inset = high - low > 16 * GRAZE ? GRAZE : -GRAZE;
    return (struct range){round_down(low + inset), round_down(high - inset)};
}

static uint32_t wrap_texel(int64_t place, uint32_t size)
{
    return (uint32_t)(place >= 0 && place < size ? place : (place % size + size) % size);
}

static uint64_t marks_within(const uint64_t *row, uint32_t first, uint32_t last)
{
    uint64_t marks = 0;
    uint64_t wanted = UINT64_MAX << 2 * (first % MARKS_A_WORD);
    for (size_t i = first / MARKS_A_WORD; i < last / MARKS_A_WORD; i++, wanted = UINT64_MAX)
        marks |= row[i] & wanted;
    wanted &= UINT64_MAX >> 2 * (MARKS_A_WORD - 1 - last % MARKS_A_WORD);
    return marks | (row[last / MARKS_A_WORD] & wanted);
}

/* Columns within the texture. They go round its edge if the first is the greater. */
struct wrapped {
    uint32_t first, last;
};

static struct wrapped wrap_columns(struct range columns, uint32_t width)
{
    if (columns.last - columns.first >= width)
        return (struct wrapped){0, width - 1};
    return (struct wrapped){wrap_texel(columns.first, width), wrap_texel(columns.last, width)};
}

static inline enum alpha alpha_of_span(const uint64_t *row, uint32_t width, struct wrapped span)
{
    return alpha_of_marks(span.first <= span.last ? marks_within(row, span.first, span.last)
                                                  : marks_within(row, span.first, width - 1) |
                                                        marks_within(row, 0, span.last));
}

/* The part of `columns` that the triangle touches in one row. */
static struct range columns_in_row(const struct texel_point p[3], int64_t row, struct range columns)
{
    struct range touched = {columns.last, columns.first};
    for (size_t i = 0; i < 3; i++) {
        const struct texel_point from = p[i];
        const struct texel_point to = p[(i + 1) % 3];
        for (size_t end = 0; end < 2; end++) {
            const struct texel_point tip = end ? to : from;
            const double top = (double)row - GRAZE;
            const double bottom = (double)row + 1 + GRAZE;
            if ((from.y < top && to.y < top) || (from.y > bottom && to.y > bottom))
                break;
            const double y = tip.y < top ? top : tip.y > bottom ? bottom : tip.y;
            const double x =
                y == tip.y ? tip.x : from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            const struct range near = {round_down(x - GRAZE), round_down(x + GRAZE)};
            touched.first = near.first < touched.first ? near.first : touched.first;
            touched.last = near.last > touched.last ? near.last : touched.last;
        }
    }
    return (struct range){touched.first > columns.first ? touched.first : columns.first,
                          touched.last < columns.last ? touched.last : columns.last};
}

static enum alpha alpha_of_face(const struct alpha_map *map, const struct texel_point p[3],
                                size_t *work)
{
    const struct range columns = texels_between(p[0].x, p[1].x, p[2].x);
    const struct range rows = texels_between(p[0].y, p[1].y, p[2].y);
    /* A face over which the texture repeats counts as its bounding box. */
    const bool repeats = rows.last - rows.first > map->height;
    const int64_t last_row = repeats ? rows.first + map->height : rows.last;
    const struct wrapped box = wrap_columns(columns, map->width);
    enum alpha found = ALPHA_NONE;
    for (int64_t row = rows.first; row <= last_row && found < map->most;) {
        const size_t y = wrap_texel(row, map->height);
        *work += map->width / PAGE_SIDE + 1;
        if (alpha_of_span(map->bands + y / BAND_ROWS * map->stride, map->width, box) <= found) {
            row += (int64_t)min_size(BAND_ROWS - y % BAND_ROWS, map->height - y);
            continue;
        }
        const uint64_t *marks = map->rows + y * map->stride;
        if (alpha_of_span(marks, map->width, box) > found) {
            const enum alpha alpha = alpha_of_span(
                marks, map->width,
                repeats ? box : wrap_columns(columns_in_row(p, row, columns), map->width));
            found = alpha > found ? alpha : found;
        }
        row++;
    }
    return found;
}

static uint32_t material_with_alpha(struct scene_builder *builder, struct alpha_map *map,
                                    uint32_t opaque, enum alpha alpha)
{
    if (map->materials[alpha] == NO_INDEX) {
        struct material material = builder->draft.materials[opaque];
        material.alpha = alpha;
        material.name = arena_format(builder->scratch, "%s_%s", material.name,
                                     alpha == ALPHA_BLENDED ? "blended" : "cut_out");
        map->materials[alpha] = builder_material(builder, material);
    }
    return map->materials[alpha];
}

static uint64_t uv_bits(const struct corner *corner)
{
    uint64_t bits = 0;
    memcpy(&bits, (const float[]){corner->u, corner->v}, sizeof bits);
    return bits;
}

static const struct memo *recall(struct memo *memos, unsigned bits, const struct alpha_map *map,
                                 const struct scene *draft, const struct triangle *triangle)
{
    const uint32_t texture = draft->materials[triangle->material].texture;
    const uint64_t a = uv_bits(&draft->corners[triangle->corners[0]]);
    const uint64_t b = uv_bits(&draft->corners[triangle->corners[1]]);
    const uint64_t c = uv_bits(&draft->corners[triangle->corners[2]]);
    const uint64_t hash =
        (a + texture) * 0x9E3779B97F4A7C15U + b * 0xC2B2AE3D27D4EB4FU + c * 0x165667B19E3779F9U;
    struct memo *memo = &memos[hash >> (64 - bits)];
    if (memo->uvs[0] == a && memo->uvs[1] == b && memo->uvs[2] == c && memo->texture == texture &&
        memo->work)
        return memo;
    struct texel_point points[3];
    size_t work = 0;
    for (size_t k = 0; k < 3; k++) {
        const struct corner *corner = &draft->corners[triangle->corners[k]];
        points[k] =
            (struct texel_point){(double)corner->u * map->width, (double)corner->v * map->height};
    }
    const enum alpha alpha = alpha_of_face(map, points, &work);
    *memo = (struct memo){{a, b, c},
                          (uint32_t)min_size(work, LIMIT_ALPHA_ROWS + 1),
                          (uint16_t)texture,
                          (uint8_t)alpha};
    return memo;
}

void face_alpha_settle(struct scene_builder *builder)
{
    struct scene *draft = &builder->draft;
    struct alpha_map *maps = ARENA_NEW(builder->scratch, struct alpha_map, draft->texture_count);
    unsigned bits = 1;
    while (bits < MOST_MEMO_BITS && (size_t)2 << bits < draft->triangle_count)
        bits++;
    struct memo *memos = ARENA_NEW(builder->scratch, struct memo, (size_t)1 << bits);
    size_t work = 0;
    for (size_t i = 0; i < draft->texture_count; i++)
        maps[i] = map_texture(builder->scratch, &draft->textures[i].image);
    for (size_t i = 0; i < draft->triangle_count; i++) {
        struct triangle *triangle = &draft->triangles[i];
        const uint32_t texture = draft->materials[triangle->material].texture;
        if (texture == NO_INDEX || maps[texture].most == ALPHA_NONE)
            continue;
        struct alpha_map *map = &maps[texture];
        const struct memo *memo = recall(memos, bits, map, draft, triangle);
        work += memo->work;
        if (memo->alpha != ALPHA_NONE)
            triangle->material = material_with_alpha(builder, map, triangle->material, memo->alpha);
        if (work > LIMIT_ALPHA_ROWS)
            arena_over_limit(builder->scratch, "rows of texels searched for transparency",
                             LIMIT_ALPHA_ROWS);
    }
}
