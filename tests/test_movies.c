/* STR as AVI. */
#include "support/reads.h"
#include "support/support.h"
#include "writer/media.h"
#include "writer/movies.h"

#include <math.h>

#define MODE2 ((size_t)2336)
#define SOUND_UNIT ((size_t)8064)

/* Each frame takes two sectors. */
static const struct str_design usual = {{80, 48, 2, 1, false}, 12, 10, 8, .coding = XA_STEREO};

static struct bytes piece_of(struct eden_file *file, uint64_t at, size_t length)
{
    struct bytes piece = {.data = NEW(uint8_t, length)};
    assert_true(eden_file_read(file, at, piece.data, length, &piece.size, NULL));
    assert_int_equal(piece.size, length);
    return piece;
}

static uint64_t get64(struct bytes bytes, size_t at)
{
    return get32(bytes, at) | (uint64_t)get32(bytes, at + 4) << 32;
}

struct chunks {
    uint64_t *places;
    uint32_t size;
    size_t count;
};

/* Follows the OpenDML indexes of one stream, as a player does. */
static struct chunks chunks_of(struct eden_file *file, int stream)
{
    const struct bytes head = piece_of(file, 0, get32(piece_of(file, 16, 4), 0) + 20);
    size_t at = 88 + (stream ? 8 + get32(head, 92) : 0);
    struct chunks chunks = {.places = NEW(uint64_t, 20000)};
    for (at += 12; memcmp(head.data + at, "indx", 4) != 0;)
        at += 8 + get32(head, at + 4);
    for (size_t i = 0; i < get32(head, at + 12); i++) {
        const size_t entry = at + 32 + 16 * i;
        const struct bytes index = piece_of(file, get64(head, entry), get32(head, entry + 8));
        assert_memory_equal(index.data, stream ? "ix01" : "ix00", 4);
        for (size_t k = 0; k < get32(index, 12); k++) {
            chunks.places[chunks.count++] = get64(index, 20) + get32(index, 32 + 8 * k);
            chunks.size = get32(index, 36 + 8 * k);
            const struct bytes header = piece_of(file, chunks.places[chunks.count - 1] - 8, 8);
            assert_memory_equal(header.data, stream ? "01wb" : "00dc", 4);
            assert_int_equal(get32(header, 4), chunks.size);
        }
    }
    return chunks;
}

static struct bytes stream_of(int stream)
{
    struct eden_file *file = eden_file_open(node_at("movie.avi"), NULL);
    const struct chunks chunks = chunks_of(file, stream);
    struct bytes all = {0};
    for (size_t i = 0; i < chunks.count; i++)
        put_bytes(&all, piece_of(file, chunks.places[i], chunks.size));
    eden_file_close(file);
    return all;
}

static struct bytes frames_of(struct bytes str)
{
    open_bytes("a.str", str, NULL);
    return stream_of(0);
}

static void assert_scene(const uint8_t *planes, int frame, int width, int height)
{
    for (int plane = 0; plane < 3; plane++) {
        const int across = plane ? width / 2 : width;
        const int area = across * (plane ? height / 2 : height);
        double squares = 0;
        for (int i = 0; i < area; i++) {
            const int sample = scene_sample(frame, plane, i % across, i / across);
            const double wanted =
                plane ? 128 + (sample - 128) * 224 / 255.0 : 16 + sample * 219 / 255.0;
            squares += pow(*planes++ - wanted, 2);
        }
        assert_true(squares / area < 1.2);
    }
}

