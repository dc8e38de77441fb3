/* edentool verify. Its report is built as JSON, and the text is printed from that. */
#ifndef TOOL_VERIFY_VERIFY_H
#define TOOL_VERIFY_VERIFY_H

#include "tool/invocation.h"

enum exit_status command_verify(const struct invocation *invocation);

#endif
