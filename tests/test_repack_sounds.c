/* Edited WAVs, put back into sound groups, VAG files and XA streams. */
#include "support/repacking.h"
#include "writer/media.h"
#include "writer/sectors.h"

#include <math.h>

enum { WAV_HEADER = 44, BLOCK = 28, RAW = 2352, SEEDS = 24 };
/* The least signal-to-noise ratio of a tone, in dB. */
enum { CLEAR = 35 };
enum encoding { S16, U8, S24, S32, F32, EXTENSIBLE_24, ENCODINGS };

struct take {
    struct bytes pcm; /* 16-bit */
    int rate, channels;
    enum encoding encoding;
    bool has_sampler;
    int loop_start, loop_end;
};

static int sample_of(struct bytes pcm, size_t number)
{
    return (int16_t)(pcm.data[2 * number] | pcm.data[2 * number + 1] << 8);
}

static void put_chunk(struct bytes *out, const char *name, struct bytes content)
{
    put_text(out, name);
    put32(out, (int64_t)content.size);
    put_bytes(out, content);
    put_align(out, 2);
}

static struct bytes encode_samples(struct take take, int width)
{
    struct bytes data = {0};
    for (size_t i = 0; i < take.pcm.size / 2; i++) {
        const int sample = sample_of(take.pcm, i);
        if (take.encoding == F32) {
            put_float(&data, sample / 32768.0);
        } else if (take.encoding == U8) {
            put8(&data, (sample + 32768) / 256);
        } else {
            put_zeros(&data, (size_t)width - 2);
            put16(&data, sample);
        }
    }
    return data;
}

/* As an editor saves it, with a chunk of its own. */
static struct bytes save(struct take take)
{
    const int width = (const int[]){2, 1, 3, 4, 4, 3}[take.encoding];
    struct bytes out = bytes_of_text("RIFF....WAVE"), format = {0}, sampler = {0};
    put16(&format, take.encoding == F32 ? 3 : take.encoding == EXTENSIBLE_24 ? 0xFFFE : 1);
    put16(&format, take.channels);
    put32(&format, take.rate);
    put32(&format, (int64_t)take.rate * take.channels * width);
    put32(&format, take.channels * width | 8 * width << 16);
    if (take.encoding == EXTENSIBLE_24)
        put_data(&format, "\26\0\30\0\0\0\0\0\1\0\0\0\0\0\20\0\200\0\0\252\0\70\233\161", 24);
    put_chunk(&out, "fmt ", format);
    put_chunk(&out, "JUNK", bytes_of_text("notes"));
    put_chunk(&out, "data", encode_samples(take, width));
    put_zeros(&sampler, take.loop_end ? 60 : 36);
    if (take.loop_end) {
        set32(&sampler, 28, 1);
        set32(&sampler, 44, take.loop_start);
        set32(&sampler, 48, take.loop_end - 1);
    }
    if (take.has_sampler || take.loop_end)
        put_chunk(&out, "smpl", sampler);
    set32(&out, 4, (int64_t)out.size - 8);
    return out;
}

static struct take served(const char *path)
{
    const struct bytes wav = read_at(path);
    const size_t end = WAV_HEADER + get32(wav, 40);
    const bool loops = wav.size > end && memcmp(wav.data + end, "smpl", 4) == 0;
    return (struct take){.pcm = bytes_of(wav.data + WAV_HEADER, end - WAV_HEADER),
                         .rate = (int)get32(wav, 24),
                         .channels = wav.data[22],
                         .loop_start = loops ? (int)get32(wav, end + 52) : 0,
                         .loop_end = loops ? (int)get32(wav, end + 56) + 1 : 0};
}

/* Each channel has its own pitch. */
static struct take tone(int rate, int channels, int frames, int hertz)
{
    const struct bytes sides[] = {make_tone(rate, frames, hertz, hertz),
                                  make_tone(rate, frames, 1.5 * hertz, 1.5 * hertz)};
    struct take take = {.rate = rate, .channels = channels};
    for (int i = 0; i < frames * channels; i++)
        put16(&take.pcm, sample_of(sides[i % channels % 2], (size_t)(i / channels)));
    return take;
}

