/* edentool cat: prints one file. */
#ifndef TOOL_CAT_H
#define TOOL_CAT_H

#include "tool/invocation.h"

enum exit_status command_cat(const struct invocation *invocation);

#endif
