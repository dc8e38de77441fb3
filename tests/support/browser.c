#include "support/browser.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMAND_DESCRIPTOR = 3, REPLY_DESCRIPTOR = 4, SPARE_DESCRIPTORS = 10 };
enum { MOST_POLLS = 3000, POLL_MICROSECONDS = 20000 };

static pid_t browser;
static FILE *commands, *replies;
static const char *session;

/* Takes over `parameters`. Returns the whole reply, as JSON. */
static struct bytes call(const char *method, json_t *parameters)
{
    static int last_id;
    json_t *command = json_pack("{si ss so ss*}", "id", ++last_id, "method", method, "params",
                                parameters, "sessionId", session);
    assert_int_equal(json_dumpf(command, commands, 0), 0);
    json_decref(command);
    fputc('\0', commands);
    assert_int_equal(fflush(commands), 0);
    for (;;) {
        struct bytes reply = {0};
        for (int c = fgetc(replies); c; c = fgetc(replies)) {
            if (c == EOF)
                fail_msg("Chromium has ended: %s", (const char *)load_file("browser.log").data);
            put8(&reply, c);
        }
        if (json_integer_value(json_in(reply, "id")) == last_id)
            return reply;
    }
}

static const char *text_in(struct bytes reply, const char *keys)
{
    const char *text = json_string_value(json_in(reply, keys));
    return text ? writer_format("%s", text)
                : writer_format("%.*s", (int)reply.size, (const char *)reply.data);
}

static _Noreturn void become_browser(int from_test, int to_test)
{
    const int log = open("browser.log", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    /* Either may already have one of the two numbers that Chromium expects. */
    from_test = fcntl(from_test, F_DUPFD_CLOEXEC, SPARE_DESCRIPTORS);
    to_test = fcntl(to_test, F_DUPFD_CLOEXEC, SPARE_DESCRIPTORS);
    dup2(from_test, COMMAND_DESCRIPTOR);
    dup2(to_test, REPLY_DESCRIPTOR);
    /* Chromium refuses to run as root in its sandbox. */
    execlp("chromium", "chromium", "--headless", "--remote-debugging-pipe", "--disable-gpu",
           "--disable-quic", "--no-first-run", "--disable-background-networking",
           "--disable-component-update", "--disable-sync", "--mute-audio",
           "--user-data-dir=profile", "--window-size=1280,800", "about:blank",
           geteuid() == 0 ? "--no-sandbox" : NULL, NULL);
    _exit(127);
}

void need_browser(void)
{
    if (run("command -v chromium").status != 0 && !getenv("CI")) {
        print_message("skipped, since chromium is not installed\n");
        skip();
    }
    int down[2];
    int up[2];
    assert_int_equal(pipe2(down, O_CLOEXEC), 0);
    assert_int_equal(pipe2(up, O_CLOEXEC), 0);
    signal(SIGPIPE, SIG_IGN);
    browser = fork();
    assert_true(browser >= 0);
    if (browser == 0)
        become_browser(down[0], up[1]);
    close(down[0]);
    close(up[1]);
    commands = fdopen(down[1], "w");
    replies = fdopen(up[0], "r");
    const char *target = text_in(
        call("Target.createTarget", json_pack("{ss}", "url", "about:blank")), "result/targetId");
    session = text_in(
        call("Target.attachToTarget", json_pack("{ss sb}", "targetId", target, "flatten", true)),
        "result/sessionId");
}

/* Chromium ends once its pipe is closed. */
void close_browser(void)
{
    if (browser <= 0)
        return;
    fclose(commands);
    waitpid(browser, NULL, 0);
    fclose(replies);
    browser = 0;
    session = NULL;
}

void browser_open(const char *path)
{
    char folder[PATH_MAX];
    assert_non_null(getcwd(folder, sizeof folder));
    call("Page.navigate", json_pack("{ss}", "url", writer_format("file://%s/%s", folder, path)));
    browser_await(writer_format("location.href.endsWith('/%s') && document.readyState", path),
                  "complete");
}

const char *browser_value(const char *expression)
{
    json_t *parameters = json_pack("{ss}", "expression", writer_format("String(%s)", expression));
    return text_in(call("Runtime.evaluate", parameters), "result/result/value");
}

void browser_await(const char *expression, const char *wanted)
{
    const char *value = browser_value(expression);
    for (int i = 0; i < MOST_POLLS && strcmp(value, wanted) != 0; i++) {
        usleep(POLL_MICROSECONDS);
        value = browser_value(expression);
    }
    if (strcmp(value, wanted) != 0)
        fail_msg("%s is \"%s\", not \"%s\"", expression, value, wanted);
}

void browser_press(const char *key)
{
    /* What the browser itself does with a key goes by its code, and Enter also by its text. */
    const int code = strcmp(key, "Enter") == 0 ? '\r' : strcmp(key, "Escape") == 0 ? '\033' : 0;
    for (int is_up = 0; is_up < 2; is_up++)
        call("Input.dispatchKeyEvent",
             json_pack("{ss ss si ss}", "type", is_up ? "keyUp" : "keyDown", "key", key,
                       "windowsVirtualKeyCode", code, "text", code == '\r' ? "\r" : ""));
}

void browser_type(const char *text)
{
    call("Input.insertText", json_pack("{ss}", "text", text));
}