/* What follows the wanted samples should be silence. */
static void assert_near(struct take got, struct take wanted, int decibels)
{
    double signal = 0, noise = 0;
    assert_int_equal(got.rate, wanted.rate);
    assert_int_equal(got.channels, wanted.channels);
    assert_true(got.pcm.size >= wanted.pcm.size);
    for (size_t i = 0; i < got.pcm.size / 2; i++) {
        const int sample = i < wanted.pcm.size / 2 ? sample_of(wanted.pcm, i) : 0;
        signal += pow(sample, 2);
        noise += pow(sample - sample_of(got.pcm, i), 2);
    }
    assert_in_range(lround(10 * log10(signal / (noise + 1))), decibels, 200);
}

/* The result becomes the open tree. */
static const char *put_back(const char *path, struct bytes wav)
{
    static int count;
    const char *out = writer_format("out%d", count++);
    const struct repack_result result = repack(out, &(struct edited_file){path, wav}, 1);
    assert_int_equal(result.changed, 1);
    open_path(out, NULL);
    return result.notes;
}

static void assert_refused(struct bytes wav, const char *reason)
{
    const struct repack_result result =
        try_repack("refused", &(struct edited_file){"sample_000.wav", wav}, 1);
    assert_contains(result.error.text, "sample_000.wav");
    assert_contains(result.error.text, reason);
}

/* Ends with a terminator. A negative `loop_frame` is no loop. */
static struct bytes make_vag(int frames, int loop_frame)
{
    const struct bytes plain = write_vag(tone(22050, 1, frames * BLOCK, 300).pcm, 22050, false);
    struct bytes body = bytes_of(plain.data + 48, plain.size - 48);
    body.data[body.size - 15] = loop_frame < 0 ? 1 : 3;
    if (loop_frame >= 0)
        body.data[16 * loop_frame + 1] = 4;
    put_data(&body, "\0\7wwwwwwwwwwwwww", 16);
    return write_vag_frames(body, 22050, false);
}

DEFINE_TEST(the_same_sound_in_another_form_is_no_edit)
{
    open_bytes("a.vag", make_vag(20, 4), NULL);
    for (int i = 0; i < 2 * ENCODINGS; i++) {
        struct take take = served("sample_000.wav");
        take.encoding = (enum encoding)(i / 2);
        take.loop_end *= i % 2;
        const struct edited_file file = {"sample_000.wav", save(take)};
        assert_int_equal(repack("same", &file, 1).changed, 0);
        assert_bytes(load_file("same"), make_vag(20, 4));
    }
}

DEFINE_TEST(a_group_changes_only_in_the_edited_sample)
{
    for (uint64_t seed = 0; seed < 4 * (uint64_t)SEEDS; seed++) {
        struct rng rng = {seed};
        const size_t alignment = (size_t)1 << seed % 3;
        const int edited = rng_range(&rng, 0, 3);
        const char *path = writer_format("sample_%03d.wav", edited);
        struct bytes samples[4];
        for (int i = 0; i < 4; i++)
            samples[i] = seed % 2 ? make_vag(rng_range(&rng, 5, 60), -1)
                                  : write_riff(rng_bytes(&rng, 90 + rng_next(&rng) % 9), 22050);
        open_bytes("a.grp", write_sound_group(samples, 4, alignment), NULL);
        struct take take = tone(rng_range(&rng, 22000, 48000), 1, rng_range(&rng, 900, 4000), 200);
        take.encoding = seed % 4 ? (enum encoding)rng_range(&rng, S24, EXTENSIBLE_24) : S16;
        const char *notes = put_back(path, save(take));
        const struct bytes group = read_at("raw.bin");
        const size_t at =
            write_sound_group(samples, edited + 1, alignment).size - samples[edited].size;
        samples[edited] = bytes_of(group.data + at, get32(group, at - 4));
        assert_bytes(group, write_sound_group(samples, 4, alignment));
        if (seed % 2) {
            assert_near(served(path), take, CLEAR);
            assert_int_equal(samples[edited].size, 64 + (take.pcm.size + 55) / 56 * 16);
            assert_int_equal(__builtin_bswap32(get32(samples[edited], 12)),
                             samples[edited].size - 48);
            assert_memory_equal(samples[edited].data + samples[edited].size - 16, "\0\7ww", 4);
            assert_contains(notes, "signal-to-noise");
        } else if (take.encoding == S16) {
            assert_in_range(read_at(path).size - save(take).size, 0, 3);
            assert_memory_equal(read_at(path).data, save(take).data, save(take).size);
        } else {
            assert_bytes(served(path).pcm, take.pcm);
            assert_contains(notes, "converted to plain 16-bit");
        }
    }
}

