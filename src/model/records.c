#include "model/records.h"

#include "base/limits.h"

_Static_assert(LIMIT_RECORDS == 32768 && LIMIT_TRIANGLES == 500000 && LIMIT_MATERIALS == 4096,
               "the three messages quote these limits");
const char too_many_records[] = "past the limit of 32768 records in a table";
const char too_many_triangles[] = "past the limit of 500000 triangles in a scene";
const char too_many_materials[] = "past the limit of 4096 materials in a scene";

/* `at` and `bytes` include the header and the end mark. */
struct list {
    uint32_t at, count;
    uint64_t bytes;
};

uint32_t table_index(const struct records *table, uint32_t stride, uint32_t at)
{
    const uint32_t offset = table->count ? at - table->at[0] : 0;
    return table->count && offset % stride == 0 && offset / stride < table->count ? offset / stride
                                                                                  : NO_OWNER;
}

const char *table_read(struct survey *survey, enum field pointer, enum record record,
                       struct records *table)
{
    const uint32_t at = field_value(survey, pointer, 0);
    const uint32_t count = field_value(survey, pointer + 1, 0);
    const uint32_t stride = record_size(survey->layout, record);
    *table = (struct records){0};
    if (count && (!at || !span_holds(survey->bytes, at, count, stride)))
        return "a table of the root lies outside the resource";
    if (count > LIMIT_RECORDS)
        return too_many_records;
    if (count && format_leaves_open(survey->format, pointer) &&
        !claims_are_free(survey->claims, at, (uint64_t)count * stride))
        return "a table of the root overlaps other data";
    claim(survey->claims, at, (uint64_t)count * stride);
    *table = (struct records){ARENA_ROOM(survey->arena, uint32_t, count), NULL, count};
    for (uint32_t i = 0; i < count; i++)
        table->at[i] = at + i * stride;
    spend(survey, count / 4);
    return NULL;
}

static uint32_t header_size(const struct survey *survey, enum record record)
{
    return record == RECORD_MESH ? record_size(survey->layout, RECORD_HEADER) : 0;
}

/* With no mark in reach, the list runs out of the resource. */
static uint32_t count_to_mark(struct survey *survey, const struct place *mark, uint64_t first,
                              uint32_t stride)
{
    const uint32_t wanted =
        mark->form.choice == CHOICE_ZERO_MARK ? 0 : UINT32_MAX >> (32 - 8 * mark->width);
    const struct span bytes = survey->bytes;
    const uint32_t width = mark->width;
    uint32_t count = 0;
    uint64_t at = first + mark->offset;
    for (; count <= LIMIT_MARKED_LIST && span_uint(bytes, at, width) != wanted; at += stride)
        count = at < bytes.size ? count + 1 : LIMIT_MARKED_LIST + 1;
    spend(survey, count);
    return count <= LIMIT_MARKED_LIST ? count : UINT32_MAX;
}

static inline struct list list_of(struct survey *survey, enum field pointer, uint32_t parent,
                                  enum record record)
{
    const struct place *counter = place_of(survey->layout, pointer + 1);
    const uint32_t stride = record_size(survey->layout, record);
    const uint32_t header = header_size(survey, record);
    struct list list = {.at = field_value(survey, pointer, parent)};
    const bool is_marked = counter->form.shape == SHAPE_MARK;
    if (counter->form.choice == CHOICE_ONE)
        list.count = list.at != 0;
    else if (is_marked)
        list.count =
            list.at ? count_to_mark(survey, counter, (uint64_t)list.at + header, stride) : 0;
    else if (counter->form.record == RECORD_HEADER)
        list.count = list.at ? field_value(survey, pointer + 1, list.at) : 0;
    else
        list.count = field_value(survey, pointer + 1, parent);
    list.bytes = header + (uint64_t)list.count * stride + (is_marked ? place_end(counter) : 0);
    return list;
}

/* NFS5 keeps all its descriptors in one stated table. */
static bool lies_in_its_table(struct survey *survey, struct list list, enum record record)
{
    if (record != RECORD_DESCRIPTOR || !format_has(survey->format, ROOT_DESCRIPTORS))
        return true;
    const uint32_t stride = record_size(survey->layout, record);
    const uint32_t offset = list.at - field_value(survey, ROOT_DESCRIPTORS, 0);
    return offset % stride == 0 &&
           (uint64_t)offset / stride + list.count <= field_value(survey, ROOT_DESCRIPTOR_COUNT, 0);
}

bool list_is_unexplained(struct survey *survey, enum field pointer, uint32_t parent,
                         enum record record)
{
    const struct list list = list_of(survey, pointer, parent, record);
    return list.count && lies_in_its_table(survey, list, record) &&
           claims_are_free(survey->claims, list.at, list.bytes);
}

const char *lists_read(struct survey *survey, enum field pointer, const struct records *parents,
                       enum record record, struct records *children)
{
    static const char overlapping[] = "a list overlaps other data";
    const uint32_t stride = record_size(survey->layout, record);
    /* A stated pointer needs no proof, and props may use the lists of the scenery. */
    const bool is_checked = format_leaves_open(survey->format, pointer);
    const bool may_reuse = parents == &survey->prop_meshes.meshes;
    struct list *lists = ARENA_ROOM(survey->arena, struct list, parents->count);
    size_t total = 0;
    *children = (struct records){0};
    for (size_t i = 0; i < parents->count; i++) {
        const struct list list = lists[i] = list_of(survey, pointer, parents->at[i], record);
        if (!list.count)
            continue;
        if (!list.at || !span_has(survey->bytes, list.at, list.bytes))
            return "its lists lie outside the resource";
        if (!lies_in_its_table(survey, list, record))
            return "a list lies outside the table of descriptors";
        if (is_checked && !may_reuse && !claims_are_free(survey->claims, list.at, list.bytes))
            return overlapping;
        total += list.count;
        if (total > LIMIT_RECORDS)
            return too_many_records;
    }
    struct records found = {ARENA_ROOM(survey->arena, uint32_t, total),
                            ARENA_ROOM(survey->arena, uint32_t, total), 0};
    for (uint32_t i = 0; i < parents->count; i++) {
        const struct list list = lists[i];
        if (list.count && claim_array(survey->claims, list.at, list.bytes) == CLASH && is_checked)
            return overlapping;
        for (uint32_t k = 0; k < list.count; k++) {
            found.at[found.count] = list.at + header_size(survey, record) + k * stride;
            found.parent[found.count++] = i;
        }
        spend(survey, list.count);
    }
    *children = found;
    return NULL;
}
