#include "tree/edits/models.h"

#include "base/json.h"

enum { GLB_JSON_SIZE_AT = 12, GLB_JSON_AT = 20 };

/* Copying through Windows or git may have changed the line ends of an OBJ. */
static bool is_same_text(struct span theirs, struct span ours)
{
    size_t at = 0;
    for (size_t i = 0; i < theirs.size; i++)
        if (theirs.data[i] != '\r' && (at == ours.size || theirs.data[i] != ours.data[at++]))
            return false;
    return at == ours.size;
}

/* The title is a label or the archive's name, so it changes when the source is renamed or moved
 * away from its script. NULL for what is no GLB. */
static json_t *untitled_json(struct span glb, struct span *rest)
{
    if (!span_matches(glb, 0, "glTF", 4) || glb.size < GLB_JSON_AT)
        return NULL;
    const size_t size = load_u32(glb.data + GLB_JSON_SIZE_AT);
    if (!span_has(glb, GLB_JSON_AT, size))
        return NULL;
    *rest = span_slice(glb, GLB_JSON_AT + size, glb.size - GLB_JSON_AT - size);
    json_t *root = json_loadb((const char *)glb.data + GLB_JSON_AT, size, 0, NULL);
    json_object_del(json_array_get(json_object_get(root, "scenes"), 0), "name");
    json_object_del(json_array_get(json_object_get(root, "nodes"), 0), "name");
    return root;
}

static bool is_same_glb(struct span theirs, struct span ours)
{
    struct span their_rest = {0};
    struct span our_rest = {0};
    json_t *their_json = untitled_json(theirs, &their_rest);
    json_t *our_json = untitled_json(ours, &our_rest);
    const bool is_same = their_json && our_json && json_equal(their_json, our_json) &&
                         their_rest.size == our_rest.size &&
                         span_matches(their_rest, 0, our_rest.data, our_rest.size);
    json_decref(their_json);
    json_decref(our_json);
    return is_same;
}

bool model_files_agree(struct span offered, struct span served)
{
    return is_same_text(offered, served) || is_same_glb(offered, served);
}
