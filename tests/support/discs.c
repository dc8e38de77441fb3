#include "support/discs.h"

#include <sndfile.h>

#include "writer/media.h"

struct bytes voice(void)
{
    struct bytes sectors = {0};
    for (int i = 0; i < 3; i++)
        put_xa_sector(&sectors, &(struct rng){1}, 0, 0);
    return sectors;
}

struct bytes sample_disc(enum disc_form form, bool joliet)
{
    struct stored_file files[102] = {{"Caf\xE9.txt", noise(1, 70001), false},
                                     {"voice.xa", voice(), true}};
    for (int i = 2; i < 102; i++)
        files[i] = (struct stored_file){writer_format("many/file%03d.", i),
                                        bytes_of_text(writer_format("%d", i)), false};
    return write_disc(files, LENGTH_OF(files), form, joliet);
}

struct bytes music(size_t sectors)
{
    return noise(2, sectors * RAW);
}

void assert_track(const char *path, size_t first_sector, size_t sectors)
{
    const struct bytes wav = read_at(path);
    assert_memory_equal(wav.data + 20, "\1\0\2\0\x44\xAC\0\0\x10\xB1\2\0\4\0\x10\0data", 20);
    assert_int_equal(get32(wav, 4), wav.size - 8);
    assert_bytes(bytes_of(wav.data + 44, wav.size - 44),
                 bytes_of(music(10).data + first_sector * RAW, sectors * RAW));
}

void open_sheet(const char *text)
{
    open_bytes("game.cue", bytes_of_text(text), NULL);
}

struct bytes with_subchannels(struct bytes sectors)
{
    struct bytes out = {0};
    struct rng rng = {3};
    for (size_t at = 0; at < sectors.size; at += RAW) {
        put_data(&out, sectors.data + at, RAW);
        put_bytes(&out, rng_bytes(&rng, 96));
    }
    return out;
}

void save_music(const char *path, int format, int rate)
{
    SF_INFO info = {.samplerate = rate, .channels = 2, .format = format | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    assert_int_equal(sf_writef_short(file, (const short *)music(10).data, 5880), 5880);
    sf_close(file);
}