DEFINE_TEST(several_samples_change_at_once_and_a_cut_one_becomes_whole)
{
    const struct bytes samples[] = {make_vag(30, -1), make_vag(9, 2), make_vag(20, -1)};
    const struct take takes[] = {tone(22050, 1, 700, 200), tone(22050, 1, 3000, 150)};
    const struct edited_file files[] = {{"sample_000.wav", save(takes[0])},
                                        {"sample_002.wav", save(takes[1])}};
    struct bytes group = write_sound_group(samples, 3, 1);
    group.size -= 70;
    open_bytes("a.grp", group, NULL);
    const struct bytes middle = read_at("sample_001.wav");
    assert_contains(repack("b.grp", files, 2).notes, "sound memory");
    open_path("b.grp", NULL);
    assert_near(served("sample_000.wav"), takes[0], CLEAR);
    assert_bytes(read_at("sample_001.wav"), middle);
    assert_near(served("sample_002.wav"), takes[1], CLEAR);
    assert_lacks(text_at("info.json"), "cut short");
}

DEFINE_TEST(a_group_grows_within_a_pak_or_zap)
{
    const struct bytes vag = make_vag(9, -1);
    const struct bytes parts[] = {write_sound_group(&vag, 1, 1), bytes_of_text("kept")};
    const struct stored_file files[] = {{.path = "a.grp", .bytes = parts[0]},
                                        {.path = "b.txt", .bytes = parts[1]}};
    const struct take take = tone(22050, 1, 9000, 200);
    open_bytes("A.PAK", write_simple_pak(parts, 2, 16), NULL);
    put_back("000/00/sample_000.wav", save(take));
    assert_near(served("000/00/sample_000.wav"), take, CLEAR);
    assert_bytes(read_at("000/01/raw.bin"), parts[1]);
    open_bytes("a.zap", write_zap(files, 2, 0), NULL);
    const char *folder = "a.grp.d";
    put_back(writer_format("%s/sample_000.wav", folder), save(take));
    assert_near(served(writer_format("%s/sample_000.wav", folder)), take, CLEAR);
    assert_bytes(read_at("b.txt"), parts[1]);
}

DEFINE_TEST(a_riff_keeps_its_width_channels_and_loop)
{
    struct take old = tone(11025, 1, 500, 300);
    old.encoding = U8;
    old.loop_start = 100;
    old.loop_end = 400;
    const struct bytes stored = save(old);
    struct take take = {.rate = 11025, .channels = 2};
    for (int i = 0; i < 451; i++)
        put_data(&take.pcm, "\0\x10\0\x30", 4);
    open_bytes("a.grp", write_sound_group(&stored, 1, 1), NULL);
    assert_contains(put_back("sample_000.wav", save(take)), "made mono");
    const struct bytes wav = read_at("sample_000.wav");
    assert_memory_equal(wav.data + 20, "\1\0\1\0\21\53\0\0\21\53\0\0\1\0\10\0data\303\1\0\0\240",
                        25);
    assert_int_equal(get32(wav, 4), wav.size - 8);
    assert_int_equal(number_at("info.json", "sounds/0/loop_start"), 100);
    assert_int_equal(number_at("info.json", "sounds/0/loop_end"), 400);
}

DEFINE_TEST(floats_past_full_scale_are_clipped)
{
    const struct bytes stored = write_riff(tone(8000, 1, 50, 300).pcm, 8000);
    struct take take = tone(8000, 1, 3, 300);
    take.encoding = F32;
    struct bytes wav = save(take);
    for (size_t i = 0; i < 3; i++)
        set_float(&wav, wav.size - 12 + 4 * i, (const double[]){1.5, -INFINITY, NAN}[i]);
    open_bytes("a.grp", write_sound_group(&stored, 1, 1), NULL);
    assert_contains(put_back("sample_000.wav", wav), "2 samples were past full scale");
    assert_bytes(served("sample_000.wav").pcm, bytes_of("\xFF\x7F\0\x80\0\0", 6));
}

DEFINE_TEST(an_unchanged_beginning_keeps_its_frames)
{
    open_bytes("a.vag", make_vag(9, -1), NULL);
    put_back("sample_000.wav", save(tone(22050, 1, 100 * BLOCK, 500)));
    const struct bytes before = read_at("raw.bin");
    struct take take = served("sample_000.wav");
    take.pcm.size = (size_t)2 * 60 * BLOCK;
    put_bytes(&take.pcm, tone(22050, 1, 2000, 200).pcm);
    put_back("sample_000.wav", save(take));
    assert_memory_equal(read_at("raw.bin").data + 48, before.data + 48, (size_t)60 * 16);
    assert_near(served("sample_000.wav"), take, CLEAR);
}

