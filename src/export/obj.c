#include "export/model.h"

#include "base/limits.h"
#include "export/number_lines.h"

#include <stdlib.h>

/* Corners and triangles are written in batches. A corner has up to eight numbers. */
enum { BATCH = MOST_LINE_VALUES / 3, BATCH_ROOM = BATCH * 8 * NUMBER_ROOM };

_Static_assert(3 * LIMIT_TRIANGLES < NUMERAL_LIMIT, "every corner has a numeral");

/* The OBJ number of each position or normal. One at or under `floor` is an earlier object's. */
struct numbering {
    uint32_t *numbers;
    uint32_t floor, written;
};

/* How a face names a corner, such as " 12/40/7". */
struct reference {
    char text[31];
    uint8_t length;
};

struct writer {
    struct buffer *out;
    const struct scene *scene;
    const struct export_options *options;
    struct numbering positions, normals;
    uint32_t uvs_written;
    const struct numeral *numerals; /* up to the number of corners */
    const struct scene_object *object;
    struct reference *references; /* for each of its corners */
};

/* The positions or normals that a batch of corners is the first to use. */
struct fresh {
    uint32_t indices[BATCH];
    size_t count;
};

/* With no branch on whether it is new, which is hard to guess. */
static inline uint32_t number_of(struct numbering *numbering, uint32_t index, struct fresh *fresh)
{
    const uint32_t old = numbering->numbers[index];
    const uint32_t is_new = old <= numbering->floor;
    fresh->indices[fresh->count] = index;
    fresh->count += is_new;
    numbering->written += is_new;
    return numbering->numbers[index] = old + ((numbering->written - old) & (0 - is_new));
}

/* These two return the end of their lines. */
static char *write_vectors(char *out, const char *keyword, const struct vec3 *vectors,
                           const struct fresh *fresh, double scale, bool z_up)
{
    double values[3 * BATCH];
    for (size_t i = 0; i < fresh->count; i++) {
        const struct vec3 v = vectors[fresh->indices[i]];
        values[3 * i] = scale * v.x;
        values[3 * i + 1] = scale * (z_up ? -v.z : v.y);
        values[3 * i + 2] = scale * (z_up ? v.y : v.z);
    }
    return number_lines_write(out, (struct number_lines){keyword, values, 3 * fresh->count, 3});
}

static char *write_uvs(char *out, const struct corner *corners, size_t count)
{
    double values[2 * BATCH];
    for (size_t i = 0; i < count; i++) {
        values[2 * i] = corners[i].u;
        values[2 * i + 1] = 1.0 - corners[i].v;
    }
    return number_lines_write(out, (struct number_lines){"vt", values, 2 * count, 2});
}

/* A number is 0 where the corner has none. */
static inline void make_reference(struct reference *reference, const struct numeral *numerals,
                                  uint32_t position, uint32_t uv, uint32_t normal)
{
    reference->text[0] = ' ';
    char *end = numeral_write(reference->text + 1, &numerals[position]);
    if (uv || normal)
        *end++ = '/';
    if (uv)
        end = numeral_write(end, &numerals[uv]);
    if (normal) {
        *end++ = '/';
        end = numeral_write(end, &numerals[normal]);
    }
    reference->length = (uint8_t)(end - reference->text);
}

/* Writes what a batch of corners adds, and makes their references. */
static void write_corners(struct writer *writer, size_t first, size_t count, bool has_uv)
{
    struct writer own = *writer; /* which the compiler can see that no text overwrites */
    const struct corner *corners = &own.scene->corners[first];
    const bool has_normals = own.object->traits & HAS_NORMALS;
    struct reference *references = &own.references[first - own.object->first_corner];
    struct fresh positions;
    struct fresh normals;
    positions.count = normals.count = 0;
    for (size_t i = 0; i < count; i++)
        make_reference(&references[i], own.numerals,
                       number_of(&own.positions, corners[i].position, &positions),
                       has_uv ? ++own.uvs_written : 0,
                       has_normals ? number_of(&own.normals, corners[i].normal, &normals) : 0);
    *writer = own;
    char *const start = (char *)buffer_reserve(own.out, BATCH_ROOM);
    if (!start)
        return;
    char *out = write_vectors(start, "v", own.scene->positions, &positions, own.options->scale,
                              own.options->z_up);
    out = write_uvs(out, corners, has_uv ? count : 0);
    out = write_vectors(out, "vn", own.scene->normals, &normals, 1, own.options->z_up);
    own.out->size += (size_t)(out - start);
}

