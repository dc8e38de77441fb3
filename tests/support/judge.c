#include "support/judge.h"

#include <math.h>

struct expected {
    struct point points[3];
    const struct face_design *face;
    int corners[3];
    const char *object; /* how its object's name starts */
    bool is_mirrored, is_found;
};

struct expectation {
    const struct design *design;
    struct expected *triangles;
    size_t count;
};

struct point to_output(enum model_kind kind, struct point point)
{
    const struct point p = native_point(kind, point);
    return is_pc(kind)          ? p
           : kind == NFS5_TRACK ? (struct point){-p.z, -p.y, -p.x}
                                : (struct point){p.x, -p.y, -p.z};
}

static void expect_mesh(struct expectation *expectation, struct placed_mesh placed,
                        struct point origin, const char *object)
{
    static const int halves[2][3] = {{0, 1, 2}, {2, 1, 3}};
    const enum model_kind kind = expectation->design->kind;
    placed.shift = (struct point){placed.shift.x + origin.x, placed.shift.y + origin.y,
                                  placed.shift.z + origin.z};
    for (const struct face_design *face = placed.mesh->faces;
         face < placed.mesh->faces + placed.mesh->face_count; face++) {
        for (int half = 0; half < (face->corners == 4 ? 2 : 1); half++) {
            const int *at = halves[half];
            if (face->index[at[0]] == face->index[at[2]] ||
                face->index[at[1]] == face->index[at[2]])
                continue;
            struct expected *triangle = &expectation->triangles[expectation->count++];
            *triangle = (struct expected){
                .face = face,
                .object = face->material == LOOK_OVERLAY ? "runtime_shared_overlay" : object,
                .is_mirrored = placed.scale.x < 0 && kind != PC_CAR};
            for (size_t i = 0; i < 3; i++) {
                triangle->corners[i] = at[i];
                triangle->points[i] = to_output(kind, placed_point(&placed, face->index[at[i]]));
            }
        }
    }
}

static void expect_sprite(struct expectation *expectation, const struct sprite_design *sprite,
                          struct point origin)
{
    struct mesh_design *mesh = mesh_new(4, 1);
    mesh->faces[mesh->face_count++] = sprite->look;
    for (int i = 0; i < 4; i++) {
        mesh->faces[0].index[i] = i;
        mesh->points[i] =
            (struct point){(i % 2 - 0.5) * sprite->width, i < 2 ? -sprite->height : 0, 0};
    }
    struct placed_mesh placed = place_at(mesh, sprite->foot);
    placed.turn = 2 * M_PI * sprite->angle / 4096;
    expect_mesh(expectation, placed, origin, "sprite_");
}

static struct expectation expect_design(const struct design *design)
{
    const struct point none = {0};
    struct expectation expectation = {design,
                                      NEW(struct expected, 4000 + 600 * design->chunk_count), 0};
    for (int i = 0; i < design->part_count; i++)
        expect_mesh(&expectation, as_stored(&design->parts[i]), none, "mesh_");
    for (const struct chunk_design *chunk = design->chunks;
         design->chunks && chunk < design->chunks + design->chunk_count; chunk++) {
        expect_mesh(&expectation, place_at(&chunk->road, none), chunk->origin, "road_");
        for (int i = 0; i < chunk->scenery_count; i++)
            expect_mesh(&expectation, place_at(chunk->scenery[i], none), chunk->origin, "scenery_");
        for (int i = 0; i < chunk->prop_count; i++)
            expect_mesh(&expectation, chunk->props[i], chunk->origin, "prop_");
        for (int i = 0; i < chunk->sprite_count; i++)
            expect_sprite(&expectation, &chunk->sprites[i], chunk->origin);
        for (int i = 0; i < chunk->runtime_sprite_count; i++)
            expect_sprite(&expectation, &chunk->runtime_sprites[i], chunk->origin);
    }
    return expectation;
}

/* Sets `order[i]` to the expected corner that the face has as its corner i. */
static bool is_same_triangle(const struct obj_face *face, const struct expected *triangle,
                             double tolerance, int order[3])
{
    for (int i = 0; i < 3; i++) {
        const struct point p = face->points[i];
        order[i] = -1;
        for (int k = 0; k < 3; k++) {
            const struct point q = triangle->points[k];
            if (fabs(p.x - q.x) < tolerance && fabs(p.y - q.y) < tolerance &&
                fabs(p.z - q.z) < tolerance)
                order[i] = k;
        }
        if (order[i] < 0)
            return false;
    }
    return true;
}

