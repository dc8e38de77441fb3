/* edentool ls: lists a folder. */
#ifndef TOOL_LS_H
#define TOOL_LS_H

#include "tool/invocation.h"

enum exit_status command_ls(const struct invocation *invocation);

#endif
