#include "support/obj.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_OBJ_MATERIALS = 64 };

struct reader {
    const char *folder;
    struct obj_material *materials;
    size_t material_count;
    struct point *lists[3]; /* positions, UVs and normals, from 1 */
    size_t counts[3];
};

static struct point read_numbers(const char *text)
{
    char *end = NULL;
    struct point point = {0};
    point.x = strtod(text, &end);
    point.y = strtod(end, &end);
    point.z = strtod(end, &end);
    assert_true(isfinite(point.x + point.y + point.z) && *end == '\0');
    return point;
}

static void read_mtl(struct reader *reader, const char *name)
{
    char *position = NULL;
    struct obj_material *material = reader->materials;
    for (char *line = strtok_r((char *)read_at(writer_format("%s/%s", reader->folder, name)).data,
                               "\n", &position);
         line; line = strtok_r(NULL, "\n", &position)) {
        if (strncmp(line, "newmtl ", 7) == 0) {
            assert_true(reader->material_count < MOST_OBJ_MATERIALS);
            material = &reader->materials[reader->material_count++];
            material->name = line + 7;
        } else if (strncmp(line, "Kd ", 3) == 0) {
            const struct point c = read_numbers(line + 3);
            material->colour =
                (uint32_t)(lround(c.x * 255) | lround(c.y * 255) << 8 | lround(c.z * 255) << 16) |
                0xFF000000;
        } else if (strncmp(line, "map_Kd ", 7) == 0) {
            material->texture =
                decode_png(read_at(writer_format("%s/%s", reader->folder, line + 7)));
        }
        material->has_alpha_map |= strncmp(line, "map_d ", 6) == 0;
    }
}

static void read_corners(const struct reader *reader, char *text, struct obj_face *face)
{
    for (size_t i = 0; i < 3; i++) {
        struct point *const targets[] = {&face->points[i], &face->uvs[i], &face->normals[i]};
        for (size_t list = 0; list < 3 && (list == 0 || *text == '/'); list++) {
            const size_t index = strtoul(text + 1, &text, 10);
            assert_true(index <= reader->counts[list] && (index || list));
            *targets[list] = reader->lists[list][index];
        }
    }
    assert_int_equal(*text, '\0');
}

static const struct obj_material *find_material(const struct reader *reader, const char *name)
{
    for (size_t i = 0; i < reader->material_count; i++)
        if (strcmp(reader->materials[i].name, name) == 0)
            return &reader->materials[i];
    fail_msg("material %s is not defined", name);
    return NULL;
}

struct obj read_obj(const char *folder, const char *name)
{
    static const char *const keywords[] = {"v ", "vt ", "vn "};
    const struct bytes text = read_at(writer_format("%s/%s", folder, name));
    size_t lines = 1;
    for (size_t i = 0; i < text.size; i++)
        lines += text.data[i] == '\n';
    struct reader reader = {
        folder, NEW(struct obj_material, MOST_OBJ_MATERIALS),
        .lists = {NEW(struct point, lines), NEW(struct point, lines), NEW(struct point, lines)}};
    struct obj obj = {NEW(struct obj_face, lines), 0};
    struct obj_face next = {0};
    char *position = NULL;
    for (char *line = strtok_r((char *)text.data, "\n", &position); line;
         line = strtok_r(NULL, "\n", &position)) {
        for (size_t i = 0; i < LENGTH_OF(keywords); i++)
            if (strncmp(line, keywords[i], strlen(keywords[i])) == 0)
                reader.lists[i][++reader.counts[i]] = read_numbers(line + 2);
        if (strncmp(line, "mtllib ", 7) == 0)
            read_mtl(&reader, line + 7);
        else if (strncmp(line, "usemtl ", 7) == 0)
            next.material = find_material(&reader, line + 7);
        else if (line[0] == 'o')
            next.object = line + 2;
        if (line[0] == 'f') {
            obj.faces[obj.count] = next;
            read_corners(&reader, line + 1, &obj.faces[obj.count++]);
        }
    }
    return obj;
}

uint32_t obj_colour(const struct obj_face *face, const double weights[3])
{
    const struct picture *texture = &face->material->texture;
    if (!texture->pixels)
        return face->material->colour;
    double u = 0;
    double v = 1;
    for (size_t i = 0; i < 3; i++) {
        u += weights[i] * face->uvs[i].x;
        v -= weights[i] * face->uvs[i].y;
    }
    return texture->pixels[(size_t)((v - floor(v)) * texture->height) * texture->width +
                           (size_t)((u - floor(u)) * texture->width)];
}

struct point obj_face_normal(const struct obj_face *face)
{
    const struct point *p = face->points;
    const struct point a = {p[1].x - p[0].x, p[1].y - p[0].y, p[1].z - p[0].z};
    const struct point b = {p[2].x - p[0].x, p[2].y - p[0].y, p[2].z - p[0].z};
    return (struct point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
