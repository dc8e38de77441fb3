/* The images of CloneCD, Alcohol, Nero and cdrdao, and those that are refused by name. */
#include "support/support.h"
#include "writer/rippers.h"

#define RAW ((size_t)2352)

enum form { CCD, MDS, TOC, NRG, NRG_TRACK_AT_ONCE, FORMS };

static const char *const sheet_names[FORMS] = {"a.ccd", "a.mds", "a.toc", "a.nrg", "a.nrg"};
static const char *const sector_names[FORMS] = {"a.img", "a.mdf", "a.bin"};

static struct rip_track music_track(int number, int gap)
{
    return (struct rip_track){noise((uint64_t)number, 5 * RAW), .is_audio = true, .gap = gap};
}

static struct rip game(void)
{
    const struct stored_file files[] = {{"near.dat", noise(1, 5000), false},
                                        {"far.dat", noise(9, 4096), false}};
    return (struct rip){.tracks = {{.sectors = write_disc(files, 2, DISC_MODE2, false)},
                                   music_track(2, 150),
                                   music_track(3, 150)},
                        .count = 3,
                        .data_size = RAW};
}

static size_t offset_of(struct bytes bytes, const char *text)
{
    size_t at = 0;
    while (at + strlen(text) <= bytes.size && memcmp(bytes.data + at, text, strlen(text)) != 0)
        at++;
    assert_true(at + strlen(text) <= bytes.size);
    return at;
}

/* Moves FAR.DAT to a last data track, and leaves other bytes where it was. */
static void add_far_track(struct rip *rip, bool opens_session)
{
    struct bytes *first = &rip->tracks[0].sectors;
    const size_t extent = offset_of(*first, "FAR.DAT") - 31;
    uint8_t *sectors = first->data + get32(*first, extent) * RAW;
    rip->tracks[rip->count++] = (struct rip_track){.sectors = bytes_of(sectors - RAW, 3 * RAW),
                                                   .opens_session = opens_session,
                                                   .gap = opens_session ? 0 : 150};
    set32(first, (size_t)(sectors - first->data) + 24, 0);
    const uint32_t address = (uint32_t)rip_address(rip, rip->count - 1) + 1;
    set32(first, extent, address);
    set32(first, extent + 4, __builtin_bswap32(address));
}

static struct ripped save(const struct rip *rip, enum form form)
{
    const struct ripped ripped =
        form == CCD   ? write_ccd(rip)
        : form == MDS ? write_mds(rip, "*.mdf")
        : form == TOC ? write_toc(rip, "a.bin")
                      : (struct ripped){.sheet = write_nrg(rip, form == NRG_TRACK_AT_ONCE)};
    bytes_save(ripped.sheet, sheet_names[form]);
    if (sector_names[form])
        bytes_save(ripped.sectors, sector_names[form]);
    if (form == CCD)
        bytes_save(rip->is_old ? ripped.subchannels : (struct bytes){0}, "a.sub");
    return ripped;
}

static const char *track_path(int number)
{
    return writer_format("cd_audio/track_%02d.wav", number);
}

static void assert_samples(int number, struct bytes samples)
{
    const struct bytes wav = read_at(track_path(number));
    assert_bytes(bytes_of(wav.data + 44, wav.size - 44), samples);
}

static void assert_music(int number)
{
    assert_samples(number, music_track(number, 0).sectors);
}

static void assert_game(void)
{
    assert_bytes(read_at("NEAR.DAT"), noise(1, 5000));
    assert_bytes(read_at("FAR.DAT"), noise(9, 4096));
    assert_music(2);
    assert_music(3);
}

static void assert_lost(int number, const char *reason)
{
    const char *path = track_path(number);
    assert_contains(exists(path) ? writer_format("%s", read_failure(path).text)
                                 : text_at(writer_format("%s.error.txt", path)),
                    reason);
}

static struct bytes replaced(struct bytes text, const char *old, const char *new)
{
    const size_t at = offset_of(text, old);
    struct bytes out = bytes_of(text.data, at);
    put_text(&out, new);
    put_data(&out, text.data + at + strlen(old), text.size - at - strlen(old));
    return out;
}

DEFINE_TEST(every_way_of_storing_a_disc_gives_the_same_files)
{
    static const int sizes[] = {2352, 2336, 2048};
    for (enum form form = 0; form < FORMS; form++)
        for (int way = 0; way < 16; way++) {
            struct rip rip = game();
            rip.data_size = sizes[way % 4 % 3];
            rip.has_subchannels = way % 4 == 3;
            rip.omits_gaps = way & 4;
            rip.is_old = way & 8 && !(form == CCD && rip.omits_gaps);
            save(&rip, form);
            open_path(sheet_names[form], NULL);
            assert_string_equal(names_at(""), "FAR.DAT NEAR.DAT cd_audio ");
            assert_game();
        }
}

