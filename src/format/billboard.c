#include "format/billboard.h"

enum { SMALLEST_SIZE = 4, LARGEST_SIZE = 0x4000, FULL_TURN = 4096 };

static bool has_size(struct span bytes, uint64_t at)
{
    return span_u16(bytes, at) >= SMALLEST_SIZE && span_u16(bytes, at) < LARGEST_SIZE &&
           span_u16(bytes, at + 2) >= SMALLEST_SIZE && span_u16(bytes, at + 2) < LARGEST_SIZE;
}

bool billboard_solve(struct model_job *job, const struct records *records,
                     struct billboard_layout *layout, struct error *why)
{
    struct solver *solver = &job->solver;
    const struct uv_question question = {.name = "sprite", .faces = *records, .corners = 4};
    *why = job->materials.why;
    if (!job->materials.rectangles.count ||
        !uv_solve(solver, &question, &job->materials.rectangles, &layout->look, why))
        return false;
    const uint32_t taken = spread_mask(layout->look.uvs, 4) | field_mask(layout->look.material);
    struct ballot ballot = {0};
    for (uint16_t offset = 0; offset + 4 <= BILLBOARD_BYTES; offset += 2) {
        const struct field field = {.offset = offset, .width = 4};
        size_t plausible = 0;
        bool varies[2] = {false, false};
        solver_spend(solver, records->count);
        for (size_t i = 0; i < records->count; i++) {
            const uint32_t change = solver_read(solver, records->at[i], field) ^
                                    solver_read(solver, records->at[0], field);
            plausible += has_size(solver->bytes, (uint64_t)records->at[i] + offset);
            varies[0] |= (change & 0xFFFF) != 0;
            varies[1] |= change >> 16 != 0;
        }
        /* The terminator is constant, so sizes that vary outrank it. */
        if (!(field_mask(field) & taken) && mostly(plausible, records->count) &&
            ballot_offer(&ballot, 1.0 + varies[0] + varies[1], offset))
            layout->size = offset;
    }
    layout->size_margin = ballot_margin(&ballot);
    return ballot_decide(&ballot, 0, "the field sprite.size", why);
}

void billboard_report(struct model_job *job, const struct billboard_layout *layout)
{
    uv_report(&job->solver, "sprite", &layout->look);
    solver_found(&job->solver, "sprite.size",
                 (struct field){.offset = (uint16_t)layout->size, .width = 2}, NULL,
                 layout->size_margin);
    report_note(
        job->report,
        "No evidence can settle a sprite's width against its height, half against full size, "
        "the zero and sign of its angle, or the order of its UVs.");
}

bool billboard_is_sound(struct model_job *job, const struct billboard_layout *layout,
                        uint32_t record)
{
    const struct rectangles *rectangles = &job->materials.rectangles;
    uint32_t material = 0;
    struct uvs local;
    /* The first byte of a run of them is already claimed. */
    return record &&
           solver_is_free(&job->solver, (uint64_t)record + AUXILIARY_BYTES,
                          BILLBOARD_BYTES - AUXILIARY_BYTES) &&
           has_size(job->solver.bytes, (uint64_t)record + layout->size) &&
           uv_of_face(&job->solver, &layout->look, rectangles, record, 0, 4, &material, &local) &&
           uv_fit(&local, rectangles->items[material]) > 0;
}

void billboard_add(struct model_job *job, const struct billboard_layout *layout, uint32_t record,
                   const char *name, struct vec3 foot, uint32_t angle)
{
    const double turn = 2 * M_PI * (angle % FULL_TURN) / FULL_TURN;
    const float width = span_u16(job->solver.bytes, (uint64_t)record + layout->size);
    const float height = span_u16(job->solver.bytes, (uint64_t)record + layout->size + 2);
    const struct vec3 half =
        vec3_scale((struct vec3){(float)cos(turn), 0, (float)-sin(turn)}, width / 2);
    struct corner corners[4];
    builder_object(&job->builder, name, 0);
    for (size_t i = 0; i < 4; i++) {
        struct vec3 point = i % 2 ? vec3_add(foot, half) : vec3_sub(foot, half);
        point.y -= i < 2 ? height : 0;
        corners[i] =
            (struct corner){.position = builder_position(&job->builder, point), .normal = NO_INDEX};
    }
    uint32_t mapping = NO_INDEX;
    struct uvs local = {0};
    uv_of_face(&job->solver, &layout->look, &job->materials.rectangles, record, 0, 4, &mapping,
               &local);
    const uint32_t material = model_paint(job, mapping, &local, corners);
    builder_face(&job->builder, corners, 4, material);
}
