/* Packed discs through real mounts, with many readers at once. */
#include "support/discs.h"
#include "support/mounts.h"
#include "writer/bundles.h"
#include "writer/chd.h"
#include "writer/sectors.h"

#include <sndfile.h>
#include <stdlib.h>

static struct bytes data_track(void)
{
    struct stored_file files[8];
    for (size_t i = 0; i < LENGTH_OF(files); i++)
        files[i] = (struct stored_file){writer_format("%zu.dat", i), noise(i + 1, 200000), false};
    const struct bytes track = write_disc(files, LENGTH_OF(files), DISC_MODE2, false);
    master_sectors(track);
    return track;
}

DEFINE_TEST(readers_at_once_get_the_same_disc_from_every_wrapper)
{
    need_fuse();
    const struct bytes data = data_track();
    const struct chd_track tracks[] = {
        {"MODE2_RAW", RAW, .sectors = data},
        {"AUDIO", RAW, .sectors = music(4)},
        {"AUDIO", RAW, .sectors = bytes_of(music(10).data + 4 * RAW, 6 * RAW)}};
    bytes_save(
        write_chd(tracks, LENGTH_OF(tracks), (struct chd_design){"cdlzcdzlcdfl", 8, .tag = "CHT2"}),
        "discs/a.chd");
    save_music("discs/song.flac", SF_FORMAT_FLAC, 44100);
    const struct bundled files[] = {
        {"a.cue", .bytes = bytes_of_text(
                      "FILE a.bin BINARY\n" DATA_ROWS "FILE song.flac WAVE\n"
                      "TRACK 02 AUDIO\nINDEX 01 0:0:0\nTRACK 03 AUDIO\nINDEX 01 0:0:4\n")},
        {"a.bin.ecm", .bytes = write_ecm(data)},
        {"song.flac", .bytes = load_file("discs/song.flac")}};
    for (size_t i = 0; i < 2; i++)
        bytes_save(files[i].bytes, writer_format("discs/%s", files[i].path));
    bytes_save(write_zip(files, LENGTH_OF(files)), "discs/a.zip");
    bytes_save(write_zip(files, LENGTH_OF(files)), "discs/b.zip");
    bytes_save(write_7z(files, LENGTH_OF(files)), "discs/a.7z");
    assert_int_equal(run("edentool extract discs/a.chd wanted").status, 0);
    assert_bytes(load_file("wanted/7.DAT"), noise(8, 200000));
    assert_string_equal(on_mount("discs -o cache=1M",
                                 "for f in $(cd wanted; find . -type f); do "
                                 "printf \"wanted/$f m/%s.d/$f\\n\" a.{chd,cue,zip,7z} b.zip; "
                                 "done | xargs -P 12 -L 1 cmp && echo same"),
                        "same\n");
}

DEFINE_TEST(a_wrong_crc_in_a_zip_fails_the_read_and_costs_no_other_file)
{
    need_fuse();
    const struct bundled files[] = {
        {"packed", noise(1, 200000), .has_wrong_crc = true},
        {"plain", noise(2, 200000), .method = UNPACKED, .has_wrong_crc = true},
        {"large", noise(3, (size_t)65 << 20), .method = UNPACKED, .has_wrong_crc = true},
        {"sound", .bytes = bytes_of_text("sound\n")}};
    bytes_save(write_zip(files, LENGTH_OF(files)), "a.zip");
    assert_string_equal(on_mount("a.zip", "for f in packed plain large; do "
                                          "cat m/$f >/dev/null 2>&1 || echo $f; done; cat m/sound"),
                        "packed\nplain\nlarge\nsound\n");
}

int main(void)
{
    /* With no TZ, each mktime() in libarchive renews a string under a lock of glibc's own, which
     * ThreadSanitizer cannot see. */
    setenv("TZ", "UTC0", 1);
    const struct CMUnitTest tests[] = {
        TEST(readers_at_once_get_the_same_disc_from_every_wrapper),
        TEST(a_wrong_crc_in_a_zip_fails_the_read_and_costs_no_other_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
