#include "export/model.h"

#include "base/limits.h"
#include "export/number.h"

#include <stdlib.h>

/* Room is reserved for a batch of triangles, each of which has up to nine lines of vertices. */
enum { LINE_ROOM = 4 * NUMBER_ROOM, BATCH = 16, BATCH_ROOM = BATCH * 9 * LINE_ROOM };
enum { MEMO_BITS = 11 };

_Static_assert(LIMIT_DECODE_BYTES / (sizeof "vt 0 0\n" - 1) < DIGITS_LIMIT,
               "a file that fits has too few lines for an index of nine digits");

/* The OBJ number of each position, normal or UV, from number_digits(). One at or under `floor` is
 * an earlier object's. */
struct numbering {
    uint64_t *numbers;
    uint64_t floor;
    uint32_t written;
};

/* The text of a recent value. Models are stored as small integers, so most values recur. */
struct memo {
    uint64_t bits;
    char text[23];
    uint8_t length; /* 0 if the slot is free */
};

struct writer {
    struct buffer *out;
    const struct scene *scene;
    const struct export_options *options;
    struct numbering positions, normals, uvs;
    struct memo *memos;
};

/* With a space before it. */
static inline char *write_recurring(char *out, struct memo *memos, double value)
{
    *out++ = ' ';
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    struct memo *memo = &memos[(bits >> 29 ^ bits) * 0x9E3779B97F4A7C15U >> (64 - MEMO_BITS)];
    if (memo->bits == bits && memo->length) {
        memcpy(out, memo->text, sizeof memo->text);
        return out + memo->length;
    }
    char *end = number_write(out, value);
    memo->bits = bits;
    memo->length = (uint8_t)(end - out);
    memcpy(memo->text, out, sizeof memo->text);
    return end;
}

/* These return the end of the line that they write. */
static inline char *write_vector(char *restrict out, const struct writer *writer,
                                 const char *keyword, struct vec3 v, double scale)
{
    const bool z_up = writer->options->z_up;
    out = mempcpy(out, keyword, strlen(keyword));
    out = write_recurring(out, writer->memos, scale * v.x);
    out = write_recurring(out, writer->memos, scale * (z_up ? -v.z : v.y));
    out = write_recurring(out, writer->memos, scale * (z_up ? v.y : v.z));
    *out = '\n';
    return out + 1;
}

static char *write_uv(char *restrict out, const struct writer *writer, const struct corner *corner)
{
    out = write_recurring(mempcpy(out, "vt", 2), writer->memos, corner->u);
    out = write_recurring(out, writer->memos, 1.0 - corner->v);
    *out = '\n';
    return out + 1;
}

static bool is_new(struct numbering *numbering, uint32_t index)
{
    if (numbering->numbers[index] > numbering->floor)
        return false;
    numbering->numbers[index] = number_digits(++numbering->written);
    return true;
}

/* Writes the lines of the triangles from `first` to `end`, and returns where they end. */
typedef char *batch_writer(char *restrict out, struct writer *writer, const struct triangle *first,
                           const struct triangle *end, bool has_normals);

static char *write_vertices(char *restrict out, struct writer *writer, const struct triangle *first,
                            const struct triangle *end, bool has_normals)
{
    const struct scene *scene = writer->scene;
    const bool has_uv = scene->materials[first->material].has_uv;
    for (const struct triangle *triangle = first; triangle < end; triangle++) {
        for (size_t i = 0; i < 3; i++) {
            const struct corner *corner = &scene->corners[triangle->corners[i]];
            if (is_new(&writer->positions, corner->position))
                out = write_vector(out, writer, "v", scene->positions[corner->position],
                                   writer->options->scale);
            if (has_uv && is_new(&writer->uvs, triangle->corners[i]))
                out = write_uv(out, writer, corner);
            if (has_normals && is_new(&writer->normals, corner->normal))
                out = write_vector(out, writer, "vn", scene->normals[corner->normal], 1);
        }
    }
    return out;
}

static char *write_faces(char *restrict out, struct writer *writer, const struct triangle *first,
                         const struct triangle *end, bool has_normals)
{
    const struct corner *const corners = writer->scene->corners;
    const uint64_t *const positions = writer->positions.numbers;
    const uint64_t *const normals = writer->normals.numbers;
    const uint64_t *const uvs = writer->uvs.numbers;
    const bool has_uv = writer->scene->materials[first->material].has_uv;
    for (const struct triangle *triangle = first; triangle < end; triangle++) {
        *out++ = 'f';
        for (size_t i = 0; i < 3; i++) {
            const uint32_t corner = triangle->corners[i];
            *out++ = ' ';
            out = number_write_digits(out, positions[corners[corner].position]);
            if (has_uv || has_normals)
                *out++ = '/';
            if (has_uv)
                out = number_write_digits(out, uvs[corner]);
            if (has_normals) {
                *out++ = '/';
                out = number_write_digits(out, normals[corners[corner].normal]);
            }
        }
        *out++ = '\n';
    }
    return out;
}