DEFINE_TEST(both_versions_show_the_scene_in_the_range_of_video)
{
    static const int sizes[][2] = {{80, 48}, {40, 22}, {37, 19}};
    for (size_t i = 0; i < 2 * LENGTH_OF(sizes); i++) {
        struct str_design design = usual;
        design.frame =
            (struct frame_design){sizes[i / 2][0], sizes[i / 2][1], 2 + (int)i % 2, 1, false};
        const int width = (design.frame.width + 1) / 2 * 2;
        const int height = (design.frame.height + 1) / 2 * 2;
        const struct bytes frames = frames_of(write_str(design, NULL));
        assert_int_equal(frames.size, 12 * width * height * 3 / 2);
        for (int frame = 0; frame < 12; frame++)
            assert_scene(frames.data + frames.size / 12 * (size_t)frame, frame, width, height);
        assert_int_equal(frames.data[0], 16);
        assert_in_range(frames.data[8], 234, 235);
        assert_string_equal(names_at(""), "raw.bin info.json movie.avi movie.str sample_000.wav ");
        assert_int_equal(number_at("info.json", "video/bitstream_version"), design.frame.version);
        const struct bytes wav = read_at("sample_000.wav");
        assert_bytes(stream_of(1), bytes_of(wav.data + 44, wav.size - 44));
    }
}

DEFINE_TEST(every_short_code_means_what_its_escape_does)
{
    struct str_design design = {{320, 368, 2, 4, false}, 1, .period = 1};
    int *levels = NEW(int, 20 * 23 * 6 * 64);
    for (int i = 0; i < 32 * 80; i++)
        levels[64 * i + 1 + i / 80] = (i % 40 + 1) * (i / 40 % 2 ? -1 : 1);
    const struct bytes coded = write_mdec_levels(design.frame, levels);
    design.frame.only_escapes = true;
    const struct bytes escaped = write_mdec_levels(design.frame, levels);
    const struct bytes wanted = frames_of(write_str(design, &escaped));
    assert_bytes(frames_of(write_str(design, &coded)), wanted);
    assert_int_equal(json_array_size(json_at("frames.json", "damaged")), 0);
}

static void assert_rate(int rate, int scale, const char *timing)
{
    const struct bytes avi = read_at("movie.avi");
    assert_int_equal(get32(avi, 132), rate);
    assert_int_equal(get32(avi, 128), scale);
    assert_int_equal(number_at("info.json", "video/frame_rate/0"), rate);
    assert_string_equal(string_at("info.json", "video/timing"), timing);
}

DEFINE_TEST(the_rate_follows_the_sectors_and_the_sound)
{
    static const struct {
        double period;
        int stride, coding, first_sound, rate, scale;
    } cases[] = {{10, 8, XA_STEREO, 0, 15, 1},
                 {10, 8, XA_STEREO, 7, 15, 1},
                 {7.5, 16, XA_HALF_RATE, 0, 10, 1},
                 {6.25, 8, XA_STEREO, 0, 24, 1},
                 {6, 4, XA_STEREO, 3, 25, 2},
                 {6, 32, XA_HALF_RATE, 31, 25, 1},
                 {5, 4, XA_STEREO | XA_8_BIT, 0, 30, 1},
                 {7, 7, XA_STEREO, 0, 75, 4},
                 {5, 0, 0, 0, 30, 1}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        const struct str_design design = {
            {16, 16, 2, 1, false}, 41, cases[i].period, cases[i].stride, cases[i].coding,
            cases[i].first_sound,  0};
        open_bytes("a.str", write_str(design, NULL), NULL);
        assert_int_equal(number_at("info.json", "video/frames"), 41);
        assert_string_equal(string_at("info.json", "status"), "whole");
        assert_rate(cases[i].rate, cases[i].scale, cases[i].stride ? "solved" : "assumed");
    }
    assert_contains(string_at("info.json", "notes/0"), "assumes double speed");
}

DEFINE_TEST(frames_are_repeated_where_the_rate_falls)
{
    const struct bytes frames = frames_of(
        write_str((struct str_design){{16, 16, 2, 1, false}, 40, 5, 8, XA_STEREO, 0, 20}, NULL));
    assert_rate(30, 1, "solved");
    assert_int_equal(frames.size, 59 * 384);
    for (int i = 0; i < 59; i++)
        assert_scene(frames.data + 384 * (size_t)i, i < 20 ? i : 10 + i / 2, 16, 16);
}

