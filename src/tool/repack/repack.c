#include "tool/repack/repack.h"

#include "tool/repack/gather.h"
#include "tool/repack/publish.h"
#include "tool/stopping.h"

#include <stdlib.h>
#include <string.h>

static void summarise(struct out_path out, const struct eden_repacked *repacked, size_t changed)
{
    for (size_t i = 0; i < repacked->note_count; i++)
        cli_say("Note: %s", repacked->notes[i]);
    if (repacked->is_folder)
        cli_say("Wrote and checked %zu changed file%s in %s.", repacked->output_count,
                repacked->output_count == 1 ? "" : "s", out.whole);
    else
        cli_say("Wrote and checked %s%s%s, with %zu edit%s.", out.whole,
                repacked->output_count > 1 ? " and " : "",
                repacked->output_count > 1 ? repacked->outputs[1].path : "", changed,
                changed == 1 ? "" : "s");
}

enum exit_status command_repack(const struct invocation *invocation)
{
    const struct out_path out = out_path_of(invocation->operands[1]);
    struct eden_edits *edits = cli_need(eden_edits_new(invocation->tree, NULL));
    struct eden_repacked repacked;
    struct eden_error error;
    size_t changed = 0;
    enum exit_status status =
        *out.whole ? gather_edits(invocation->tree, edits, invocation->operands[0], &changed)
                   : cli_fail(EXIT_USAGE, "the name to write to is empty");
    if (status == EXIT_DONE && !eden_edits_finish(edits, out.name, &repacked, &error))
        status = cli_fail_with(invocation->source, &error);
    if (status == EXIT_DONE && (status = publish(invocation, out, edits, &repacked)) == EXIT_DONE)
        summarise(out, &repacked, changed);
    eden_edits_free(edits);
    free(out.folder);
    free(out.name);
    stopping_pass_on();
    return status;
}
