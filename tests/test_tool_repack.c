/* edentool repack: which files it takes, and what it leaves on the disk. */
#include "support/discs.h"
#include "support/mounts.h"
#include "writer/archives.h"

#include <fcntl.h>
#include <unistd.h>

#define CARS "game/PC/rootcars.pak"
#define LEAD "001_*/00_*/raw.bin"

static void extract_cars(void)
{
    assert_int_equal(run("make_demo game && edentool extract " CARS " work").status, 0);
}

/* And that it leaves nothing behind. */
static void assert_refused(const char *command, int status, const char *says)
{
    const char *before = run("find . -type f -exec cksum {} + -o -print | sort").out;
    const struct command_result result = run("%s", command);
    assert_contains(result.err, says);
    assert_int_equal(result.status, status);
    assert_string_equal(run("find . -type f -exec cksum {} + -o -print | sort").out, before);
}

DEFINE_TEST(a_whole_tree_with_no_edit_gives_the_same_archive)
{
    extract_cars();
    assert_int_equal(run("sed -i 's/$/\\r/' work/001_*/02_*/model.obj").status, 0);
    assert_string_equal(run("edentool repack " CARS " work NEW.PAK && cmp " CARS " NEW.PAK").out,
                        "Wrote and checked NEW.PAK, with 0 edits.\n");
    assert_int_equal(run("edentool extract -o compress " CARS " small '*.png' && "
                         "edentool repack " CARS " small B.PAK && cmp " CARS " B.PAK")
                         .status,
                     0);
}

DEFINE_TEST(a_source_may_be_renamed_and_moved_after_it_is_extracted)
{
    extract_cars();
    assert_contains(run("mv " CARS " ORIGINAL.BAK; edentool repack ORIGINAL.BAK work NEW.PAK").out,
                    "with 0 edits.");
    static const char *const changes[] = {"sed -i s/POSITION/NOITISOP/", "truncate -s -1",
                                          "truncate -s 30"};
    for (size_t i = 0; i < LENGTH_OF(changes); i++) {
        assert_int_equal(run("mkdir -p one/001/02; cp work/001_*/02_*/model.glb one/001/02; "
                             "%s one/001/02/model.glb",
                             changes[i])
                             .status,
                         0);
        assert_refused("edentool repack ORIGINAL.BAK one B.PAK", 9, "model.glb has changed");
    }
}

DEFINE_TEST(an_edit_goes_by_its_number_whatever_its_label)
{
    static const char *const folders[] = {"001/00", "001_Old_Name/00_x"};
    make_demo();
    for (size_t i = 0; i < LENGTH_OF(folders); i++) {
        bytes_save(bytes_of_text("new lead"), writer_format("%zu/%s/RAW.BIN", i, folders[i]));
        assert_contains(run("edentool repack " CARS " %zu %zu.PAK", i, i).out, "with 1 edit.");
        open_path(writer_format("%zu.PAK", i), NULL);
        assert_string_equal(text_at("001/00/raw.bin"), "new lead");
    }
    assert_int_equal(run("cp -r 0/001 1/ && edentool repack " CARS " 1 2.PAK").status, 0);
    bytes_save(bytes_of_text("other"), "1/001/00/RAW.BIN");
    assert_refused("edentool repack " CARS " 1 3.PAK", 9,
                   "001/00/RAW.BIN and 001_Old_Name/00_x/RAW.BIN disagree");
}

