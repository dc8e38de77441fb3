#include "support/repacking.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool offer(struct eden_edits *edits, struct edited_file file, struct repack_result *result)
{
    const int descriptor = memfd_create("edit", MFD_CLOEXEC);
    enum eden_verdict verdict = EDEN_STRAY;
    assert_int_equal(write(descriptor, file.bytes.data, file.bytes.size), file.bytes.size);
    const bool done = eden_edits_offer(edits, file.path, descriptor, &verdict, &result->error);
    close(descriptor);
    result->changed += done && verdict == EDEN_CHANGED;
    return done;
}

static bool save(struct eden_output output, const char *path, struct eden_error *error)
{
    struct eden_file *file = eden_file_open(output.node, error);
    struct bytes bytes = {0};
    size_t got = 0;
    assert_non_null(file);
    put_zeros(&bytes, (size_t)eden_file_size(file));
    const bool done = eden_file_read(file, 0, bytes.data, bytes.size, &got, error);
    eden_file_close(file);
    if (done)
        bytes_save(bytes, path);
    return done;
}

struct repack_result try_repack(const char *out, const struct edited_file *files, int count)
{
    struct repack_result result = {.notes = ""};
    struct eden_edits *edits = eden_edits_new(current_tree(), NULL);
    struct eden_repacked repacked = {0};
    bool done = true;
    for (int i = 0; done && i < count; i++)
        done = offer(edits, files[i], &result);
    done = done && eden_edits_finish(edits, out, &repacked, &result.error);
    if (done && repacked.is_folder)
        mkdir(out, 0777);
    for (size_t i = 0; done && i < repacked.output_count; i++) {
        const char *path = repacked.outputs[i].path;
        done = save(repacked.outputs[i],
                    repacked.is_folder ? writer_format("%s/%s", out, path) : path, &result.error);
    }
    for (size_t i = 0; done && i < repacked.note_count; i++)
        result.notes = writer_format("%s%s\n", result.notes, repacked.notes[i]);
    if (done && eden_edits_check(edits, out, &result.error))
        result.error = (struct eden_error){EDEN_OK, ""};
    eden_edits_free(edits);
    return result;
}

struct repack_result repack(const char *out, const struct edited_file *files, int count)
{
    const struct repack_result result = try_repack(out, files, count);
    if (result.error.status != EDEN_OK)
        fail_msg("%s is refused: %s", out, result.error.text);
    return result;
}

struct bytes part_of(struct bytes bytes, size_t at, size_t length)
{
    assert_true(at + length <= bytes.size);
    return bytes_of(bytes.data + at, length);
}
