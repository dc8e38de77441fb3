/* What the tests share. Each test runs in a folder of its own, and all that it opened is closed
 * after it. */
#ifndef SUPPORT_SUPPORT_H
#define SUPPORT_SUPPORT_H

/* Before cmocka, whose fail() macro would break the declaration of ours. */
#include "base/arena.h"
#include "base/error.h"
#include "writer/archives.h"

#include <eden/eden.h>
#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

int test_set_up(void **state);
int test_tear_down(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, test_set_up, test_tear_down)
/* The state of cmocka is not used. */
#define DEFINE_TEST(name) static void name(void **state __attribute__((unused)))

/* Opening another tree closes the one before. Paths in the calls below are of the latest.
 * Models keep the units of their designs, unless the options set a scale. */
struct eden_tree *open_path(const char *path, const char *options);
struct eden_tree *open_bytes(const char *name, struct bytes bytes, const char *options);
struct eden_tree *current_tree(void);
void close_tree(void);

/* The error that opening gives. */
struct eden_error refusal_of(const char *path, const char *options);

struct eden_node *node_at(const char *path);
bool exists(const char *path);
/* Also checks that the size was right beforehand. */
struct bytes read_at(const char *path);
const char *text_at(const char *path);
/* The error that opening or reading the file gives. */
struct eden_error read_failure(const char *path);
/* The names in a folder, each followed by a space. A gallery is left out. */
const char *names_at(const char *path);

/* `keys` is a path such as "models/0/counts/faces". NULL where there is no such value. */
json_t *json_in(struct bytes text, const char *keys);
json_t *json_at(const char *path, const char *keys);
json_int_t number_at(const char *path, const char *keys);
const char *string_at(const char *path, const char *keys);

struct picture {
    uint32_t width, height;
    const uint32_t *pixels; /* R | G << 8 | B << 16 | A << 24 */
};

struct picture decode_png(struct bytes png);

/* In an arena of its own. The job must succeed. */
void run_job(arena_job *job, void *context);

struct bytes noise(uint64_t seed, size_t size);

/* Each block is one sector, with one sub-block that holds "lead". */
struct bytes pak_of_blocks(int count);

struct bytes load_file(const char *path);

struct command_result {
    int status; /* or 128 plus the signal that ended it */
    const char *out, *err;
};

/* Runs a shell command in which the built programs are on the path. */
struct command_result run(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Writes the demo game as the folder "game". */
void make_demo(void);

void check_bytes(struct bytes got, struct bytes wanted, const char *file, int line);
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
#define assert_bytes(got, wanted) check_bytes(got, wanted, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)

/* Confines the test, and the commands that it runs, to one core; or ends that. */
void keep_to_one_core(bool keeps);

#endif
