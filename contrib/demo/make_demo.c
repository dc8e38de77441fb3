/* Writes the demo: a small game folder in the formats of V-Rally 2, with nothing from the game. */
#include "writer/media.h"
#include "writer/models.h"

#include <stdio.h>
#include <string.h>

enum { RATE = 22050, LAYOUT_SEED = 1 };

/* Names are CP1252. The paints are the body's and the stripes'. */
static const struct {
    const char *name;
    uint32_t paints[2];
} cars[] = {
    {"Comet GT", {0xF0F0EC, 0x1040B8}},   {"Fus\351e Rouge", {0xC82020, 0xF8D028}},
    {"Kingfisher", {0x1858C8, 0xF8D028}}, {"Hornet Turbo", {0xF8C818, 0x202024}},
    {"Lynx 4x4", {0x187848, 0xF0F0EC}},   {"Mistral", {0x88C8E8, 0xF07818}},
    {"Nocturne", {0x303038, 0xD8B048}},   {"Papaya Evo", {0xF07818, 0xF0F0EC}},
};

static const char *folder;
static size_t car_count = 2;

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

static struct design design_car(enum model_kind kind, size_t number)
{
    enum { BODY = 2, PAINTS = 2 };
    const struct design car = design_demo_car(kind, (int)number % 2);
    for (int i = 0; i < PAINTS; i++) {
        const uint32_t paint = cars[number].paints[i];
        car.art->palettes[0][BODY + i] =
            art_word((int)(paint >> 16), (int)(paint >> 8 & 0xFF), (int)(paint & 0xFF));
    }
    return car;
}

static void save_cars(enum model_kind kind, const char *name)
{
    const struct written_layout layout = choose_layout(kind, 0, LAYOUT_SEED, FIELD_NONE);
    struct block_design blocks[1 + LENGTH_OF(cars)] = {0};
    for (size_t i = 0; i < car_count; i++) {
        const struct design car = design_car(kind, i);
        blocks[1 + i] = kind == PC_CAR
                            ? pc_car_block_in((const struct design[]){car, car, car}, &layout, 0)
                            : scene_block(&car, &layout);
    }
    save(write_pak(blocks, 1 + (int)car_count, record_size_of(kind), MULTIBLOC), name);
}

static struct bytes write_car_script(void)
{
    struct bytes script = {0};
    for (size_t i = 0; i < car_count; i++)
        put_text(&script, writer_format("ADDCAR %zu \"GRP\\Cars\\car%zu.grp\" \"%s\"\r\n", i + 1,
                                        i + 1, cars[i].name));
    return script;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[2], "--all-cars") == 0) {
        car_count = LENGTH_OF(cars);
    } else if (argc != 2) {
        fprintf(stderr, "usage: make_demo FOLDER [--all-cars]\n");
        return 2;
    }
    folder = argv[1];
    const struct stored_file scripts[] = {
        {"rootcars.scr", write_car_script(), false},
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
