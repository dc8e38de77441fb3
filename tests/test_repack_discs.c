/* Edited files go back onto a disc, from every wrapper, and nothing else on it changes. */
#include "support/discs.h"
#include "support/repacking.h"
#include "writer/chd.h"
#include "writer/media.h"
#include "writer/rippers.h"
#include "writer/sectors.h"

enum { DATA = 2048, MODE2 = 2336, SUBMODE = 18, END_BITS = 0x81, NAME_AT = 33, FILES = 5 };

static struct bytes joined(struct bytes first, struct bytes second)
{
    struct bytes out = part_of(first, 0, first.size);
    put_bytes(&out, second);
    return out;
}

static struct bytes mastered(struct bytes raw)
{
    struct bytes out = part_of(raw, 0, raw.size);
    master_sectors(out);
    return out;
}

static size_t record_of(struct bytes disc, const char *name)
{
    const uint8_t *found = memmem(disc.data, disc.size, name, strlen(name));
    assert_non_null(found);
    return (size_t)(found - disc.data) - NAME_AT;
}

static void set_both(struct bytes *disc, size_t at, size_t value)
{
    set32(disc, at, (int64_t)value);
    set32(disc, at + 4, __builtin_bswap32((uint32_t)value));
}

static size_t sector_of(struct bytes disc, const char *name)
{
    return get32(disc, record_of(disc, name) + 2);
}

static struct bytes small_disc(struct bytes first, enum disc_form form)
{
    const struct stored_file files[] = {
        {"a.dat", first, false}, {"b.dat", noise(2, 4096), false}, {"voice.xa", voice(), true}};
    return write_disc(files, form == DISC_MODE2 || form == DISC_MODE2_2336 ? 3 : 2, form, false);
}

static struct bytes game(uint64_t seed)
{
    return mastered(small_disc(noise(seed, 5000), DISC_MODE2));
}

static struct repack_result try_edit(const char *path, struct bytes bytes)
{
    return try_repack("out.cue", &(struct edited_file){path, bytes}, 1);
}

static const char *edit(const char *path, struct bytes bytes)
{
    return repack("out.cue", &(struct edited_file){path, bytes}, 1).notes;
}

static const char *refusal(const char *path, struct bytes bytes)
{
    return writer_format("%s", try_edit(path, bytes).error.text);
}

static const char *new_sheet(void)
{
    const struct bytes text = load_file("out.cue");
    return writer_format("%.*s", (int)text.size, (const char *)text.data);
}

static void set_end_bits(struct bytes disc, size_t sector)
{
    disc.data[sector * RAW + SUBMODE] |= END_BITS;
    disc.data[sector * RAW + SUBMODE + 4] |= END_BITS;
}

/* The wanted disc is written anew with the edited files, which keep their number of sectors. */
DEFINE_TEST(edits_give_the_disc_that_mastering_would)
{
    for (uint64_t seed = 0; seed < 48; seed++) {
        struct rng rng = {seed};
        const enum disc_form form = (enum disc_form)(seed % 4);
        const bool joliet = rng_chance(&rng, 50);
        struct stored_file old[FILES], new[FILES];
        struct edited_file edits[FILES];
        int count = 0;
        for (int i = 0; i < FILES; i++) {
            const size_t whole = (size_t)rng_range(&rng, 0, 4) * DATA;
            old[i] = new[i] = (struct stored_file){
                writer_format("%sF%d.DAT", i < 2 ? "" : "DIR/", i),
                rng_bytes(&rng, whole + (size_t)rng_range(&rng, 1, DATA)), false};
            if (rng_chance(&rng, 50))
                continue;
            new[i].bytes = rng_bytes(&rng, whole + (size_t)rng_range(&rng, 1, DATA));
            edits[count++] = (struct edited_file){new[i].path, new[i].bytes};
        }
        const bool is_raw = form == DISC_MODE1 || form == DISC_MODE2;
        struct bytes source =
            write_disc(old, FILES, form == DISC_ISO || is_raw ? form : DISC_MODE2, joliet);
        if (form != DISC_ISO)
            master_sectors(source);
        if (form == DISC_MODE2_2336) {
            struct bytes bare = {0};
            for (size_t at = 0; at < source.size; at += RAW)
                put_data(&bare, source.data + at + 16, MODE2);
            source = bare;
        }
        open_bytes("game.img", source, NULL);
        repack(form == DISC_ISO ? "out.iso" : "out.cue", edits, count);
        const struct bytes wanted =
            write_disc(new, FILES, form == DISC_MODE2_2336 ? DISC_MODE2 : form, joliet);
        assert_bytes(load_file(form == DISC_ISO ? "out.iso" : "out.bin"),
                     form == DISC_ISO ? wanted : mastered(wanted));
    }
}

