#include "fuzz/targets.h"

#include "fuzz/targets_bundle.h"
#include "fuzz/targets_chd.h"
#include "fuzz/targets_movie.h"
#include "fuzz/targets_rippers.h"
#include "writer/media.h"
#include "writer/models.h"

#include <stdlib.h>
#include <string.h>

static const char script[] = "// Stages\r\nADDSPECIALE 0 \"GRP\\a.grp\" 3 \"Monte \xC9tape\" /* x "
                             "*/\r\n; no\n addcar(1,\"b\") # c\n";

static struct bytes small_sound(int number)
{
    const struct bytes pcm = make_tone(8000, 84, 440, 880);
    const struct bytes samples[] = {write_riff(pcm, 8000), write_vag(pcm, 11025, false),
                                    write_vag(pcm, 22050, true)};
    return number < 2 ? write_sound_group(samples, 3, (size_t)1 << 2 * number)
                      : samples[number - 1];
}

static struct bytes seed_sounds(const struct target *target, int number)
{
    (void)target;
    return small_sound(number);
}

static struct bytes seed_stereo(const struct target *target, int number)
{
    (void)target;
    const struct bytes side = write_vag(make_tone(8000, 280, 440, 880), 8000, true);
    return write_stereo_vag((const struct bytes[]){side, side}, 96, number & 1, number & 2);
}

static struct bytes seed_tim(const struct target *target, int number)
{
    (void)target;
    struct rng rng = {1};
    const struct bytes clut = rng_bytes(&rng, number == 0 ? 64 : number == 1 ? 512 : 0);
    struct bytes file = write_tim(number, clut, rng_bytes(&rng, 48), 6);
    if (number % 2)
        put_bytes(&file, write_tim(0, rng_bytes(&rng, 64), rng_bytes(&rng, 8), 2));
    return file;
}

static struct bytes seed_xa(const struct target *target, int number)
{
    (void)target;
    struct rng rng = {1};
    struct bytes sectors = {0};
    put_zeros(&sectors, number == 1 ? 5 * 2336 : 0);
    if (number >= 2)
        put_video_sector(&sectors, 0);
    if (number == 3)
        return bytes_of(sectors.data + 8, 2048);
    put_xa_sector(&sectors, &rng, 0, number ? XA_8_BIT : XA_STEREO);
    put_xa_sector(&sectors, &rng, number, XA_HALF_RATE);
    if (number == 2)
        sectors.data[2336 + 4] = 9; /* The copies of the subheader differ. */
    return number == 1 ? make_sectors_raw(sectors) : sectors;
}

/* Pictures of 4 by 4, which keep a run short. */
static struct bytes small_bank(int format, int other_format, int count)
{
    struct bytes bank = {0};
    put32(&bank, 8 + 96 * (int64_t)count);
    put32(&bank, count);
    put_bytes(&bank, rng_bytes(&(struct rng){1}, 96 * (size_t)count));
    put32(&bank, 0);
    for (int i = 0; i < count; i++) {
        const int fields[] = {4, 4, i % 2 ? other_format : format, 3, 4, 4, 8 + 96 * i, 0, i, 0};
        for (size_t k = 0; k < LENGTH_OF(fields); k++)
            put16(&bank, fields[k]);
    }
    return bank;
}

static struct bytes seed_bank(const struct target *target, int number)
{
    (void)target;
    const struct bytes bank = number % 2 ? small_bank(4, 16, 4) : small_bank(0x106, 0x103, 3);
    struct bytes filler = bank;
    put_zeros(&filler, 1024);
    return number < 2 ? write_envelope(1, 1, bank)
                      : write_group(1, "GRP\\Track\\background\\isle\\day\\SBKG01.grp", filler);
}

static struct bytes seed_pak(const struct target *target, int number)
{
    const struct block_design blocks[] = {
        {{plain_payload(bytes_of_text("GRP\\Cars\\one.grp")), packed_payload(seed_bank(target, 0))},
         2},
        {.count = 0},
        {{packed_payload(small_sound(0))}, 1},
    };
    return write_pak(blocks, LENGTH_OF(blocks), number % 2 ? 16 : 20, (enum pak_form)number);
}

static struct bytes seed_lz77(const struct target *target, int number)
{
    (void)target;
    struct bytes out = {0};
    const struct bytes pcm = make_tone(8000, 900 * number + 20, 400, 400);
    put16(&out, (int64_t)pcm.size);
    put_bytes(&out, lz77_pack(pcm));
    return out;
}

static struct bytes seed_zap(const struct target *target, int number)
{
    static const int widths[] = {0, 1, 2, 4};
    const struct stored_file files[] = {{"a.scr", bytes_of_text(script), false},
                                        {"b.scr", {0}, false},
                                        {"snd/menu.grp", small_sound(0), false},
                                        {"snd/x.tim", seed_tim(target, 0), false}};
    return write_zap(files, LENGTH_OF(files), widths[number]);
}

