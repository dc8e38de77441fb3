/* Reads every file of the tree, and tallies what info.json and error.txt say. */
#include "tool/verify/verify.h"

#include "tool/path.h"
#include "tool/reading.h"
#include "tool/verify/checksum.h"
#include "tool/verify/layouts.h"
#include "tool/verify/members.h"
#include "tool/verify/print.h"
#include "tool/verify/retail.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { EXAMPLES_A_CAUSE = 5 };

struct verification {
    json_t *report;
    bool is_damaged, is_undecoded, has_found_any;
};

/* Where in the tree the walk is. Labels are game content, so `path` has bare numbers. */
struct place {
    json_t *tally; /* of the archive, or of the loose files */
    const char *path;
};

/* The kinds of file in a folder, which decide how each of them is counted. */
struct contents {
    bool has_info, has_problem, has_stored;
};

static json_t *new_tally(void)
{
    return cli_need(json_pack("{s{si si si si si} s{} s{}}", "resources", "whole", 0, "raw", 0,
                              "partial", 0, "undecoded", 0, "damaged", 0, "causes", "totals"));
}

static void add_problem(struct place place, const char *cause, const char *text)
{
    json_t *group = member_or_new(json_object_get(place.tally, "causes"), cause, json_object);
    add_to_count(group, "count", 1);
    json_t *examples = member_or_new(group, "examples", json_array);
    if (json_array_size(examples) < EXAMPLES_A_CAUSE)
        json_array_append_new(
            examples, json_pack("{ss ss}", "place", *place.path ? place.path : ".", "text", text));
}

static void add_failure(struct verification *verification, struct place place,
                        const struct eden_error *error)
{
    *(error->status == EDEN_UNSUPPORTED ? &verification->is_undecoded : &verification->is_damaged) =
        true;
    add_problem(place, error->status == EDEN_UNSUPPORTED ? "limit" : "unreadable", error->text);
}

static void add_listed_problems(struct place place, const json_t *holder)
{
    const json_t *problems = json_object_get(holder, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++)
        add_problem(place, text_at(json_array_get(problems, i), "cause"),
                    text_at(json_array_get(problems, i), "text"));
}

static void add_model(struct verification *verification, struct place place, json_t *model)
{
    json_t *totals = json_object_get(place.tally, "totals");
    const char *format = text_at(model, "format");
    const char *prefix = strstr(format, "car")     ? "car"
                         : strstr(format, "track") ? "track"
                                                   : "unknown";
    const char *name = NULL;
    json_t *value = NULL;
    char key[96];
    snprintf(key, sizeof key, "%s_models", prefix);
    add_to_count(totals, key, 1);
    json_object_foreach(json_object_get(model, "counts"), name, value)
    {
        snprintf(key, sizeof key, "%s_%s", prefix, name);
        if (!strstr(name, "_base"))
            add_to_count(totals, key, json_integer_value(value));
    }
    add_listed_problems(place, model);
    layouts_add(json_object_get(verification->report, "layouts"), model);
}

/* A damaged frame reads as black, so only the unlisted frames.json tells of it. */
static bool has_bad_frames(struct verification *verification, struct place place,
                           struct eden_node *folder)
{
    struct eden_error error;
    struct eden_node *node = eden_lookup(folder, "frames.json", &error);
    json_t *check = node ? load_json(node, &error) : NULL;
    if (!check) {
        add_failure(verification, place, &error);
        return false;
    }
    const json_t *damaged = json_object_get(check, "damaged");
    const bool has_any =
        json_array_size(damaged) || json_array_size(json_object_get(check, "missing"));
    add_to_count(json_object_get(place.tally, "totals"), "movie_frames",
                 number_at(check, "frames"));
    if (json_array_size(damaged)) {
        char *text =
            cli_format("black stands for damaged frames: %zu of %lld, starting with frame %lld",
                       json_array_size(damaged), number_at(check, "frames"),
                       json_integer_value(json_array_get(damaged, 0)));
        add_problem(place, "malformed", text);
        free(text);
    }
    json_decref(check);
    return has_any;
}