DEFINE_TEST(a_file_is_found_in_a_later_track_or_session)
{
    for (enum form form = 0; form < FORMS; form++)
        for (int way = 0; way < (form == TOC ? 8 : 16); way++) {
            struct rip rip = game();
            rip.data_size = way & 1 ? 2336 : 2352;
            rip.omits_gaps = way & 2;
            rip.is_old = way & 4 && !(form == CCD && rip.omits_gaps);
            add_far_track(&rip, way & 8);
            save(&rip, form);
            open_path(sheet_names[form], NULL);
            assert_game();
        }
}

DEFINE_TEST(a_cut_file_costs_the_tracks_that_it_lacks)
{
    for (enum form form = 0; form < NRG; form++) {
        const struct rip rip = game();
        struct bytes sectors = save(&rip, form).sectors;
        sectors.size -= RAW;
        bytes_save(sectors, sector_names[form]);
        open_path(sheet_names[form], NULL);
        assert_music(2);
        assert_lost(3, "is cut short");
        assert_int_equal(run("rm %s", sector_names[form]).status, 0);
        assert_contains(refusal_of(sheet_names[form], NULL).text, sector_names[form]);
    }
}

DEFINE_TEST(a_sheet_reads_the_same_however_it_is_saved)
{
    static const char *const filters[] = {
        "tr -d '\\r' | tr '\\n' '\\r'",         "tr A-Z a-z",
        "sed 's/^/\\n\\t /; s/=/ = /'",         "iconv -t UTF-16",
        "(printf '\\357\\273\\277'; cat)",      "(cat; printf '\\032\\0\\0')",
        "sed 's/\"a.bin\"/“C:\\\\x\\\\a.bin”/'"};
    for (enum form form = CCD; form <= TOC; form += TOC - CCD)
        for (size_t i = 0; i < LENGTH_OF(filters); i++) {
            const struct rip rip = game();
            save(&rip, form);
            const char *name = sheet_names[form];
            assert_int_equal(run("cat %s | %s >b && mv b %s", name, filters[i], name).status, 0);
            open_path(name, NULL);
            assert_game();
        }
}

DEFINE_TEST(a_ccd_row_that_others_repeat_may_be_bad)
{
    const struct rip rip = game();
    const struct bytes sheet = save(&rip, CCD).sheet;
    const char *address = writer_format("PLBA=%d", rip_address(&rip, 1));
    const char *const changes[][2] = {{address, "PLBA=x"},
                                      {address, "PLBA=77"},
                                      {"Point=0x02", "Point="},
                                      {"[Entry 2]", "[Entry 2"},
                                      {"Point=0xa2", ""}};
    for (size_t i = 0; i < LENGTH_OF(changes); i++) {
        open_bytes("a.ccd", replaced(sheet, changes[i][0], changes[i][1]), NULL);
        assert_game();
    }
    const char *gap = writer_format("INDEX 0=%d", rip_address(&rip, 2) - 150);
    open_bytes("a.ccd", replaced(sheet, gap, "INDEX 0=?"), NULL);
    assert_lost(2, "where track 2 ends");
    assert_music(3);
    bytes_save(replaced(sheet, "Scrambled=0", "Scrambled=1"), "a.ccd");
    assert_contains(refusal_of("a.ccd", NULL).text, "scrambled");
}

DEFINE_TEST(a_cut_ccd_sheet_does_not_run_tracks_together)
{
    const struct rip rip = game();
    const struct bytes sheet = save(&rip, CCD).sheet;
    for (const char *const *cut = (const char *const[]){"[Entry 4]", "[TRACK 3]", NULL}; *cut;
         cut++) {
        open_bytes("a.ccd", bytes_of(sheet.data, offset_of(sheet, *cut)), NULL);
        assert_bytes(read_at("NEAR.DAT"), noise(1, 5000));
        assert_lost(2, "where track 2 ends");
    }
}

