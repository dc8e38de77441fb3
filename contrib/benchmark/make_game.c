/* Writes a game for the benchmarks, or a multiple of it. The designs repeat within an archive. */
#include "writer/models.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CARS = 27, STAGES = 2, GRAIN_PERCENT = 42, MOST_COPIES = 20 };
enum { PSX_CARS = 40, PSX_STAGES = 16, STAGE_DESIGNS = 12, SCENES_A_BANK = 3 };
enum { DISC_BANKS = 234, DISC_CARS = 281, DISC_CARS_2 = 96, DISC_CARS_4 = 66 };

/* An archive of `total` blocks, which goes round the `count` given. */
static struct bytes pak_of(const struct block_design *blocks, int count, int total,
                           enum model_kind kind)
{
    struct block_design *all = NEW(struct block_design, total);
    for (int i = 0; i < total; i++)
        all[i] = blocks[i % count];
    return write_pak(all, total, record_size_of(kind), MULTIBLOC);
}

static void save_pc_game(const char *folder, int copies)
{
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
    bytes_save(pak_of(blocks, CARS, CARS * copies, PC_CAR),
               writer_format("%s/rootcars.pak", folder));
    for (int i = 0; i < STAGES; i++) {
        const struct design stage = design_random(PC_TRACK, &rng, 0, 1);
        blocks[i] = scene_block(&stage, &stage_layout);
        blocks[i].payloads[1] = packed_payload(write_pc_bank(&stage, GRAIN_PERCENT));
    }
    bytes_save(pak_of(blocks, STAGES, STAGES * copies, PC_TRACK),
               writer_format("%s/rootspec.pak", folder));
}

/* In each block, the model stands `repeats` times after its bank. */
static struct bytes psx_archive(enum model_kind kind, struct rng *rng, int total, int repeats)
{
    const struct written_layout layout = choose_layout(kind, 0, 1, FIELD_NONE);
    const int count = is_car(kind) ? PSX_CARS : STAGE_DESIGNS;
    struct block_design *blocks = NEW(struct block_design, count);
    for (int i = 0; i < count && i < total; i++) {
        const struct design design = design_random(kind, rng, 0, 1);
        struct block_design *block = &blocks[i];
        *block = scene_block(&design, &layout);
        for (int k = 1; k < repeats; k++, block->count++)
            block->payloads[block->count] = block->payloads[block->count - 1];
    }
    return pak_of(blocks, count, total, kind);
}

static void save_psx_game(const char *folder, int copies)
{
    struct rng rng = {1};
    bytes_save(psx_archive(NFS5_CAR, &rng, PSX_CARS * copies, 1),
               writer_format("%s/ROOTCARS.PAK", folder));
    bytes_save(psx_archive(NFS5_TRACK, &rng, PSX_STAGES * copies, 1),
               writer_format("%s/ROOTSPEC.PAK", folder));
}

/* The heavier half of each game: V-Rally 2's stages and Porsche Unleashed's cars. */
static void save_disc(const char *folder, int copies)
{
    struct rng rng = {1};
    struct stored_file files[] = {{.path = "ROOTCAR2.PAK"},
                                  {.path = "ROOTCAR4.PAK"},
                                  {.path = "ROOTCARS.PAK"},
                                  {.path = "ROOTSPEC.PAK"}};
    files[0].bytes = psx_archive(NFS5_CAR, &rng, DISC_CARS_2 * copies, 1);
    files[1].bytes = psx_archive(NFS5_CAR, &rng, DISC_CARS_4 * copies, 1);
    files[2].bytes = psx_archive(NFS5_CAR, &rng, DISC_CARS * copies, 1);
    files[3].bytes = psx_archive(VR2_TRACK, &rng, DISC_BANKS * copies, SCENES_A_BANK);
    bytes_save(write_disc(files, LENGTH_OF(files), DISC_MODE2, false),
               writer_format("%s/disc.bin", folder));
}

int main(int argc, char **argv)
{
    const long copies = argc == 3 || argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    const char *kind = argc == 4 ? argv[3] : "pc";
    void (*const save)(const char *, int) = strcmp(kind, "pc") == 0     ? save_pc_game
                                            : strcmp(kind, "psx") == 0  ? save_psx_game
                                            : strcmp(kind, "disc") == 0 ? save_disc
                                                                        : NULL;
    if (copies < 1 || copies > MOST_COPIES || !save) {
        fprintf(stderr, "usage: make_game FOLDER COPIES [pc|psx|disc]\n");
        return 2;
    }
    save(argv[1], (int)copies);
    writer_free_all();
    return 0;
}
