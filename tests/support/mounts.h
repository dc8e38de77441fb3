/* For tests through real mounts: edenfs on "m", and tests/mock/mock_disk.c on "disk". */
#ifndef SUPPORT_MOUNTS_H
#define SUPPORT_MOUNTS_H

#include "support/support.h"

/* Makes both mount points. Skips the test where there is no FUSE, unless CI is set. */
void need_fuse(void);

/* Also writes the demo game. */
void need_demo(void);

/* Also mounts the folder "backing" on "disk". `kind` is "plain" or "fat". */
void need_mock_disk(const char *kind);

/* Runs the commands on a mount served in the foreground, and then needs the daemon to end cleanly.
 * They have its process id in $daemon. Returns their output. */
const char *on_mount(const char *arguments, const char *commands);

int unmount_and_tear_down(void **state);
#undef TEST
#define TEST(function) cmocka_unit_test_setup_teardown(function, test_set_up, unmount_and_tear_down)

#endif
