#include "export/model.h"

#include "export/number.h"

#include <stdlib.h>

enum { LINE_ROOM = 10 * NUMBER_ROOM };

/* The OBJ number of each position, normal or UV. One at or under `floor` is an earlier object's. */
struct numbering {
    uint32_t *numbers;
    uint32_t written, floor;
};

struct writer {
    struct buffer *out;
    const struct scene *scene;
    const struct export_options *options;
    struct numbering positions, normals, uvs;
};

static void write_numbers(struct buffer *out, const char *keyword, const double *values,
                          size_t count)
{
    char *const start = (char *)buffer_reserve(out, LINE_ROOM);
    if (!start)
        return;
    char *end = start;
    while (*keyword)
        *end++ = *keyword++;
    for (size_t i = 0; i < count; i++) {
        *end++ = ' ';
        end = number_write(end, values[i]);
    }
    *end++ = '\n';
    out->size += (size_t)(end - start);
}

static void write_vector(const struct writer *writer, const char *keyword, struct vec3 v,
                         double scale)
{
    const bool z_up = writer->options->z_up;
    const double values[] = {scale * v.x, scale * (z_up ? -v.z : v.y), scale * (z_up ? v.y : v.z)};
    write_numbers(writer->out, keyword, values, COUNT_OF(values));
}

static bool is_new(struct numbering *numbering, uint32_t index)
{
    if (numbering->numbers[index] > numbering->floor)
        return false;
    numbering->numbers[index] = ++numbering->written;
    return true;
}

static void write_vertices(struct writer *writer, const struct scene_object *object)
{
    const struct scene *scene = writer->scene;
    writer->positions.floor = writer->positions.written;
    for (const struct triangle *triangle = &scene->triangles[object->first];
         triangle < &scene->triangles[object->first + object->count]; triangle++) {
        for (size_t i = 0; i < 3; i++) {
            const struct corner *corner = &scene->corners[triangle->corners[i]];
            if (is_new(&writer->positions, corner->position))
                write_vector(writer, "v", scene->positions[corner->position],
                             writer->options->scale);
            if (scene->materials[triangle->material].has_uv &&
                is_new(&writer->uvs, triangle->corners[i]))
                write_numbers(writer->out, "vt", (const double[]){corner->u, 1.0 - corner->v}, 2);
            if (object->traits & HAS_NORMALS && is_new(&writer->normals, corner->normal))
                write_vector(writer, "vn", scene->normals[corner->normal], 1);
        }
    }
}

static void write_face(const struct writer *writer, const struct triangle *triangle,
                       bool has_normals)
{
    const bool has_uv = writer->scene->materials[triangle->material].has_uv;
    char *const start = (char *)buffer_reserve(writer->out, LINE_ROOM);
    if (!start)
        return;
    char *end = start;
    *end++ = 'f';
    for (size_t i = 0; i < 3; i++) {
        const struct corner *corner = &writer->scene->corners[triangle->corners[i]];
        *end++ = ' ';
        end = number_write_whole(end, writer->positions.numbers[corner->position]);
        if (has_uv || has_normals)
            *end++ = '/';
        if (has_uv)
            end = number_write_whole(end, writer->uvs.numbers[triangle->corners[i]]);
        if (has_normals) {
            *end++ = '/';
            end = number_write_whole(end, writer->normals.numbers[corner->normal]);
        }
    }
    *end++ = '\n';
    writer->out->size += (size_t)(end - start);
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
    uint32_t material = NO_INDEX;
    write_line(writer->out, "o ", object->name);
    write_vertices(writer, object);
    for (size_t i = object->first; i < object->first + object->count; i++) {
        if (scene->triangles[i].material != material) {
            material = scene->triangles[i].material;
            write_line(writer->out, "usemtl ", scene->materials[material].name);
        }
        write_face(writer, &scene->triangles[i], object->traits & HAS_NORMALS);
    }
}

void obj_append(struct buffer *out, const struct model *model, const char *mtl_name,
                const struct export_options *options)
{
    enum { USUAL_BYTES_A_TRIANGLE = 96 };
    const struct scene *scene = model->scene;
    uint32_t *numbers =
        calloc(scene->position_count + scene->normal_count + scene->corner_count, sizeof *numbers);
    if (!numbers) {
        buffer_fail(out, CAUSE_MEMORY);
        return;
    }
    struct writer writer = {out,
                            scene,
                            options,
                            .positions.numbers = numbers,
                            .normals.numbers = numbers + scene->position_count,
                            .uvs.numbers = numbers + scene->position_count + scene->normal_count};
    buffer_reserve(out, scene->triangle_count * USUAL_BYTES_A_TRIANGLE);
    buffer_print(out, "# edenfs: %s, %c up\n", model->format, options->z_up ? 'Z' : 'Y');
    for (size_t i = 0; i < model->report.problem_count; i++)
        write_line(out, "# INCOMPLETE: ", model->report.problems[i].text);
    for (size_t i = 0; i < model->report.assumption_count; i++)
        write_line(out, "# ASSUMED: ", model->report.assumptions[i]);
    write_line(out, "mtllib ", mtl_name);
    for (size_t i = 0; i < scene->object_count; i++)
        write_object(&writer, &scene->objects[i]);
    free(numbers);
}

void mtl_append(struct buffer *out, const struct scene *scene)
{
    for (const struct material *material = scene->materials;
         material < scene->materials + scene->material_count; material++) {
        /* Programs differ on whether Kd is linear, but agree on the colour of a texel. */
        const uint32_t index = material->has_swatch ? 0 : material->texture;
        double colour[3];
        for (size_t i = 0; i < COUNT_OF(colour); i++)
            colour[i] = material->has_swatch ? 1 : material->colour[i] / 255.0;
        write_line(out, material == scene->materials ? "newmtl " : "\nnewmtl ", material->name);
        write_numbers(out, "Kd", colour, COUNT_OF(colour));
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