DEFINE_TEST(a_shorter_file_takes_its_end_bits_along)
{
    const struct bytes old = noise(1, 5000);
    struct bytes disc = small_disc(old, DISC_MODE2), wanted = part_of(disc, 0, disc.size);
    const size_t first = sector_of(disc, "A.DAT");
    set_end_bits(disc, first + 2);
    open_bytes("game.bin", mastered(disc), NULL);
    edit("A.DAT", part_of(old, 0, 2050));
    set_both(&wanted, record_of(wanted, "A.DAT") + 10, 2050);
    set_end_bits(wanted, first + 1);
    memset(wanted.data + (first + 1) * RAW + 24 + 2, 0, DATA - 2);
    assert_bytes(load_file("out.bin"), mastered(wanted));
    edit("A.DAT", (struct bytes){0});
    open_path("out.cue", NULL);
    assert_int_equal(read_at("A.DAT").size, 0);
}

DEFINE_TEST(untouched_sectors_keep_wrong_codes)
{
    struct bytes bytes = noise(1, 5000);
    const struct bytes disc = small_disc(bytes, DISC_MODE2);
    const size_t at = (sector_of(disc, "A.DAT") + 1) * RAW;
    open_bytes("game.bin", disc, NULL);
    bytes.data[DATA] ^= 1;
    edit("A.DAT", bytes);
    memcpy(disc.data + at, mastered(small_disc(bytes, DISC_MODE2)).data + at, RAW);
    assert_bytes(load_file("out.bin"), disc);
}

DEFINE_TEST(a_file_that_has_outgrown_its_sectors_is_refused)
{
    open_bytes("game.bin", game(1), NULL);
    assert_contains(refusal("A.DAT", noise(3, 6145)), "it has 6145 bytes, and they hold 6144");
    assert_contains(refusal("VOICE.XA", noise(3, 4 * RAW)), "9408 bytes, and they hold 7056");
    assert_contains(refusal("VOICE.XA", noise(3, 5000)), "not whole sectors");
    edit("A.DAT", noise(3, 6144));
}

DEFINE_TEST(form_2_gets_its_addresses_and_checksums)
{
    struct bytes sectors = {0}, bare = {0}, wanted = game(1);
    for (int i = 0; i < 3; i++)
        put_xa_sector(&sectors, &(struct rng){9}, 1, 0);
    /* As in a movie, one sector is Form 1. */
    sectors.data[MODE2 + 2] = sectors.data[MODE2 + 6] = 8;
    const struct bytes raw = make_sectors_raw(sectors);
    const size_t at = sector_of(wanted, "VOICE.XA") * RAW;
    for (size_t i = 0; i < wanted.size; i += RAW)
        put_data(&bare, wanted.data + i + 16, MODE2);
    const struct bytes sources[] = {game(1), bare};
    const struct bytes files[] = {
        raw, sectors, joined(joined(bytes_of("RIFF\0\0\0\0CDXA", 12), noise(1, 32)), raw)};
    memcpy(wanted.data + at, raw.data, raw.size);
    for (size_t i = 0; i < 6; i++) {
        open_bytes("game.bin", sources[i / 3], NULL);
        edit("VOICE.XA", files[i % 3]);
        assert_bytes(load_file("out.bin"), mastered(wanted));
    }
    edit("VOICE.XA", part_of(raw, 0, RAW));
    open_path("out.cue", NULL);
    assert_bytes(read_at("VOICE.XA"), part_of(mastered(wanted), at, RAW));
}

