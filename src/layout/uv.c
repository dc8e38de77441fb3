#include "layout/uv.h"

enum { SAMPLED_FACES = 300, PAGE = 256 };
static const uint8_t longest_step = 4;

static const double least_margin = 0.03;
/* UVs may wrap, so lying inside the rectangle is only usual. */
static const double least_inside = 0.6;

struct uvs uv_read(struct span bytes, uint64_t at, uint32_t step, size_t count)
{
    struct uvs uvs = {.count = count};
    for (size_t i = 0; i < count; i++, at += step) {
        uvs.u[i] = span_u8(bytes, at);
        uvs.v[i] = span_u8(bytes, at + 1);
    }
    return uvs;
}

static int32_t extent(const int32_t *values, size_t count)
{
    int32_t low = values[0];
    int32_t high = values[0];
    for (size_t i = 1; i < count; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    return high - low;
}

/* An offset that wraps past the page's edge is a negative one,
 * where that keeps the face together. */
static void localise_axis(int32_t *values, size_t count, uint32_t start, uint32_t size,
                          enum uv_origin origin)
{
    const int32_t corner = (int32_t)(start % PAGE);
    int32_t wrapped[4];
    bool inside = true;
    for (size_t i = 0; i < count; i++) {
        wrapped[i] = (origin == UV_IN_PAGE ? values[i] : (corner + values[i]) % PAGE) - corner;
        inside &= values[i] <= (int32_t)size;
    }
    if (origin == UV_IN_PAGE || (!inside && extent(wrapped, count) <= extent(values, count)))
        memcpy(values, wrapped, count * sizeof *values);
}

struct uvs uv_localise(struct uvs stored, struct rectangle rectangle, enum uv_origin origin)
{
    localise_axis(stored.u, stored.count, rectangle.x, rectangle.width, origin);
    localise_axis(stored.v, stored.count, rectangle.y, rectangle.height, origin);
    return stored;
}

bool uv_is_inside(const struct uvs *local, struct rectangle rectangle)
{
    /* A UV on the far edge is as usual as one on the last texel. */
    for (size_t i = 0; i < local->count; i++)
        if ((uint32_t)local->u[i] > rectangle.width || (uint32_t)local->v[i] > rectangle.height)
            return false;
    return rectangle.width != 0;
}

static int32_t double_area(const struct uvs *uvs, size_t a, size_t b, size_t c)
{
    return (uvs->u[b] - uvs->u[a]) * (uvs->v[c] - uvs->v[a]) -
           (uvs->v[b] - uvs->v[a]) * (uvs->u[c] - uvs->u[a]);
}

double uv_fit(const struct uvs *local, struct rectangle rectangle)
{
    if (!uv_is_inside(local, rectangle))
        return 0;
    const double first = double_area(local, 0, 1, 2);
    const double second = local->count == 4 ? double_area(local, 2, 1, 3) : first;
    if (first == 0 || second == 0)
        return 0;
    /* A quad whose halves turn opposite ways is crossed, which few real ones are. */
    const double area = (fabs(first) + fabs(second)) / 2;
    return (first * second > 0 ? 1 : 0.8) + 0.5 * area / rectangle.width / rectangle.height;
}

uint32_t field_mask(struct field field)
{
    return field.offset < 32 ? ((1U << field.width) - 1) << field.offset : 0;
}

uint32_t spread_mask(struct spread spread, size_t count)
{
    uint32_t mask = 0;
    for (size_t i = 0; i < count; i++)
        mask |= field_mask((struct field){.offset = (uint16_t)(spread.offset + i * spread.step),
                                          .width = spread.width});
    return mask;
}

bool uv_of_face(const struct solver *solver, const struct uv_layout *layout,
                const struct rectangles *rectangles, uint32_t face, uint32_t descriptor,
                size_t corners, uint32_t *material, struct uvs *local)
{
    *material = solver_read(solver, layout->in_descriptor ? descriptor : face, layout->material);
    if (!layout->uvs.width || *material >= rectangles->count || !rectangles->items[*material].width)
        return false;
    *local = uv_localise(
        uv_read(solver->bytes, (uint64_t)face + layout->uvs.offset, layout->uvs.step, corners),
        rectangles->items[*material], layout->origin);
    return true;
}

struct search {
    struct solver *solver;
    const struct uv_question *question;
    const struct rectangles *rectangles;
    uint32_t faces[SAMPLED_FACES], descriptors[SAMPLED_FACES];
    uint32_t materials[SAMPLED_FACES]; /* under the field being tried */
    size_t count;
    uint32_t lowest, highest; /* of those that are usable */
    uint32_t constant;        /* a bit for each byte that is the same in every face */
    struct ballot ballot;
    struct uv_layout best;
};

static struct rectangle rectangle_of(const struct search *search, size_t face)
{
    const uint32_t material = search->materials[face % search->count];
    return material < search->rectangles->count ? search->rectangles->items[material]
                                                : (struct rectangle){0};
}

static bool read_materials(struct search *search, const struct uv_layout *layout)
{
    size_t usable = 0;
    search->lowest = UINT32_MAX;
    search->highest = 0;
    solver_spend(search->solver, search->count);
    for (size_t i = 0; i < search->count; i++) {
        const uint32_t material = solver_read(
            search->solver, layout->in_descriptor ? search->descriptors[i] : search->faces[i],
            layout->material);
        search->materials[i] = material;
        if (!rectangle_of(search, i).width)
            continue;
        usable++;
        search->lowest = material < search->lowest ? material : search->lowest;
        search->highest = material > search->highest ? material : search->highest;
    }
    return mostly(usable, search->count);
}

/* Whether the material field is borne out, beyond being in range,
 * which zeros and flags also are. */
static bool is_borne_out(const struct search *search, double fit, double chance_fit, size_t inside)
{
    if (search->rectangles->count == 1)
        return true;
    if (search->lowest == search->highest)
        return search->highest != 0 && fit > 1.4;
    /* Any two of the three signs. */
    const bool reaches_far = 2 * ((size_t)search->highest + 1) > search->rectangles->count;
    return (fit > chance_fit + 0.15) + mostly(inside, search->count) + reaches_far >= 2;
}

static void try_layout(struct search *search, const struct uv_layout *layout)
{
    double fit = 0;
    double chance_fit = 0;
    size_t inside = 0;
    uint64_t digest = 0;
    solver_spend(search->solver, 2 * search->count);
    for (size_t i = 0; i < search->count; i++) {
        const struct uvs stored =
            uv_read(search->solver->bytes, (uint64_t)search->faces[i] + layout->uvs.offset,
                    layout->uvs.step, search->question->corners);
        const struct rectangle own = rectangle_of(search, i);
        const struct rectangle other = rectangle_of(search, i + search->count / 3 + 1);
        const struct uvs local = uv_localise(stored, own, layout->origin);
        const struct uvs misplaced = uv_localise(stored, other, layout->origin);
        const double own_fit = uv_fit(&local, own);
        fit += own_fit / (double)search->count;
        chance_fit += uv_fit(&misplaced, other) / (double)search->count;
        inside += own_fit > 0;
        if (share(i + 1 - inside, search->count) > 1 - least_inside)
            return;
        digest = digest_add(digest, search->materials[i]);
        for (size_t k = 0; k < local.count; k++)
            digest =
                digest_add(digest, (uint64_t)(uint32_t)local.u[k] << 32 | (uint32_t)local.v[k]);
    }
    if (!is_borne_out(search, fit, chance_fit, inside))
        return;
    /* Padding makes a fine corner at (0, 0). Among equal fits, the field that reaches furthest
     * wins. */
    const double variety =
        spread_mask(layout->uvs, search->question->corners) & search->constant ? 0.7 : 1;
    const double reach = share((size_t)search->highest + 1, search->rectangles->count);
    if (ballot_offer(&search->ballot, variety * (fit + 0.2 * reach), digest))
        search->best = *layout;
}

static void try_material(struct search *search, struct uv_layout layout)
{
    const struct uv_question *question = search->question;
    const uint32_t own = field_mask(layout.material);
    if (own & (layout.in_descriptor ? question->descriptor_taken : question->taken) ||
        !read_materials(search, &layout))
        return;
    const uint32_t taken = question->taken | (layout.in_descriptor ? 0 : own);
    for (uint8_t step = 2; step <= longest_step; step++) {
        for (uint8_t offset = 0;
             offset + (question->corners - 1) * step + 2 <= question->faces.stride; offset++) {
            layout.uvs = (struct spread){offset, step, 2};
            if (spread_mask(layout.uvs, question->corners) & taken)
                continue;
            layout.origin = UV_IN_RECTANGLE;
            try_layout(search, &layout);
            layout.origin = UV_IN_PAGE;
            if (!question->origin_is_stated)
                try_layout(search, &layout);
        }
    }
}

bool uv_solve(struct solver *solver, const struct uv_question *question,
              const struct rectangles *rectangles, struct uv_layout *layout, struct error *why)
{
    struct search *search = ARENA_NEW(solver->scratch, struct search, 1);
    *search = (struct search){
        .solver = solver, .question = question, .rectangles = rectangles, .constant = UINT32_MAX};
    search->count = min_size(question->faces.count, SAMPLED_FACES);
    for (size_t i = 0; i < search->count; i++) {
        const size_t face = i * question->faces.count / search->count;
        search->faces[i] = question->faces.at[face];
        search->descriptors[i] = question->descriptors ? question->descriptors[face] : 0;
        for (uint32_t k = 0; k < question->faces.stride; k++)
            if (span_u8(solver->bytes, search->faces[i] + k) !=
                span_u8(solver->bytes, search->faces[0] + k))
                search->constant &= ~(1U << k);
    }
    for (size_t in_descriptor = 0;
         search->count && in_descriptor <= (question->descriptors != NULL); in_descriptor++) {
        const uint32_t stride =
            in_descriptor ? question->descriptor_stride : question->faces.stride;
        for (uint8_t width = 2; width >= 1; width--)
            for (uint32_t offset = 0; offset + width <= stride; offset += width)
                try_material(search, (struct uv_layout){
                                         .material = {.offset = (uint16_t)offset, .width = width},
                                         .in_descriptor = in_descriptor});
    }
    *layout = (struct uv_layout){0};
    if (!ballot_decide(&search->ballot, least_margin,
                       arena_format(solver->scratch, "the UVs and material of %s", question->name),
                       why))
        return false;
    *layout = search->best;
    layout->margin = ballot_margin(&search->ballot);
    return true;
}

void uv_report(struct solver *solver, const char *name, const struct uv_layout *layout)
{
    struct arena *scratch = solver->scratch;
    solver_found(solver, arena_format(scratch, "%s.uvs", name),
                 (struct field){.offset = layout->uvs.offset, .width = 1},
                 arena_format(scratch, "step %u, from the %s", layout->uvs.step,
                              layout->origin == UV_IN_PAGE ? "page" : "rectangle"),
                 layout->margin);
    solver_found(solver, arena_format(scratch, "%s.material", name), layout->material,
                 layout->in_descriptor ? "in the descriptor" : NULL, layout->margin);
}
