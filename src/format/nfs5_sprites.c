/* Where sprites stand: local ones by a list of placements, runtime ones by their own records. */
#include "format/nfs5_instances.h"

#include "base/limits.h"
#include "format/billboard.h"
#include "layout/instances.h"
#include "layout/owners.h"

enum { PLACEMENT_BYTES = 8 };

/* A record that might point to placements,
 * and the stretch of billboards that they would pair with. */
struct holder {
    size_t first, count;
};

enum { HELD_BY_OBJECT, HELD_BY_GROUP, HELD_BY_MESH, HOLDER_KINDS };

struct sprites {
    struct model_job *job;
    const struct scenery *scenery;
    struct records billboards; /* each one's parent is its object */
    const struct records *records[HOLDER_KINDS];
    struct holder *holders[HOLDER_KINDS];
    size_t kind; /* being tried */
    struct ballot ballot;
    struct list_link link;
    size_t best_kind;
};

static void gather_billboards(struct sprites *sprites)
{
    struct solver *solver = &sprites->job->solver;
    const struct mesh_search *search = &sprites->scenery->search;
    struct records *billboards = &sprites->billboards;
    sprites->records[HELD_BY_OBJECT] = &sprites->scenery->chunks->objects;
    sprites->records[HELD_BY_GROUP] = &search->result.levels[0];
    sprites->records[HELD_BY_MESH] = &search->result.levels[1];
    for (size_t kind = 0; kind < HOLDER_KINDS; kind++)
        sprites->holders[kind] =
            ARENA_NEW(solver->scratch, struct holder, sprites->records[kind]->count);
    for (const struct run *run = search->result.set.runs;
         run < search->result.set.runs + search->result.set.run_count; run++) {
        const uint32_t group = search->result.set.meshes[run->mesh].top;
        const uint32_t owners[HOLDER_KINDS] = {sprites->scenery->owners[group], group, run->mesh};
        if (run->state != RUN_AUXILIARY || owners[HELD_BY_OBJECT] == NO_OWNER ||
            !span_holds(solver->bytes, run->at, run->count, BILLBOARD_BYTES))
            continue;
        if (billboards->count + run->count > LIMIT_RECORDS)
            arena_over_limit(solver->scratch, "records in a table", LIMIT_RECORDS);
        for (size_t kind = 0; kind < HOLDER_KINDS; kind++) {
            struct holder *holder = &sprites->holders[kind][owners[kind]];
            holder->first = holder->count ? holder->first : billboards->count;
            holder->count += run->count;
        }
        for (uint32_t i = 0; i < run->count; i++) {
            billboards->parent = arena_grow(solver->scratch, billboards->parent, billboards->count,
                                            sizeof *billboards->parent);
            billboards->parent[billboards->count] = owners[HELD_BY_OBJECT];
            *ARENA_PUSH(solver->scratch, billboards->at, billboards->count) =
                run->at + i * BILLBOARD_BYTES;
        }
    }
}

static struct box chunk_of(const struct sprites *sprites, const struct holder *holder)
{
    return sprites->scenery->chunks->bounds[sprites->billboards.parent[holder->first]];
}

/* Placements stand near their chunk, and are no more than the billboards that they pair with. */
static void judge_placements(struct solver *solver, const struct list_link *link,
                             const struct records *children, void *context)
{
    struct sprites *sprites = context;
    const struct records *records = sprites->records[sprites->kind];
    size_t near = 0;
    size_t total = 0;
    uint64_t digest = 0;
    for (size_t i = 0; i < records->count; i++) {
        const struct holder *holder = &sprites->holders[sprites->kind][i];
        const uint32_t start = list_start(solver, link, records->at[i]);
        const uint32_t count = list_count(solver, link, records->at[i]);
        total += count;
        solver_spend(solver, 1 + min_size(count, holder->count));
        for (uint32_t k = 0; k < min_size(count, holder->count); k++) {
            near += stands_near(chunk_of(sprites, holder),
                                read_position(solver->bytes, start + k * PLACEMENT_BYTES));
            digest = digest_add(digest_add(digest, holder->first + k), start + k * PLACEMENT_BYTES);
        }
    }
    /* A stray constant would give every holder the same few. */
    if (mostly(near, total) && 2 * children->count > total &&
        ballot_offer(&sprites->ballot, (double)near, digest)) {
        sprites->link = *link;
        sprites->best_kind = sprites->kind;
    }
}