DEFINE_TEST(strays_are_listed_and_ignored)
{
    extract_cars();
    const char *said = run("cd work; mkdir .git; touch .git/a .git/b 'x\033.xcf'; mkfifo pipe; "
                           "ln -s nowhere .#lock; echo >>archive.json; cd ..; "
                           "edentool repack " CARS " work NEW.PAK && cmp " CARS " NEW.PAK")
                           .out;
    assert_string_equal(said, "Ignored: .#lock, which is no file of the source\n"
                              "Ignored: .git, which is no file of the source\n"
                              "Ignored: archive.json, which only describes other files\n"
                              "Ignored: pipe, which is no file of the source\n"
                              "Ignored: x_.xcf, which is no file of the source\n"
                              "Wrote and checked NEW.PAK, with 0 edits.\n");
    assert_int_equal(run("mkdir outer; mv work outer").status, 0);
    assert_refused("edentool repack " CARS " outer B.PAK", 9, "nothing in outer is a file");
}

DEFINE_TEST(every_refused_edit_is_named_before_anything_is_written)
{
    extract_cars();
    assert_int_equal(
        run("echo 'v 1 2 3' | tee -a work/001_*/02_*/model.obj work/001_*/01_*/stored.bin").status,
        0);
    assert_refused("edentool repack " CARS " work NEW.PAK", 9,
                   "model.obj has changed, but a model");
    assert_refused("edentool repack " CARS " work NEW.PAK", 9, "stored.bin has changed, but only");
}

DEFINE_TEST(nothing_is_replaced_without_force_and_the_source_never)
{
    extract_cars();
    assert_int_equal(run("echo x | tee work/" LEAD "; "
                         "echo old >OLD.PAK; ln " CARS " LINK.PAK; mkdir DIR.PAK")
                         .status,
                     0);
    assert_refused("edentool repack " CARS " work OLD.PAK", 1, "OLD.PAK exists");
    assert_refused("edentool repack --force " CARS " work " CARS, 1, "part of the source");
    assert_refused("edentool repack --force " CARS " work LINK.PAK", 1, "part of the source");
    assert_refused("edentool repack --force " CARS " work DIR.PAK", 1, "Is a directory");
    assert_refused("edentool repack " CARS " work new/", 2, "new/ names a folder");
    assert_refused("edentool repack " CARS " work no/NEW.PAK", 1, "No such file");
    assert_string_equal(run("edentool repack --force " CARS " work OLD.PAK >&2 && "
                            "edentool cat OLD.PAK 001/00/raw.bin")
                            .out,
                        "x\n");
}

DEFINE_TEST(a_write_that_fails_or_is_interrupted_leaves_nothing)
{
    extract_cars();
    assert_refused("ulimit -f 8; edentool repack " CARS " work NEW.PAK", 1, "File too large");
    bytes_save(sample_disc(DISC_MODE2, false), "a.bin");
    assert_int_equal(run("truncate -s 700M a.bin; mkdir none out").status, 0);
    const struct command_result result =
        run("edentool repack a.bin none out/b.cue & "
            "while [ -z \"$(ls -A out)\" ]; do :; done; kill -TERM $!; wait $!");
    assert_int_equal(result.status, 128 + 15);
    assert_string_equal(run("ls -A out").out, "");
}

DEFINE_TEST(a_game_folder_gives_only_its_changed_files)
{
    assert_int_equal(run("make_demo game; chmod 600 " CARS).status, 0);
    bytes_save(bytes_of_text("new lead"), "work/PC/rootcars.pak.d/001/00/raw.bin");
    assert_string_equal(run("umask 022; edentool repack game work mod >&2; "
                            "find mod -type f -printf '%%p %%m\\n'")
                            .out,
                        "mod/PC/rootcars.pak 600\n");
    assert_refused("edentool repack game work mod", 1, "mod is not empty");
    assert_refused("edentool repack --force game work game", 2, "is the source itself");
    assert_int_equal(run("touch mod/mine; edentool repack --force game work mod").status, 0);
    assert_string_equal(run("ls -A mod").out, "PC\nmine\n");
    bytes_save(bytes_of_text("another archive"), "work/PC/rootcars.pak");
    assert_refused("edentool repack game work other", 9, "which lies in it, have both changed");
}