DEFINE_TEST(a_file_in_two_extents_fills_them_in_order)
{
    struct bytes disc = small_disc(noise(1, 4096), DISC_MODE2);
    const size_t first = record_of(disc, "A.DAT"), second = record_of(disc, "B.DAT");
    const size_t starts[] = {sector_of(disc, "A.DAT"), sector_of(disc, "B.DAT")};
    disc.data[first + 25] = 0x80;
    disc.data[second + NAME_AT] = 'A';
    set_both(&disc, first + 2, starts[1]);
    set_both(&disc, second + 2, starts[0]);
    for (size_t size = 8192; size > 1700; size -= 1700) {
        open_bytes("game.bin", mastered(disc), NULL);
        edit("A.DAT", noise(size, size));
        open_path("out.cue", NULL);
        assert_bytes(read_at("A.DAT"), noise(size, size));
        assert_bytes(load_file("out.bin"), mastered(load_file("out.bin")));
    }
}

DEFINE_TEST(shared_sectors_are_told_of_or_refused)
{
    struct bytes disc = small_disc(noise(1, 4096), DISC_MODE2);
    set_both(&disc, record_of(disc, "B.DAT") + 2, sector_of(disc, "A.DAT"));
    open_bytes("game.bin", disc, NULL);
    assert_contains(edit("A.DAT", noise(5, 100)), "A.DAT: B.DAT has the same sectors");
    struct edited_file both[] = {{"A.DAT", noise(5, 100)}, {"B.DAT", noise(5, 100)}};
    repack("out.cue", both, 2);
    both[1].bytes = noise(6, 100);
    assert_contains(writer_format("%s", try_repack("out.cue", both, 2).error.text), "edits differ");
    open_path("out.cue", NULL);
    assert_bytes(read_at("B.DAT"), noise(5, 100));
    set_both(&disc, record_of(disc, "B.DAT") + 2, sector_of(disc, "A.DAT") + 1);
    open_bytes("game.bin", disc, NULL);
    assert_contains(refusal("A.DAT", noise(5, 100)), "shares sectors of the disc with B.DAT");
}

/* That the open tree, which is game(1) and then `rest`, repacks with and without an edit. */
static const char *assert_repacks(struct bytes rest, const char *rows)
{
    repack("out.cue", NULL, 0);
    assert_bytes(load_file("out.bin"), joined(game(1), rest));
    const char *notes = edit("A.DAT", noise(8, 5000));
    assert_bytes(load_file("out.bin"), joined(game(8), rest));
    assert_contains(new_sheet(), rows);
    return notes;
}

static const char *music_rows(size_t unstored, size_t stored)
{
    const size_t end = game(1).size / RAW;
    return writer_format("  TRACK 02 AUDIO\r\n%s%s    INDEX 01 %s\r\n",
                         unstored ? writer_format("    PREGAP %s\r\n", sheet_time(unstored)) : "",
                         stored ? writer_format("    INDEX 00 %s\r\n", sheet_time(end)) : "",
                         sheet_time(end + stored));
}

DEFINE_TEST(cue_sheets_keep_their_gaps)
{
    const size_t end = game(1).size / RAW;
    const char *one_bin = writer_format("FILE all.bin BINARY\n" DATA_ROWS
                                        "TRACK 02 AUDIO\nPREGAP 0:2:0\nINDEX 00 %s\nINDEX 01 %s\n",
                                        sheet_time(end), sheet_time(end + 3));
    bytes_save(write_ecm(joined(game(1), music(10))), "all.bin.ecm");
    open_sheet(one_bin);
    assert_string_equal(assert_repacks(music(10), music_rows(150, 3)), "");
    bytes_save(game(1), "1.bin");
    bytes_save(music(10), "2.bin");
    open_sheet("FILE 1.bin BINARY\n" DATA_ROWS
               "FILE 2.bin BINARY\nTRACK 02 AUDIO\nINDEX 00 0:0:0\nINDEX 01 0:0:4\n");
    assert_repacks(music(10), music_rows(0, 4));
    assert_int_equal(run("zip -q game.zip game.cue 1.bin 2.bin").status, 0);
    open_path("game.zip", NULL);
    assert_repacks(music(10), music_rows(0, 4));
    bytes_save(joined(game(1), music(2)), "3.bin");
    open_sheet(writer_format("FILE 3.bin BINARY\n" DATA_ROWS "TRACK 02 AUDIO\nINDEX 00 %s\n"
                             "FILE 2.bin BINARY\nINDEX 01 0:0:1\n",
                             sheet_time(end)));
    assert_repacks(joined(music(2), music(10)), music_rows(0, 3));
}