static void write_faces(const struct writer *writer, size_t first, size_t end)
{
    const struct triangle *const triangles = writer->scene->triangles;
    const struct reference *const references = writer->references;
    const uint32_t first_corner = writer->object->first_corner;
    for (char *start = NULL;
         first < end && (start = (char *)buffer_reserve(writer->out, BATCH_ROOM));) {
        char *out = start;
        for (const size_t stop = min_size(first + BATCH, end); first < stop; first++) {
            *out++ = 'f';
            for (size_t i = 0; i < 3; i++) {
                const struct reference *reference =
                    &references[triangles[first].corners[i] - first_corner];
                out = (char *)memcpy(out, reference, sizeof *reference) + reference->length;
            }
            *out++ = '\n';
        }
        writer->out->size += (size_t)(out - start);
    }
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
    const size_t last = object->first + object->count;
    writer->object = object;
    writer->positions.floor = writer->positions.written;
    write_line(writer->out, "o ", object->name);
    for (size_t i = object->first, written = object->first_corner; i < last;) {
        const bool has_uv = scene->materials[scene->triangles[i].material].has_uv;
        size_t end = written;
        for (; i < last && scene->materials[scene->triangles[i].material].has_uv == has_uv; i++)
            for (size_t k = 0; k < 3; k++)
                end = max_size(end, scene->triangles[i].corners[k] + (size_t)1);
        for (; written < end; written += BATCH)
            write_corners(writer, written, min_size(end - written, BATCH), has_uv);
        written = end;
    }
    for (size_t first = object->first, end = 0; first < last; first = end) {
        end = scene_end_of_group(scene, object, first);
        write_line(writer->out, "usemtl ", scene->materials[scene->triangles[first].material].name);
        write_faces(writer, first, end);
    }
}

void obj_append(struct buffer *out, const struct model *model, const char *mtl_name,
                const struct export_options *options)
{
    enum { USUAL_BYTES_A_TRIANGLE = 128 };
    const struct scene *scene = model->scene;
    size_t most_corners = 1;
    for (size_t i = 0; i < scene->object_count; i++)
        most_corners = max_size(most_corners, scene->objects[i].corner_count);
    uint32_t *numbers = calloc(scene->position_count + scene->normal_count, sizeof *numbers);
    struct reference *references = calloc(most_corners, sizeof *references);
    struct numeral *numerals = numerals_new(scene->corner_count);
    if (!numbers || !references || !numerals)
        buffer_fail(out, CAUSE_MEMORY);
    struct writer writer = {out,
                            scene,
                            options,
                            .positions.numbers = numbers,
                            .normals.numbers = numbers ? numbers + scene->position_count : NULL,
                            .numerals = numerals,
                            .references = references};
    buffer_reserve(out, scene->triangle_count * USUAL_BYTES_A_TRIANGLE + BATCH_ROOM);
    buffer_print(out, "# edenfs: %s, %c up\n", model->format, options->z_up ? 'Z' : 'Y');
    for (size_t i = 0; i < model->report.problem_count; i++)
        write_line(out, "# INCOMPLETE: ", model->report.problems[i].text);
    for (size_t i = 0; i < model->report.assumption_count; i++)
        write_line(out, "# ASSUMED: ", model->report.assumptions[i]);
    write_line(out, "mtllib ", mtl_name);
    for (size_t i = 0; i < scene->object_count && !out->failure; i++)
        write_object(&writer, &scene->objects[i]);
    free(numerals);
    free(references);
    free(numbers);
}

void mtl_append(struct buffer *out, const struct scene *scene)
{
    for (const struct material *material = scene->materials;
         material < scene->materials + scene->material_count; material++) {
        /* Programs differ on whether Kd is linear, but agree on the colour of a texel. */
        const uint32_t index = material->has_swatch ? 0 : material->texture;
        double levels[COUNT_OF(material->colour)];
        char colour[COUNT_OF(levels) * NUMBER_ROOM];
        for (size_t i = 0; i < COUNT_OF(levels); i++)
            levels[i] = material->has_swatch ? 1 : material->colour[i] / 255.0;
        const char *end = number_lines_write(
            colour, (struct number_lines){"Kd", levels, COUNT_OF(levels), COUNT_OF(levels)});
        write_line(out, material == scene->materials ? "newmtl " : "\nnewmtl ", material->name);
        buffer_append(out, colour, (size_t)(end - colour));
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