DEFINE_TEST(a_bad_toc_row_costs_its_track)
{
    static const char *const changes[][2] = {{"START 00:02:00", "START 00:02:99"},
                                             {"START 00:02:00", "STRAT 00:02:00"},
                                             {"START 00:02:00", "START 09:00:00"},
                                             {"\nFILE \"a.bin\"", "\nFILE \"a.bin"},
                                             {"\nFILE", "\nSILENCE 99:00:00 FILE"}};
    const struct rip rip = game();
    const struct bytes sheet = save(&rip, TOC).sheet;
    for (size_t i = 0; i < LENGTH_OF(changes); i++) {
        open_bytes("a.toc", replaced(sheet, changes[i][0], changes[i][1]), NULL);
        assert_bytes(read_at("NEAR.DAT"), noise(1, 5000));
        assert_lost(2, "TOC sheet");
        assert_music(3);
    }
    open_bytes("a.toc", replaced(sheet, "TRACK AUDIO", "TRAKC AUDIO"), NULL);
    assert_game();
}

DEFINE_TEST(a_bad_binary_entry_costs_its_track)
{
    const struct rip rip = game();
    struct bytes sheet = save(&rip, MDS).sheet;
    set_number(&sheet, 0x70 + 4 * 0x50 + 0x10, 2, 1000);
    open_bytes("a.mds", sheet, NULL);
    assert_lost(2, "sectors of 1000 bytes");
    assert_music(3);

    struct bytes image = save(&rip, NRG).sheet;
    image.data[offset_of(image, "DAOX") + 8 + 22 + 42 + 41] ^= 1;
    open_bytes("a.nrg", image, NULL);
    assert_lost(2, "whole number of sectors");
    assert_music(3);
    bytes_save(bytes_of(image.data + RAW, image.size - RAW), "a.nrg");
    assert_contains(refusal_of("a.nrg", NULL).text, "has lost bytes");
}

DEFINE_TEST(an_mds_may_name_its_sectors)
{
    struct rip rip = game();
    for (int is_old = 0; is_old < 2; is_old++) {
        rip.is_old = is_old;
        const struct ripped ripped = write_mds(&rip, "Caf\xE9.mdf");
        bytes_save(ripped.sectors, "Café.mdf");
        open_bytes("a.mds", ripped.sheet, NULL);
        assert_game();
    }
}

static struct bytes wave_of(struct bytes samples)
{
    struct bytes out = bytes_of_text("RIFF");
    put32(&out, 36 + (int64_t)samples.size);
    put_data(&out, "WAVEfmt \x10\0\0\0\1\0\2\0\x44\xAC\0\0\x10\xB1\2\0\4\0\x10\0data", 32);
    put32(&out, (int64_t)samples.size);
    put_bytes(&out, samples);
    return out;
}

DEFINE_TEST(a_toc_track_is_strung_from_pieces)
{
    const struct bytes samples = noise(1, 4 * RAW);
    bytes_save(samples, "raw");
    bytes_save(wave_of(samples), "b.wav");
    open_bytes("a.toc",
               bytes_of_text("// TRACK AUDIO\nCATALOG \"0000000000000\" CD_DA\n"
                             "CD_TEXT { LANGUAGE 0 { TITLE \"TRACK \\\" // }\" GENRE { 0, 1}}}\n"
                             "TRACK AUDIO ISRC \"DEXXX9800001\" PREGAP 0:2:0\n"
                             "AUDIOFILE \"b.wav\" 0:0:1 INDEX 0:0:1\n"
                             "TRACK AUDIO CD_TEXT { LANGUAGE 0 { TITLE \"\" }}\n"
                             "FILE \"raw\" 0 588 START\n"
                             "FILE \"raw\" SWAP #8 10 100 SILENCE 5 FILE \"b.wav\" 0 20\n"),
               NULL);
    assert_samples(1, bytes_of(samples.data + RAW, 3 * RAW));
    struct bytes strung = bytes_of(samples.data + 48, 400);
    put_zeros(&strung, 20);
    put_data(&strung, samples.data, 80);
    put_align(&strung, RAW);
    assert_samples(2, strung);
}

DEFINE_TEST(a_toc_of_too_many_pieces_is_refused)
{
    struct bytes sheet = bytes_of_text("TRACK AUDIO\n");
    for (int i = 0; i < 1024; i++)
        put_text(&sheet, "SILENCE 147\n");
    open_bytes("a.toc", sheet, NULL);
    assert_int_equal(read_at(track_path(1)).size, 44 + 256 * RAW);
    put_text(&sheet, "SILENCE 1\n");
    bytes_save(sheet, "a.toc");
    assert_contains(refusal_of("a.toc", NULL).text, "1024");
}

#define BYTES(text) bytes_of(text, sizeof(text) - 1)

static const char *refusal_with(struct bytes head, struct bytes tail)
{
    put_zeros(&head, 40000);
    put_bytes(&head, tail);
    bytes_save(head, "file");
    return writer_format("%s", refusal_of("file", NULL).text);
}

