/* The tally of an extraction, shown as a bar on a terminal. Any thread may call these. */
#ifndef TOOL_PROGRESS_H
#define TOOL_PROGRESS_H

#include "cli/cli.h"

#include <pthread.h>

struct progress {
    pthread_mutex_t lock;
    bool is_shown;
    double done; /* from 0 to 1 */
    double started, drawn;
    size_t files, problem_files;
    uint64_t bytes;
};

void progress_start(struct progress *progress);
void progress_add_file(struct progress *progress, uint64_t bytes, bool is_problem);
void progress_advance(struct progress *progress, double part);

/* Wipes the bar, so that a message can follow. */
void progress_clear(struct progress *progress);
double progress_seconds(const struct progress *progress);

#endif
