/*
 * One thread for each core. A worker does the jobs that it added itself, newest first, and so walks
 * a tree depth first. One with none left takes another's oldest, which lies furthest from that
 * one's work.
 */
#ifndef TOOL_WORKERS_H
#define TOOL_WORKERS_H

#include <stddef.h>

struct worker;

typedef void job_runner(struct worker *worker, void *job, void *context);

/* Returns when `first`, and every job that was added, has run. */
void workers_run(job_runner *run, void *first, void *context);

/* From within a job. */
void worker_add(struct worker *worker, void *job);

#endif
