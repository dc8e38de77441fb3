/* Sound groups, VAG, XA, STR and executables. */
#include "support/reads.h"
#include "support/support.h"
#include "writer/media.h"

enum { WAV_HEADER = 44 };
#define MODE2 ((size_t)2336)

static int sample_at(struct bytes wav, size_t number)
{
    return (int16_t)(wav.data[WAV_HEADER + 2 * number] | wav.data[WAV_HEADER + 2 * number + 1]
                                                             << 8);
}

static void put_frame(struct bytes *frames, int parameters, int flags, int first_codes)
{
    put8(frames, parameters);
    put8(frames, flags);
    put8(frames, first_codes);
    put_align(frames, 16);
}

DEFINE_TEST(vag_follows_the_stated_prediction)
{
    struct bytes frames = {0};
    put_frame(&frames, 0x24, 0, 0x87);
    put_frame(&frames, 0x0F, 0, 0x0F);
    put_frame(&frames, 0x40, 1, 0x77);
    put_frame(&frames, 0x00, 0, 0x11);
    open_bytes("a.vag", write_vag_frames(frames, 22050, false), NULL);
    const struct bytes wav = read_at("sample_000.wav");
    assert_int_equal(wav.size, WAV_HEADER + 3 * 56);
    assert_int_equal(get32(wav, 24), 22050);
    /* 7 << 8; then -2048 + (1792 * 115 + 32) / 64; then (1172 * 115 - 1792 * 52 + 32) / 64. */
    assert_int_equal(sample_at(wav, 0), 1792);
    assert_int_equal(sample_at(wav, 1), 1172);
    assert_int_equal(sample_at(wav, 2), 650);
    assert_int_equal(sample_at(wav, 28), -8);
    assert_int_equal(sample_at(wav, 57), 32767);
    frames.data[33] = 7;
    open_bytes("a.vag", write_vag_frames(frames, 22050, true), NULL);
    assert_int_equal(read_at("sample_000.wav").size, WAV_HEADER + 2 * 56);
}

DEFINE_TEST(groups_open_with_any_padding)
{
    struct bytes odd = write_riff(bytes_of_text("abcde"), 8000);
    set32(&odd, 4, (int64_t)odd.size - 4);
    const struct bytes samples[] = {odd, write_vag(make_tone(8000, 280, 440, 440), 11025, false),
                                    odd};
    for (size_t alignment = 1; alignment <= 4; alignment *= 2) {
        open_bytes("a.grp", write_sound_group(samples, 3, alignment), NULL);
        assert_string_equal(names_at(""),
                            "raw.bin info.json sample_000.wav sample_001.wav sample_002.wav ");
        assert_bytes(read_at("sample_002.wav"), odd);
        assert_int_equal(number_at("info.json", "sounds/1/frames"), 280);
        assert_int_equal(number_at("info.json", "sounds/1/sample"), 11);
        assert_contains(string_at("info.json", "notes/0"), "4 bytes too many");
    }
}

DEFINE_TEST(a_cut_last_sample_is_harmless_but_a_lost_one_is_not)
{
    const struct bytes vag = write_vag(make_tone(8000, 280, 440, 440), 11025, false);
    struct bytes group = write_sound_group((const struct bytes[]){vag, vag}, 2, 1);
    group.size -= 20;
    open_bytes("A.PAK", write_simple_pak(&group, 1, 16), NULL);
    assert_string_equal(names_at("000/00_sounds"),
                        "raw.bin info.json sample_000.wav sample_001.wav ");
    assert_int_equal(number_at("000/00/info.json", "sounds/1/frames"), 8 * 28);
    group =
        write_sound_group((const struct bytes[]){bytes_of_text("no header"), {0}, vag, vag}, 4, 1);
    group.size -= vag.size + 4;
    open_bytes("a.grp", group, NULL);
    assert_string_equal(names_at(""), "raw.bin info.json error.txt sample_002.wav ");
    assert_contains(text_at("error.txt"), "sample 0: it is neither");
    assert_contains(text_at("error.txt"), "after 3 of its 4");
}

DEFINE_TEST(xa_puts_each_code_in_its_channel)
{
    static const struct {
        int coding, rate, channels;
        size_t place; /* of the first sample of block 3 */
    } cases[] = {{0, 37800, 1, 84},
                 {XA_STEREO | XA_HALF_RATE, 18900, 2, 57},
                 {XA_8_BIT, 37800, 1, 84},
                 {XA_8_BIT | XA_STEREO, 37800, 2, 57}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        struct bytes sector = {0};
        put_xa_sector(&sector, &(struct rng){1}, 0, cases[i].coding);
        memset(sector.data + 8, 0, MODE2 - 8);
        sector.data[8 + 3] = sector.data[8 + 7] = 2;
        sector.data[8 + 16 + (cases[i].coding & XA_8_BIT ? 3 : 1)] = 0x50;
        open_bytes("a.xa", sector, NULL);
        const struct bytes wav = read_at("sample_000.wav");
        assert_int_equal(wav.size, WAV_HEADER + (cases[i].coding & XA_8_BIT ? 4032 : 8064));
        assert_int_equal(get32(wav, 24), cases[i].rate);
        assert_int_equal(wav.data[22], cases[i].channels);
        assert_int_equal(sample_at(wav, cases[i].place), 0x1400);
    }
}

