/* Writes the demo: a small game folder in the formats of V-Rally 2, with nothing from the game. */
#include "writer/media.h"
#include "writer/models.h"

#include <stdio.h>

enum { RATE = 22050, LAYOUT_SEED = 1 };

static const char *folder;

static void save(struct bytes bytes, const char *name)
{
    bytes_save(bytes, writer_format("%s/%s", folder, name));
}

static void save_sounds(const char *name, bool as_vag)
{
    static const double glides[][2] = {{55, 220}, {392, 392}, {880, 1320}};
    struct bytes samples[LENGTH_OF(glides)];
    for (size_t i = 0; i < LENGTH_OF(glides); i++) {
        const struct bytes pcm =
            make_tone(RATE, i ? RATE / 2 : 2 * RATE, glides[i][0], glides[i][1]);
        samples[i] = as_vag ? write_vag(pcm, RATE, false) : write_riff(pcm, RATE);
    }
    save(write_sound_group(samples, LENGTH_OF(samples), 1), name);
}

static void save_cars(enum model_kind kind, const char *name)
{
    const struct written_layout layout = choose_layout(kind, 0, LAYOUT_SEED, FIELD_NONE);
    struct block_design blocks[3] = {0};
    for (int livery = 0; livery < 2; livery++) {
        const struct design car = design_demo_car(kind, livery);
        blocks[1 + livery] =
            kind == PC_CAR ? pc_car_block_in((const struct design[]){car, car, car}, &layout, 0)
                           : scene_block(&car, &layout);
    }
    save(write_pak(blocks, LENGTH_OF(blocks), record_size_of(kind), MULTIBLOC), name);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: make_demo FOLDER\n");
        return 2;
    }
    folder = argv[1];
    const struct stored_file scripts[] = {
        {"rootcars.scr",
         bytes_of_text("ADDCAR 1 \"GRP\\Cars\\comet.grp\" \"Comet GT\"\r\nADDCAR 2 "
                       "\"GRP\\Cars\\fusee.grp\" \"Fus\xE9"
                       "e Rouge\"\r\n"),
         false},
        {"rootspec.scr", bytes_of_text("ADDSPECIALE 0 \"GRP\\Track\\SS01.grp\" \"Fir Valley\"\r\n"),
         false},
    };
    const struct design stage = design_demo_stage(VR2_TRACK);
    const struct block_design stage_block = model_block(&stage, LAYOUT_SEED);
    save_cars(PC_CAR, "PC/rootcars.pak");
    save_sounds("PC/dmenu.grp", false);
    save(write_zap(scripts, 1, 0), "PC/scripts.zap");
    save_cars(VR2_CAR, "PSX/ROOTCARS.PAK");
    save(write_pak(&stage_block, 1, record_size_of(VR2_TRACK), MULTIBLOC), "PSX/ROOTSPEC.PAK");
    save_sounds("PSX/DMENU.GRP", true);
    save(write_zap(scripts, 2, 0), "PSX/SCRIPTS.ZAP");
    writer_free_all();
    return 0;
}
