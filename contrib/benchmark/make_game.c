/* Writes a PC game of retail weight, or a multiple of it. */
#include "writer/models.h"

#include <stdio.h>
#include <stdlib.h>

enum { CARS = 27, STAGES = 2, GRAIN_PERCENT = 42, MOST_COPIES = 20 };

static void save_copies(const struct block_design *blocks, int count, int copies, const char *path)
{
    struct block_design *all = NEW(struct block_design, count * copies);
    for (int i = 0; i < count * copies; i++)
        all[i] = blocks[i % count];
    bytes_save(write_pak(all, count * copies, 20, MULTIBLOC), path);
}

int main(int argc, char **argv)
{
    const long copies = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (copies < 1 || copies > MOST_COPIES) {
        fprintf(stderr, "usage: make_game FOLDER COPIES\n");
        return 2;
    }
    const struct written_layout car_layout = choose_layout(PC_CAR, 0, 1, FIELD_NONE);
    const struct written_layout stage_layout = choose_layout(PC_TRACK, 0, 1, FIELD_NONE);
    struct rng rng = {1};
    struct block_design blocks[CARS];
    for (int i = 0; i < CARS; i++) {
        struct design lods[3] = {design_random(PC_CAR, &rng, 0, 1)};
        lods[1] = design_lesser_car(&lods[0], &rng, 2, 1);
        lods[2] = design_lesser_car(&lods[0], &rng, 2, 0);
        blocks[i] = pc_car_block_in(lods, &car_layout, GRAIN_PERCENT);
    }
    save_copies(blocks, CARS, (int)copies, writer_format("%s/rootcars.pak", argv[1]));
    for (int i = 0; i < STAGES; i++) {
        const struct design stage = design_random(PC_TRACK, &rng, 0, 1);
        blocks[i] = scene_block(&stage, &stage_layout);
        blocks[i].payloads[1] = packed_payload(write_pc_bank(&stage, GRAIN_PERCENT));
    }
    save_copies(blocks, STAGES, (int)copies, writer_format("%s/rootspec.pak", argv[1]));
    writer_free_all();
    return 0;
}
