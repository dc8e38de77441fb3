/* The LRU cache, and the tree under many threads. */
#include "base/cache.h"
#include "support/support.h"
#include "writer/models.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 32 };

struct item {
    struct cache_slot slot;
    size_t cost;
    atomic_int made;
    bool fails;
};

static struct cache cache;

static void destroy(struct cache_value *value)
{
    free(value);
}

static struct cache_value *make(void *context, struct error *error)
{
    struct item *item = context;
    item->made++;
    /* Long enough for other threads to arrive; the result does not depend on it. */
    usleep(2000);
    struct cache_value *value = item->fails ? NULL : malloc(sizeof *value);
    if (value)
        *value = (struct cache_value){item->cost, destroy};
    else
        fail_memory(error);
    return value;
}

static bool pin(struct item *item)
{
    struct error error;
    return cache_acquire(&cache, &item->slot, make, item, &error) != NULL;
}

static void *touch(void *item)
{
    if (pin(item))
        cache_release(&cache, &((struct item *)item)->slot);
    return NULL;
}

DEFINE_TEST(the_least_recently_used_goes_first)
{
    struct item items[3] = {{.cost = 40}, {.cost = 40}, {.cost = 40}};
    static const int order[] = {0, 1, 0, 2, 0, 2, 1};
    cache_init(&cache, 100);
    for (size_t i = 0; i < LENGTH_OF(order); i++)
        touch(&items[order[i]]);
    assert_int_equal(100 * items[0].made + 10 * items[1].made + items[2].made, 121);
    assert_int_equal(cache.used, 80);
    cache_destroy(&cache);
}

DEFINE_TEST(what_is_pinned_stays_whatever_its_size)
{
    struct item large = {.cost = 1000};
    struct item small = {.cost = 10};
    cache_init(&cache, 100);
    assert_true(pin(&large));
    touch(&small);
    touch(&large);
    assert_int_equal(large.made, 1);
    cache_release(&cache, &large.slot);
    touch(&small);
    assert_int_equal(cache.used, 10);
    assert_true(pin(&small));
    cache_discard(&cache, &small.slot);
    assert_int_equal(cache.used, 0);
    cache_destroy(&cache);
}

static void run_threads(void *(*work)(void *), void *context)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, context), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

DEFINE_TEST(many_readers_cause_one_decode_and_a_failure_is_not_kept)
{
    struct item item = {.cost = 10, .fails = true};
    cache_init(&cache, 100);
    run_threads(touch, &item);
    assert_int_equal(item.slot.pins, 0);
    item.fails = false;
    item.made = 0;
    run_threads(touch, &item);
    assert_int_equal(item.made, 1);
    cache_destroy(&cache);
}

struct reading {
    struct eden_tree *tree;
    const char *paths[200];
    struct bytes wanted[200];
    int count;
    atomic_int seed, mistakes;
};

static void remember_files(struct reading *reading, const char *path)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    if (!eden_list(node_at(path), &entries, &count, NULL)) {
        assert_true(reading->count < (int)LENGTH_OF(reading->paths));
        reading->paths[reading->count] = path;
        reading->wanted[reading->count++] = read_at(path);
    }
    for (size_t i = 0; i < count; i++)
        remember_files(reading, writer_format("%s/%s", path, entries[i].name));
}

static void *read_at_random(void *context)
{
    struct reading *reading = context;
    struct rng rng = {(uint64_t)reading->seed++};
    for (int round = 0; round < 25; round++) {
        const int number = rng_range(&rng, 0, reading->count - 1);
        const struct bytes *wanted = &reading->wanted[number];
        const size_t at = rng_next(&rng) % wanted->size;
        uint8_t piece[3000];
        size_t got = 0;
        struct eden_node *node = eden_find(reading->tree, reading->paths[number], NULL);
        struct eden_file *file = node ? eden_file_open(node, NULL) : NULL;
        reading->mistakes += !file || eden_file_size(file) != wanted->size ||
                             !eden_file_read(file, at, piece, sizeof piece, &got, NULL) || !got ||
                             memcmp(piece, wanted->data + at, got) != 0;
        (round % 2 ? eden_file_close : eden_file_discard)(file);
        if (round % 8 == 0)
            eden_read_ahead(eden_root(reading->tree));
    }
    return NULL;
}

DEFINE_TEST(readers_at_random_offsets_get_the_same_bytes_as_one_in_order)
{
    struct reading *reading = NEW(struct reading, 1);
    make_demo();
    open_path("game", NULL);
    remember_files(reading, "");
    static const char *const budgets[] = {"cache=1M", "cache=16M"};
    for (size_t i = 0; i < LENGTH_OF(budgets); i++) {
        reading->tree = open_path("game", budgets[i]);
        run_threads(read_at_random, reading);
        assert_int_equal(reading->mistakes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_least_recently_used_goes_first),
        TEST(what_is_pinned_stays_whatever_its_size),
        TEST(many_readers_cause_one_decode_and_a_failure_is_not_kept),
        TEST(readers_at_random_offsets_get_the_same_bytes_as_one_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