DEFINE_TEST(interleaved_streams_keep_their_own_history_and_can_be_read_backwards)
{
    struct bytes alone = {0};
    struct bytes mixed = {0};
    for (uint64_t i = 0; i < 20; i++) {
        put_xa_sector(&mixed, &(struct rng){100 + i}, 5, XA_STEREO);
        put_xa_sector(&mixed, &(struct rng){i}, 2, 0);
        put_zeros(&mixed, MODE2);
        put_xa_sector(&alone, &(struct rng){i}, 2, 0);
    }
    open_bytes("a.xa", alone, NULL);
    const struct bytes wanted = read_at("sample_000.wav");
    struct bytes copied = bytes_of("RIFF....CDXAfmt ", 16);
    put_align(&copied, 44);
    put_bytes(&copied, make_sectors_raw(mixed));
    const struct bytes forms[] = {mixed, make_sectors_raw(mixed), copied};
    for (size_t i = 0; i < LENGTH_OF(forms); i++) {
        open_bytes("a.xa", forms[i], "cache=0");
        assert_string_equal(names_at(""), "raw.bin info.json sample_000.wav sample_001.wav ");
        struct eden_file *file = eden_file_open(node_at("sample_001.wav"), NULL);
        uint8_t piece[5001];
        size_t got = 0;
        assert_null(eden_file_view(file, 0, 1, &got));
        for (size_t at = wanted.size - sizeof piece; at < wanted.size; at -= sizeof piece) {
            assert_true(eden_file_read(file, at, piece, sizeof piece, &got, NULL));
            assert_memory_equal(piece, wanted.data + at, sizeof piece);
        }
    }
}

DEFINE_TEST(movies_are_rewrapped_as_raw_sectors)
{
    struct bytes movie = {0};
    put_xa_sector(&movie, &(struct rng){1}, 0, XA_STEREO);
    put_video_sector(&movie, 0);
    open_bytes("a.str", movie, NULL);
    assert_string_equal(names_at(""), "raw.bin info.json movie.avi movie.str sample_000.wav ");
    struct bytes wanted = make_sectors_raw(movie);
    wanted.data[2352 + 14] = 1;
    assert_bytes(read_at("movie.str"), wanted);
    open_bytes("a.str", wanted, NULL);
    assert_bytes(read_at("movie.str"), wanted);
    open_bytes("a.str", bytes_of(movie.data + MODE2 + 8, 2048), NULL);
    assert_memory_equal(read_at("movie.str").data + 15, "\2\0\0\x48\0\0\0\x48\0\x60\1\1\x80", 13);
}

static struct bytes random_vag(uint64_t seed, int count)
{
    struct rng rng = {seed};
    struct bytes frames = {0};
    for (int i = 0; i < count; i++) {
        put16(&frames, rng_range(&rng, 0, 4) << 4 | 6);
        put_bytes(&frames, rng_bytes(&rng, 14));
    }
    return write_vag_frames(frames, 44100, true);
}

static struct bytes sound_of(struct bytes file)
{
    open_bytes("sound", file, NULL);
    return read_at("sample_000.wav");
}

static void assert_sides(struct bytes file, const struct bytes sides[2], size_t frames)
{
    const struct bytes wav = sound_of(file);
    assert_int_equal(wav.data[22], 2);
    assert_int_equal(wav.size, WAV_HEADER + frames * 112);
    for (size_t side = 0; side < 2; side++) {
        const struct bytes mono = sound_of(sides[side]);
        for (size_t i = 0; i < frames * 28; i++)
            assert_int_equal(sample_at(wav, 2 * i + side),
                             WAV_HEADER + 2 * i < mono.size ? sample_at(mono, i) : 0);
    }
}

