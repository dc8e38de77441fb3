/* Edits of PAKs and ZAPs whose tables are damaged at random. */
#include "support/archive_edits.h"

/* Empty unless the file is there and can be read. */
static struct bytes read_if_sound(const char *path)
{
    struct eden_node *node = eden_find(current_tree(), path, NULL);
    struct eden_file *file = node ? eden_file_open(node, NULL) : NULL;
    eden_file_close(file);
    return file ? read_at(path) : (struct bytes){0};
}

/* Whether the edit of one file was taken. If so, no file that could be read has changed. */
static bool edit_damaged(struct rng *rng, const char *name, struct bytes archive,
                         const char *const *paths, int count)
{
    bytes_save(archive, name);
    struct eden_tree *tree = eden_open(name, NULL, NULL);
    if (!tree)
        return false;
    eden_close(tree);
    open_path(name, NULL);
    struct bytes *contents = NEW(struct bytes, count);
    for (int i = 0; i < count; i++)
        contents[i] = read_if_sound(paths[i]);
    const int chosen = rng_range(rng, 0, count - 1);
    contents[chosen] = random_content(rng, 0);
    const struct repack_result result = try_edit(paths[chosen], contents[chosen]);
    assert_lacks(result.error.text, "does not show");
    if (result.error.status != EDEN_OK || !result.changed)
        return false;
    open_path("out", NULL);
    for (int i = 0; i < count; i++)
        if (contents[i].size)
            assert_bytes(read_at(paths[i]), contents[i]);
    return true;
}

DEFINE_TEST(an_edit_of_a_mutated_archive_is_refused_or_spoils_nothing)
{
    const char *paths[2][6];
    struct stored_file files[6];
    int taken[2] = {0, 0};
    for (int i = 0; i < 6; i++) {
        paths[0][i] = raw_path(i / 2, i % 2);
        paths[1][i] = writer_format("%d.dat", i);
        files[i] = (struct stored_file){paths[1][i], filler(20 + (size_t)i), false};
    }
    for (uint64_t seed = 0; seed < 1500; seed++) {
        struct rng rng = {seed};
        const bool is_zap = seed % 5 == 4;
        struct bytes archive = is_zap ? write_zap(files, 6, 0) : even_pak(seed % 5);
        const int table =
            is_zap || rng_chance(&rng, 40) ? 8 : SECTOR * (1 + 3 * rng_range(&rng, 0, 1));
        for (int n = rng_range(&rng, 1, 3); n; n--)
            archive.data[table + rng_range(&rng, 0, 43)] ^= (uint8_t)(1 << rng_range(&rng, 0, 7));
        if (rng_chance(&rng, 20))
            archive.size = (size_t)rng_range(&rng, 1, (int)archive.size);
        taken[is_zap] += edit_damaged(&rng, is_zap ? "a.zap" : "a.pak", archive, paths[is_zap], 6);
    }
    assert_true(taken[0] > 300 && taken[1] > 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_edit_of_a_mutated_archive_is_refused_or_spoils_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
