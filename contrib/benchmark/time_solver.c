/* Times the listing of retail-sized models of each format: an archive's first, for which the layout
 * is solved, and a later one, which is only read. */
#include "writer/models.h"

#include <eden/eden.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 7, SCENES = 10 };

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
static double time_listing(struct eden_tree *tree, int block)
{
    struct eden_node *folder = tree ? eden_find(tree, writer_format("%03d/02", block), NULL) : NULL;
    const double start = milliseconds();
    const bool is_whole =
        folder && eden_lookup(folder, "model.obj", NULL) && !eden_lookup(folder, "error.txt", NULL);
    return is_whole ? milliseconds() - start : -1;
}

static void save_archive(enum model_kind kind, int layout_seed, const char *path)
{
    const struct written_layout layout = choose_layout(kind, 0, (uint64_t)layout_seed, FIELD_NONE);
    struct design *designs = NEW(struct design, SCENES);
    struct rng rng = {1};
    for (int i = 0; i < SCENES; i++)
        designs[i] = design_random(kind, &rng, 0, 1);
    bytes_save(write_archive(designs, SCENES, &layout), path);
}

int main(int argc, char **argv)
{
    static const char *const names[MODEL_KINDS] = {"PC car",   "VR2 PSX car",   "NFS5 car",
                                                   "PC track", "VR2 PSX track", "NFS5 track"};
    if (argc != 2) {
        fprintf(stderr, "usage: time_solver SCRATCH_FOLDER\n");
        return 2;
    }
    for (enum model_kind kind = PC_CAR; kind < MODEL_KINDS; kind++) {
        double first[ROUNDS];
        double later[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            const char *path = writer_format("%s/models.pak", argv[1]);
            save_archive(kind, round, path);
            struct eden_tree *tree = eden_open(path, NULL, NULL);
            first[round] = time_listing(tree, 0);
            later[round] = time_listing(tree, SCENES - 1);
            eden_close(tree);
            writer_free_all();
        }
        qsort(first, ROUNDS, sizeof *first, compare_times);
        qsort(later, ROUNDS, sizeof *later, compare_times);
        if (first[0] < 0 || later[0] < 0) {
            fprintf(stderr, "a %s did not resolve\n", names[kind]);
            return 1;
        }
        printf("%-14s first of %d: median %6.1f ms, slowest of %d layouts %6.1f ms; a later one: "
               "median %5.1f ms\n",
               names[kind], SCENES, first[ROUNDS / 2], ROUNDS, first[ROUNDS - 1],
               later[ROUNDS / 2]);
    }
    return 0;
}
