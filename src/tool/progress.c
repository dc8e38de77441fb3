#include "tool/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double redraw_seconds = 0.1;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void progress_start(struct progress *progress)
{
    *progress =
        (struct progress){PTHREAD_MUTEX_INITIALIZER, isatty(STDERR_FILENO), .started = now()};
}

static void draw_and_unlock(struct progress *progress)
{
    static const char bar[] = "##############################";
    if (progress->is_shown && now() - progress->drawn >= redraw_seconds) {
        const int width = (int)sizeof bar - 1;
        progress->drawn = now();
        fprintf(stderr, "\r[%-*.*s] %3.0f%%  %zu files, %.1f MB\033[K", width,
                (int)(progress->done * width), bar, 100 * progress->done, progress->files,
                (double)progress->bytes / 1e6);
    }
    pthread_mutex_unlock(&progress->lock);
}

void progress_add_file(struct progress *progress, uint64_t bytes, bool is_problem)
{
    pthread_mutex_lock(&progress->lock);
    progress->files++;
    progress->problem_files += is_problem;
    progress->bytes += bytes;
    draw_and_unlock(progress);
}

void progress_advance(struct progress *progress, double part)
{
    pthread_mutex_lock(&progress->lock);
    progress->done += part;
    draw_and_unlock(progress);
}

void progress_clear(struct progress *progress)
{
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
}

double progress_seconds(const struct progress *progress)
{
    return now() - progress->started;
}
