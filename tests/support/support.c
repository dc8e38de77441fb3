#include "support/support.h"

#include <ftw.h>
#include <png.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static struct eden_tree *tree;
static json_t *documents;
static char folder[PATH_MAX];

int test_set_up(void **state)
{
    (void)state;
    snprintf(folder, sizeof folder, "%s/edenfs-test-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    /* The tree shows as private whatever others may not read. */
    umask(022);
    documents = json_array();
    return mkdtemp(folder) && chdir(folder) == 0 ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

int test_tear_down(void **state)
{
    (void)state;
    close_tree();
    json_decref(documents);
    writer_free_all();
    return chdir("/") == 0 ? nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) : -1;
}

void close_tree(void)
{
    eden_close(tree);
    tree = NULL;
}

struct eden_tree *current_tree(void)
{
    return tree;
}

struct eden_tree *open_path(const char *path, const char *options)
{
    struct eden_error error;
    close_tree();
    tree = eden_open(path, writer_format("scale=1,%s", options ? options : ""), &error);
    if (!tree)
        fail_msg("%s does not open: %s", path, error.text);
    return tree;
}

struct eden_tree *open_bytes(const char *name, struct bytes bytes, const char *options)
{
    bytes_save(bytes, name);
    return open_path(name, options);
}

struct eden_error refusal_of(const char *path, const char *options)
{
    struct eden_error error = {EDEN_OK, ""};
    close_tree();
    tree = eden_open(path, options, &error);
    assert_null(tree);
    return error;
}

struct eden_node *node_at(const char *path)
{
    struct eden_error error;
    struct eden_node *node = eden_find(tree, path, &error);
    if (!node)
        fail_msg("%s: %s", path, error.text);
    return node;
}

bool exists(const char *path)
{
    return eden_find(tree, path, NULL) != NULL;
}

static bool try_read(const char *path, struct bytes *bytes, struct eden_error *error)
{
    uint64_t size = 0;
    size_t got = 0;
    struct eden_file *file =
        eden_stat(node_at(path), &size, error) ? eden_file_open(node_at(path), error) : NULL;
    put_zeros(bytes, file ? (size_t)size : 0);
    const bool done = file && eden_file_read(file, 0, bytes->data, (size_t)size + 1, &got, error);
    eden_file_close(file);
    assert_int_equal(got, done ? size : 0);
    return done;
}

struct bytes read_at(const char *path)
{
    struct bytes bytes = {0};
    struct eden_error error;
    if (!try_read(path, &bytes, &error))
        fail_msg("%s: %s", path, error.text);
    return bytes;
}

const char *text_at(const char *path)
{
    return (const char *)read_at(path).data;
}

struct eden_error read_failure(const char *path)
{
    struct bytes bytes = {0};
    struct eden_error error = {EDEN_OK, ""};
    assert_false(try_read(path, &bytes, &error));
    return error;
}

const char *names_at(const char *path)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    struct bytes names = bytes_of_text("");
    assert_true(eden_list(node_at(path), &entries, &count, NULL));
    for (size_t i = 0; i < count; i++)
        if (eden_type(entries[i].node) != EDEN_GALLERY)
            put_text(&names, writer_format("%s ", entries[i].name));
    return (const char *)names.data;
}

json_t *json_in(struct bytes text, const char *keys)
{
    json_t *value = json_loadb((const char *)text.data, text.size, JSON_REJECT_DUPLICATES, NULL);
    char *position = NULL;
    assert_non_null(value);
    json_array_append_new(documents, value);
    for (const char *key = strtok_r(writer_format("%s", keys), "/", &position); key;
         key = strtok_r(NULL, "/", &position))
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_get(value, key);
    return value;
}

json_t *json_at(const char *path, const char *keys)
{
    return json_in(read_at(path), keys);
}

json_int_t number_at(const char *path, const char *keys)
{
    const json_t *value = json_at(path, keys);
    if (!json_is_integer(value))
        fail_msg("%s has no number at %s", path, keys);
    return json_integer_value(value);
}

const char *string_at(const char *path, const char *keys)
{
    const json_t *value = json_at(path, keys);
    return json_is_string(value) ? json_string_value(value) : "(no string)";
}

struct picture decode_png(struct bytes png)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&image, png.data, png.size));
    const size_t count = (size_t)image.width * image.height;
    uint32_t *pixels = NEW(uint32_t, count);
    image.format = PNG_FORMAT_RGBA;
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    assert_int_equal(image.warning_or_error, 0);
    for (size_t i = 0; i < count; i++)
        pixels[i] = le32toh(pixels[i]);
    return (struct picture){image.width, image.height, pixels};
}

void run_job(arena_job *job, void *context)
{
    struct arena arena = {0};
    struct error error;
    assert_true(arena_run(&arena, job, context, &error));
    arena_free(&arena);
}

struct bytes noise(uint64_t seed, size_t size)
{
    return rng_bytes(&(struct rng){seed}, size);
}

struct bytes pak_of_blocks(int count)
{
    struct block_design *blocks = NEW(struct block_design, count);
    for (int i = 0; i < count; i++)
        blocks[i] = (struct block_design){{plain_payload(bytes_of_text("lead"))}, 1};
    return write_pak(blocks, count, 20, MULTIBLOC);
}

struct bytes load_file(const char *path)
{
    struct bytes bytes = bytes_of_text("");
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail_msg("%s cannot be opened", path);
        return bytes;
    }
    char piece[65536];
    for (size_t got = 0; (got = fread(piece, 1, sizeof piece, file)) > 0;)
        put_data(&bytes, piece, got);
    const int failed = ferror(file);
    fclose(file);
    assert_false(failed);
    return bytes;
}

struct command_result run(const char *format, ...)
{
    char command[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    const char *script = writer_format("PATH=\"$0:$PATH\"; exec >.out 2>.err; %s", command);
    const pid_t child = fork();
    if (child == 0) {
        execlp("bash", "bash", "-c", script, PROGRAM_FOLDER, NULL);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (struct command_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                                   (const char *)load_file(".out").data,
                                   (const char *)load_file(".err").data};
}

void make_demo(void)
{
    assert_int_equal(run("make_demo game").status, 0);
}

void check_bytes(struct bytes got, struct bytes wanted, const char *file, int line)
{
    size_t same = 0;
    while (same < got.size && same < wanted.size && got.data[same] == wanted.data[same])
        same++;
    if (same == got.size && same == wanted.size)
        return;
    print_error("%zu bytes differ from the %zu wanted, from byte %zu\n", got.size, wanted.size,
                same);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if ((strstr(text, part) != NULL) == wanted)
        return;
    print_error("\"%s\" should %sbe in: %.600s\n", part, wanted ? "" : "not ", text);
    _fail(file, line);
}

void keep_to_one_core(bool keeps)
{
    static cpu_set_t before;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    if (keeps)
        assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    assert_int_equal(sched_setaffinity(0, sizeof one, keeps ? &one : &before), 0);
}
