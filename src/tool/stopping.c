#include "tool/stopping.h"

#include <signal.h>
#include <stdio.h>

atomic_int stopped;

static void on_signal(int number)
{
    atomic_store(&stopped, number);
}

void stopping_catch_signals(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    /* It would end the program in the middle of a file. The write now fails instead. */
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (signal(signals[i], on_signal) == SIG_IGN && signals[i] == SIGHUP)
            signal(SIGHUP, SIG_IGN); /* under nohup */
}

void stopping_pass_on(void)
{
    const int number = atomic_load(&stopped);
    if (number > 0 && fflush(stdout) == 0 && signal(number, SIG_DFL) != SIG_ERR)
        raise(number);
}
