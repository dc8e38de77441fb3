#ifndef TOOL_REPACK_REPACK_H
#define TOOL_REPACK_REPACK_H

#include "tool/invocation.h"

enum exit_status command_repack(const struct invocation *invocation);

#endif
