/* Lets a command that writes files clean up before a signal ends it. */
#ifndef TOOL_STOPPING_H
#define TOOL_STOPPING_H

#include <stdatomic.h>

/* The signal that has arrived. A command may store a negative reason of its own. */
extern atomic_int stopped;

void stopping_catch_signals(void);

/* Dying of the signal, if there was one, tells a calling shell to stop too. */
void stopping_pass_on(void);

#endif
