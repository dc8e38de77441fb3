/*
 * A loop over a group's items mispredicts about once a group. So a batch of groups is first sorted
 * into its literals and its tokens, without a branch, and one long loop then copies them.
 */
#include "archive/eden/lz77_vector.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <pthread.h>

#define WITH_SHUFFLES __attribute__((target("ssse3,popcnt")))

enum {
    VECTOR = 16,
    CONTROLS = 256,
    BATCH_GROUPS = 128,
    BATCH_ITEMS = BATCH_GROUPS * LZ77_GROUP_ITEMS
};

/* Where a control byte puts its items, among the bytes that follow it. */
struct group_plan {
    uint8_t token_bytes[VECTOR];
    uint8_t literal_bytes[LZ77_GROUP_ITEMS];
    uint8_t literals_before[LZ77_GROUP_ITEMS]; /* each token */
};

struct batch {
    uint8_t literals[BATCH_ITEMS + VECTOR];
    uint16_t tokens[BATCH_ITEMS];
    uint16_t literals_before[BATCH_ITEMS];
    size_t literal_count, token_count;
};

static struct group_plan plans[CONTROLS];
/* By distance less one: the shuffle that repeats so many bytes. */
static uint8_t repeats[VECTOR][VECTOR];
static pthread_once_t tables_once = PTHREAD_ONCE_INIT;

static void fill_tables(void)
{
    for (size_t control = 0; control < CONTROLS; control++) {
        struct group_plan *plan = &plans[control];
        uint8_t at = 0;
        uint8_t literals = 0;
        for (size_t item = 0; item < LZ77_GROUP_ITEMS; item++) {
            const size_t token = item - literals;
            if (control >> item & 1) {
                plan->literal_bytes[literals++] = at++;
                continue;
            }
            plan->literals_before[token] = literals;
            plan->token_bytes[2 * token] = at++;
            plan->token_bytes[2 * token + 1] = at++;
        }
    }
    for (size_t distance = 1; distance <= VECTOR; distance++)
        for (size_t i = 0; i < VECTOR; i++)
            repeats[distance - 1][i] = (uint8_t)(i % distance);
}

static inline __m128i load(const void *from)
{
    return _mm_loadu_si128(from);
}

static inline void store(void *to, __m128i bytes)
{
    _mm_storeu_si128(to, bytes);
}

/* Returns the end of the groups. */
WITH_SHUFFLES static const uint8_t *sort_groups(const uint8_t *in, size_t groups,
                                                struct batch *batch)
{
    size_t literals = 0;
    size_t tokens = 0;
    for (; groups; groups--) {
        const struct group_plan *plan = &plans[*in];
        const size_t added = (size_t)__builtin_popcount(*in);
        const __m128i items = load(in + 1);
        const __m128i before =
            _mm_unpacklo_epi8(_mm_loadu_si64(plan->literals_before), _mm_setzero_si128());
        _mm_storeu_si64(batch->literals + literals,
                        _mm_shuffle_epi8(items, _mm_loadu_si64(plan->literal_bytes)));
        store(batch->tokens + tokens, _mm_shuffle_epi8(items, load(plan->token_bytes)));
        store(batch->literals_before + tokens,
              _mm_add_epi16(before, _mm_set1_epi16((short)literals)));
        literals += added;
        tokens += LZ77_GROUP_ITEMS - added;
        in += LZ77_GROUP_INPUT - added;
    }
    batch->literal_count = literals;
    batch->token_count = tokens;
    return in;
}

static inline uint8_t *copy_literals(uint8_t *to, const uint8_t *from, size_t count)
{
    store(to, load(from));
    for (size_t i = VECTOR; __builtin_expect(i < count, 0); i += VECTOR)
        store(to + i, load(from + i));
    return to + count;
}

/* The first vector of a match, which repeats itself if it starts less than a vector back. */
WITH_SHUFFLES static inline __m128i match_start(const uint8_t *to, size_t distance)
{
    return _mm_shuffle_epi8(load(to - distance), load(repeats[min_size(distance, VECTOR) - 1]));
}

/* A short pattern stays in its register, since loading what has just been stored stalls. */
WITH_SHUFFLES static inline void copy_long_match(uint8_t *to, size_t distance, size_t length)
{
    if (distance > VECTOR) {
        for (size_t i = 0; i < length; i += VECTOR)
            store(to + i, load(to + i - distance));
        return;
    }
    const __m128i pattern = match_start(to, distance);
    const size_t step = VECTOR - VECTOR % (uint32_t)distance;
    for (size_t i = 0; i < length; i += step)
        store(to + i, pattern);
}

/* Every copy writes whole vectors. What lies past its true length is overwritten by the next. */
WITH_SHUFFLES static uint8_t *copy_batch(uint8_t *to, const struct batch *batch)
{
    const size_t count = batch->token_count;
    size_t copied = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t due = batch->literals_before[i];
        const uint32_t token = batch->tokens[i];
        size_t length = lz77_match_length(token);
        to = copy_literals(to, batch->literals + copied, due - copied);
        copied = due;
        if (__builtin_expect(length <= VECTOR, 1)) {
            store(to, match_start(to, lz77_match_distance(token)));
        } else {
            /* An area of one colour is one token over and over, which makes one match. */
            for (; i + 1 < count && batch->tokens[i + 1] == token &&
                   batch->literals_before[i + 1] == due;
                 i++)
                length += lz77_match_length(token);
            copy_long_match(to, lz77_match_distance(token), length);
        }
        to += length;
    }
    return copy_literals(to, batch->literals + copied, batch->literal_count - copied);
}

static size_t measure_batch(const struct batch *batch)
{
    size_t length = batch->literal_count;
    for (size_t i = 0; i < batch->token_count; i++)
        length += lz77_match_length(batch->tokens[i]);
    return length;
}

/* How many groups are sure to fit, at `most` bytes each. */
static size_t groups_in(size_t room, size_t most)
{
    return (room - min_size(room, LZ77_GROUP_OVERSHOOT)) / most;
}

void lz77_vector_unpack(struct span stream, uint8_t *out, size_t size, struct lz77_cursor *at)
{
    if (!__builtin_cpu_supports("ssse3") || !__builtin_cpu_supports("popcnt"))
        return;
    pthread_once(&tables_once, fill_tables);
    for (;;) {
        const size_t groups = min_size(groups_in(stream.size - at->in, LZ77_GROUP_INPUT),
                                       groups_in(size - at->out, LZ77_GROUP_OUTPUT));
        if (!groups)
            return;
        struct batch batch;
        const uint8_t *end =
            sort_groups(stream.data + at->in, min_size(groups, BATCH_GROUPS), &batch);
        at->in = (size_t)(end - stream.data);
        if (out)
            at->out = (size_t)(copy_batch(out + at->out, &batch) - out);
        else
            at->out += measure_batch(&batch);
    }
}

#else

void lz77_vector_unpack(struct span stream, uint8_t *out, size_t size, struct lz77_cursor *at)
{
    (void)stream;
    (void)out;
    (void)size;
    (void)at;
}

#endif
