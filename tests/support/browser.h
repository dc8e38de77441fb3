/* Drives a headless Chromium through its debugging pipe, on local files. */
#ifndef SUPPORT_BROWSER_H
#define SUPPORT_BROWSER_H

#include "support/support.h"

/* Starts it with a window of 1280 by 800. Skips the test where there is none, unless CI is set. */
void need_browser(void);
void close_browser(void);

/* `path` is from the test's folder, and is already percent-encoded. */
void browser_open(const char *path);

/* The value of a JavaScript expression, as text. */
const char *browser_value(const char *expression);
/* Fails the test if the expression does not come to have this value. */
void browser_await(const char *expression, const char *wanted);

/* A key's name, such as "Enter" or "/". */
void browser_press(const char *key);
void browser_type(const char *text);

#endif