static bool has_right_colours(const struct design *design, const struct obj_face *face,
                              const struct expected *triangle, const int order[3])
{
    const struct face_design *look = triangle->face;
    if (look->material == LOOK_BAKED)
        return obj_colour(face, (const double[]){0.2, 0.3, 0.5}) == 0xFF2040C0;
    if (look->material < 0)
        return !face->material->texture.pixels &&
               (look->material != LOOK_BLACK || face->material->colour == 0xFF000000);
    for (int near = 0; near < 3; near++) {
        double weights[3];
        double u = 0.5;
        double v = 0.5;
        for (int i = 0; i < 3; i++) {
            weights[i] = i == near ? 0.74 : 0.13;
            u += weights[i] * look->u[triangle->corners[order[i]]];
            v += weights[i] * look->v[triangle->corners[order[i]]];
        }
        /* On the very edge of a texel, rounding may give either. */
        if (fabs(u - round(u)) < 0.005 || fabs(v - round(v)) < 0.005)
            continue;
        const uint32_t wanted = art_texel(design, look->material, (int)floor(u), (int)floor(v));
        if (obj_colour(face, weights) != wanted ||
            (wanted >> 24 != 255 && !face->material->has_alpha_map))
            return false;
    }
    return true;
}

struct tally {
    size_t bare, turned[2];
    size_t cursor; /* faces come roughly in order, so the search starts where the last one ended */
};

/* What is wrong with the face, or NULL. */
static const char *check_face(const struct expectation *expectation, const struct obj_face *face,
                              struct tally *tally)
{
    const double tolerance = is_pc(expectation->design->kind) ? 0.3 * PC_UNIT : 0.3;
    int order[3] = {0};
    struct expected *triangle = NULL;
    for (size_t step = 0; step < expectation->count && !triangle; step++) {
        struct expected *candidate =
            &expectation->triangles[(tally->cursor + step) % expectation->count];
        if (!candidate->is_found &&
            strncmp(face->object, candidate->object, strlen(candidate->object)) == 0 &&
            is_same_triangle(face, candidate, tolerance, order))
            triangle = candidate;
    }
    if (!triangle)
        return "a triangle that the design does not have";
    triangle->is_found = true;
    tally->cursor =
        (size_t)(triangle - expectation->triangles) + expectation->count - expectation->count / 20;
    tally->turned[((order[0] + 1) % 3 != order[1]) != triangle->is_mirrored]++;
    if (triangle->object[1] == 'o' && obj_face_normal(face).y <= 0)
        return "a road that faces down";
    if (has_right_colours(expectation->design, face, triangle, order))
        return NULL;
    tally->bare++;
    return face->material->texture.pixels ? "a wrong texel" : NULL;
}

struct judgement judge_model(const struct design *design, const char *folder)
{
    const char *error_path = writer_format("%s/error.txt", folder);
    const char *admission = exists(error_path) ? text_at(error_path) : NULL;
    if (!exists(writer_format("%s/model.obj", folder)))
        return admission ? (struct judgement){REFUSED, admission, 0}
                         : (struct judgement){WRONG, "no model and no error.txt", 0};
    const struct expectation expectation = expect_design(design);
    const struct obj obj = read_obj(folder, "model.obj");
    struct tally tally = {0};
    for (size_t i = 0; i < obj.count; i++) {
        const char *fault = check_face(&expectation, &obj.faces[i], &tally);
        if (fault)
            return (struct judgement){WRONG, writer_format("%s has %s", obj.faces[i].object, fault),
                                      0};
    }
    if (tally.turned[0] && tally.turned[1])
        return (struct judgement){WRONG, "the winding is mixed", 0};
    if (admission)
        return (struct judgement){ADMITTED, admission, expectation.count - obj.count + tally.bare};
    if (tally.bare || obj.count < expectation.count)
        return (struct judgement){
            WRONG,
            writer_format("%zu of %zu triangles, %zu untextured, and no error.txt", obj.count,
                          expectation.count, tally.bare),
            0};
    return (struct judgement){WHOLE, "", 0};
}
