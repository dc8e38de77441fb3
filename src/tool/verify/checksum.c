#include "tool/verify/checksum.h"

#include "cli/cli.h"
#include "tool/verify/members.h"

json_t *checksum_try_candidates(struct eden_node *archive_file, const json_t *archive_info,
                                struct eden_error *error)
{
    struct eden_checksum checksum;
    if (!eden_try_checksums(archive_file, &checksum, error))
        return NULL;
    json_t *matches = cli_need(json_array());
    for (size_t i = 0; i < checksum.match_count; i++)
        json_array_append_new(matches, json_string(checksum.matches[i]));
    return cli_need(json_pack("{sI sI so}", "stored", number_at(archive_info, "checksum"),
                              "candidates", (json_int_t)checksum.tried, "matches", matches));
}
