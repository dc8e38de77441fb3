/* What a mount shows to others, and what it makes of changes to the source. */
#include "support/handles.h"
#include "support/mounts.h"
#include "writer/media.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

DEFINE_TEST(a_folder_that_becomes_a_symlink_is_not_followed)
{
    need_fuse();
    bytes_save(bytes_of_text("public"), "g/a/b/key");
    bytes_save(bytes_of_text("secret"), "private/b/key");
    bytes_save(bytes_of_text("secret"), "private/b/hidden");
    const char *shown = on_mount(geteuid() == 0 ? "g -o allow_other" : "g",
                                 "ls m/a; rm -r g/a; ln -s ../private g/a; "
                                 "ls m/a/b || echo refused; cat m/a/b/key || echo refused");
    assert_string_equal(shown, "b\nrefused\nrefused\n");
}

DEFINE_TEST(nothing_is_more_open_than_its_source)
{
    const struct bytes sound = write_vag(make_tone(8000, 56, 440, 440), 8000, true);
    need_fuse();
    bytes_save(sound, "g/open.vag");
    bytes_save(sound, "g/shut.vag");
    bytes_save(sound, "g/group.vag");
    bytes_save(sound, "g/shut/in.vag");
    bytes_save(write_disc(&(struct stored_file){"A.VAG", sound, false}, 1, DISC_MODE1, false),
               "g/a.bin");
    bytes_save(bytes_of_text("FILE a.bin BINARY\nTRACK 01 MODE1/2352\nINDEX 01 0:0:0"), "g/a.cue");
    assert_int_equal(run("cd g; chmod 600 shut.vag a.bin; chmod 640 group.vag; chmod 700 shut; "
                         "ln -s shut.vag link.vag; ln -s shut/in.vag behind.vag")
                         .status,
                     0);
    assert_string_equal(on_mount("g", "(cd m; stat -c %a open.vag{,.wav} a.cue | xargs; "
                                      "stat -c %a {shut,group,link,behind,shut/in}.vag{,.wav} "
                                      "a.cue.d/A.VAG.wav | sort -u; stat -c %a shut a.cue.d)"),
                        "644 644 644\n600\n700\n700\n");
    assert_string_equal(on_mount("g/a.cue", "stat -c %a m m/A.VAG"), "700\n600\n");
}

DEFINE_TEST(a_shared_mount_takes_no_labels_from_a_private_script)
{
    bytes_save(pak_of_blocks(1), "a.pak");
    bytes_save(bytes_of_text("CAR 0 \"Secret\""), "a.scr");
    assert_int_equal(chmod("a.scr", 0600), 0);
    open_path("a.pak", NULL);
    assert_string_equal(names_at(""), "archive.json 000_Secret ");
    assert_true(eden_prepare_mount(open_path("a.pak", NULL), NULL, true, NULL));
    assert_string_equal(names_at(""), "archive.json 000 ");
    assert_contains(string_at("archive.json", "label_problem"), "private");
}

DEFINE_TEST(only_a_change_of_content_counts)
{
    /* So small a cache allows no work ahead, which would read each block before its step. */
    static const char *const sources[][2] = {{"g/sub/a.pak -o cache=1M", "m"},
                                             {"g -o cache=1M", "m/sub/a.pak.d"}};
    need_fuse();
    for (size_t i = 0; i < LENGTH_OF(sources); i++) {
        bytes_save(pak_of_blocks(6), "g/sub/a.pak");
        /* File times are only as fine as the kernel's tick. */
        const char *script = writer_format(
            "step() { sleep 0.02; eval \"$2\"; cat %s/00$1/00/raw.bin || echo -n ' EIO'; }; "
            "step 0 true; step 1 'ln g/sub/a.pak hard'; step 2 'chmod 664 hard'; "
            "step 3 'mv g/sub/a.pak g/sub/b.pak'; step 4 'mv g/sub g/other'; "
            "step 5 'cp -p hard old; echo x | dd of=hard conv=notrunc; touch -r old hard'; "
            "rm -r g hard",
            sources[i][1]);
        assert_string_equal(on_mount(sources[i][0], script), "leadleadleadleadlead EIO");
    }
}

DEFINE_TEST(an_extended_attribute_is_no_change)
{
    bytes_save(pak_of_blocks(2), "a.pak");
    open_path("a.pak", NULL);
    assert_string_equal(text_at("000/00/raw.bin"), "lead");
    usleep(20000);
    if (setxattr("a.pak", "user.indexed", "yes", 3, 0) != 0 && errno == ENOTSUP)
        skip();
    assert_string_equal(text_at("001/00/raw.bin"), "lead");
}

/* What the handle leads to: a file's text, the text of a folder's raw.bin, or the error. */
static const char *read_handle(struct file_handle *handle)
{
    char *text = NEW(char, 8);
    const int opened = open_handle(handle);
    if (opened < 0)
        return strerror(errno);
    const int inner = openat(opened, "raw.bin", O_RDONLY);
    assert_true(read(inner < 0 ? opened : inner, text, 7) > 0);
    if (inner >= 0)
        close(inner);
    close(opened);
    return text;
}

DEFINE_TEST(a_file_handle_outlives_its_inode_but_not_its_mount)
{
    need_fuse();
    bytes_save(pak_of_blocks(2), "a.pak");
    assert_int_equal(run("edenfs a.pak m").status, 0);
    struct file_handle *file = handle_of("m/000/00_data/raw.bin");
    struct file_handle *folder = handle_of("m/001/00_data");
    evict_inodes();
    assert_string_equal(read_handle(file), "lead");
    assert_string_equal(read_handle(folder), "lead");
    assert_int_equal(run("fusermount3 -u m && edenfs a.pak m").status, 0);
    assert_string_equal(read_handle(file), strerror(ESTALE));
    assert_string_equal(run("cat m/000/00/raw.bin").out, "lead");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_folder_that_becomes_a_symlink_is_not_followed),
        TEST(nothing_is_more_open_than_its_source),
        TEST(a_shared_mount_takes_no_labels_from_a_private_script),
        TEST(only_a_change_of_content_counts),
        TEST(an_extended_attribute_is_no_change),
        TEST(a_file_handle_outlives_its_inode_but_not_its_mount),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
