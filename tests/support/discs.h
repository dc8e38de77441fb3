/* The disc and the music that the tests of volumes and sheets share. */
#ifndef SUPPORT_DISCS_H
#define SUPPORT_DISCS_H

#include "support/support.h"
#include "writer/sectors.h"

#define RAW ((size_t)2352)
#define DATA_ROWS "TRACK 01 MODE2/2352\nINDEX 01 0:0:0\n"

/* Three sectors of XA, as VOICE.XA holds them. */
struct bytes voice(void);
struct bytes sample_disc(enum disc_form form, bool joliet);

struct bytes music(size_t sectors);
/* Of music(10), in a format of libsndfile. */
void save_music(const char *path, int format, int rate);
/* That the WAV holds these sectors of music(10). */
void assert_track(const char *path, size_t first_sector, size_t sectors);

/* As game.cue. */
void open_sheet(const char *text);

struct bytes with_subchannels(struct bytes sectors);

#endif
