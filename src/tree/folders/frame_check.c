#include "tree/folders/frame_check.h"

#include "base/json.h"

bool frame_check_append(struct buffer *out, const struct video *video, struct error *error)
{
    json_t *root = json_object();
    json_t *missing = json_array();
    json_t *damaged = json_array();
    bool done = true;
    for (uint32_t frame = 0; done && frame < video->frame_count; frame++) {
        enum frame_state state = FRAME_GOOD;
        done = video->check(video, frame, &state, error);
        if (state != FRAME_GOOD)
            json_push(out, state == FRAME_MISSING ? missing : damaged, json_integer(frame));
    }
    json_put_number(out, root, "frames", video->frame_count);
    json_put(out, root, "missing", missing);
    json_put(out, root, "damaged", damaged);
    json_append(out, root, true);
    return done;
}