DEFINE_TEST(silence_stands_for_sound_that_is_late_or_lost)
{
    struct str_design design = usual;
    design.first_sound = 24;
    const struct bytes str = write_str(design, NULL);
    open_bytes("a.str", str, NULL);
    const struct bytes whole = stream_of(1);
    const struct bytes silence = {NEW(uint8_t, 3 * SOUND_UNIT), .size = 3 * SOUND_UNIT};
    assert_int_equal(whole.size, 15 * SOUND_UNIT);
    assert_bytes(bytes_of(whole.data, silence.size), silence);
    memset(str.data + 48 * MODE2, 0, MODE2);
    open_bytes("a.str", str, NULL);
    const struct bytes holed = stream_of(1);
    assert_rate(15, 1, "solved");
    assert_int_equal(holed.size, whole.size);
    assert_memory_equal(holed.data + 6 * SOUND_UNIT, silence.data, SOUND_UNIT);
    assert_memory_equal(holed.data + 8 * SOUND_UNIT, whole.data + 8 * SOUND_UNIT, 7 * SOUND_UNIT);
}

DEFINE_TEST(a_bad_frame_is_black_and_verify_reports_it)
{
    static const struct {
        size_t sector, at, length;
        int filler;
        size_t frame;
        const char *kind;
    } cases[] = {{50, 400, 64, 0, 5, "damaged"},     {50, 0, 2 * MODE2, 0, 5, "missing"},
                 {51, 0, MODE2, 0, 5, "missing"},    {50, 16, 1, 9, 5, "missing"},
                 {51, 16, 4, 0x77, 5, "missing"},    {50, 42, 2, 0x55, 5, "missing"},
                 {1, 0, 2 * MODE2, 0, 0, "missing"}, {111, 0, MODE2, 0, 11, "missing"}};
    const struct bytes good = write_str(usual, NULL);
    const struct bytes frames = frames_of(good);
    assert_int_equal(run("edentool verify a.str").status, 0);
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        const struct bytes str = bytes_of(good.data, good.size);
        const struct bytes wanted = bytes_of(frames.data, frames.size);
        memset(str.data + cases[i].sector * MODE2 + cases[i].at, cases[i].filler, cases[i].length);
        memset(wanted.data + 5760 * cases[i].frame, 16, 3840);
        memset(wanted.data + 5760 * cases[i].frame + 3840, 128, 1920);
        assert_bytes(frames_of(str), wanted);
        assert_rate(15, 1, "solved");
        assert_int_equal(number_at("frames.json", writer_format("%s/0", cases[i].kind)),
                         cases[i].frame);
        const struct command_result result = run("edentool verify a.str");
        assert_contains(result.out, writer_format("%s frames: 1 of 12, starting with frame %zu",
                                                  cases[i].kind, cases[i].frame));
        assert_contains(result.out, "Result: damaged");
    }
}

DEFINE_TEST(a_frame_with_too_many_blocks_is_damaged)
{
    const struct bytes frame = write_mdec_scene((struct frame_design){16, 48, 2, 1, false}, 0);
    open_bytes("a.str",
               write_str((struct str_design){{16, 32, 2, 1, false}, 1, .period = 1}, &frame), NULL);
    assert_int_equal(json_array_size(json_at("frames.json", "damaged")), 1);
}

