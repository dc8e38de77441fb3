#include "fuzz/targets_movie.h"

#include "writer/media.h"
#include "writer/movies.h"

static struct frame_design design_of(int number)
{
    return (struct frame_design){20, 18, 2 + number % 2, 1 + 5 * number, number == 2};
}

struct bytes seed_str(const struct target *target, int number)
{
    (void)target;
    return write_str((struct str_design){design_of(number), 3, 2, number ? 4 : 0, XA_STEREO, 0, 0},
                     NULL);
}

struct bytes seed_mdec(const struct target *target, int number)
{
    (void)target;
    return write_mdec_scene(design_of(number), number);
}

int stage_mdec(const struct target *target, struct bytes input, struct stored_file *files)
{
    struct bytes frame = bytes_of(input.data, input.size);
    put_zeros(&frame, input.size < 8 ? 8 : 0);
    files[0] = (struct stored_file){
        target->name,
        write_str((struct str_design){design_of(0), .frame_count = 1, .period = 1}, &frame), false};
    return 1;
}
