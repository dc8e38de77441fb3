#include "support/mounts.h"

#include <stdlib.h>

void need_fuse(void)
{
    assert_int_equal(run("mkdir -p m disk backing").status, 0);
    const struct command_result trial = run("edenfs backing m && fusermount3 -u m");
    const bool is_unavailable = trial.status == 7 || trial.status == 127;
    if (is_unavailable && !getenv("CI")) {
        print_message("skipped, since FUSE is unavailable: %s", trial.err);
        skip();
    }
    assert_string_equal(trial.err, "");
    assert_int_equal(trial.status, 0);
}

int unmount_and_tear_down(void **state)
{
    close_tree();
    run("rm -f hold; for point in m disk game game/inside rootcars; do fusermount3 -uzq $point; "
        "done");
    return test_tear_down(state);
}

void need_demo(void)
{
    need_fuse();
    make_demo();
}

void need_mock_disk(const char *kind)
{
    need_fuse();
    assert_int_equal(run("mock_disk %s backing disk", kind).status, 0);
}

const char *on_mount(const char *arguments, const char *commands)
{
    const struct command_result result =
        run("set -e; edenfs -f %s m 2>log & daemon=$!; until mountpoint -q m; do kill -0 $daemon; "
            "sleep 0.01; done; %s; "
            "fusermount3 -uq m || true; wait $daemon || { cat log >&2; exit 1; }",
            arguments, commands);
    if (result.status != 0)
        fail_msg("%s gave %d: %s%s", commands, result.status, result.out, result.err);
    return result.out;
}