DEFINE_TEST(titles_stay_and_a_cooked_track_becomes_raw)
{
    bytes_save(small_disc(noise(1, 5000), DISC_ISO), "1.iso");
    bytes_save(music(10), "2.bin");
    open_sheet(
        "TITLE \"Rally\"\nFILE 1.iso BINARY\nTRACK 01 MODE1/2048\nINDEX 01 0:0:0\n"
        "FILE 2.bin BINARY\nTRACK 02 AUDIO\nTITLE \"Caf\xE9\"\nPERFORMER \"Sin\"\nflags pre dcp\n"
        "INDEX 01 0:0:0\n");
    const struct bytes wav = read_at("cd_audio/track_02.wav");
    assert_contains(edit("A.DAT", noise(8, 5000)), "is written as Mode 1");
    assert_bytes(load_file("out.bin"),
                 joined(mastered(small_disc(noise(8, 5000), DISC_MODE1)), music(10)));
    assert_contains(new_sheet(), "TRACK 01 MODE1/2352");
    assert_contains(new_sheet(), "AUDIO\r\n    FLAGS DCP PRE\r\n");
    assert_contains(new_sheet(), "TITLE \"Caf\xC3\xA9\"");
    open_path("out.cue", NULL);
    assert_bytes(read_at("cd_audio/track_02.wav"), wav);
}

DEFINE_TEST(a_chd_keeps_its_gaps)
{
    for (int is_stored = 0; is_stored < 2; is_stored++) {
        const struct chd_track tracks[] = {{"MODE2_RAW", RAW, game(1), 0, 0, false},
                                           {"AUDIO", RAW, music(10), 3, 0, is_stored}};
        open_bytes(
            "game.chd",
            write_chd(tracks, 2,
                      (struct chd_design){.codecs = "cdzl", .hunk_frames = 8, .tag = "CHT2"}),
            NULL);
        assert_repacks(music(10), is_stored ? music_rows(0, 3) : music_rows(3, 0));
    }
}

static void open_rip(const struct rip *rip, int kind)
{
    static const char *const names[][2] = {
        {"a.ccd", "a.img"}, {"a.mds", "a.mdf"}, {"a.toc", "a.bin"}, {"a.nrg", "unused"}};
    const struct ripped ripped = kind == 0   ? write_ccd(rip)
                                 : kind == 1 ? write_mds(rip, "*.mdf")
                                 : kind == 2 ? write_toc(rip, "a.bin")
                                             : (struct ripped){.sheet = write_nrg(rip, false)};
    bytes_save(ripped.sectors, names[kind][1]);
    bytes_save(rip->has_subchannels ? ripped.subchannels : (struct bytes){0}, "a.sub");
    open_bytes(names[kind][0], ripped.sheet, NULL);
}

/* The writer fills a gap with noise, which in a TOC image counts as big-endian. */
static struct bytes ripped_gap(const struct rip *rip, int kind)
{
    const size_t stride = RAW + (rip->has_subchannels && kind ? 96 : 0);
    const struct bytes stored = noise(7, 3 * stride);
    struct bytes gap = {0};
    for (size_t i = 0; i < 3 * RAW; i++)
        put8(&gap, stored.data[(i / RAW * stride + i % RAW) ^ (kind == 2)]);
    return gap;
}

DEFINE_TEST(ripped_images_keep_their_gaps)
{
    for (int i = 0; i < 12; i++) {
        const int kind = i % 4;
        const struct rip rip = {{{.sectors = game(1)}, {music(10), .is_audio = true, .gap = 3}},
                                .count = 2,
                                .data_size = RAW,
                                .has_subchannels = i / 4 == 1,
                                .omits_gaps = i / 4 == 2};
        open_rip(&rip, kind);
        const char *notes =
            rip.omits_gaps
                ? assert_repacks(music(10), music_rows(3, 0))
                : assert_repacks(joined(ripped_gap(&rip, kind), music(10)), music_rows(0, 3));
        assert_int_equal(strstr(notes, "subchannels") != NULL, rip.has_subchannels);
    }
}