DEFINE_TEST(a_stereo_vag_has_the_samples_of_both_sides)
{
    const struct bytes sides[] = {random_vag(1, 300), random_vag(2, 300)};
    static const size_t blocks[] = {64, 0x800, 0x1000, 0x6000};
    for (size_t i = 0; i < LENGTH_OF(blocks); i++)
        for (int form = 0; form < 4; form++)
            assert_sides(write_stereo_vag(sides, blocks[i], form & 1, form & 2), sides, 300);
    struct bytes file = write_stereo_vag(sides, 0x800, false, true);
    struct bytes unpadded = bytes_of(file.data, 48);
    put_data(&unpadded, file.data + 0x800, file.size - 0x800);
    assert_sides(unpadded, sides, 300);
    /* The loop flags that end each block do not end the sound. */
    for (size_t end = 0x1000; end <= 0x2800; end += 0x800)
        file.data[end - 15] = 3;
    assert_sides(file, sides, 300);
    file.size = 0x2000 + 160;
    assert_sides(file, sides, 138);
    open_bytes("a.vag", file, NULL);
    assert_contains(string_at("info.json", "notes/0"), "declares more");
    sides[0].data[48 + 16 * 200 + 1] = 1;
    assert_sides(write_stereo_vag(sides, 0x800, true, true), sides, 300);
}

static void assert_refused(struct bytes vag, const char *cause)
{
    open_bytes("a.vag", vag, NULL);
    assert_false(exists("sample_000.wav"));
    assert_contains(text_at("error.txt"), cause);
}

DEFINE_TEST(a_vag_whose_sides_are_unclear_is_not_played_as_noise)
{
    const struct bytes sides[] = {random_vag(1, 300), random_vag(2, 300)};
    struct bytes file = write_stereo_vag(sides, 0x800, false, true);
    file.data[0x1E] = 4;
    assert_refused(file, "4 channels");
    file.data[0x1E] = 2;
    set32(&file, 8, 0);
    assert_refused(file, "interleave of 0");
    file.data[3] = 'p';
    assert_refused(file, "how its sides alternate");
    file = write_stereo_vag(sides, 0x800, true, true);
    memcpy(file.data + 0x1000, file.data, 48);
    assert_refused(file, "no stereo pair");
    file = random_vag(1, 300);
    put_bytes(&file, random_vag(2, 200));
    const struct bytes first = sound_of(sides[0]);
    assert_bytes(sound_of(file), first);
    assert_contains(text_at("error.txt"), "another VAG starts at byte 4848");
}

static struct bytes xa_of(int sectors, int channels)
{
    struct bytes file = {0};
    for (int i = 0; i < sectors; i++)
        put_xa_sector(&file, &(struct rng){(uint64_t)i + 1}, i % channels, XA_STEREO);
    return file;
}

static struct bytes after(struct bytes lead, struct bytes rest)
{
    struct bytes file = bytes_of(lead.data, lead.size);
    put_bytes(&file, rest);
    return file;
}

DEFINE_TEST(streams_are_found_after_blank_or_odd_sectors)
{
    struct bytes movie = xa_of(3, 1);
    const struct bytes wanted = sound_of(movie);
    struct bytes plain = {0};
    for (int frame = 0; frame < 3; frame++) {
        put_video_sector(&movie, frame);
        put_data(&plain, movie.data + movie.size - MODE2 + 8, 2048);
    }
    static const size_t counts[] = {1, 2, 9, 145, 150, 700};
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        struct bytes lead = noise(i + 1, i % 2 ? 2048 : 0);
        put_zeros(&lead, counts[i] * 2352 - lead.size);
        const struct bytes mode2 = after(bytes_of(lead.data, counts[i] * MODE2), movie);
        struct bytes copied = bytes_of("RIFF....CDXAfmt ", 16);
        put_align(&copied, 44);
        const struct bytes forms[] = {mode2, make_sectors_raw(mode2),
                                      after(lead, make_sectors_raw(movie)),
                                      after(copied, make_sectors_raw(mode2))};
        for (size_t k = 0; k < LENGTH_OF(forms); k++) {
            assert_bytes(sound_of(forms[k]), wanted);
            assert_string_equal(names_at(""),
                                "raw.bin info.json movie.avi movie.str sample_000.wav ");
        }
        open_bytes("a.str", after(bytes_of(lead.data, counts[i] * 2048), plain), NULL);
        assert_int_equal(read_at("movie.str").size, (counts[i] + 3) * 2352);
    }
}

DEFINE_TEST(one_spoiled_copy_of_the_subheader_costs_nothing)
{
    const struct bytes first = sound_of(xa_of(24, 2));
    const struct bytes second = read_at("sample_001.wav");
    for (size_t byte = 0; byte < 8; byte++) {
        for (size_t step = 1; step <= 7; step += 6) {
            const struct bytes file = xa_of(24, 2);
            for (size_t i = 0; i < 24; i += step)
                file.data[i * MODE2 + byte] = (uint8_t)(byte % 4 < 2 ? 40 + 5 * i : 0x2A);
            assert_bytes(sound_of(file), first);
            assert_bytes(read_at("sample_001.wav"), second);
            assert_string_equal(names_at(""), "raw.bin info.json sample_000.wav sample_001.wav ");
        }
    }
    const struct bytes file = xa_of(24, 2);
    for (size_t i = 0; i < 24; i++)
        file.data[i * MODE2 + 5] = 0;
    assert_bytes(sound_of(file), first);
    /* Some files flag their last sector in one copy alone, and in a spare parameter byte. */
    file.data[22 * MODE2 + 2] |= 0x80;
    file.data[22 * MODE2 + 8] |= 0x80;
    assert_bytes(sound_of(file), first);
    memcpy(file.data + MODE2, "spoiled!", 8);
    assert_bytes(sound_of(file), first);
    assert_contains(text_at("error.txt"), "in 1 of the sectors");
}

