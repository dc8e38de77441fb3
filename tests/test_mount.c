/* edenfs through real mounts. These skip where there is no FUSE, unless CI is set. */
#include "support/mounts.h"
#include "writer/models.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define CAR "PC/rootcars.pak.d/001/02"

static void assert_refused(const char *command, int status, const char *says)
{
    const struct command_result result = run("%s", command);
    assert_contains(result.err, says);
    assert_int_equal(result.status, status);
    assert_ptr_equal(strchr(result.err, '\n') + 1, result.err + strlen(result.err));
}

DEFINE_TEST(every_way_of_copying_gives_what_extract_gives)
{
    static const char *const copies[] = {"cp -r m copy", "rsync -r m/ copy",
                                         "mkdir copy; tar -C m -c . | tar -C copy -x"};
    need_demo();
    assert_int_equal(run("edentool extract game extracted").status, 0);
    for (size_t i = 0; i < LENGTH_OF(copies); i++)
        assert_string_equal(
            on_mount("game -o cache=1M",
                     writer_format("%s; diff -r copy extracted; rm -r copy", copies[i])),
            "");
    assert_string_equal(on_mount("game", "diff -r m extracted"), "");
}

DEFINE_TEST(a_file_that_the_kernel_has_dropped_is_made_again)
{
    need_demo();
    assert_int_equal(run("edentool extract game extracted").status, 0);
    assert_string_equal(on_mount("game -o cache=1M",
                                 "diff -r m extracted; find m -type f -exec dd if={} iflag=nocache "
                                 "count=0 status=none ';'; diff -r m extracted"),
                        "");
}

DEFINE_TEST(mmap_works_and_sizes_are_exact_beforehand)
{
    static const char *const names[] = {
        "model.obj", "model.glb", "raw.bin", "preview.png", "textures/page_00.png", "info.json"};
    need_demo();
    open_path("game", "scale=auto");
    assert_int_equal(run("edenfs game m -o cache=1M").status, 0);
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        const char *path = writer_format("m/" CAR "/%s", names[i]);
        struct stat status;
        assert_int_equal(stat(path, &status), 0);
        const int descriptor = open(path, O_RDONLY);
        void *mapped = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
        close(descriptor);
        assert_true(mapped != MAP_FAILED);
        const struct bytes got = bytes_of(mapped, (size_t)status.st_size);
        munmap(mapped, got.size);
        assert_bytes(got, read_at(path + 2));
    }
}

DEFINE_TEST(the_mount_is_read_only_with_unlisted_aliases)
{
    need_demo();
    assert_string_equal(
        on_mount("game/PC/rootcars.pak -o rw,relatime,uid=12,gid=34,nofail,x-any",
                 "ls m; stat -c %F m/002; stat -c '%a %u %g' m/001/02/MODEL.OBJ m/001/; touch m/x "
                 "2>&1 | grep -c Read-only; findmnt -no FSTYPE m"),
        "001_Comet_GT\n002_Fusée_Rouge\narchive.json\nindex.html\ndirectory\n644 12 34\n755 12 "
        "34\n1\nfuse.edenfs\n");
}

DEFINE_TEST(a_layout_file_is_read_before_mounting)
{
    need_demo();
    assert_int_equal(run("edentool layout game >a,b.json; echo '{\"typo\": 1}' >bad.json").status,
                     0);
    assert_contains(on_mount("game -o 'layout=a\\,b.json'", "rm a,b.json; cat m/" CAR "/info.json"),
                    "\"pinned\"");
    assert_refused("edenfs game m -o layout=bad.json", 2, "bad.json: typo: unknown key");
}

DEFINE_TEST(damage_gives_eio_and_nothing_else_suffers)
{
    need_demo();
    const struct bytes pak =
        write_simple_pak((const struct bytes[]){bytes_of_text("one"), bytes_of_text("two")}, 2, 20);
    pak.data[4096] ^= 1;
    bytes_save(pak, "a,b.pak");
    assert_string_equal(on_mount("a,b.pak", "cp -r m copy 2>&1 | grep -c 'Input/output'; cat "
                                            "copy/000/00_data/raw.bin copy/000/01_data/stored.bin"),
                        "1\noneuwo");
}

DEFINE_TEST(a_second_read_never_reaches_the_daemon)
{
    need_demo();
    const char *counts =
        on_mount("game -d", "for pass in 1 2; do cat m/" CAR
                            "/*.* >/dev/null; grep -cE 'opcode: READ |NOTIFY' log; done");
    assert_true(strtol(counts, NULL, 10) > 0);
    assert_int_equal(strtol(strchr(counts, '\n'), NULL, 10), strtol(counts, NULL, 10));
}

DEFINE_TEST(listing_every_block_reads_little_of_the_archive)
{
    need_demo();
    struct rng rng = {1};
    const struct design car = design_random(PC_CAR, &rng, 0, 0);
    const struct design lesser = design_lesser_car(&car, &rng, 2, 0);
    struct block_design blocks[27] = {
        pc_car_block((const struct design[]){car, lesser, lesser}, 45)};
    for (size_t i = 1; i < LENGTH_OF(blocks); i++)
        blocks[i] = blocks[0];
    const struct bytes pak = write_pak(blocks, LENGTH_OF(blocks), 20, MULTIBLOC);
    bytes_save(pak, "large/A.PAK");
    /* The search for a script opens this, but must read no other entry. */
    bytes_save(
        write_zap(&(struct stored_file){"menu.bin", rng_bytes(&rng, pak.size / 10), false}, 1, 0),
        "large/menu.zap");
    const char *read =
        on_mount("large/A.PAK", "ls -l m/* >/dev/null; sed -n 's/rchar: //p' /proc/$daemon/io");
    assert_in_range(strtoul(read, NULL, 10), 1, pak.size / 20);
}

