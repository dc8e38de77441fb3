/* Writes a PlayStation disc of 460 MB: game data, streamed sound and music tracks. */
#include "writer/media.h"
#include "writer/models.h"
#include "writer/sectors.h"

#include <stdio.h>
#include <string.h>

enum { RAW = 2352, RATE = 44100, DISC_SECTORS = 195600, MUSIC_TRACKS = 4 };
enum { DATA_FILES = 60, DATA_FILE_BYTES = 3 << 20, STREAMS = 8, STREAM_SECTORS = 4000 };
enum { GRAIN_PERCENT = 42 };

/* Models and textures, half of them already packed, as in the games. No two files are the same. */
static void fill_with_game_data(struct rng *rng, uint8_t file[DATA_FILE_BYTES])
{
    struct bytes out = {0};
    while (out.size < DATA_FILE_BYTES) {
        const struct design design = design_random(PC_TRACK, rng, 0, 1);
        const struct bytes bank = write_pc_bank(&design, GRAIN_PERCENT);
        put_bytes(&out, write_model(&design, rng_next(rng), FIELD_NONE).model);
        put_bytes(&out, rng_chance(rng, 50) ? bank : lz77_pack(bank));
    }
    memcpy(file, out.data, DATA_FILE_BYTES);
    writer_free_all();
}

static struct bytes data_track(struct rng *rng)
{
    static uint8_t data[DATA_FILES][DATA_FILE_BYTES];
    for (int i = 0; i < DATA_FILES; i++)
        fill_with_game_data(rng, data[i]);
    struct stored_file files[DATA_FILES + STREAMS] = {0};
    for (int i = 0; i < DATA_FILES; i++)
        files[i] =
            (struct stored_file){writer_format("%sD%02d.DAT", i < DATA_FILES / 3 ? "" : "DATA/", i),
                                 {data[i], DATA_FILE_BYTES, 0},
                                 false};
    for (int i = 0; i < STREAMS; i++) {
        struct stored_file *file = &files[DATA_FILES + i];
        *file = (struct stored_file){writer_format("XA/S%d.XA", i), {0}, true};
        for (int sector = 0; sector < STREAM_SECTORS; sector++)
            put_xa_sector(&file->bytes, rng, sector % 8, XA_STEREO);
    }
    const struct bytes track = write_disc(files, LENGTH_OF(files), DISC_MODE2, false);
    master_sectors(track);
    return track;
}

/* Notes under enough noise that FLAC saves about a third, as it does of real music. */
static struct bytes music(struct rng *rng, size_t sectors)
{
    struct bytes out = {0};
    while (out.size < sectors * RAW) {
        const struct bytes note =
            make_tone(RATE, RATE, rng_range(rng, 110, 880), rng_range(rng, 110, 880));
        for (size_t at = 0; at < note.size; at += 2) {
            const int sample = (int16_t)(note.data[at] | note.data[at + 1] << 8) / 2;
            put16(&out, sample + rng_range(rng, -500, 500));
            put16(&out, sample + rng_range(rng, -500, 500));
        }
    }
    out.size = sectors * RAW;
    return out;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: make_disc FOLDER\n");
        return 2;
    }
    struct rng rng = {1};
    struct bytes image = data_track(&rng);
    struct bytes sheet =
        bytes_of_text("FILE \"game.bin\" BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\n");
    for (size_t i = 0; i < MUSIC_TRACKS; i++) {
        const size_t at = image.size / RAW;
        put_text(&sheet, writer_format("TRACK %02zu AUDIO\nINDEX 01 %s\n", i + 2, sheet_time(at)));
        put_bytes(&image, music(&rng, (DISC_SECTORS - at) / (MUSIC_TRACKS - i)));
    }
    bytes_save(image, writer_format("%s/game.bin", argv[1]));
    bytes_save(sheet, writer_format("%s/game.cue", argv[1]));
    writer_free_all();
    return 0;
}
