/* Times the listing of a retail-sized model of each solved format: reading it, solving it and
 * building its scene. */
#include "writer/models.h"

#include <eden/eden.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 15 };

static double milliseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Negative unless the model came out whole. */
static double time_listing(const char *path)
{
    struct eden_tree *tree = eden_open(path, NULL, NULL);
    struct eden_node *folder = tree ? eden_find(tree, "000/02", NULL) : NULL;
    const double start = milliseconds();
    const bool is_whole =
        folder && eden_lookup(folder, "model.obj", NULL) && !eden_lookup(folder, "error.txt", NULL);
    const double taken = milliseconds() - start;
    eden_close(tree);
    return is_whole ? taken : -1;
}

int main(int argc, char **argv)
{
    static const char *const names[MODEL_KINDS] = {"PC car",   "VR2 PSX car",   "NFS5 car",
                                                   "PC track", "VR2 PSX track", "NFS5 track"};
    if (argc != 2) {
        fprintf(stderr, "usage: time_solver SCRATCH_FOLDER\n");
        return 2;
    }
    for (enum model_kind kind = VR2_CAR; kind < MODEL_KINDS; kind++) {
        const struct design design = design_random(kind, &(struct rng){1}, 0, 1);
        const char *path = writer_format("%s/model-%d.pak", argv[1], (int)kind);
        double times[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            bytes_save(write_model_pak(&design, write_model(&design, (uint64_t)round, FIELD_NONE)),
                       path);
            times[round] = time_listing(path);
        }
        qsort(times, ROUNDS, sizeof *times, compare_times);
        if (times[0] < 0) {
            fprintf(stderr, "a %s did not resolve\n", names[kind]);
            return 1;
        }
        printf("solve one %-14s median %5.1f ms, slowest of %d layouts %5.1f ms\n", names[kind],
               times[ROUNDS / 2], ROUNDS, times[ROUNDS - 1]);
        writer_free_all();
    }
    return 0;
}