DEFINE_TEST(mounting_over_or_inside_the_folder_works)
{
    need_demo();
    assert_int_equal(run("mkdir game/inside && ln -s \"$PWD/game/PC\" game/absolute && ln -s "
                         "../inside game/PC/up")
                         .status,
                     0);
    assert_string_equal(run("edenfs game game && timeout 60 ls game/absolute/rootcars.pak.d/001 "
                            "game/PC/up | wc -l; fusermount3 -u game")
                            .out,
                        "9\n");
    assert_string_equal(
        run("edenfs game game/inside && timeout 60 find game/inside -name inside -o -name up | "
            "sort")
            .out,
        "game/inside\ngame/inside/PC/up\ngame/inside/absolute/up\ngame/inside/inside\n");
}

DEFINE_TEST(with_no_mount_point_one_is_made_and_removed)
{
    need_demo();
    const struct command_result result =
        run("point=$(edenfs game/PC/rootcars.pak) && test \"$point\" = \"$(pwd -P)/rootcars\" && "
            "ls rootcars && "
            "fusermount3 -u rootcars && timeout 60 sh -c 'while test -d rootcars; do sleep 0.01; "
            "done'");
    assert_contains(result.out, "archive.json");
    assert_int_equal(result.status, 0);
}

DEFINE_TEST(a_signal_or_an_unmount_during_reads_ends_cleanly)
{
    static const char *const endings[] = {"kill -TERM $daemon", "fusermount3 -uz m"};
    need_demo();
    for (size_t i = 0; i < LENGTH_OF(endings); i++) {
        const char *script = writer_format(
            "exec 5<m/%s/model.glb; for n in 1 2 3 4; do find m -type f -exec cat {} + >/dev/null "
            "2>&1 5<&- & done; sleep 0.05; %s; sleep 0.1; exec 5<&-; wait $daemon; wait; "
            "mountpoint -q m || echo ended; true & daemon=$!",
            CAR, endings[i]);
        assert_string_equal(on_mount("game", script), "ended\n");
    }
}

DEFINE_TEST(a_source_that_shrinks_gives_eio)
{
    need_demo();
    assert_string_equal(on_mount("game/PC/rootcars.pak",
                                 "ls m/002/ >/dev/null; truncate -s 9999 game/PC/rootcars.pak; cat "
                                 "m/002/02/raw.bin 2>&1 | grep -c 'Input/output'"),
                        "1\n");
}

DEFINE_TEST(each_failure_is_one_line_with_its_own_exit_code)
{
    need_demo();
    assert_refused("edenfs", 2, "usage");
    assert_refused("edenfs game m extra", 2, "extra operand");
    assert_refused("edenfs game m -o cache=lots", 2, "cache takes");
    assert_refused("edenfs game m -o uid=me", 2, "takes a number");
    assert_refused("edenfs game m -o colour", 2, "colour");
    assert_refused("edenfs --colour game m", 2, "--colour");
    assert_refused("edenfs $'no\\nfile' m", 3, "no_file: cannot be opened");
    assert_refused("echo text >notes; edenfs notes m", 4, "not an Eden archive");
    assert_refused("edenfs game nowhere", 6, "mkdir");
    assert_refused("edenfs game notes", 6, "not a folder");
    assert_refused("edenfs -f game m & until mountpoint -q m; do sleep 0.01; done; { kill -KILL "
                   "$!; wait; } 2>/dev/null; edenfs game m",
                   6, "fusermount3 -u 'm'");
    assert_contains(run("edenfs --help").out, "ignore_crc");
    assert_string_equal(run("edenfs --version").out, writer_format("edenfs %s\n", eden_version()));
}

DEFINE_TEST(fstab_and_a_missing_device_work_as_documented)
{
    need_demo();
    if (geteuid() != 0 || run("unshare -m true").status != 0) {
        print_message("skipped, since it needs a mount namespace of its own\n");
        skip();
    }
    assert_refused("unshare -m sh -c 'mount -t tmpfs none /dev && edenfs game m'", 7,
                   "modprobe fuse");
    const struct command_result result =
        run("echo \"$PWD/game $PWD/m fuse.edenfs defaults,noatime,nofail,allow_other,cache=8M 0 "
            "0\" >fstab; "
            "unshare -m sh -c 'mount --bind \"$(dirname \"$(command -v edenfs)\")\" /usr/local/bin "
            "&& mount -T fstab m && ls m; umount m'");
    assert_string_equal(result.out, "PC\nPSX\nindex.html\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_way_of_copying_gives_what_extract_gives),
        TEST(a_file_that_the_kernel_has_dropped_is_made_again),
        TEST(mmap_works_and_sizes_are_exact_beforehand),
        TEST(the_mount_is_read_only_with_unlisted_aliases),
        TEST(a_layout_file_is_read_before_mounting),
        TEST(damage_gives_eio_and_nothing_else_suffers),
        TEST(a_second_read_never_reaches_the_daemon),
        TEST(listing_every_block_reads_little_of_the_archive),
        TEST(mounting_over_or_inside_the_folder_works),
        TEST(with_no_mount_point_one_is_made_and_removed),
        TEST(a_signal_or_an_unmount_during_reads_ends_cleanly),
        TEST(a_source_that_shrinks_gives_eio),
        TEST(each_failure_is_one_line_with_its_own_exit_code),
        TEST(fstab_and_a_missing_device_work_as_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