DEFINE_TEST(loops_land_on_the_grid)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct rng rng = {seed};
        struct take take = tone(22050, 1, 3000, 200);
        take.loop_start = BLOCK * rng_range(&rng, 0, 40) + (seed % 2 ? rng_range(&rng, 1, 27) : 0);
        take.loop_end = take.loop_start + BLOCK * rng_range(&rng, 2, 60) + (seed % 4 == 3 ? 9 : 0);
        open_bytes("a.vag", make_vag(50, seed % 3 ? 7 : -1), NULL);
        const char *notes = put_back("sample_000.wav", save(take));
        const struct take got = served("sample_000.wav");
        const int length = take.loop_end - take.loop_start;
        assert_int_equal(got.loop_start, (take.loop_start + 27) / BLOCK * BLOCK);
        assert_int_equal(got.loop_end - got.loop_start, length / BLOCK * BLOCK);
        assert_int_equal(strstr(notes, "loop moved") != NULL, seed % 2);
        take.pcm.size = 2 * (size_t)take.loop_end;
        for (int i = take.loop_end; i < got.loop_end; i++)
            put16(&take.pcm, sample_of(take.pcm, (size_t)(i - length)));
        take.pcm.size = got.pcm.size;
        assert_near(got, take, 25);
    }
}

DEFINE_TEST(a_dropped_loop_is_kept_and_a_removed_one_is_not)
{
    struct take take = tone(22050, 1, 80 * BLOCK, 200);
    open_bytes("a.vag", make_vag(50, 10), NULL);
    assert_contains(put_back("sample_000.wav", save(take)), "states no loop");
    take = served("sample_000.wav");
    assert_int_equal(take.loop_start, 10 * BLOCK);
    assert_int_equal(take.loop_end, 80 * BLOCK);
    take.loop_end = 0;
    take.has_sampler = true;
    assert_string_equal(put_back("sample_000.wav", save(take)), "");
    assert_int_equal(served("sample_000.wav").loop_end, 0);
    assert_bytes(served("sample_000.wav").pcm, take.pcm);
}

DEFINE_TEST(a_stereo_vag_keeps_its_size)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct rng rng = {seed};
        const int frames = rng_range(&rng, 70, 200);
        struct bytes side = make_vag(frames, -1);
        memcpy(side.data, "VAGp", 4);
        const struct bytes old =
            write_stereo_vag((const struct bytes[]){side, side}, 512, seed & 1, seed & 2);
        struct take take = tone(32000, 2, BLOCK * rng_range(&rng, 40, frames), 200);
        take.loop_end = seed & 4 ? (int)take.pcm.size / 4 : 0;
        open_bytes("a.vag", old, NULL);
        assert_refused(save(tone(22050, 2, frames * BLOCK + 1, 200)), "too long");
        put_back("sample_000.wav", save(take));
        assert_int_equal(read_at("raw.bin").size, old.size);
        assert_near(served("sample_000.wav"), take, CLEAR);
        assert_int_equal(served("sample_000.wav").loop_end, take.loop_end);
    }
}

static struct bytes make_movie(struct rng *rng, int coding)
{
    struct bytes sectors = {0};
    for (int i = 0; i < 4; i++) {
        put_xa_sector(&sectors, rng, 1, coding);
        put_video_sector(&sectors, i);
        put_xa_sector(&sectors, rng, 2, XA_STEREO);
    }
    return make_sectors_raw(sectors);
}