static bool starts_a_list(struct solver *solver, const struct list_link *link,
                          const struct records *records, uint64_t at)
{
    solver_spend(solver, records->count);
    for (size_t i = 0; i < records->count; i++)
        if (list_start(solver, link, records->at[i]) == at)
            return true;
    return false;
}

static bool add_local(struct sprites *sprites, const struct billboard_layout *layout,
                      struct error *why)
{
    static const char *const names[HOLDER_KINDS] = {
        "object.sprite_placements", "group.sprite_placements", "mesh.sprite_placements"};
    struct model_job *job = sprites->job;
    struct solver *solver = &job->solver;
    for (sprites->kind = 0; sprites->kind < HOLDER_KINDS; sprites->kind++)
        lists_search(solver, sprites->records[sprites->kind],
                     (struct list_shape){.name = names[sprites->kind], .stride = PLACEMENT_BYTES},
                     judge_placements, sprites);
    if (!ballot_decide(&sprites->ballot, 0, "the placements of local sprites", why))
        return false;
    list_report(solver, &sprites->link, ballot_margin(&sprites->ballot));
    const struct records *records = sprites->records[sprites->best_kind];
    size_t placed = 0;
    bool goes_on = false;
    for (size_t i = 0; i < records->count; i++) {
        const struct holder *holder = &sprites->holders[sprites->best_kind][i];
        const size_t count =
            min_size(list_count(solver, &sprites->link, records->at[i]), holder->count);
        const uint64_t next =
            list_start(solver, &sprites->link, records->at[i]) + count * PLACEMENT_BYTES;
        goes_on |= count && count < holder->count &&
                   solver_is_free(solver, next, PLACEMENT_BYTES) &&
                   !starts_a_list(solver, &sprites->link, records, next) &&
                   stands_near(chunk_of(sprites, holder), read_position(solver->bytes, next));
        for (size_t k = 0; k < count; k++) {
            const uint64_t at =
                list_start(solver, &sprites->link, records->at[i]) + k * PLACEMENT_BYTES;
            const struct vec3 origin =
                sprites->scenery->chunks->origins[sprites->billboards.parent[holder->first]];
            solver_claim(solver, at, PLACEMENT_BYTES);
            billboard_add(job, layout, sprites->billboards.at[holder->first + k],
                          arena_format(solver->scratch, "sprite_%04zu", placed++),
                          vec3_add(origin, read_position(solver->bytes, at)),
                          span_u16(solver->bytes, at + POSITION_BYTES));
        }
    }
    report_count(job->report, "sprites", placed);
    const size_t surplus = sprites->billboards.count - placed;
    /* Retail scenes have a few records with no placement. Many, or a list that goes on, mean a
     * wrong count. */
    if (goes_on || 4 * surplus > sprites->billboards.count)
        return fail(why, CAUSE_UNRESOLVED, "%zu of %zu local sprites have no placement", surplus,
                    sprites->billboards.count);
    if (surplus)
        report_note(job->report, "%zu sprite records have no placement.", surplus);
    return true;
}

/* The reference may name the billboard itself, or the descriptor of one. */
static struct records referenced(struct solver *solver, const struct scenery *scenery,
                                 const struct records *runtime, uint32_t offset, bool indirect)
{
    const struct records billboards = {ARENA_NEW(solver->scratch, uint32_t, runtime->count), NULL,
                                       runtime->count, BILLBOARD_BYTES};
    solver_spend(solver, runtime->count);
    for (size_t i = 0; i < runtime->count; i++) {
        struct run run = {.descriptor = span_u32(solver->bytes, runtime->at[i] + offset)};
        if (indirect && scenery->resolved)
            mesh_read_run(solver, &scenery->format, &scenery->search.result.layout, &run);
        billboards.at[i] = !indirect ? run.descriptor : run.state == RUN_AUXILIARY ? run.at : 0;
    }
    return billboards;
}

