/* How much of a ZIP or 7z is read to serve its files, and by several threads. */
#include "archive/host/bundle.h"
#include "support/support.h"
#include "writer/bundles.h"

enum { MIB = 1 << 20, THREADS = 4 };

struct counted {
    struct source source;
    struct bytes bytes;
    atomic_size_t bytes_read;
    struct members members;
};

static struct unpacker unpacker;
static struct arena arena;

static bool read_counted(const struct source *source, uint64_t at, uint8_t *out, size_t length,
                         struct error *error)
{
    (void)error;
    struct counted *counted = (struct counted *)source;
    counted->bytes_read += length;
    memcpy(out, counted->bytes.data + at, length);
    return true;
}

static bool open_job(struct arena *memory, void *context, struct error *error)
{
    struct counted *counted = context;
    const struct placed placed = {.file = &counted->source, .unpacker = &unpacker};
    const struct catalog *root = NULL;
    return bundle_open(memory, &placed, &root, error) &&
           root->list(root, memory, &counted->members, error);
}

static struct counted *open_counted(struct bytes bytes)
{
    struct counted *counted = NEW(struct counted, 1);
    *counted = (struct counted){.source = {bytes.size, read_counted, NULL}, .bytes = bytes};
    assert_true(arena_run(&arena, open_job, counted, &(struct error){0}));
    return counted;
}

static int set_up(void **state)
{
    unpacker_init(&unpacker, false);
    return test_set_up(state);
}

static int tear_down(void **state)
{
    arena_free(&arena);
    unpacker_close(&unpacker);
    return test_tear_down(state);
}

static struct bundled *noise_files(int count, size_t size, int files_a_block)
{
    struct rng rng = {1};
    struct bundled *files = NEW(struct bundled, count);
    for (int i = 0; i < count; i++)
        files[i] = (struct bundled){writer_format("%d", i), rng_bytes(&rng, size),
                                    .starts_block = i % files_a_block == 0};
    return files;
}

static bool reads_right(const struct counted *archive, const struct bundled *files, size_t index,
                        size_t at)
{
    uint8_t got[1000];
    return source_read(archive->members.items[index].file, at, got, sizeof got,
                       &(struct error){0}) &&
           memcmp(got, files[index].bytes.data + at, sizeof got) == 0;
}

DEFINE_TEST(a_large_file_is_unpacked_as_far_as_reads_need_with_few_decoders)
{
    const struct bundled *files = noise_files(1, (size_t)65 * MIB, 1);
    const struct bytes packed[] = {write_zip(files, 1), write_7z(files, 1)};
    for (size_t kind = 0; kind < 2; kind++) {
        const size_t kept = kind ? 1 : LIMIT_IDLE_DECODERS;
        const size_t others = unpacker.idle.count > 0 ? LIMIT_IDLE_DECODERS - kept : 0;
        struct counted *archives[LIMIT_IDLE_DECODERS + 1];
        for (size_t i = 0; i <= kept; i++)
            archives[i] = open_counted(packed[kind]);
        /* One reader more than there are decoders, so that each displaces the next one's. */
        for (size_t at = 0; at < (size_t)4 * MIB; at += 50000)
            for (size_t i = 0; i <= kept; i++)
                assert_true(reads_right(archives[i], files, 0, at));
        assert_int_equal(unpacker.idle.count, kept + others);
        assert_in_range(archives[0]->bytes_read, 4 * MIB, 20 * MIB);
    }
}

DEFINE_TEST(files_read_backwards_take_one_pass)
{
    const struct bundled *files = noise_files(200, 100000, 200);
    struct counted *archives[] = {open_counted(write_zip(files, 200)),
                                  open_counted(write_7z(files, 200))};
    for (size_t kind = 0; kind < 2; kind++) {
        for (size_t i = 200; i-- > 0;)
            assert_true(reads_right(archives[kind], files, i, 99000));
        assert_true(archives[kind]->bytes_read < archives[kind]->bytes.size * 3 / 2);
    }
}

DEFINE_TEST(a_7z_is_decoded_from_the_start_of_the_block_that_is_wanted)
{
    const struct bundled *files = noise_files(9, (size_t)3 * MIB, 3);
    const struct counted *archive = open_counted(write_7z(files, 9));
    assert_true(reads_right(archive, files, 7, 0));
    const size_t first_cost = archive->bytes_read;
    assert_in_range(first_cost, 3 * MIB, 4 * MIB);
    assert_true(reads_right(archive, files, 6, MIB));
    assert_int_equal(archive->bytes_read, first_cost);
    for (size_t i = 9; i-- > 0;)
        assert_true(reads_right(archive, files, i, MIB));
}

struct reader {
    pthread_t thread;
    struct counted *const *archives;
    const struct bundled *files;
    struct rng rng;
    int right;
};

static void *read_at_random(void *context)
{
    struct reader *reader = context;
    for (int i = 0; i < 300; i++) {
        const size_t index = rng_next(&reader->rng) % 30;
        reader->right += reads_right(reader->archives[i % 3], reader->files, index,
                                     rng_next(&reader->rng) % 80000);
    }
    return NULL;
}

DEFINE_TEST(threads_read_the_same_bytes)
{
    struct bundled *files = noise_files(30, 400000, 7);
    files[3].method = UNPACKED;
    struct counted *const archives[] = {open_counted(write_zip(files, 30)),
                                        open_counted(write_7z(files, 30)),
                                        open_counted(write_7z(files, 30))};
    struct reader readers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        readers[i] = (struct reader){.archives = archives, .files = files, .rng = {i + 1}};
        assert_int_equal(pthread_create(&readers[i].thread, NULL, read_at_random, &readers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(readers[i].thread, NULL);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(readers[i].right, 300);
}

#define WORK_TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORK_TEST(a_large_file_is_unpacked_as_far_as_reads_need_with_few_decoders),
        WORK_TEST(files_read_backwards_take_one_pass),
        WORK_TEST(a_7z_is_decoded_from_the_start_of_the_block_that_is_wanted),
        WORK_TEST(threads_read_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