static void add_resource(struct verification *verification, struct place place,
                         struct eden_node *folder, const json_t *info)
{
    json_t *totals = json_object_get(place.tally, "totals");
    const bool is_spoiled =
        json_object_get(info, "video") && has_bad_frames(verification, place, folder);
    const char *status = is_spoiled ? "damaged" : text_at(info, "status");
    const char *format = text_at(info, "format");
    const json_t *crc_matches = json_object_get(info, "crc_matches");
    add_to_count(json_object_get(place.tally, "resources"), status, 1);
    verification->is_damaged |= strcmp(status, "damaged") == 0 || json_is_false(crc_matches);
    verification->is_undecoded |=
        strcmp(status, "partial") == 0 || strcmp(status, "undecoded") == 0;
    if (crc_matches) {
        add_to_count(totals, "sub_blocks", 1);
        add_to_count(totals, "matching_crcs", json_is_true(crc_matches));
        add_to_count(totals, "packed_sub_blocks", json_is_true(json_object_get(info, "packed")));
    }
    if (strcmp(format, "texture_bank") == 0 && number_at(info, "pages")) {
        add_to_count(totals, "banks", 1);
        add_to_count(totals, "pages", number_at(info, "pages"));
        add_to_count(totals, "palettes", number_at(info, "palettes"));
    }
    if (strcmp(format, "sound_group") == 0) {
        add_to_count(totals, "sound_groups", 1);
        add_to_count(totals, "samples",
                     (json_int_t)json_array_size(json_object_get(info, "sounds")));
    }
    add_listed_problems(place, info);
    const json_t *models = json_object_get(info, "models");
    for (size_t i = 0; i < json_array_size(models); i++)
        add_model(verification, place, json_array_get(models, i));
}

/* An error.txt with no info.json beside it is about a container: a block table, a ZAP entry, a
 * disc. */
static void add_container_problem(struct verification *verification, struct place place,
                                  struct eden_file *file)
{
    char text[2048] = "";
    char cause[32] = "";
    char problem[1024] = "";
    size_t got = 0;
    eden_file_read(file, 0, text, sizeof text - 1, &got, NULL);
    sscanf(text, "Place: %*[^\n] Cause: %31s Problem: %1023[^\n]", cause, problem);
    if (strstr("version unresolved limit foreign", cause))
        verification->is_undecoded = true;
    else if (strcmp(cause, "skipped") != 0)
        verification->is_damaged = true;
    add_problem(place, cause, problem);
}

static json_t *begin_archive(struct verification *verification, struct place place,
                             const char *name, struct eden_node *folder, const json_t *info)
{
    static const char *const copied[] = {"game", "platform", "record_size", "type"};
    json_t *archive = cli_need(json_pack("{ss ss}", "path", place.path, "name", name));
    for (size_t i = 0; i < sizeof copied / sizeof *copied; i++)
        json_object_set(archive, copied[i], json_object_get(info, copied[i]));
    json_object_update_new(archive, new_tally());
    json_t *totals = json_object_get(archive, "totals");
    const json_t *blocks = json_object_get(info, "blocks");
    add_to_count(totals, "bytes", number_at(info, "size"));
    add_to_count(totals, "blocks", number_at(info, "block_count"));
    for (size_t i = 0; i < json_array_size(blocks); i++)
        add_to_count(totals, "occupied_blocks",
                     json_object_get(json_array_get(blocks, i), "folder") != NULL);
    if (*text_at(info, "label_problem"))
        add_problem((struct place){archive, place.path}, "labels", text_at(info, "label_problem"));
    struct eden_error error;
    json_t *checksum = checksum_try_candidates(eden_archive_file(folder), info, &error);
    if (checksum)
        json_object_set_new(archive, "main_checksum", checksum);
    else
        add_failure(verification, (struct place){archive, place.path}, &error);
    json_array_append_new(json_object_get(verification->report, "archives"), archive);
    return archive;
}

static bool discard_piece(const void *bytes, size_t length, void *context)
{
    (void)bytes;
    (void)length;
    (void)context;
    return true;
}

static void check_file(struct verification *verification, struct place place,
                       struct eden_node *node, struct contents beside)
{
    struct eden_error error;
    struct eden_file *file = eden_file_open(node, &error);
    if (eden_type(node) == EDEN_STORED && !beside.has_info)
        add_to_count(json_object_get(place.tally, "totals"), "stored_files", 1);
    if (!file || !read_in_pieces(file, discard_piece, NULL, &error)) {
        if (!beside.has_problem || eden_type(node) != EDEN_STORED || error.status == EDEN_SYSTEM)
            add_failure(verification, place, &error);
    } else if (eden_type(node) == EDEN_PROBLEM && !beside.has_info) {
        add_container_problem(verification, place, file);
    } else if (eden_type(node) == EDEN_DECODED) {
        add_to_count(json_object_get(place.tally, "totals"), "decoded_files", 1);
        /* A loose picture or sound has no info.json to be counted by. */
        if (beside.has_stored && !beside.has_info)
            add_to_count(json_object_get(place.tally, "resources"), "whole", 1);
    }
    eden_file_discard(file);
}