/* With `is_known` false there were no local sprites to learn the layout from,
 * and these teach it. */
static bool add_runtime(struct model_job *job, const struct scenery *scenery,
                        const struct records *runtime, struct billboard_layout *layout,
                        bool is_known, struct error *why)
{
    struct solver *solver = &job->solver;
    struct ballot ballot = {0};
    struct records best = {0};
    struct field reference = {.width = 4};
    bool is_indirect = false;
    struct billboard_layout tried = *layout;
    for (uint32_t choice = 0; choice < RUNTIME_SPRITE_BYTES / 4 * 2; choice++) {
        const struct records billboards =
            referenced(solver, scenery, runtime, choice / 2 * 4, choice % 2);
        if (!is_known &&
            (!billboards.at[0] || !span_has(solver->bytes, billboards.at[0], BILLBOARD_BYTES) ||
             !billboard_solve(job, &billboards, &tried, why)))
            continue;
        size_t sound = 0;
        uint64_t digest = 0;
        for (size_t i = 0; i < billboards.count; i++) {
            sound += billboard_is_sound(job, &tried, billboards.at[i]);
            digest = digest_add(digest, billboards.at[i]);
        }
        if (4 * sound >= 3 * billboards.count && ballot_offer(&ballot, (double)sound, digest)) {
            best = billboards;
            reference.offset = (uint16_t)(choice / 2 * 4);
            is_indirect = choice % 2;
            *layout = tried;
        }
    }
    uint32_t position = 0;
    const uint64_t taken = byte_mask(reference.offset, 4);
    if (!ballot_decide(&ballot, 0, "the field runtime_sprite.billboard", why) ||
        !position_solve(solver, "runtime_sprite.position", runtime, scenery->chunks->bounds, taken,
                        &position, why))
        return false;
    const struct field angle =
        angle_choose(solver, runtime, taken | byte_mask(position, POSITION_BYTES), position);
    solver_found(solver, "runtime_sprite.billboard", reference,
                 is_indirect ? "through a descriptor" : "direct", ballot_margin(&ballot));
    if (!is_known)
        billboard_report(job, layout);
    report_count(job->report, "runtime_sprites", best.count);
    for (size_t i = 0; i < best.count; i++) {
        const struct vec3 foot = vec3_add(scenery->chunks->origins[runtime->parent[i]],
                                          read_position(solver->bytes, runtime->at[i] + position));
        if (!best.at[i] || !span_has(solver->bytes, best.at[i], BILLBOARD_BYTES))
            return fail(why, CAUSE_MALFORMED,
                        "runtime sprite %zu has no billboard, so it and the rest are left out", i);
        solver_claim(solver, best.at[i], BILLBOARD_BYTES);
        billboard_add(job, layout, best.at[i],
                      arena_format(solver->scratch, "sprite_runtime_%04zu", i), foot,
                      angle.width ? solver_read(solver, runtime->at[i], angle) : 0);
    }
    return true;
}

void nfs5_add_sprites(struct model_job *job, const struct scenery *scenery,
                      const struct records *runtime)
{
    struct sprites sprites = {.job = job, .scenery = scenery, .billboards.stride = BILLBOARD_BYTES};
    struct billboard_layout layout = {0};
    struct error why;
    if (scenery->resolved)
        gather_billboards(&sprites);
    if (sprites.billboards.count || runtime->count)
        report_layer(job->report, "sprites", BASIS_ASSUMED);
    const bool is_known =
        sprites.billboards.count && billboard_solve(job, &sprites.billboards, &layout, &why);
    if (is_known)
        billboard_report(job, &layout);
    /* Runtime sprites go first, since they may share the local ones' billboards. */
    struct error why_runtime;
    if (runtime->count && !add_runtime(job, scenery, runtime, &layout, is_known, &why_runtime))
        report_gap(job->report, "sprites", &why_runtime);
    for (size_t i = 0; i < sprites.billboards.count; i++)
        solver_claim(&job->solver, sprites.billboards.at[i], BILLBOARD_BYTES);
    if (sprites.billboards.count && (!is_known || !add_local(&sprites, &layout, &why)))
        report_gap(job->report, "sprites", &why);
}
