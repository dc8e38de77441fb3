/* edentool extract: writes the tree into a folder. */
#ifndef TOOL_EXTRACT_H
#define TOOL_EXTRACT_H

#include "tool/invocation.h"

enum exit_status command_extract(const struct invocation *invocation);

#endif