/* Reports a file that is named like a PAK or ZAP, but whose content was not recognised as one. */
static void check_opened(struct verification *verification, struct place place,
                         struct eden_node *folder, const struct eden_entry *entry)
{
    static const char *const signs[] = {".d", ".error.txt"};
    const char *extension = strrchr(entry->name, '.');
    if (!extension || (strcasecmp(extension, ".pak") != 0 && strcasecmp(extension, ".zap") != 0))
        return;
    bool is_recognised = false;
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
        char *name = cli_format("%s%s", entry->name, signs[i]);
        is_recognised |= eden_lookup(folder, name, NULL) != NULL;
        free(name);
    }
    if (is_recognised)
        return;
    uint64_t size = 0;
    eden_stat(entry->node, &size, NULL);
    char *text =
        cli_format("its %" PRIu64 " bytes fit no known archive layout, or are cut short", size);
    add_problem(place, "unopened", text);
    verification->is_undecoded = true;
    free(text);
}

/* Any other file that opens is a sign of the games in itself. */
static bool is_general_archive(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && (strcasecmp(extension, ".zip") == 0 || strcasecmp(extension, ".7z") == 0);
}

static void walk(struct verification *verification, struct place place, const char *name,
                 struct eden_node *folder)
{
    const struct eden_entry *entries = NULL;
    size_t count = 0;
    struct eden_error error;
    struct contents contents = {0};
    if (!eden_list(folder, &entries, &count, &error))
        add_failure(verification, place, &error);
    for (size_t i = 0; i < count; i++) {
        const enum eden_type type = eden_type(entries[i].node);
        contents.has_stored |= type == EDEN_STORED;
        contents.has_problem |= type == EDEN_PROBLEM;
        contents.has_info |= type == EDEN_INFO && strcmp(entries[i].name, "info.json") == 0;
        json_t *info = type == EDEN_INFO || type == EDEN_ARCHIVE_INFO
                           ? load_json(entries[i].node, &error)
                           : NULL;
        if (info && type == EDEN_INFO)
            add_resource(verification, place, folder, info);
        else if (info)
            place.tally = begin_archive(verification, place, name, folder, info);
        json_decref(info);
    }
    for (const struct eden_entry *entry = entries; count && entry < entries + count; entry++) {
        char *path = path_join(place.path, entry->alias ? entry->alias : entry->name);
        char *stem = cli_format("%s", entry->name);
        const size_t length = strlen(stem);
        if (length > 2 && strcmp(stem + length - 2, ".d") == 0)
            stem[length - 2] = '\0';
        const enum eden_type type = eden_type(entry->node);
        verification->has_found_any |= type == EDEN_FOLDER
                                           ? strlen(stem) < length && !is_general_archive(stem)
                                           : type != EDEN_STORED && type != EDEN_GALLERY;
        if (type == EDEN_FOLDER)
            walk(verification, (struct place){place.tally, path}, stem, entry->node);
        else
            check_file(verification, (struct place){place.tally, path}, entry->node, contents);
        if (type == EDEN_STORED)
            check_opened(verification, (struct place){place.tally, path}, folder, entry);
        free(stem);
        free(path);
    }
}

enum exit_status command_verify(const struct invocation *invocation)
{
    struct stat source;
    struct verification verification = {
        /* A source that is a file was recognised, or it would not have opened. */
        .has_found_any = stat(invocation->source, &source) == 0 && !S_ISDIR(source.st_mode) &&
                         !is_general_archive(invocation->source),
        .report = cli_need(json_pack("{ss ss s[] so s{}}", "edentool", eden_version(), "result", "",
                                     "archives", "other_files", new_tally(), "layouts")),
    };
    /* Only the source's last component, since the report is meant to be posted in public. */
    const char *slash = strrchr(invocation->source, '/');
    char *name = cli_format("%s", slash ? slash + 1 : invocation->source);
    for (char *c = name; *c; c++)
        *c = (char)(*c >= ' ' && *c <= '~' ? *c : '_');
    walk(&verification, (struct place){json_object_get(verification.report, "other_files"), ""},
         name, eden_root(invocation->tree));
    free(name);
    if (!verification.has_found_any) {
        verification.is_undecoded = true;
        add_problem((struct place){json_object_get(verification.report, "other_files"), ""},
                    "foreign", "nothing here is an Eden archive or a file that decodes");
    }
    retail_compare(verification.report);
    json_string_set(json_object_get(verification.report, "result"),
                    verification.is_damaged     ? "damaged"
                    : verification.is_undecoded ? "undecoded"
                                                : "whole");
    if (invocation->as_json) {
        json_dumpf(verification.report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        printf("\n");
    } else {
        print_report(verification.report);
    }
    json_decref(verification.report);
    return verification.is_damaged     ? EXIT_DAMAGED
           : verification.is_undecoded ? EXIT_UNDECODED
                                       : EXIT_DONE;
}