/* Of the object's triangles from `first` on, those with its material. Returns the next. */
static const struct triangle *write_group(struct writer *writer, batch_writer *write_batch,
                                          const struct scene_object *object,
                                          const struct triangle *first)
{
    const struct triangle *const last = &writer->scene->triangles[object->first + object->count];
    const struct triangle *end = first;
    while (end < last && end->material == first->material)
        end++;
    for (size_t left = (size_t)(end - first); left > 0; left -= min_size(left, BATCH)) {
        char *const start = (char *)buffer_reserve(writer->out, BATCH_ROOM);
        if (!start)
            break;
        const char *stop =
            write_batch(start, writer, end - left, end - left + min_size(left, BATCH),
                        object->traits & HAS_NORMALS);
        writer->out->size += (size_t)(stop - start);
    }
    return end;
}

static void write_line(struct buffer *out, const char *start, const char *name)
{
    buffer_append(out, start, strlen(start));
    buffer_append(out, name, strlen(name));
    buffer_append(out, "\n", 1);
}

static void write_object(struct writer *writer, const struct scene_object *object)
{
    const struct scene *scene = writer->scene;
    const struct triangle *const first = &scene->triangles[object->first];
    write_line(writer->out, "o ", object->name);
    writer->positions.floor = number_digits(writer->positions.written);
    for (const struct triangle *next = first; next < first + object->count;)
        next = write_group(writer, write_vertices, object, next);
    for (const struct triangle *next = first; next < first + object->count;) {
        write_line(writer->out, "usemtl ", scene->materials[next->material].name);
        next = write_group(writer, write_faces, object, next);
    }
}

void obj_append(struct buffer *out, const struct model *model, const char *mtl_name,
                const struct export_options *options)
{
    enum { USUAL_BYTES_A_TRIANGLE = 128 };
    const struct scene *scene = model->scene;
    uint64_t *numbers =
        calloc(scene->position_count + scene->normal_count + scene->corner_count, sizeof *numbers);
    struct memo *memos = calloc(1 << MEMO_BITS, sizeof *memos);
    if (!numbers || !memos) {
        free(memos);
        free(numbers);
        buffer_fail(out, CAUSE_MEMORY);
        return;
    }
    struct writer writer = {out,
                            scene,
                            options,
                            .memos = memos,
                            .positions.numbers = numbers,
                            .normals.numbers = numbers + scene->position_count,
                            .uvs.numbers = numbers + scene->position_count + scene->normal_count};
    buffer_reserve(out, scene->triangle_count * USUAL_BYTES_A_TRIANGLE + BATCH_ROOM);
    buffer_print(out, "# edenfs: %s, %c up\n", model->format, options->z_up ? 'Z' : 'Y');
    for (size_t i = 0; i < model->report.problem_count; i++)
        write_line(out, "# INCOMPLETE: ", model->report.problems[i].text);
    for (size_t i = 0; i < model->report.assumption_count; i++)
        write_line(out, "# ASSUMED: ", model->report.assumptions[i]);
    write_line(out, "mtllib ", mtl_name);
    for (size_t i = 0; i < scene->object_count; i++)
        write_object(&writer, &scene->objects[i]);
    free(memos);
    free(numbers);
}

void mtl_append(struct buffer *out, const struct scene *scene)
{
    for (const struct material *material = scene->materials;
         material < scene->materials + scene->material_count; material++) {
        /* Programs differ on whether Kd is linear, but agree on the colour of a texel. */
        const uint32_t index = material->has_swatch ? 0 : material->texture;
        char colour[LINE_ROOM];
        char *end = colour;
        for (size_t i = 0; i < COUNT_OF(material->colour); i++) {
            *end++ = ' ';
            end = number_write(end, material->has_swatch ? 1 : material->colour[i] / 255.0);
        }
        *end = '\0';
        write_line(out, material == scene->materials ? "newmtl " : "\nnewmtl ", material->name);
        write_line(out, "Kd", colour);
        buffer_print(out, "Ks 0 0 0\nillum 1\n");
        if (index == NO_INDEX)
            continue;
        const struct texture *texture = &scene->textures[index];
        write_line(out, "map_Kd " TEXTURE_FOLDER "/", texture->name);
        /* Importers blend every face of a material that has this map. */
        if (material->alpha != ALPHA_NONE)
            write_line(out, "map_d " TEXTURE_FOLDER "/", texture->name);
    }
}
