/* The packer, against the format's plain definition. */
#include "fuzz/targets.h"
#include "repack/lz77_pack.h"
#include "support/support.h"

enum { WINDOW = 4096 };

struct packing {
    struct bytes plain, stream;
};

static bool pack_job(struct arena *arena, void *context, struct error *error)
{
    struct packing *job = context;
    const struct replacement replacement = {
        "edit", 1, source_of_span(arena, (struct span){job->plain.data, job->plain.size})};
    struct packed packed;
    if (!replacement_pack(arena, &replacement, &packed, error))
        return false;
    job->stream = bytes_of(packed.stream.data, packed.stream.size);
    return true;
}

static struct bytes pack(struct bytes plain)
{
    struct packing job = {plain, {0}};
    struct arena arena = {0};
    struct error error;
    assert_true(arena_run(&arena, pack_job, &job, &error));
    arena_free(&arena);
    return job.stream;
}

/* Tries every distance and length at every byte, so no greedy packer does better. */
static size_t least_size(struct bytes plain)
{
    size_t *bits = NEW(size_t, plain.size + 1);
    for (size_t at = plain.size; at--;) {
        bits[at] = bits[at + 1] + 9;
        for (size_t distance = 1; distance <= at && distance <= WINDOW; distance++)
            for (size_t last = at; last < at + 18 && last < plain.size &&
                                   plain.data[last] == plain.data[last - distance];
                 last++)
                if (last >= at + 2 && bits[last + 1] + 17 < bits[at])
                    bits[at] = bits[last + 1] + 17;
    }
    return (bits[0] + 7) / 8;
}

static void check_tokens(struct bytes stream, size_t size)
{
    size_t in = 0;
    size_t out = 0;
    for (unsigned control = 1; out < size; control >>= 1) {
        if (control == 1)
            control = stream.data[in++] | 0x100U;
        const size_t token = control & 1 ? 0 : stream.data[in] + 256U * stream.data[in + 1];
        assert_true(control & 1 || token / 16 + 1 <= out);
        out += control & 1 ? 1 : token % 16 + 3;
        in += control & 1 ? 1 : 2;
    }
    assert_int_equal(out, size);
    assert_int_equal(in, stream.size);
}

static void check_packing(struct bytes plain)
{
    const struct bytes stream = pack(plain);
    assert_int_equal(stream.size, least_size(plain));
    check_tokens(stream, plain.size);
    assert_bytes(plain_lz77(stream, plain.size), plain);
}

DEFINE_TEST(no_stream_is_shorter)
{
    static const int alphabets[] = {1, 2, 3, 6, 20, 256};
    for (uint64_t seed = 0; seed < 150; seed++) {
        struct rng rng = {seed};
        const size_t size = seed < 120 ? seed : (size_t)rng_range(&rng, 200, 12000);
        const int alphabet = alphabets[seed % LENGTH_OF(alphabets)];
        struct bytes plain = bytes_of_text("");
        while (plain.size < size) {
            const size_t distance = (size_t)rng_range(&rng, 1, 4200);
            for (int n = rng_range(&rng, -40, 25); n > 0 && distance <= plain.size; n--)
                put8(&plain, plain.data[plain.size - distance]);
            put_zeros(&plain, rng_chance(&rng, 3) ? (size_t)rng_range(&rng, 15, 45) : 0);
            put8(&plain, rng_range(&rng, 0, alphabet - 1));
        }
        check_packing(plain);
    }
}

DEFINE_TEST(the_whole_window_is_used_and_no_more)
{
    for (size_t period = WINDOW - 1; period <= WINDOW + 1; period++) {
        const struct bytes pattern = noise(period, period);
        struct bytes plain = {0};
        for (int i = 0; i < 17; i++)
            put_bytes(&plain, pattern);
        check_packing(plain);
        assert_int_equal(pack(plain).size < plain.size, period <= WINDOW);
    }
}

DEFINE_TEST(runs_and_rising_numbers_pack_as_tightly)
{
    struct rng rng = {1};
    struct bytes plain = {0};
    for (int i = 0; plain.size < 70000; i++) {
        put_zeros(&plain, rng_chance(&rng, 1) ? (size_t)rng_range(&rng, 0, 300) : 3);
        put8(&plain, i);
    }
    check_packing(plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(no_stream_is_shorter),
        TEST(the_whole_window_is_used_and_no_more),
        TEST(runs_and_rising_numbers_pack_as_tightly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
