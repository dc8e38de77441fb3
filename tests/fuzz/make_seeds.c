/* Writes each target's seeds to FOLDER/TARGET. */
#include "fuzz/targets.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: make_seeds FOLDER\n");
        return 2;
    }
    for (const struct target *target = targets; target < targets + target_count; target++)
        for (int i = 0; i < SEEDS_A_TARGET; i++)
            bytes_save(target->seed(target, i),
                       writer_format("%s/%s/seed-%d", argv[1], target->name, i));
    writer_free_all();
    return 0;
}