DEFINE_TEST(a_file_in_a_later_track_is_replaced_but_not_in_a_later_session)
{
    for (int opens_session = 0; opens_session < 2; opens_session++) {
        struct bytes disc = game(1);
        const struct bytes far = part_of(disc, sector_of(disc, "B.DAT") * RAW, 2 * RAW);
        const struct rip rip = {
            {{.sectors = disc},
             {music(10), .is_audio = true, .gap = 3},
             {far, .opens_session = opens_session, .gap = opens_session ? 0 : 5}},
            .count = 3,
            .data_size = RAW};
        const size_t address = (size_t)rip_address(&rip, 2);
        set_both(&disc, record_of(disc, "B.DAT") + 2, address);
        open_rip(&rip, 1);
        if (opens_session) {
            assert_contains(refusal("B.DAT", noise(4, 4000)),
                            "track 3: it lies in a later session");
            continue;
        }
        edit("B.DAT", noise(4, 4000));
        const struct bytes out = load_file("out.bin");
        assert_memory_equal(out.data + address * RAW + 24, noise(4, 4000).data, DATA);
        assert_memory_equal(out.data + address * RAW, mastered(out).data + address * RAW, 2 * RAW);
    }
}

DEFINE_TEST(lost_tracks_are_refused_or_told_of)
{
    bytes_save(game(1), "1.bin");
    open_sheet("FILE 1.bin BINARY\n" DATA_ROWS
               "FILE gone.bin BINARY\nTRACK 02 AUDIO\nINDEX 01 0:0:0\n");
    assert_contains(refusal("A.DAT", noise(8, 10)), "gone.bin");
    bytes_save(part_of(music(2), 0, RAW + 4), "gone.bin");
    open_path("game.cue", NULL);
    assert_contains(refusal("A.DAT", noise(8, 10)), "is cut short");
    struct bytes lone = joined(game(1), music(2));
    set_both(&lone, 16 * RAW + 24 + 80, 1000);
    open_bytes("lone.bin", lone, NULL);
    const char *notes = edit("A.DAT", noise(8, 10));
    assert_contains(notes, "seems to end in music");
    assert_contains(notes, "shorter than its volume says");
}

DEFINE_TEST(a_sub_block_of_a_pak_on_a_disc_in_a_folder)
{
    const struct bytes payloads[] = {noise(1, 300), noise(2, 3000)};
    const struct stored_file files[] = {{"a.pak", write_simple_pak(payloads, 2, 16), false},
                                        {"b.dat", noise(2, 4096), false}};
    bytes_save(mastered(write_disc(files, 2, DISC_MODE2, false)), "games/psx/game.bin");
    bytes_save(bytes_of_text("FILE game.bin BINARY\n" DATA_ROWS), "games/psx/game.cue");
    open_path("games", NULL);
    repack("out", &(struct edited_file){"psx/game.cue.d/A.PAK.d/000/01/raw.bin", noise(3, 2900)},
           1);
    assert_bytes(load_file("out/psx/game.bin"), mastered(load_file("out/psx/game.bin")));
    open_path("out/psx/game.cue", NULL);
    assert_bytes(read_at("A.PAK.d/000/00/raw.bin"), payloads[0]);
    assert_bytes(read_at("A.PAK.d/000/01/raw.bin"), noise(3, 2900));
    assert_bytes(read_at("B.DAT"), noise(2, 4096));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(edits_give_the_disc_that_mastering_would),
        TEST(a_shorter_file_takes_its_end_bits_along),
        TEST(untouched_sectors_keep_wrong_codes),
        TEST(a_file_that_has_outgrown_its_sectors_is_refused),
        TEST(form_2_gets_its_addresses_and_checksums),
        TEST(a_file_in_two_extents_fills_them_in_order),
        TEST(shared_sectors_are_told_of_or_refused),
        TEST(cue_sheets_keep_their_gaps),
        TEST(titles_stay_and_a_cooked_track_becomes_raw),
        TEST(a_chd_keeps_its_gaps),
        TEST(ripped_images_keep_their_gaps),
        TEST(a_file_in_a_later_track_is_replaced_but_not_in_a_later_session),
        TEST(lost_tracks_are_refused_or_told_of),
        TEST(a_sub_block_of_a_pak_on_a_disc_in_a_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