DEFINE_TEST(a_disc_is_written_as_a_sheet_and_a_bin)
{
    bytes_save(sample_disc(DISC_MODE2, false), "a.bin");
    bytes_save(bytes_of_text("new"), "work/many/FILE101");
    assert_refused("edentool repack a.bin work b.chd", 9, "call it b.cue");
    assert_refused("edentool repack --force a.bin work a.cue", 1, "part of the source");
    assert_contains(run("edentool repack a.bin work b.cue").out, "b.cue and b.bin, with 1 edit.");
    open_path("b.cue", NULL);
    assert_string_equal(text_at("MANY/FILE101"), "new");
    bytes_save(sample_disc(DISC_ISO, false), "c.iso");
    assert_refused("edentool repack c.iso work d.cue", 9, "call it d.iso");
}

DEFINE_TEST(the_check_fails_on_what_does_not_show_the_edit)
{
    assert_int_equal(run("make_demo game; printf x >edit").status, 0);
    struct eden_edits *edits = eden_edits_new(open_path(CARS, NULL), NULL);
    struct eden_repacked repacked;
    struct eden_error error;
    enum eden_verdict verdict = EDEN_STRAY;
    const int descriptor = open("edit", O_RDONLY | O_CLOEXEC);
    assert_true(eden_edits_offer(edits, "001/00/raw.bin", descriptor, &verdict, &error));
    close(descriptor);
    assert_false(eden_edits_finish(edits, writer_format("%0256d", 0), &repacked, &error));
    assert_contains(error.text, "too long");
    assert_true(eden_edits_finish(edits, "NEW.PAK", &repacked, &error));
    assert_false(eden_edits_check(edits, CARS, &error));
    assert_contains(error.text, "does not show the edit of 001/00/raw.bin");
    eden_edits_free(edits);
}

DEFINE_TEST(a_library_that_does_not_load_is_no_fault_of_the_edit)
{
    const struct command_result result = run(
        "make_demo game; edentool extract game edits '*sample_000.wav'; "
        "for f in $(find edits -name '*.wav'); do printf ab | dd of=$f bs=1 seek=60 conv=notrunc "
        "status=none; done; mkdir lib; touch lib/libsndfile.so.1; "
        "LD_LIBRARY_PATH=lib edentool repack game edits out");
    assert_contains(result.err, "cannot load a library: lib/libsndfile.so.1");
    assert_lacks(result.err, "does not read as");
}

DEFINE_TEST(the_mount_of_a_damaged_source_is_no_edit)
{
    need_fuse();
    const struct bytes pak =
        write_simple_pak((const struct bytes[]){bytes_of_text("one"), bytes_of_text("two")}, 2, 20);
    bytes_save(pak, "whole.pak");
    pak.data[4096] ^= 1;
    bytes_save(pak, "a.pak");
    assert_string_equal(on_mount("a.pak", "edentool repack a.pak m b.pak && cmp a.pak b.pak"),
                        "Wrote and checked b.pak, with 0 edits.\n");
    assert_contains(on_mount("a.pak", "edentool repack whole.pak m c.pak 2>&1 || true"),
                    "raw.bin cannot be read");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_whole_tree_with_no_edit_gives_the_same_archive),
        TEST(a_source_may_be_renamed_and_moved_after_it_is_extracted),
        TEST(an_edit_goes_by_its_number_whatever_its_label),
        TEST(strays_are_listed_and_ignored),
        TEST(every_refused_edit_is_named_before_anything_is_written),
        TEST(nothing_is_replaced_without_force_and_the_source_never),
        TEST(a_write_that_fails_or_is_interrupted_leaves_nothing),
        TEST(a_game_folder_gives_only_its_changed_files),
        TEST(a_disc_is_written_as_a_sheet_and_a_bin),
        TEST(the_check_fails_on_what_does_not_show_the_edit),
        TEST(a_library_that_does_not_load_is_no_fault_of_the_edit),
        TEST(the_mount_of_a_damaged_source_is_no_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