DEFINE_TEST(what_is_not_decoded_is_named)
{
    static const struct {
        struct frame_design frame;
        const char *text;
    } cases[] = {{{16, 16, 1, 1, false}, "bitstream version 1,"},
                 {{32, 16, 16, 32, false}, "iki"},
                 {{16, 16, 2, 0x8100, false}, "quantizer of 0x8100"},
                 {{1040, 16, 2, 9, false}, "limit of 1024 a side"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        open_bytes("a.str",
                   write_str((struct str_design){cases[i].frame, 2, 10, .stride = 8}, NULL), NULL);
        assert_string_equal(names_at(""), "raw.bin info.json error.txt movie.str sample_000.wav ");
        assert_contains(text_at("error.txt"), cases[i].text);
    }
}

DEFINE_TEST(of_interleaved_videos_the_first_is_shown)
{
    const struct bytes alone =
        write_str((struct str_design){{16, 16, 2, 1, false}, 6, .period = 1}, NULL);
    const struct bytes wanted = frames_of(alone);
    struct bytes both = {0};
    for (size_t i = 0; i < 12; i++) {
        const uint32_t at = put_data(&both, alone.data + i / 2 * MODE2, MODE2);
        both.data[at + 1] = both.data[at + 5] = i % 2;
    }
    assert_bytes(frames_of(both), wanted);
    assert_contains(text_at("error.txt"), "interleaved");
}

DEFINE_TEST(any_order_gives_the_same_bytes_and_one_pass_decodes_each_frame_once)
{
    const struct bytes str =
        write_str((struct str_design){{96, 64, 3, 1, false}, 40, 5, 8, .coding = XA_STEREO}, NULL);
    open_bytes("a.str", str, NULL);
    struct eden_file *file = eden_file_open(node_at("movie.avi"), NULL);
    const size_t size = (size_t)eden_file_size(file);
    const uint64_t start = bytes_read_so_far();
    struct bytes forwards = {0};
    while (forwards.size < size)
        put_bytes(&forwards, piece_of(file, forwards.size,
                                      size - forwards.size < 4096 ? size - forwards.size : 4096));
    /* A sector of sound is decoded for each piece that it lies in, which is up to three. */
    assert_in_range(bytes_read_so_far() - start, 1, str.size + 2 * str.size / 8);
    open_bytes("a.str", str, "cache=0");
    file = eden_file_open(node_at("movie.avi"), NULL);
    for (size_t at = size - 5001; at < size; at -= 5001)
        assert_memory_equal(piece_of(file, at, 5001).data, forwards.data + at, 5001);
}

DEFINE_TEST(a_movie_past_4_gib_has_segments_and_indexes_that_fit)
{
    enum { COUNT = 3000 };
    const struct frame_design frame = {1024, 1024, 3, 1, false};
    const struct bytes grey = write_mdec_levels(frame, NEW(int, 4096 * 6 * 64));
    struct bytes frames[COUNT];
    /* Only the ends are whole frames, which keeps the source small. */
    for (size_t i = 0; i < COUNT; i++)
        frames[i] = i % (COUNT - 1) ? bytes_of(grey.data, 8) : grey;
    open_bytes("a.str", write_str((struct str_design){frame, COUNT, .period = 1}, frames), NULL);
    struct eden_file *file = eden_file_open(node_at("movie.avi"), NULL);
    uint64_t at = 0;
    while (at < eden_file_size(file)) {
        const struct bytes head = piece_of(file, at, 12);
        assert_memory_equal(head.data + 8, at ? "AVIX" : "AVI ", 4);
        assert_in_range(get32(head, 4), 1, 1 << 30);
        at += 8 + get32(head, 4);
    }
    assert_int_equal(at, eden_file_size(file));
    const struct chunks chunks = chunks_of(file, 0);
    assert_int_equal(chunks.count, COUNT);
    assert_true(chunks.places[COUNT - 2] > UINT32_MAX);
    assert_int_equal(piece_of(file, chunks.places[COUNT - 2], 1).data[0], 16);
    assert_int_equal(piece_of(file, chunks.places[COUNT - 1], 1).data[0], 126);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(both_versions_show_the_scene_in_the_range_of_video),
        TEST(every_short_code_means_what_its_escape_does),
        TEST(the_rate_follows_the_sectors_and_the_sound),
        TEST(frames_are_repeated_where_the_rate_falls),
        TEST(silence_stands_for_sound_that_is_late_or_lost),
        TEST(a_bad_frame_is_black_and_verify_reports_it),
        TEST(a_frame_with_too_many_blocks_is_damaged),
        TEST(what_is_not_decoded_is_named),
        TEST(of_interleaved_videos_the_first_is_shown),
        TEST(any_order_gives_the_same_bytes_and_one_pass_decodes_each_frame_once),
        TEST(a_movie_past_4_gib_has_segments_and_indexes_that_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
