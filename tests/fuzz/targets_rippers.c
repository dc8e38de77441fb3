#include "fuzz/targets_rippers.h"

#include "writer/rippers.h"

/* All seeds of a target share one file of sectors, so they differ only in what it does not show. */
static struct rip small_rip(int number)
{
    const struct stored_file file = {"a.txt", bytes_of_text("a"), false};
    const struct bytes music = rng_bytes(&(struct rng){1}, 2 * (size_t)2352);
    return (struct rip){
        .tracks = {{.sectors = write_disc(&file, 1, DISC_MODE2, false)},
                   {.sectors = music, .is_audio = true, .gap = 1},
                   {.sectors = music, .is_audio = true, .opens_session = number >= 2}},
        .count = 3,
        .data_size = 2352,
        .is_old = number % 2};
}

static struct ripped write_ripped(enum ripper ripper, int number)
{
    struct rip rip = small_rip(number);
    if (ripper != RIPPER_NRG)
        return ripper == RIPPER_CCD   ? write_ccd(&rip)
               : ripper == RIPPER_MDS ? write_mds(&rip, number == 3 ? "a.mdf" : "*.mdf")
                                      : write_toc(&rip, "a.bin");
    /* The input is the chunks alone, so that mutations are not spent on sectors. */
    rip.omits_gaps = true;
    const struct bytes image = write_nrg(&rip, number == 1 || number == 2);
    const size_t start = __builtin_bswap32(get32(image, image.size - 4));
    return (struct ripped){.sheet = bytes_of(image.data + start, image.size - start),
                           .sectors = bytes_of(image.data, start)};
}

struct bytes seed_ripped(const struct target *target, int number)
{
    static const char *const more_tracks[SEEDS_A_TARGET] = {
        "",
        ("TRACK AUDIO CD_TEXT { LANGUAGE 0 { TITLE \"a\\\"\" } } SILENCE 600 START\n"
         "AUDIOFILE \"a.bin\" SWAP #4 10 700 INDEX 0:0:1\n"),
        "TRACK AUDIO RW ISRC \"X\" PREGAP 0:0:1 DATAFILE \"a.bin\" 2448 ZERO AUDIO RW 0:0:1\n",
        "track audio\rfile 'a.bin' 0:0:20 // to the end\r"};
    struct bytes sheet = write_ripped((enum ripper)target->variant, number).sheet;
    if (target->variant == RIPPER_TOC)
        put_text(&sheet, more_tracks[number]);
    return sheet;
}

int stage_ripped(const struct target *target, struct bytes input, struct stored_file *files)
{
    struct ripped ripped = write_ripped((enum ripper)target->variant, 0);
    const char *sectors = target->variant == RIPPER_CCD   ? "a.img"
                          : target->variant == RIPPER_MDS ? "a.mdf"
                                                          : "a.bin";
    files[0] = (struct stored_file){writer_format("a.%s", target->name), input, false};
    if (target->variant == RIPPER_NRG) {
        put_bytes(&ripped.sectors, input);
        files[0].bytes = ripped.sectors;
        return 1;
    }
    files[1] = (struct stored_file){sectors, ripped.sectors, false};
    files[2] = (struct stored_file){"a.sub", ripped.subchannels, false};
    return target->variant == RIPPER_CCD ? 3 : 2;
}