static struct bytes seed_iso(const struct target *target, int number)
{
    const struct stored_file files[] = {
        {"logo.tim", seed_tim(target, 0), false},
        {"snd/voice.xa", seed_xa(target, 0), true},
        {"slus.exe", bytes_of_text(writer_format("PS-X EXE%100s", "x")), false}};
    return write_disc(files, LENGTH_OF(files), (enum disc_form)number, number == 0);
}

static struct bytes seed_cue(const struct target *target, int number)
{
    static const char *const sheets[SEEDS_A_TARGET] = {
        "FILE \"a.bin\" BINARY\r\n TRACK 01 MODE2/2352\r\n  INDEX 01 00:00:00\r\nFILE \"b.bin\" "
        "BINARY\r\n TRACK 02 AUDIO\r\n INDEX 00 00:00:00\r\n INDEX 01 00:00:01\r\n",
        "REM x\nfile c:\\b.bin binary\ntrack 4 audio\nindex 1 0:0:0\ntrack 5 audio\npregap "
        "00:02:00\nindex 1 0:0:2\n",
        "\357\273\277FILE \"A.BIN\" BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\nTRACK 02 "
        "AUDIO\nINDEX 01 00:00:40\n",
        "FILE \"b.bin\" BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:00\nFILE \"c.wav\" WAVE\nTRACK 02 "
        "AUDIO\nINDEX 01 00:00:00",
    };
    (void)target;
    return bytes_of_text(sheets[number]);
}

static struct bytes seed_scripts(const struct target *target, int number)
{
    static const char cars[] = "\1\0GRP\\TYPE01\\A00.grp\0TYPE10/H00\0\2TYPE02/B01\0";
    static const char courses[] = "\3_GSCOTRACK2\0\0x\\_MFRATRACK1.grp\0";
    struct bytes wide = bytes_of_text("\xFF\xFE");
    (void)target;
    for (const char *c = script; *c; c++)
        put16(&wide, (uint8_t)*c);
    return number == 0   ? bytes_of_text(script)
           : number == 1 ? wide
           : number == 2 ? bytes_of(cars, sizeof cars)
                         : bytes_of(courses, sizeof courses);
}

static struct design seed_design(const struct target *target, int number)
{
    static const unsigned roughs[SEEDS_A_TARGET] = {
        0,
        ROUGH_PADDING | ROUGH_COUNTS_APART | ROUGH_SHARED_MESHES | ROUGH_ANIMATED |
            ROUGH_INDIRECT_STREAMS,
        ROUGH_WIDE_INDICES | ROUGH_POOLS_IN_DESCRIPTORS | ROUGH_DEGENERATE | ROUGH_MATERIALS_APART |
            ROUGH_SCALED,
        ROUGH_WRAPPING | ROUGH_SHARED_RECTANGLES | ROUGH_ROADS_SHUFFLED | ROUGH_TRANSLATION_APART |
            ROUGH_SECOND_POOL,
    };
    const enum model_kind kind =
        target->variant == VR2_CAR && number % 2 ? NFS5_CAR : (enum model_kind)target->variant;
    struct design design = design_random(kind, &(struct rng){(uint64_t)number}, roughs[number], 0);
    design.chunk_count = design.chunk_count ? 3 : 0;
    design.part_count = design.part_count ? 5 : 0;
    return design;
}

static struct bytes seed_model(const struct target *target, int number)
{
    const struct design design = seed_design(target, number);
    return write_model(&design, (uint64_t)number, FIELD_NONE).model;
}

static int stage_alone(const struct target *target, struct bytes input, struct stored_file *files)
{
    files[0] = (struct stored_file){target->name, input, false};
    return 1;
}

/* Under a right CRC, after a bank that suits it. */
static int stage_model(const struct target *target, struct bytes input, struct stored_file *files)
{
    const enum model_kind kind = (enum model_kind)target->variant;
    static uint8_t banks[MODEL_KINDS][140000];
    static size_t sizes[MODEL_KINDS];
    if (!sizes[kind]) {
        const struct bytes bank =
            is_pc(kind) ? write_envelope(1, 1, small_bank(0x106, 0x103, 4))
                        : write_psx_bank(art_random(kind, &(struct rng){1}, ROUGH_TWO_LAYERS, 0));
        if (bank.size > sizeof banks[kind])
            abort();
        sizes[kind] = bank.size;
        memcpy(banks[kind], bank.data, bank.size);
    }
    const struct bytes payloads[] = {bytes_of_text("lead"), {banks[kind], sizes[kind], 0}, input};
    return stage_alone(
        target, write_simple_pak(payloads, LENGTH_OF(payloads), record_size_of(kind)), files);
}

static const char *const format_names[MODEL_KINDS] = {
    "vr2_pc_car", "vr2_psx_car", "nfs5_psx_car", "vr2_pc_track", "vr2_psx_track", "nfs5_psx_track"};

