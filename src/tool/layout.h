/* edentool layout: prints the layouts of all the source's archives as one layout file. */
#ifndef TOOL_LAYOUT_H
#define TOOL_LAYOUT_H

#include "tool/invocation.h"

enum exit_status command_layout(const struct invocation *invocation);

#endif
