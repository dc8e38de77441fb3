/* edentool: the tree of edenfs, with no FUSE. */
#include "tool/cat.h"
#include "tool/extract.h"
#include "tool/layout.h"
#include "tool/ls.h"
#include "tool/repack/repack.h"
#include "tool/verify/verify.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command {
    const char *name, *operands, *flags;
    size_t fewest, most; /* operands after SOURCE */
    enum exit_status (*run)(const struct invocation *invocation);
} commands[] = {
    {"ls", "[-l] [-R] [--json] SOURCE [PATH]", "lRj", 0, 1, command_ls},
    {"cat", "SOURCE PATH", "", 1, 1, command_cat},
    {"extract", "[--flat] [--force] SOURCE DIR [PATTERN...]", "fF", 1, SIZE_MAX, command_extract},
    {"repack", "[--force] SOURCE EDITS OUT", "F", 2, 2, command_repack},
    {"layout", "[--columns] SOURCE", "c", 0, 0, command_layout},
    {"verify", "[--json] SOURCE", "j", 0, 0, command_verify},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static enum exit_status print_help(void)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        printf("%s edentool %s %s\n", i ? "      " : "usage:", commands[i].name,
               commands[i].operands);
    printf("\n"
           "Lists, prints, extracts, repacks or checks a PAK or ZAP archive, a loose file, a\n"
           "game folder or a disc image of V-Rally 2 or Need for Speed: Porsche Unleashed.\n"
           "\n"
           "%s"
           "    -l              also show sizes\n"
           "    -R              also list subfolders\n"
           "    --json          print JSON\n"
           "    --columns       add statistics of the bytes that no field explains\n"
           "    --flat          extract into one folder, naming each file after its place\n"
           "    --force         replace files in DIR or at OUT\n"
           "    -h, --help      print this help\n"
           "    -V, --version   print the version\n"
           "\n"
           "The cache defaults to 16M a core here.\n",
           cli_option_help);
    return EXIT_DONE;
}

static enum exit_status run_command(const struct command *command, struct invocation *invocation,
                                    const char *options)
{
    struct eden_error error;
    /* What is written out cannot be taken back when a ZIP's CRC later turns out wrong. */
    char *all = cli_format("%s%s", command->run == command_ls ? "" : "check_first,",
                           options ? options : "");
    invocation->tree = eden_open(invocation->source, all, &error);
    free(all);
    if (!invocation->tree)
        return cli_fail_with(invocation->source, &error);
    eden_expect_one_pass(invocation->tree);
    const enum exit_status status = command->run(invocation);
    eden_close(invocation->tree);
    return status;
}

static enum exit_status choose_command(char **words, size_t count, const char *flags,
                                       const char *options)
{
    if (!count)
        return cli_fail(
            EXIT_USAGE,
            "give a command: ls, cat, extract, repack, layout or verify; see edentool --help");
    const struct command *command = commands;
    while (command < commands + COMMAND_COUNT && strcmp(command->name, words[0]) != 0)
        command++;
    if (command == commands + COMMAND_COUNT)
        return cli_fail(EXIT_USAGE, "unknown command \"%s\"; see edentool --help", words[0]);
    if (count < 2 + command->fewest || count - 2 > command->most ||
        flags[strspn(flags, command->flags)])
        return cli_fail(EXIT_USAGE, "usage: edentool %s %s", command->name, command->operands);
    struct invocation invocation = {
        .source = words[1],
        .operands = words + 2,
        .operand_count = count - 2,
        .is_long = strchr(flags, 'l'),
        .recursive = strchr(flags, 'R'),
        .as_json = strchr(flags, 'j'),
        .with_columns = strchr(flags, 'c'),
        .flat = strchr(flags, 'f'),
        .force = strchr(flags, 'F'),
    };
    return run_command(command, &invocation, options);
}

static enum exit_status run(int argc, char **argv, char **options)
{
    static const struct option long_options[] = {{"json", no_argument, NULL, 'j'},
                                                 {"force", no_argument, NULL, 'F'},
                                                 {"columns", no_argument, NULL, 'c'},
                                                 {"help", no_argument, NULL, 'h'},
                                                 {"version", no_argument, NULL, 'V'},
                                                 {"flat", no_argument, NULL, 'f'},
                                                 {0}};
    char flags[8] = "";
    for (int flag = 0; (flag = getopt_long(argc, argv, ":lRo:hV", long_options, NULL)) != -1;) {
        if (flag == 'h')
            return print_help();
        if (flag == 'V')
            return printf("edentool %s\n", eden_version()) < 0 ? EXIT_OTHER : EXIT_DONE;
        if (flag == '?' || flag == ':')
            return cli_fail(EXIT_USAGE, "%s \"%s\"; see edentool --help",
                            flag == '?' ? "unknown option in" : "no value after", argv[optind - 1]);
        if (flag == 'o') {
            char *joined = cli_format("%s,%s", *options ? *options : "", optarg);
            free(*options);
            *options = joined;
        } else if (!strchr(flags, flag)) {
            flags[strlen(flags)] = (char)flag;
        }
    }
    return choose_command(argv + optind, (size_t)(argc - optind), flags, *options);
}

int main(int argc, char **argv)
{
    char *options = NULL;
    cli_start();
    const enum exit_status status = run(argc, argv, &options);
    free(options);
    if (fflush(stdout) != 0 || ferror(stdout))
        return (int)cli_fail(EXIT_OTHER, "cannot write the output: %s", strerror(errno));
    return (int)status;
}