/* A fixed model, of whichever of the target's three formats the input names. */
static int stage_layout(const struct target *target, struct bytes input, struct stored_file *files)
{
    static uint8_t models[MODEL_KINDS][100000];
    static size_t sizes[MODEL_KINDS];
    int kind = target->variant + 2;
    while (kind > target->variant &&
           !(input.size &&
             memmem(input.data, input.size, format_names[kind], strlen(format_names[kind]))))
        kind--;
    const struct target of_model = {.name = target->name, .variant = kind};
    if (!sizes[kind]) {
        const struct bytes model = seed_model(&of_model, 0);
        if (model.size > sizeof models[kind])
            abort();
        sizes[kind] = model.size;
        memcpy(models[kind], model.data, model.size);
    }
    return stage_model(&of_model, (struct bytes){models[kind], sizes[kind], 0}, files);
}

bool takes_layout_file(const struct target *target)
{
    return target->stage == stage_layout;
}

/* What is printed for that model. */
static struct bytes seed_layout(const struct target *target, int number)
{
    const char *name = format_names[target->variant + number % 3];
    struct outcome outcome;
    struct eden_tree *tree = open_target(
        target, bytes_of_text(writer_format("{\"layouts\": {\"%s\": {}}}", name)), &outcome);
    const struct bytes printed = read_layout_file(tree, number == 3, &outcome);
    eden_close(tree);
    return printed;
}

static int stage_bank(const struct target *target, struct bytes input, struct stored_file *files)
{
    return stage_alone(
        target, write_simple_pak((const struct bytes[]){bytes_of_text("lead"), input}, 2, 20),
        files);
}

static int stage_cue(const struct target *target, struct bytes input, struct stored_file *files)
{
    files[1] = (struct stored_file){"a.bin", seed_iso(target, DISC_MODE2), false};
    put_align(&files[1].bytes, 44 * (size_t)2352);
    files[2] = (struct stored_file){"b.bin", rng_bytes(&(struct rng){1}, 4 * (size_t)2352), false};
    return 2 + stage_alone(target, input, files);
}

/* A text script or a compiled one, by its first byte. The second archive shares the first one's
 * labels. */
static int stage_scripts(const struct target *target, struct bytes input, struct stored_file *files)
{
    const struct block_design block = {{plain_payload(bytes_of_text("lead"))}, 1};
    const struct stored_file inner = {
        input.size && input.data[0] < ' ' ? "x/rootcars.scc" : "x/rootcars.scr", input, false};
    (void)target;
    files[0] = (struct stored_file){
        "ROOTCAR2.PAK", write_pak((const struct block_design[]){block, block}, 2, 20, MULTIBLOC),
        false};
    files[1] = (struct stored_file){"ROOTCARS.PAK", files[0].bytes, false};
    files[2] = (struct stored_file){"scripts.zap", write_zap(&inner, 1, 0), false};
    return 3;
}

const struct target targets[] = {
    {"pak", seed_pak, stage_alone, "", 0},
    {"lz77", seed_lz77, NULL, "", 0},
    {"zap", seed_zap, stage_alone, "", 0},
    {"bank", seed_bank, stage_bank, "000/01", 0},
    {"pc_car", seed_model, stage_model, "000/02", PC_CAR},
    {"psx_car", seed_model, stage_model, "000", VR2_CAR},
    {"pc_track", seed_model, stage_model, "000/02", PC_TRACK},
    {"psx_track", seed_model, stage_model, "000", VR2_TRACK},
    {"nfs5_track", seed_model, stage_model, "000/02", NFS5_TRACK},
    {"sounds", seed_sounds, stage_alone, "", 0},
    {"stereo", seed_stereo, stage_alone, "", 0},
    {"tim", seed_tim, stage_alone, "", 0},
    {"xa", seed_xa, stage_alone, "", 0},
    {"str", seed_str, stage_alone, "", 0},
    {"mdec", seed_mdec, stage_mdec, "", 0},
    {"iso", seed_iso, stage_alone, "", 0},
    {"cue", seed_cue, stage_cue, "", 0},
    {"ccd", seed_ripped, stage_ripped, "", RIPPER_CCD},
    {"mds", seed_ripped, stage_ripped, "", RIPPER_MDS},
    {"nrg", seed_ripped, stage_ripped, "", RIPPER_NRG},
    {"toc", seed_ripped, stage_ripped, "", RIPPER_TOC},
    {"zip", seed_zip, stage_alone, "", 0},
    {"7z", seed_7z, stage_alone, "", 0},
    {"chd", seed_chd, stage_alone, "", 0},
    {"chd_hunk", seed_chd_hunk, stage_chd_hunk, "", 0},
    {"ecm", seed_ecm, stage_alone, "", 0},
    {"scripts", seed_scripts, stage_scripts, "", 0},
    {"car_layout", seed_layout, stage_layout, "000/02", PC_CAR},
    {"track_layout", seed_layout, stage_layout, "000/02", PC_TRACK},
};

const size_t target_count = LENGTH_OF(targets);

const struct target *find_target(const char *name)
{
    for (size_t i = 0; i < target_count; i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    abort();
}
