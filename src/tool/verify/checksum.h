/* The algorithm of a PAK's main checksum is unknown. This tries the sub-block CRC over likely
 * ranges. */
#ifndef TOOL_VERIFY_CHECKSUM_H
#define TOOL_VERIFY_CHECKSUM_H

#include <eden/eden.h>
#include <jansson.h>

/* Which candidates give the PAK's main checksum. NULL if the file cannot be read. */
json_t *checksum_try_candidates(struct eden_node *archive_file, const json_t *archive_info,
                                struct eden_error *error);

#endif