DEFINE_TEST(an_xa_stream_stays_in_its_sectors)
{
    for (uint64_t seed = 0; seed < 32; seed++) {
        struct rng rng = {seed};
        const struct bytes old = make_movie(&rng, (int)(seed & 5) | (seed & 2 ? XA_8_BIT : 0));
        const bool has_codes = seed & 8, is_resampled = seed & 16;
        if (has_codes)
            master_sectors(old);
        open_bytes("a.str", old, NULL);
        const struct take was = served("sample_000.wav");
        const int room = (int)was.pcm.size / 2 / was.channels;
        const int frames = rng_range(&rng, room / 2, room);
        const struct take take = tone(was.rate, was.channels, frames, 150);
        assert_refused(save(tone(was.rate, 1, room + 1, 150)), "too long");
        /* A tone starts one sample in, so the faster one is in phase after two more. */
        struct take faster = tone(3 * was.rate, was.channels, 3 * frames, 150);
        const size_t lead = 4 * (size_t)was.channels;
        faster.pcm = bytes_of(faster.pcm.data + lead, faster.pcm.size - lead);
        put_back("sample_000.wav", save(is_resampled ? faster : take));
        assert_near(served("sample_000.wav"), take, CLEAR);
        const struct bytes got = read_at("raw.bin");
        const struct bytes wanted = bytes_of(old.data, old.size);
        for (size_t at = 24; at < old.size; at += (size_t)3 * RAW) {
            memcpy(wanted.data + at, got.data + at, (size_t)18 * 128);
            assert_memory_equal(got.data + at, got.data + at + 4, 4);
            assert_memory_equal(got.data + at + 8, got.data + at + 12, 4);
        }
        if (has_codes)
            master_sectors(wanted);
        assert_bytes(got, wanted);
    }
}

DEFINE_TEST(an_xa_stream_keeps_the_sectors_before_an_edit)
{
    const struct bytes old = make_movie(&(struct rng){1}, XA_STEREO);
    open_bytes("a.str", old, NULL);
    const struct take take = served("sample_000.wav");
    memset(take.pcm.data + take.pcm.size - 400, 0, 400);
    put_back("sample_000.wav", save(take));
    assert_memory_equal(read_at("raw.bin").data, old.data, (size_t)9 * RAW + 24 + 2048);
    assert_int_equal(sample_of(served("sample_000.wav").pcm, take.pcm.size / 2 - 1), 0);
}

DEFINE_TEST(what_cannot_be_a_sound_is_refused_by_name)
{
    struct take take = tone(22050, 1, 500, 200);
    struct bytes cut = save(take);
    cut.size -= 100;
    take.loop_start = 600;
    take.loop_end = 700;
    open_bytes("a.vag", make_vag(9, -1), NULL);
    assert_refused(bytes_of_text("no sound"), "does not read");
    assert_refused(cut, "cut short");
    assert_refused(save(take), "loop starts");
    assert_refused(save(tone(22050, 6, 500, 200)), "6 channels");
    assert_refused(save(tone(500, 1, 500, 20)), "500 Hz");
    assert_refused(save(tone(22050, 1, 0, 200)), "no samples");
}

DEFINE_TEST(an_xa_stream_is_put_back_in_short_sectors_and_on_a_disc)
{
    struct bytes sectors = {0};
    for (int i = 0; i < 8; i++)
        put_xa_sector(&sectors, &(struct rng){(uint64_t)i}, i % 2, 0);
    const struct stored_file file = {"A.XA", sectors, true};
    const struct bytes sources[] = {sectors, write_disc(&file, 1, DISC_MODE2, false)};
    for (size_t i = 0; i < LENGTH_OF(sources); i++) {
        const char *edited = i ? "A.XA.d/sample_000.wav" : "sample_000.wav";
        const char *other = i ? "A.XA.d/sample_001.wav" : "sample_001.wav";
        const char *out = i ? "b.cue" : "b.xa";
        open_bytes(i ? "a.bin" : "a.xa", sources[i], NULL);
        const struct bytes kept = read_at(other);
        const struct take was = served(edited);
        const struct take take = tone(was.rate, 1, (int)was.pcm.size / 2, 150);
        repack(out, &(struct edited_file){edited, save(take)}, 1);
        open_path(out, NULL);
        assert_near(served(edited), take, CLEAR);
        assert_bytes(read_at(other), kept);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_same_sound_in_another_form_is_no_edit),
        TEST(a_group_changes_only_in_the_edited_sample),
        TEST(several_samples_change_at_once_and_a_cut_one_becomes_whole),
        TEST(a_group_grows_within_a_pak_or_zap),
        TEST(a_riff_keeps_its_width_channels_and_loop),
        TEST(floats_past_full_scale_are_clipped),
        TEST(an_unchanged_beginning_keeps_its_frames),
        TEST(loops_land_on_the_grid),
        TEST(a_dropped_loop_is_kept_and_a_removed_one_is_not),
        TEST(a_stereo_vag_keeps_its_size),
        TEST(an_xa_stream_stays_in_its_sectors),
        TEST(an_xa_stream_keeps_the_sectors_before_an_edit),
        TEST(what_cannot_be_a_sound_is_refused_by_name),
        TEST(an_xa_stream_is_put_back_in_short_sectors_and_on_a_disc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