DEFINE_TEST(other_formats_are_refused_by_name)
{
    struct bytes uif = BYTES("bbis");
    put_align(&uif, 64);
    const struct {
        const char *name;
        struct bytes head, tail;
    } cases[] = {{"PBP", .head = BYTES("\0PBP")},
                 {"GDI", .head = BYTES("3\r\n1 0 4 2352 track01.bin 0\r\n")},
                 {"MDX", .head = BYTES("MEDIA DESCRIPTOR\2")},
                 {"CSO", .head = BYTES("CISO\x18\0\0\0\0\0\1\0\0\0\0\0\0\x08")},
                 {"RAR", .head = BYTES("Rar!\x1A\x07\1")},
                 {"gzip", .head = BYTES("\x1F\x8B\x08")},
                 {"xz", .head = BYTES("\3757zXZ")},
                 {"bzip2", .head = BYTES("BZh91AY&SY")},
                 {"CDI", .tail = BYTES("\6\0\0\x80\0\2\0\0")},
                 {"UIF", .tail = uif}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_contains(refusal_with(cases[i].head, cases[i].tail), cases[i].name);
}

DEFINE_TEST(a_chance_likeness_is_no_image)
{
    const struct bytes none = {0};
    const struct bytes cases[][2] = {{BYTES("CISO and more text"), none},
                                     {BYTES("\x1F\x8B\x08\xFF"), none},
                                     {BYTES("3 1 0 4 2352"), none},
                                     {BYTES("TRACK 1 Corsica\nTRACK AUDIO\n"), none},
                                     {noise(1, 100), BYTES("\6\0\0\x80\0\2\0\0")},
                                     {none, BYTES("ROSSO E NERO.\r\n\n")}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_contains(refusal_with(cases[i][0], cases[i][1]), "not an Eden archive");
}

DEFINE_TEST(an_mds_may_split_its_sectors_among_files)
{
    const struct rip rip = game();
    struct ripped ripped = write_mds(&rip, "*.mdf");
    struct bytes *sheet = &ripped.sheet;
    const uint32_t texts[] = {put_data(sheet, "*.mdf", 6), put_data(sheet, "*.md1", 6)};
    const uint32_t names = put_zeros(sheet, 32);
    set32(sheet, names, texts[0]);
    set32(sheet, names + 16, texts[1]);
    for (size_t block = 0x70 + 3 * 0x50; block < 0x70 + 6 * 0x50; block += 0x50) {
        set32(sheet, block + 0x30, 2);
        set32(sheet, block + 0x34, names);
    }
    const size_t cut = ripped.sectors.size - 2 * RAW - 100;
    bytes_save(bytes_of(ripped.sectors.data, cut), "a.mdf");
    bytes_save(bytes_of(ripped.sectors.data + cut, ripped.sectors.size - cut), "a.md1");
    open_bytes("a.mds", *sheet, NULL);
    assert_game();
    assert_int_equal(run("rm a.md1").status, 0);
    assert_contains(refusal_of("a.mds", NULL).text, "a.md1");
}

DEFINE_TEST(the_oldest_nero_table_has_no_addresses)
{
    struct rip rip = game();
    rip.is_old = true;
    rip.data_size = 2336;
    add_far_track(&rip, false);
    const struct bytes newer = write_nrg(&rip, true);
    const size_t at = offset_of(newer, "ETNF");
    struct bytes image = bytes_of(newer.data, at);
    put_data(&image, "TINF\0\0\0\x30", 8);
    for (size_t i = 0; i < 4; i++)
        put_data(&image, newer.data + at + 8 + 20 * i, 12);
    put_data(&image, newer.data + at + 88, newer.size - at - 88);
    open_bytes("a.nrg", image, NULL);
    assert_game();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_way_of_storing_a_disc_gives_the_same_files),
        TEST(a_file_is_found_in_a_later_track_or_session),
        TEST(a_cut_file_costs_the_tracks_that_it_lacks),
        TEST(a_sheet_reads_the_same_however_it_is_saved),
        TEST(a_ccd_row_that_others_repeat_may_be_bad),
        TEST(a_cut_ccd_sheet_does_not_run_tracks_together),
        TEST(a_bad_toc_row_costs_its_track),
        TEST(a_bad_binary_entry_costs_its_track),
        TEST(an_mds_may_name_its_sectors),
        TEST(a_toc_track_is_strung_from_pieces),
        TEST(a_toc_of_too_many_pieces_is_refused),
        TEST(other_formats_are_refused_by_name),
        TEST(a_chance_likeness_is_no_image),
        TEST(an_mds_may_split_its_sectors_among_files),
        TEST(the_oldest_nero_table_has_no_addresses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
