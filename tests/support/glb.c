#include "support/glb.h"

enum { GL_UNSIGNED_SHORT = 5123, GL_FLOAT = 5126, MOST_FACES = 20000 };

const json_t *glb_item(const struct glb *glb, const char *array, size_t index)
{
    const json_t *item = json_array_get(json_object_get(glb->json, array), index);
    assert_non_null(item);
    return item;
}

size_t glb_number(const json_t *object, const char *key)
{
    assert_true(json_is_integer(json_object_get(object, key)));
    return (size_t)json_integer_value(json_object_get(object, key));
}

const char *glb_text(const json_t *object, const char *key)
{
    assert_true(json_is_string(json_object_get(object, key)));
    return json_string_value(json_object_get(object, key));
}

struct bytes glb_view(const struct glb *glb, size_t view)
{
    const json_t *item = glb_item(glb, "bufferViews", view);
    const size_t offset = glb_number(item, "byteOffset");
    const size_t length = glb_number(item, "byteLength");
    assert_true(offset + length <= glb->binary.size);
    return (struct bytes){glb->binary.data + offset, length, length};
}

static double component(const struct glb *glb, const json_t *accessor, size_t item, size_t number)
{
    const size_t view = glb_number(accessor, "bufferView");
    const size_t type = glb_number(accessor, "componentType");
    const size_t width = type == GL_UNSIGNED_SHORT ? 2 : 4;
    const json_t *stride = json_object_get(glb_item(glb, "bufferViews", view), "byteStride");
    const size_t at = glb_number(accessor, "byteOffset") + number * width +
                      item * (stride ? (size_t)json_integer_value(stride) : width);
    const struct bytes bytes = glb_view(glb, view);
    uint32_t whole = 0;
    float real = 0;
    assert_true(item < glb_number(accessor, "count") && at + width <= bytes.size);
    memcpy(&whole, bytes.data + at, width);
    memcpy(&real, &whole, sizeof real);
    return type == GL_FLOAT ? real
                            : whole / (json_object_get(accessor, "normalized") ? 65535.0 : 1);
}

/* `absent` stands for each number of an attribute that the primitive lacks. */
static struct point attribute(const struct glb *glb, const json_t *primitive, const char *name,
                              size_t vertex, double absent)
{
    const json_t *attributes = json_object_get(primitive, "attributes");
    if (!json_object_get(attributes, name))
        return (struct point){absent, absent, absent};
    const json_t *accessor = glb_item(glb, "accessors", glb_number(attributes, name));
    const char *type = glb_text(accessor, "type");
    const int count = type[0] == 'V' ? type[3] - '0' : 1;
    return (struct point){component(glb, accessor, vertex, 0),
                          count > 1 ? component(glb, accessor, vertex, 1) : 0,
                          count > 2 ? component(glb, accessor, vertex, 2) : 0};
}

static struct point vector_of(const json_t *node, const char *key, double absent)
{
    const json_t *array = json_object_get(node, key);
    return array ? (struct point){json_number_value(json_array_get(array, 0)),
                                  json_number_value(json_array_get(array, 1)),
                                  json_number_value(json_array_get(array, 2))}
                 : (struct point){absent, absent, absent};
}

static struct point cross(struct point a, struct point b)
{
    return (struct point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static struct point to_world(const json_t *node, struct point own)
{
    const struct point scale = vector_of(node, "scale", 1);
    const struct point axis = vector_of(node, "rotation", 0);
    const struct point shift = vector_of(node, "translation", 0);
    const double w = json_number_value(json_array_get(json_object_get(node, "rotation"), 3));
    const struct point p = {own.x * scale.x, own.y * scale.y, own.z * scale.z};
    const struct point once = cross(axis, p);
    const struct point twice = cross(axis, once);
    return (struct point){p.x + 2 * (w * once.x + twice.x) + shift.x,
                          p.y + 2 * (w * once.y + twice.y) + shift.y,
                          p.z + 2 * (w * once.z + twice.z) + shift.z};
}

static void read_primitive(struct glb *glb, const json_t *node, const char *parent,
                           const json_t *primitive)
{
    const json_t *indices = glb_item(glb, "accessors", glb_number(primitive, "indices"));
    const json_t *material = glb_item(glb, "materials", glb_number(primitive, "material"));
    const struct point scale = vector_of(node, "scale", 1);
    for (size_t first = 0; first < glb_number(indices, "count"); first += 3) {
        assert_true(glb->count < MOST_FACES);
        struct glb_face *face = &glb->faces[glb->count++];
        *face = (struct glb_face){glb_text(node, "name"), parent, glb_text(material, "name"),
                                  glb_text(material, "alphaMode"),
                                  .origin = vector_of(node, "translation", 0)};
        for (size_t i = 0; i < 3; i++) {
            const size_t corner = scale.x * scale.y * scale.z < 0 ? (3 - i) % 3 : i;
            const size_t vertex = (size_t)component(glb, indices, first + corner, 0);
            face->points[i] = to_world(node, attribute(glb, primitive, "POSITION", vertex, 0));
            face->uvs[i] = attribute(glb, primitive, "TEXCOORD_0", vertex, 0);
            face->normals[i] = attribute(glb, primitive, "NORMAL", vertex, 0);
            face->colours[i] = attribute(glb, primitive, "COLOR_0", vertex, 1);
            face->surface = attribute(glb, primitive, "_SURFACE", vertex, 0).x;
        }
    }
}

struct glb read_glb(const char *path)
{
    const struct bytes file = read_at(path);
    assert_memory_equal(file.data, "glTF\2\0\0\0", 8);
    assert_int_equal(get32(file, 8), file.size);
    const size_t length = get32(file, 12);
    assert_int_equal(28 + length + get32(file, 20 + length), file.size);
    struct glb glb = {json_in(bytes_of(file.data + 20, length), ""),
                      bytes_of(file.data + 28 + length, file.size - 28 - length),
                      NEW(struct glb_face, MOST_FACES), 0};
    const size_t count = json_array_size(json_object_get(glb.json, "nodes"));
    const char **parents = NEW(const char *, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *node = glb_item(&glb, "nodes", i);
        const json_t *children = json_object_get(node, "children");
        assert_true(i == 0 || parents[i]);
        for (size_t k = 0; k < json_array_size(children); k++)
            parents[json_integer_value(json_array_get(children, k))] = glb_text(node, "name");
        if (children) {
            /* With only a name besides, a parent moves nothing. */
            assert_int_equal(json_object_size(node), 2);
            continue;
        }
        const json_t *primitives =
            json_object_get(glb_item(&glb, "meshes", glb_number(node, "mesh")), "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++)
            read_primitive(&glb, node, parents[i], json_array_get(primitives, k));
    }
    return glb;
}