DEFINE_TEST(video_is_told_by_what_its_sectors_hold)
{
    static const int types[] = {0x8101, 0x5349, 0x0001, 0x0000};
    for (size_t i = 0; i < LENGTH_OF(types); i++) {
        struct bytes file = {0};
        put_video_sector(&file, 0);
        set_number(&file, 10, 2, types[i]);
        file.data[2] = 0x64;
        open_bytes("a.str", file, NULL);
        assert_string_equal(names_at(""), "raw.bin info.json movie.avi movie.str ");
    }
    struct bytes subtitled = xa_of(1, 1);
    put_video_sector(&subtitled, 0);
    set_number(&subtitled, MODE2 + 10, 2, 1);
    memset(subtitled.data + MODE2 + 8 + 16, 0, 64);
    open_bytes("a.xa", subtitled, NULL);
    assert_string_equal(names_at(""), "raw.bin info.json sample_000.wav ");
}

DEFINE_TEST(other_files_are_only_sampled)
{
    static const size_t sizes[] = {2048, MODE2, 2352};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        struct bytes zeros = {0};
        put_zeros(&zeros, 4000 * sizes[i]);
        bytes_save(zeros, "game/BLANK");
        bytes_save(noise(1, zeros.size), "game/NOISE");
        const uint64_t start = bytes_read_so_far();
        open_path("game", NULL);
        assert_string_equal(names_at(""), "BLANK NOISE ");
        assert_in_range(bytes_read_so_far() - start, 1, zeros.size / 10);
    }
}

DEFINE_TEST(executable_headers_become_json)
{
    struct bytes executable = bytes_of_text("PS-X EXE");
    struct bytes overlay = bytes_of_text("MWo1");
    put_align(&executable, 0x4C);
    put_text(&executable, "Made for \"Europe\"\n");
    set32(&executable, 0x10, 0x80010000);
    put_align(&overlay, 0x20);
    put_text(&overlay, "menu.bin");
    set32(&overlay, 0x10, 77);
    bytes_save(executable, "game/SLUS_010.03");
    bytes_save(overlay, "game/MENU.BIN");
    bytes_save(bytes_of_text("PS-X EXE"), "game/CUT.EXE");
    open_path("game", NULL);
    assert_int_equal(number_at("SLUS_010.03.json", "entry"), 0x80010000);
    assert_string_equal(string_at("SLUS_010.03.json", "marker"), "Made for \"Europe\"_");
    assert_int_equal(number_at("MENU.BIN.json", "data_size"), 77);
    assert_string_equal(string_at("MENU.BIN.json", "name"), "menu.bin");
    assert_contains(text_at("CUT.EXE.error.txt"), "cut short");
}

DEFINE_TEST(a_vag_of_the_vita_is_refused_only_if_it_needs_the_later_filters)
{
    const struct bytes file = random_vag(1, 300);
    const struct bytes wanted = sound_of(file);
    memcpy(file.data + 4, "\0\2\0\1", 4);
    assert_bytes(sound_of(file), wanted);
    file.data[48 + 16 * 3] = 0x74;
    assert_refused(file, "HEVAG");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(vag_follows_the_stated_prediction),
        TEST(groups_open_with_any_padding),
        TEST(a_cut_last_sample_is_harmless_but_a_lost_one_is_not),
        TEST(xa_puts_each_code_in_its_channel),
        TEST(interleaved_streams_keep_their_own_history_and_can_be_read_backwards),
        TEST(movies_are_rewrapped_as_raw_sectors),
        TEST(a_stereo_vag_has_the_samples_of_both_sides),
        TEST(a_vag_whose_sides_are_unclear_is_not_played_as_noise),
        TEST(streams_are_found_after_blank_or_odd_sectors),
        TEST(one_spoiled_copy_of_the_subheader_costs_nothing),
        TEST(video_is_told_by_what_its_sectors_hold),
        TEST(other_files_are_only_sampled),
        TEST(executable_headers_become_json),
        TEST(a_vag_of_the_vita_is_refused_only_if_it_needs_the_later_filters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
